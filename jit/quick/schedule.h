/* jit/quick/schedule.h: the graph as a list of steps, and the lives of the values that they make and use.
 *
 * A step is a node, with any nodes that its instruction takes in: a comparison, a load, a shift. Steps are
 * numbered in the graph's order. Step n reads its operands at position 2n and defines its value at 2n + 1,
 * where it also uses its frame state, so that no result takes the place of what deoptimization needs.
 */
#pragma once
#include "base/bitset.h"
#include "base/machine.h"

#include MACHINE_HEADER(machine.h)

typedef struct ValueUse ValueUse;

typedef struct Value {
    Node *node;
    uint32_t number;     /* in sets of values */
    uint32_t start, end; /* positions that enclose its life */
    bool is_index;       /* an IR_I32 whose register is, or may come to be, read whole */
    Register hint;       /* where it is wanted, or last was */
    struct Value *phi;   /* that it flows into, or NULL */

    /* The allocator's, as it goes. */
    Register reg;
    int32_t slot;          /* from the frame pointer; 0 until it needs one */
    uint32_t last_use;     /* within the current block, if it has one there */
    uint32_t previous_use; /* these two leave out frame states */
    const ValueUse *next_use;
} Value;

struct ValueUse {
    Value *value;
    const ValueUse *next;
    uint32_t position;
};

typedef struct Step {
    Node *node;
    Node *access;       /* the node whose memory it reads or writes, or NULL */
    Node *null_check;   /* a guard that this access stands in for, or NULL */
    ValueUse *operands; /* of a GOTO: what the phis take */
    uint32_t operand_count;
    NodeList state;       /* the backend_site_values of `node` */
    NodeList check_state; /* and of `null_check` */
} Step;

typedef struct ScheduledBlock {
    uint32_t first, end; /* its steps; phis have none */
    bool is_cold;        /* it goes out of line, after all that are not */
    Bitset live_in;      /* without its phis */
    Bitset live_out;
} ScheduledBlock;

typedef struct Schedule {
    Graph *graph;
    Step *steps;
    uint32_t step_count;
    ScheduledBlock *plans; /* by Block.order */
    Value **values;        /* by node id; NULL for a node that has no step or no value */
    VECTOR(Value *) numbered;
    Bitset folded; /* by node id: those that their one user's instruction takes in */
} Schedule;

/* Chooses the steps. This part is the machine's. */
void schedule_select(Schedule *schedule);

/* Then finds the cold blocks, the live sets and each value's start and end. */
void schedule_analyse(Schedule *schedule);

/* Sets next_use for a pass over the cold blocks, or over the others. */
void schedule_link_uses(Schedule *schedule, bool cold);

static inline Value *value_of(const Schedule *schedule, const Node *node)
{
    return schedule->values[node->id];
}

static inline ScheduledBlock *plan_of(const Schedule *schedule, const Block *block)
{
    return &schedule->plans[block->order];
}

static inline bool is_folded(const Schedule *schedule, const Node *node)
{
    return bitset_has(schedule->folded, node->id);
}

typedef struct Span {
    uint32_t start, end; /* positions, both included */
} Span;

static inline Span span_of_loop(const Schedule *schedule, const Loop *loop)
{
    return (Span){2 * plan_of(schedule, loop->header)->first,
                  2 * plan_of(schedule, VECTOR_LAST(loop->blocks))->end - 1};
}

/* Calls `visit` for each use that the step at `index` makes, those of its frame states last. */
static inline void step_each_use(const Schedule *schedule, uint32_t index,
                                 void (*visit)(Value *value, uint32_t position, void *context), void *context)
{
    const Step *step = &schedule->steps[index];
    for (uint32_t i = 0; i < step->operand_count; i++)
        visit(step->operands[i].value, 2 * index, context);
    VECTOR_EACH (node, step->state)
        visit(value_of(schedule, *node), 2 * index + 1, context);
    if (step->check_state.at != step->state.at)
        VECTOR_EACH (node, step->check_state)
            visit(value_of(schedule, *node), 2 * index + 1, context);
}
