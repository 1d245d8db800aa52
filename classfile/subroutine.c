/* Each instruction is copied once for each context in which it runs. A context is the chain of jsr
 * instructions that may still be returned to.
 *
 * Code may also leave a subroutine by a jump or an exception. So a context is dropped as soon as control
 * reaches an instruction from which its ret cannot be reached: that is, where its return address is dead.
 * The code after a `finally` is therefore never copied, and a ret always ends the innermost context.
 *
 * In the copy a jsr pushes null and jumps, and a ret jumps to the instruction after that jsr.
 */
#include "classfile/subroutine.h"
#include "base/map.h"
#include "base/vector.h"

typedef VECTOR(uint32_t) Numbers;

typedef struct Subroutine {
    Map carrying; /* the bcis, plus one, before which its return address is on the stack */
    Numbers homes; /* the locals into which it is stored */
} Subroutine;

typedef struct Context {
    const struct Context *caller; /* NULL for the method's own */
    const Subroutine *subroutine;
    uint32_t return_bci;
    uint32_t number;
} Context;

typedef struct Copy {
    const Context *context;
    uint32_t bci;
    uint32_t start, end; /* in the new code, without any jump added after it */
} Copy;

typedef struct Inliner {
    Arena *scratch;
    const ClassFile *file;
    const Bytecode *code;
    Numbers *predecessors; /* by bci */
    Map live_addresses;    /* by pair of slot and bci: a ret may read the slot */
    Map subroutines;       /* by bci, plus one */
    Map contexts;          /* by pair of caller and jsr */
    Map copies_by_place;   /* by pair of context and bci */
    VECTOR(Copy *) copies;
    bool is_too_large;

    bool has_wide_jumps;
    uint8_t *bytes; /* NULL while the copies are only being measured */
    uint32_t length;
} Inliner;

static uintptr_t pair(uint32_t high, uint32_t low)
{
    return (uintptr_t)high << 32 | (low + 1);
}

bool subroutines_present(const Bytecode *code)
{
    for (uint32_t bci = 0; bci < code->length; bci += bytecode_length_at(code, bci))
        if (code->bytes[bci] == OP_JSR || code->bytes[bci] == OP_JSR_W)
            return true;
    return false;
}

/* Without the handlers. A jsr counts as going on to the next instruction too, and a ret as going nowhere. */
static Numbers successors_of(const Inliner *inliner, const Instruction *instruction)
{
    Numbers targets = {0};
    bool goes_on = !opcode_has(instruction->opcode, OPF_STOPS) || instruction->opcode == OP_JSR;
    if (goes_on && instruction->next < inliner->code->length)
        ARENA_PUSH(inliner->scratch, targets, instruction->next);
    if (opcode_has(instruction->opcode, OPF_BRANCHES | OPF_SWITCHES))
        ARENA_PUSH(inliner->scratch, targets, instruction->target);
    for (uint32_t i = 0; i < instruction->case_count; i++)
        ARENA_PUSH(inliner->scratch, targets, bytecode_switch_case(inliner->code, instruction, i).target);
    return targets;
}

static void mark_live(Inliner *inliner, Numbers *pending, uint32_t slot, uint32_t bci)
{
    if (map_get(&inliner->live_addresses, pair(slot, bci)))
        return;
    map_put(&inliner->live_addresses, pair(slot, bci), inliner);
    ARENA_PUSH(inliner->scratch, *pending, bci);
}

/* Walks back from a ret to the stores of its slot. */
static void trace_ret(Inliner *inliner, const Instruction *ret)
{
    const Bytecode *code = inliner->code;
    Numbers pending = {0};
    mark_live(inliner, &pending, ret->index, ret->bci);
    while (pending.count > 0) {
        uint32_t bci = VECTOR_POP(pending);
        VECTOR_EACH (before, inliner->predecessors[bci]) {
            Instruction instruction = bytecode_read(code, *before);
            if (!opcode_has(instruction.opcode, OPF_STORES) || instruction.index != ret->index)
                mark_live(inliner, &pending, ret->index, *before);
        }
        for (const ExceptionHandler *row = code->handlers; row < code->handlers + code->handler_count; row++)
            for (uint32_t at = row->start; row->handler == bci && at < row->end; at += bytecode_length_at(code, at))
                mark_live(inliner, &pending, ret->index, at);
    }
}

