/* A forward analysis of which locals are spoiled: unset, or given a primitive, on some path. It tracks only
 * the slots that ever get a reference, so its sets are small whatever max_locals says. As in liveness.c, a
 * cover stands for the handlers that several blocks share.
 */
#include "classfile/retention.h"
#include "base/vector.h"

typedef struct Analysis {
    Arena *arena;
    const Flow *flow;
    uint32_t *numbers; /* by slot: from 1 if it is tracked */
    uint32_t set_size;
    Bitset *at_block, *in_cover; /* without words until they are reached */
    VECTOR(uint32_t) pending;    /* blocks whose set has grown */
    Bitset is_pending;
} Analysis;

static void track(Analysis *analysis, uint32_t slot)
{
    if (!analysis->numbers[slot])
        analysis->numbers[slot] = analysis->set_size++;
}

static void number_slots(Analysis *analysis, const BasicType *at_entry)
{
    const Bytecode *code = analysis->flow->code;
    for (uint32_t slot = 0; slot < code->max_locals; slot++)
        if (at_entry[slot] == TYPE_OBJECT)
            track(analysis, slot);
    for (uint32_t bci = 0; bci < code->length;) {
        Instruction instruction = bytecode_read(code, bci);
        if (instruction.opcode == OP_ASTORE && instruction.index < code->max_locals)
            track(analysis, instruction.index);
        bci = instruction.next;
    }
}

/* Takes `spoiled` from the block's start to `end`, and adds to `ever` what is spoiled on the way. */
static void run(const Analysis *analysis, const FlowBlock *block, uint32_t end, Bitset spoiled, Bitset ever)
{
    for (uint32_t bci = block->start; bci < end;) {
        Instruction instruction = bytecode_read(analysis->flow->code, bci);
        bci = instruction.next;
        if (instruction.opcode == OP_ASTORE) {
            bitset_remove(spoiled, analysis->numbers[instruction.index]);
        } else if (opcode_has(instruction.opcode, OPF_STORES)) {
            for (uint32_t half = 0; half < basic_types[opcode_local_type(instruction.opcode)].slots; half++) {
                bitset_add(spoiled, analysis->numbers[instruction.index + half]);
                bitset_add(ever, analysis->numbers[instruction.index + half]);
            }
        }
    }
}

/* Returns whether `set` is new or has grown. */
static bool merge(const Analysis *analysis, Bitset *set, Bitset spoiled)
{
    bool is_new = !set->words;
    if (is_new)
        *set = bitset_new(analysis->arena, analysis->set_size);
    return bitset_merge(*set, spoiled) || is_new;
}

static void reach(Analysis *analysis, uint32_t index, Bitset spoiled)
{
    if (merge(analysis, &analysis->at_block[index], spoiled) && !bitset_has(analysis->is_pending, index)) {
        bitset_add(analysis->is_pending, index);
        ARENA_PUSH(analysis->arena, analysis->pending, index);
    }
}

static void solve(Analysis *analysis, Bitset spoiled, Bitset ever)
{
    const Flow *flow = analysis->flow;
    while (analysis->pending.count > 0) {
        uint32_t index = analysis->pending.at[--analysis->pending.count];
        const FlowBlock *block = &flow->blocks[index];
        bitset_remove(analysis->is_pending, index);
        bitset_assign(spoiled, analysis->at_block[index]);
        bitset_assign(ever, spoiled);
        run(analysis, block, block->end, spoiled, ever);
        for (uint32_t i = 0; i < block->successor_count; i++)
            reach(analysis, block->successors[i], spoiled);
        if (!block->cover || !merge(analysis, &analysis->in_cover[block->cover - 1], ever))
            continue;
        for (uint32_t i = 0; i < block->handler_count; i++)
            reach(analysis, flow_block_index(flow, flow->code->handlers[block->handlers[i]].handler), ever);
    }
}

void retention_add_references(const Flow *flow, const BasicType *at_entry, uint32_t bci, BasicType *types)
{
    SCRATCH_ARENA(arena);
    uint32_t local_count = flow->code->max_locals;
    Analysis analysis = {
        .arena = &arena,
        .flow = flow,
        .numbers = ARENA_ARRAY(&arena, uint32_t, local_count),
        .set_size = 1, /* number 0 stands for all the untracked slots, which start spoiled and stay so */
        .at_block = ARENA_ARRAY(&arena, Bitset, flow->block_count),
        .in_cover = ARENA_ARRAY(&arena, Bitset, flow->cover_count),
        .is_pending = bitset_new(&arena, flow->block_count),
    };
    number_slots(&analysis, at_entry);
    Bitset spoiled = bitset_new(&arena, analysis.set_size), ever = bitset_new(&arena, analysis.set_size);
    for (uint32_t slot = 0; slot < local_count; slot++)
        if (at_entry[slot] != TYPE_OBJECT)
            bitset_add(spoiled, analysis.numbers[slot]);
    reach(&analysis, 0, spoiled);
    solve(&analysis, spoiled, ever);

    uint32_t index = flow_block_index(flow, bci);
    bitset_assign(spoiled, analysis.at_block[index]);
    run(&analysis, &flow->blocks[index], bci, spoiled, ever);
    for (uint32_t slot = 0; slot < local_count; slot++)
        if (!bitset_has(spoiled, analysis.numbers[slot]))
            types[slot] = TYPE_OBJECT;
}
