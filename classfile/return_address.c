#include "classfile/return_address.h"
#include "base/map.h"
#include "base/vector.h"

typedef VECTOR(uint32_t) Numbers;

struct Subroutine {
    Map carrying;  /* the bcis, plus one, before which its return address is on the stack */
    Numbers homes; /* the locals into which it is stored */
};

struct ReturnAddresses {
    Arena *scratch;
    const ClassFile *file;
    const Bytecode *code;
    Numbers *predecessors; /* by bci */
    Map live;              /* by pair of slot and bci: a ret may yet read that slot */
    Map subroutines;       /* by bci, plus one */
    bool is_lost;
};

/* Without the handlers. A jsr counts as going on to the next instruction too, and a ret as going nowhere. */
static Numbers successors_of(const ReturnAddresses *addresses, const Instruction *instruction)
{
    Numbers targets = {0};
    bool goes_on = !opcode_has(instruction->opcode, OPF_STOPS) || instruction->opcode == OP_JSR;
    if (goes_on && instruction->next < addresses->code->length)
        ARENA_PUSH(addresses->scratch, targets, instruction->next);
    if (opcode_has(instruction->opcode, OPF_BRANCHES | OPF_SWITCHES))
        ARENA_PUSH(addresses->scratch, targets, instruction->target);
    for (uint32_t i = 0; i < instruction->case_count; i++)
        ARENA_PUSH(addresses->scratch, targets, bytecode_switch_case(addresses->code, instruction, i).target);
    return targets;
}

static void mark_live(ReturnAddresses *addresses, Numbers *pending, uint32_t slot, uint32_t bci)
{
    if (map_get(&addresses->live, map_key_of_pair(slot, bci)))
        return;
    map_put(&addresses->live, map_key_of_pair(slot, bci), addresses);
    ARENA_PUSH(addresses->scratch, *pending, bci);
}

/* Walks back from a ret to the stores of its slot. */
static void trace_ret(ReturnAddresses *addresses, const Instruction *ret)
{
    const Bytecode *code = addresses->code;
    Numbers pending = {0};
    mark_live(addresses, &pending, ret->index, ret->bci);
    while (pending.count > 0) {
        uint32_t bci = VECTOR_POP(pending);
        VECTOR_EACH (before, addresses->predecessors[bci]) {
            Instruction instruction = bytecode_read(code, *before);
            if (!opcode_has(instruction.opcode, OPF_STORES) || instruction.index != ret->index)
                mark_live(addresses, &pending, ret->index, *before);
        }
        for (const ExceptionHandler *row = code->handlers; row < code->handlers + code->handler_count; row++)
            for (uint32_t at = row->start; row->handler == bci && at < row->end;
                 at += bytecode_length_at(code, at))
                mark_live(addresses, &pending, ret->index, at);
    }
}

ReturnAddresses *return_addresses_find(Arena *scratch, const ClassFile *file, const Bytecode *code)
{
    ReturnAddresses *addresses = ARENA_NEW(scratch, ReturnAddresses);
    *addresses = (ReturnAddresses){
        .scratch = scratch, .file = file, .code = code, .live.arena = scratch, .subroutines.arena = scratch};
    addresses->predecessors = ARENA_ARRAY(addresses->scratch, Numbers, code->length);
    for (uint32_t bci = 0; bci < code->length; bci += bytecode_length_at(code, bci)) {
        Instruction instruction = bytecode_read(code, bci);
        Numbers targets = successors_of(addresses, &instruction);
        VECTOR_EACH (target, targets)
            ARENA_PUSH(addresses->scratch, addresses->predecessors[*target], bci);
    }
    for (uint32_t bci = 0; bci < code->length; bci += bytecode_length_at(code, bci)) {
        Instruction instruction = bytecode_read(code, bci);
        if (instruction.opcode == OP_RET)
            trace_ret(addresses, &instruction);
    }
    return addresses;
}

/* `places` has a bit for each slot of the stack, from the top, that holds the return address. */
static uint64_t move_places(ReturnAddresses *addresses, const Instruction *instruction, uint64_t places)
{
    StackEffect effect = bytecode_stack_effect(addresses->file, instruction);
    uint64_t kept = effect.pops < 64 ? places >> effect.pops : 0;
    addresses->is_lost |= kept >> (63 - effect.pushes) > 1;
    uint64_t moved = kept << effect.pushes;
    if (opcode_has(instruction->opcode, OPF_SHUFFLES)) {
        const char *gives = opcode_info[instruction->opcode].gives;
        for (int i = 0; i < effect.pushes; i++)
            moved |= (places >> (effect.pops - 1 - (gives[i] - 'a')) & 1) << (effect.pushes - 1 - i);
    }
    return moved;
}

/* Follows the return address until it has left the operand stack, noting the locals that it is stored in. In
 * javac's code the subroutine's first instruction stores it. */
const Subroutine *return_addresses_follow(ReturnAddresses *addresses, uint32_t entry)
{
    Subroutine *subroutine = map_get(&addresses->subroutines, entry + 1);
    if (subroutine)
        return subroutine;
    subroutine = ARENA_NEW(addresses->scratch, Subroutine);
    subroutine->carrying.arena = addresses->scratch;
    map_put(&addresses->subroutines, entry + 1, subroutine);

    typedef struct AddressStep {
        uint32_t bci;
        uint64_t places;
    } AddressStep;
    VECTOR(AddressStep) pending = {0};
    ARENA_PUSH(addresses->scratch, pending, {entry, 1});
    while (pending.count > 0) {
        AddressStep step = VECTOR_POP(pending);
        if (!step.places || map_get(&subroutine->carrying, step.bci + 1))
            continue;
        map_put(&subroutine->carrying, step.bci + 1, subroutine);
        Instruction instruction = bytecode_read(addresses->code, step.bci);
        if (instruction.opcode == OP_ASTORE && step.places & 1)
            ARENA_PUSH(addresses->scratch, subroutine->homes, instruction.index);
        uint64_t moved = move_places(addresses, &instruction, step.places);
        Numbers targets = successors_of(addresses, &instruction);
        VECTOR_EACH (target, targets) {
            bool is_return = instruction.opcode == OP_JSR && *target != instruction.target;
            ARENA_PUSH(addresses->scratch, pending, {*target, is_return ? step.places : moved});
        }
    }
    return subroutine;
}

bool return_addresses_may_return(const ReturnAddresses *addresses, const Subroutine *subroutine, uint32_t bci)
{
    VECTOR_EACH (home, subroutine->homes)
        if (map_get(&addresses->live, map_key_of_pair(*home, bci)))
            return true;
    return subroutine->homes.count > 0 && map_get(&subroutine->carrying, bci + 1);
}

bool return_addresses_are_lost(const ReturnAddresses *addresses)
{
    return addresses->is_lost;
}