static void find_live_addresses(Inliner *inliner)
{
    const Bytecode *code = inliner->code;
    inliner->predecessors = ARENA_ARRAY(inliner->scratch, Numbers, code->length);
    for (uint32_t bci = 0; bci < code->length; bci += bytecode_length_at(code, bci)) {
        Instruction instruction = bytecode_read(code, bci);
        Numbers targets = successors_of(inliner, &instruction);
        VECTOR_EACH (target, targets)
            ARENA_PUSH(inliner->scratch, inliner->predecessors[*target], bci);
    }
    for (uint32_t bci = 0; bci < code->length; bci += bytecode_length_at(code, bci)) {
        Instruction instruction = bytecode_read(code, bci);
        if (instruction.opcode == OP_RET)
            trace_ret(inliner, &instruction);
    }
}

/* `places` has a bit for each slot of the stack, from the top, that holds the return address. */
static uint64_t move_places(Inliner *inliner, const Instruction *instruction, uint64_t places)
{
    StackEffect effect = bytecode_stack_effect(inliner->file, instruction);
    uint64_t kept = effect.pops < 64 ? places >> effect.pops : 0;
    inliner->is_too_large |= kept >> (63 - effect.pushes) > 1;
    uint64_t moved = kept << effect.pushes;
    if (opcode_has(instruction->opcode, OPF_SHUFFLES)) {
        const char *gives = opcode_info[instruction->opcode].gives;
        for (int i = 0; i < effect.pushes; i++)
            moved |= (places >> (effect.pops - 1 - (gives[i] - 'a')) & 1) << (effect.pushes - 1 - i);
    }
    return moved;
}

/* Follows the return address until it has left the stack, which javac's does at the first instruction. */
static const Subroutine *subroutine_at(Inliner *inliner, uint32_t entry)
{
    Subroutine *subroutine = map_get(&inliner->subroutines, entry + 1);
    if (subroutine)
        return subroutine;
    subroutine = ARENA_NEW(inliner->scratch, Subroutine);
    subroutine->carrying.arena = inliner->scratch;
    map_put(&inliner->subroutines, entry + 1, subroutine);

    typedef struct Step {
        uint32_t bci;
        uint64_t places;
    } Step;
    VECTOR(Step) pending = {0};
    ARENA_PUSH(inliner->scratch, pending, {entry, 1});
    while (pending.count > 0) {
        Step step = VECTOR_POP(pending);
        if (!step.places || map_get(&subroutine->carrying, step.bci + 1))
            continue;
        map_put(&subroutine->carrying, step.bci + 1, subroutine);
        Instruction instruction = bytecode_read(inliner->code, step.bci);
        if (instruction.opcode == OP_ASTORE && step.places & 1)
            ARENA_PUSH(inliner->scratch, subroutine->homes, instruction.index);
        uint64_t moved = move_places(inliner, &instruction, step.places);
        Numbers targets = successors_of(inliner, &instruction);
        VECTOR_EACH (target, targets) {
            bool is_return = instruction.opcode == OP_JSR && *target != instruction.target;
            ARENA_PUSH(inliner->scratch, pending, {*target, is_return ? step.places : moved});
        }
    }
    return subroutine;
}

static bool may_return(const Inliner *inliner, const Subroutine *subroutine, uint32_t bci)
{
    VECTOR_EACH (home, subroutine->homes)
        if (map_get(&inliner->live_addresses, pair(*home, bci)))
            return true;
    return subroutine->homes.count > 0 && map_get(&subroutine->carrying, bci + 1);
}

