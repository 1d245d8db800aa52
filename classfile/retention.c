/* A forward analysis of which locals are "spoiled": on some path they are unset or hold a primitive, so the
 * collector must not read them as references. It tracks only the slots that ever get a reference, so its sets
 * are small whatever max_locals says. As in liveness.c, a cover stands for the handlers that several blocks
 * share. */
#include "classfile/retention.h"
#include "base/vector.h"

struct Retention {
    Arena *arena;
    const Flow *flow;
    uint32_t *numbers; /* by slot: from 1 if it is tracked */
    uint32_t set_size;
    Bitset *at_block, *in_cover; /* without words until they are reached */
    VECTOR(uint32_t) pending;    /* blocks whose set has grown */
    Bitset is_pending;
};

static void track(Retention *retention, uint32_t slot)
{
    if (!retention->numbers[slot])
        retention->numbers[slot] = retention->set_size++;
}

static void number_slots(Retention *retention, const BasicType *at_entry)
{
    const Bytecode *code = retention->flow->code;
    for (uint32_t slot = 0; slot < code->max_locals; slot++)
        if (at_entry[slot] == TYPE_OBJECT)
            track(retention, slot);
    for (uint32_t bci = 0; bci < code->length;) {
        Instruction instruction = bytecode_read(code, bci);
        if (instruction.opcode == OP_ASTORE && instruction.index < code->max_locals)
            track(retention, instruction.index);
        bci = instruction.next;
    }
}

/* Code that was not verified may name a slot that the frame lacks. */
static uint32_t number_of(const Retention *retention, uint32_t slot)
{
    return slot < retention->flow->code->max_locals ? retention->numbers[slot] : 0;
}

/* Advances `spoiled` from the block's start to `end`. Adds to `ever` whatever is spoiled on the way, which is
 * what a handler of the block must assume. */
static void run(const Retention *retention, const FlowBlock *block, uint32_t end, Bitset spoiled, Bitset ever)
{
    for (uint32_t bci = block->start; bci < end;) {
        Instruction instruction = bytecode_read(retention->flow->code, bci);
        bci = instruction.next;
        if (instruction.opcode == OP_ASTORE) {
            if (number_of(retention, instruction.index))
                bitset_remove(spoiled, number_of(retention, instruction.index));
        } else if (opcode_has(instruction.opcode, OPF_STORES)) {
            for (uint32_t half = 0;
                 half < descriptor_basic_types[bytecode_local_type(instruction.opcode)].slots; half++) {
                bitset_add(spoiled, number_of(retention, instruction.index + half));
                bitset_add(ever, number_of(retention, instruction.index + half));
            }
        }
    }
}

/* Returns whether `set` is new or has grown. */
static bool merge(const Retention *retention, Bitset *set, Bitset spoiled)
{
    bool is_new = !set->words;
    if (is_new)
        *set = bitset_new(retention->arena, retention->set_size);
    return bitset_merge(*set, spoiled) || is_new;
}

static void reach(Retention *retention, uint32_t index, Bitset spoiled)
{
    if (merge(retention, &retention->at_block[index], spoiled) && !bitset_has(retention->is_pending, index)) {
        bitset_add(retention->is_pending, index);
        ARENA_PUSH(retention->arena, retention->pending, index);
    }
}

static void solve(Retention *retention, Bitset spoiled, Bitset ever)
{
    const Flow *flow = retention->flow;
    while (retention->pending.count > 0) {
        uint32_t index = retention->pending.at[--retention->pending.count];
        const FlowBlock *block = &flow->blocks[index];
        bitset_remove(retention->is_pending, index);
        bitset_assign(spoiled, retention->at_block[index]);
        bitset_assign(ever, spoiled);
        run(retention, block, block->end, spoiled, ever);
        for (uint32_t i = 0; i < block->successor_count; i++)
            reach(retention, block->successors[i], spoiled);
        if (!block->cover || !merge(retention, &retention->in_cover[block->cover - 1], ever))
            continue;
        for (uint32_t i = 0; i < block->handler_count; i++)
            reach(retention, flow_block_index(flow, flow->code->handlers[block->handlers[i]].handler), ever);
    }
}

const Retention *retention_analyse(Arena *arena, const Flow *flow, const BasicType *at_entry)
{
    uint32_t local_count = flow->code->max_locals;
    Retention *retention = ARENA_NEW(arena, Retention);
    *retention = (Retention){
        .arena = arena,
        .flow = flow,
        .numbers = ARENA_ARRAY(arena, uint32_t, local_count),
        .set_size = 1, /* number 0 stands for all the untracked slots, which start spoiled and stay so */
        .at_block = ARENA_ARRAY(arena, Bitset, flow->block_count),
        .in_cover = ARENA_ARRAY(arena, Bitset, flow->cover_count),
        .is_pending = bitset_new(arena, flow->block_count),
    };
    number_slots(retention, at_entry);
    Bitset spoiled = bitset_new(arena, retention->set_size), ever = bitset_new(arena, retention->set_size);
    for (uint32_t slot = 0; slot < local_count; slot++)
        if (at_entry[slot] != TYPE_OBJECT)
            bitset_add(spoiled, retention->numbers[slot]);
    reach(retention, 0, spoiled);
    solve(retention, spoiled, ever);
    return retention;
}

void retention_add_references(const Retention *retention, uint32_t bci, BasicType *types)
{
    SCRATCH_ARENA(arena);
    const Flow *flow = retention->flow;
    uint32_t index = flow_block_index(flow, bci);
    Bitset spoiled = bitset_new(&arena, retention->set_size), ever = bitset_new(&arena, retention->set_size);
    bitset_assign(spoiled, retention->at_block[index]);
    run(retention, &flow->blocks[index], bci, spoiled, ever);
    for (uint32_t slot = 0; slot < flow->code->max_locals; slot++)
        if (!bitset_has(spoiled, retention->numbers[slot]))
            types[slot] = TYPE_OBJECT;
}
