#include "jit/quick/schedule.h"

#include "jit/ir/cfg.h"

/* An edge less likely than this leads out of line. Chosen, not measured. */
#define COLD_CHANCE 0.02F

static bool leaves_for_good(const Block *block)
{
    IrOp op = block->last->op;
    return op == IR_DEOPTIMIZE || op == IR_UNREACHABLE;
}

/* A loop's exit is unlikely each time round, and yet is taken as often as the loop is entered. */
static bool is_cold_edge(const Block *from, const Block *to)
{
    if (from->last->op == IR_CATCH)
        return to == from->successors.at[1];
    if (from->successors.count == 1 || (from->loop && !loop_contains(from->loop, to)))
        return false;
    if (from->last->op != IR_BRANCH)
        return leaves_for_good(to);
    float chance = to == from->successors.at[0] ? from->last->probability : 1 - from->last->probability;
    return chance < COLD_CHANCE || leaves_for_good(to);
}

/* A block is warm if a warm edge leads to it from earlier. So all that dominates it is warm too. */
static void find_cold_blocks(Schedule *schedule)
{
    EACH_BLOCK (block, schedule->graph) {
        bool is_cold = block != schedule->graph->entry;
        VECTOR_EACH (from, block->predecessors)
            if ((*from)->order < block->order && !plan_of(schedule, *from)->is_cold &&
                !is_cold_edge(*from, block))
                is_cold = false;
        plan_of(schedule, block)->is_cold = is_cold;
    }
}

static void note_use(Value *value, uint32_t position, void *live)
{
    bitset_add(*(Bitset *)live, value->number);
    value->end = MAX(value->end, position);
}

static void note_definition(Value *value, uint32_t position, Bitset live)
{
    if (!value)
        return;
    bitset_remove(live, value->number);
    value->start = position;
    value->end = MAX(value->end, position);
}

/* Leaves in live_in the uses of values from other blocks. */
static void scan_block(Schedule *schedule, const Block *block, Bitset defined)
{
    ScheduledBlock *plan = plan_of(schedule, block);
    for (uint32_t i = plan->end; i-- > plan->first;) {
        Value *value = value_of(schedule, schedule->steps[i].node);
        note_definition(value, 2 * i + 1, plan->live_in);
        if (value)
            bitset_add(defined, value->number);
        step_each_use(schedule, i, note_use, &plan->live_in);
    }
    EACH_PHI (phi, block) {
        note_definition(value_of(schedule, phi), 2 * plan->first, plan->live_in);
        bitset_add(defined, value_of(schedule, phi)->number);
    }
}

/* Returns whether live_in grew. */
static bool flow_backwards(Schedule *schedule, const Block *block, Bitset defined)
{
    ScheduledBlock *plan = plan_of(schedule, block);
    VECTOR_EACH (successor, block->successors)
        bitset_merge(plan->live_out, plan_of(schedule, *successor)->live_in);
    uint64_t added = 0;
    for (uint32_t i = 0; i < defined.word_count; i++) {
        uint64_t passing = plan->live_out.words[i] & ~defined.words[i];
        added |= passing & ~plan->live_in.words[i];
        plan->live_in.words[i] |= passing;
    }
    return added != 0;
}

static void find_live_sets(Schedule *schedule)
{
    Graph *graph = schedule->graph;
    uint32_t count = schedule->numbered.count;
    Bitset *defined = ARENA_ARRAY(graph->arena, Bitset, graph->blocks.count);
    EACH_BLOCK (block, graph) {
        plan_of(schedule, block)->live_in = bitset_new(graph->arena, count);
        plan_of(schedule, block)->live_out = bitset_new(graph->arena, count);
        defined[block->order] = bitset_new(graph->arena, count);
        scan_block(schedule, block, defined[block->order]);
    }
    bool has_cycles = graph->loops.count || graph->is_irreducible;
    for (bool changed = true; changed; changed &= has_cycles) {
        changed = false;
        for (uint32_t i = graph->blocks.count; i--;)
            changed |= flow_backwards(schedule, graph->blocks.at[i], defined[i]);
    }
}

/* Extends each value's life to the end of the last block that it is live out of. Going backwards, that is the
 * first block in which it is seen. */
static void extend_lives(Schedule *schedule)
{
    Bitset seen = bitset_new(schedule->graph->arena, schedule->numbered.count);
    for (uint32_t i = schedule->graph->blocks.count; i--;) {
        const ScheduledBlock *plan = &schedule->plans[i];
        for (uint32_t k = 0; k < seen.word_count; k++) {
            for (uint64_t fresh = plan->live_out.words[k] & ~seen.words[k]; fresh; fresh &= fresh - 1) {
                Value *value = schedule->numbered.at[k * 64 + (uint32_t)__builtin_ctzll(fresh)];
                value->end = MAX(value->end, 2 * plan->end - 1);
            }
            seen.words[k] |= plan->live_out.words[k];
        }
    }
}

void schedule_analyse(Schedule *schedule)
{
    find_cold_blocks(schedule);
    find_live_sets(schedule);
    extend_lives(schedule);
}

void schedule_link_uses(Schedule *schedule, bool cold)
{
    for (uint32_t i = schedule->graph->blocks.count; i--;) {
        const ScheduledBlock *plan = &schedule->plans[i];
        if (plan->is_cold != cold)
            continue;
        for (uint32_t index = plan->end; index-- > plan->first;) {
            const Step *step = &schedule->steps[index];
            for (ValueUse *use = step->operands + step->operand_count; use-- != step->operands;) {
                use->position = 2 * index;
                use->next = use->value->next_use;
                use->value->next_use = use;
            }
        }
    }
}