/* The copy that control reaches when it goes to `bci` in `context`. Makes it if it is new. */
static const Copy *copy_for(Inliner *inliner, const Context *context, uint32_t bci)
{
    while (context->caller && !may_return(inliner, context->subroutine, bci))
        context = context->caller;
    Copy *copy = map_get(&inliner->copies_by_place, pair(context->number, bci));
    if (!copy) {
        copy = arena_copy(inliner->scratch, &(Copy){.context = context, .bci = bci}, sizeof *copy);
        map_put(&inliner->copies_by_place, pair(context->number, bci), copy);
        ARENA_PUSH(inliner->scratch, inliner->copies, copy);
    }
    return copy;
}

static const Context *enter(Inliner *inliner, const Context *caller, const Instruction *jsr)
{
    Context *context = map_get(&inliner->contexts, pair(caller->number, jsr->bci));
    if (!context) {
        context = ARENA_NEW(inliner->scratch, Context);
        *context = (Context){caller, subroutine_at(inliner, jsr->target), jsr->next, inliner->contexts.count + 1};
        map_put(&inliner->contexts, pair(caller->number, jsr->bci), context);
    }
    return context;
}

static void emit(Inliner *inliner, uint32_t value, uint32_t size)
{
    for (uint32_t i = 0; inliner->bytes && i < size; i++)
        inliner->bytes[inliner->length + i] = (uint8_t)(value >> 8 * (size - 1 - i));
    inliner->length += size;
}

static void emit_goto(Inliner *inliner, const Copy *target)
{
    uint32_t offset = target->start - inliner->length;
    emit(inliner, inliner->has_wide_jumps ? OP_GOTO_W : OP_GOTO, 1);
    emit(inliner, offset, inliner->has_wide_jumps ? 4 : 2);
}

/* Conditions come in pairs of opposites. */
static Opcode opposite(Opcode condition)
{
    return (Opcode)(condition >= OP_IFNULL ? condition ^ 1 : ((condition - OP_IFEQ) ^ 1) + OP_IFEQ);
}

static void emit_branch(Inliner *inliner, Opcode condition, const Copy *target)
{
    uint32_t offset = target->start - inliner->length;
    emit(inliner, inliner->has_wide_jumps ? opposite(condition) : condition, 1);
    emit(inliner, inliner->has_wide_jumps ? 3 + 5 : offset, 2);
    if (inliner->has_wide_jumps)
        emit_goto(inliner, target);
}

static void emit_switch(Inliner *inliner, const Context *context, const Instruction *instruction)
{
    uint32_t start = inliner->length;
    emit(inliner, OP_LOOKUPSWITCH, 1);
    emit(inliner, 0, -inliner->length % 4);
    emit(inliner, copy_for(inliner, context, instruction->target)->start - start, 4);
    emit(inliner, instruction->case_count, 4);
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        SwitchCase row = bytecode_switch_case(inliner->code, instruction, i);
        emit(inliner, (uint32_t)row.key, 4);
        emit(inliner, copy_for(inliner, context, row.target)->start - start, 4);
    }
}

static void emit_instruction(Inliner *inliner, const Context *context, const Instruction *instruction)
{
    switch (instruction->opcode) {
    case OP_JSR:
        emit(inliner, OP_ACONST_NULL, 1);
        emit_goto(inliner, copy_for(inliner, enter(inliner, context, instruction), instruction->target));
        break;
    case OP_RET:
        REQUIRE(context->caller);
        emit_goto(inliner, copy_for(inliner, context->caller, context->return_bci));
        break;
    case OP_GOTO: emit_goto(inliner, copy_for(inliner, context, instruction->target)); break;
    case OP_LOOKUPSWITCH: emit_switch(inliner, context, instruction); break;
    default:
        if (opcode_has(instruction->opcode, OPF_BRANCHES))
            emit_branch(inliner, instruction->opcode, copy_for(inliner, context, instruction->target));
        else
            for (uint32_t at = instruction->bci; at < instruction->next; at++)
                emit(inliner, inliner->code->bytes[at], 1);
    }
}

static bool covers(const ExceptionHandler *handler, uint32_t bci)
{
    return bci >= handler->start && bci < handler->end;
}

/* One pass over the copies, which adds those that they lead to. Jumps come out right once the pass before
 * has had the same order and widths. */
static void emit_all(Inliner *inliner)
{
    const Bytecode *code = inliner->code;
    inliner->length = 0;
    for (uint32_t i = 0; i < inliner->copies.count && !inliner->is_too_large; i++) {
        Copy *copy = inliner->copies.at[i];
        Instruction instruction = bytecode_read(code, copy->bci);
        copy->start = inliner->length;
        emit_instruction(inliner, copy->context, &instruction);
        copy->end = inliner->length;
        if (!opcode_has(instruction.opcode, OPF_STOPS)) {
            const Copy *next = copy_for(inliner, copy->context, instruction.next);
            if (i + 1 == inliner->copies.count || next != inliner->copies.at[i + 1])
                emit_goto(inliner, next);
        }
        for (uint32_t row = 0; row < code->handler_count; row++)
            if (covers(&code->handlers[row], copy->bci))
                copy_for(inliner, copy->context, code->handlers[row].handler);
        inliner->is_too_large |= inliner->length > SUBROUTINE_COPY_LIMIT;
    }
}

static int compare_copies(const void *left, const void *right)
{
    const Copy *a = *(const Copy *const *)left;
    const Copy *b = *(const Copy *const *)right;
    return pair(a->context->number, a->bci) < pair(b->context->number, b->bci) ? -1 : a != b;
}

static void copy_handlers(Arena *arena, Inliner *inliner, Bytecode *result)
{
    const Bytecode *code = inliner->code;
    VECTOR(ExceptionHandler) rows = {0};
    for (const ExceptionHandler *old = code->handlers; old < code->handlers + code->handler_count; old++) {
        uint32_t first_row = rows.count;
        VECTOR_EACH (place, inliner->copies) {
            const Copy *copy = *place;
            if (!covers(old, copy->bci))
                continue;
            uint32_t handler = copy_for(inliner, copy->context, old->handler)->start;
            if (rows.count > first_row && VECTOR_LAST(rows).end == copy->start && VECTOR_LAST(rows).handler == handler)
                VECTOR_LAST(rows).end = copy->end;
            else
                ARENA_PUSH(inliner->scratch, rows, {copy->start, copy->end, handler, old->catch_type});
        }
    }
    result->handler_count = rows.count;
    result->handlers = arena_copy(arena, rows.at, rows.count * sizeof *rows.at);
}

static const uint16_t *map_back(Arena *arena, const Inliner *inliner)
{
    uint16_t *original = ARENA_ARRAY(arena, uint16_t, inliner->length);
    for (uint32_t i = inliner->copies.count, end = inliner->length; i-- > 0;)
        for (const Copy *copy = inliner->copies.at[i]; end > copy->start;)
            original[--end] = (uint16_t)copy->bci;
    return original;
}

bool subroutines_inline(Arena *arena, const ClassFile *file, Bytecode *code)
{
    SCRATCH_ARENA(scratch);
    Map empty = {.arena = &scratch};
    Inliner inliner = {.scratch = &scratch,
                       .file = file,
                       .code = code,
                       .live_addresses = empty,
                       .subroutines = empty,
                       .contexts = empty,
                       .copies_by_place = empty};
    find_live_addresses(&inliner);
    static const Context method_context = {0};
    copy_for(&inliner, &method_context, 0);
    emit_all(&inliner); /* finds the copies */

    qsort(inliner.copies.at, inliner.copies.count, sizeof(Copy *), compare_copies);
    emit_all(&inliner); /* places them */
    if (inliner.length > INT16_MAX) {
        inliner.has_wide_jumps = true;
        emit_all(&inliner);
    }
    if (inliner.is_too_large)
        return false;
    inliner.bytes = arena_alloc(arena, inliner.length);
    emit_all(&inliner);

    Bytecode result = *code;
    result.bytes = inliner.bytes;
    result.length = inliner.length;
    result.original_bci = map_back(arena, &inliner);
    copy_handlers(arena, &inliner, &result);
    *code = result;
    return true;
}
