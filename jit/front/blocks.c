/* Walks a method's blocks in the plan's order, and merges the paths that arrive at each. */
#include "jit/aot/recall.h"
#include "jit/front/parser.h"
#include "jit/ir/fold.h"
#include "runtime/object/sampling.h"
#include "runtime/thread/thread.h"

typedef struct Arrival {
    Block *block; /* still open */
    Values values;
    FrameState *checkpoint;
} Arrival;

typedef struct Arrivals {
    VECTOR(Arrival) edges;
    Block *header; /* once a loop's header has been entered */
    Values header_values;
} Arrivals;

/* Once the budget is spent, every path simply ends, and the graph is thrown away. */
static bool goes_on(Parser *p)
{
    Compilation *compilation = p->front->compilation;
    /* The upper tiers record more states, and a method that they refused would be left in profiling code. */
    size_t budget = compilation->tier >= TIER_OPTIMISED ? 2 * PARSER_BUDGET : PARSER_BUDGET;
    if (compilation->arena.reserved > budget)
        compilation->failure = "it has too many locals or handlers for its length";
    if (compilation->failure)
        p->b->block = NULL;
    return p->b->block;
}

static bool holds_same_locks(Values a, Values b)
{
    for (uint32_t i = 0; i < a.lock_count && i < b.lock_count; i++)
        if (!fold_is_same_value(a.locks[i], b.locks[i]))
            return false;
    return a.lock_count == b.lock_count;
}

static void close_loop(Parser *p, const Arrivals *loop, uint32_t bci)
{
    for (uint32_t i = 0; i < p->code->max_locals + p->values.depth; i++) {
        Node *phi = loop->header_values.slots[i], *value = p->values.slots[i];
        if (phi && phi->op == IR_PHI && phi->block == loop->header)
            node_add_input(p->b->graph, phi,
                           value && value->type == phi->type
                               ? parser_check_vector_variable(p, phi, value, bci)
                               : builder_new_constant(p->b->graph, phi->type, 0));
    }
    build_goto(p->b, loop->header);
}

void parser_jump_to(Parser *p, uint32_t bci)
{
    if (!goes_on(p))
        return;
    const PlanBlock *target = plan_target(p->plan, p->block, bci);
    Arrivals *arrivals = &p->arrivals[target->order];
    bool is_back_edge = target->order <= p->block->order;
    /* Compiled code knows at each place which locks it holds, so paths that meet must agree on them. An edge
     * that does not, or that goes back into a loop which was never entered at that block, is left to the
     * interpreter. No Java compiler writes such bytecode. */
    bool fits = is_back_edge ? arrivals->header && holds_same_locks(arrivals->header_values, p->values)
                             : !arrivals->edges.count ||
                                   arrivals->edges.at[0].values.lock_count == p->values.lock_count;
    if (!fits) {
        parser_leave_to_interpreter(p, parser_state_at_block(p, bci), FAILURE_MONITORS);
    } else if (is_back_edge) {
        close_loop(p, arrivals, bci);
    } else {
        ARENA_PUSH(p->b->graph->arena, arrivals->edges,
                   (Arrival){p->b->block, parser_copy_values(p, p->values), p->front->checkpoint});
        p->b->block = NULL;
    }
}

static Node *merge_values(Parser *p, Node **values, uint32_t count)
{
    bool are_same = true;
    for (uint32_t i = 0; i < count; i++) {
        if (!values[i] || values[i]->type != values[0]->type)
            return NULL;
        are_same &= values[i] == values[0];
    }
    return are_same ? values[0] : build_phi(p->b, values);
}

static bool is_needed(const Parser *p, const PlanBlock *block, uint32_t slot)
{
    return slot >= p->code->max_locals || bitset_has(block->flow->live_locals, slot) ||
           is_retained(p, slot, block->flow->start);
}

static void merge_arrivals(Parser *p, const PlanBlock *block, const Arrivals *arrivals)
{
    uint32_t count = arrivals->edges.count;
    const Arrival *edges = arrivals->edges.at;
    Join join = {0};
    for (uint32_t i = 0; i < count; i++) {
        p->b->block = edges[i].block;
        join_add(p->b, &join, NULL);
    }
    parser_finish_join(p, &join);
    p->values = edges[0].values;
    if (count == 1) {
        p->front->checkpoint = edges[0].checkpoint;
        return;
    }

    Arena *arena = p->b->graph->arena;
    Node **incoming = ARENA_ARRAY(arena, Node *, count);
    for (uint32_t slot = 0; slot < p->code->max_locals + p->values.depth; slot++) {
        for (uint32_t i = 0; i < count; i++)
            incoming[i] = edges[i].values.slots[slot];
        p->values.slots[slot] = is_needed(p, block, slot) ? merge_values(p, incoming, count) : NULL;
    }
    Node **locks = ARENA_ARRAY(arena, Node *, p->values.lock_count);
    for (uint32_t lock = 0; lock < p->values.lock_count; lock++) {
        for (uint32_t i = 0; i < count; i++)
            incoming[i] = edges[i].values.locks[lock];
        locks[lock] = merge_values(p, incoming, count);
    }
    p->values.locks = locks;
}

static void open_loop(Parser *p, const PlanBlock *block, Arrivals *arrivals)
{
    Graph *graph = p->b->graph;
    Block *header = block_new(graph, p->b->block->frequency * block->trips);
    build_goto(p->b, header);
    p->b->block = header;
    for (uint32_t i = 0; i < p->code->max_locals + p->values.depth; i++) {
        Node **slot = &p->values.slots[i];
        if (!is_needed(p, block, i))
            *slot = NULL;
        if (*slot &&
            (i >= p->code->max_locals || p->plan->is_irreducible || bitset_has(block->assigned, i))) {
            *slot = build_node(p->b, IR_PHI, (*slot)->type, NODES(*slot));
            if (i < p->code->max_locals && bitset_has(block->flow->live_locals, i))
                parser_speculate_on_vector_variable(p, *slot, block->flow->start);
        }
    }
    arrivals->header = header;
    arrivals->header_values = parser_copy_values(p, p->values);

    Node *poll = build_node(p->b, IR_POLL, IR_VOID, 0, NULL);
    poll->index = p->caller ? NOT_OSR : block->flow->start;
    poll->state = p->front->checkpoint = parser_state_at_block(p, block->flow->start);
}

static void parse_block(Parser *p, const FlowBlock *block)
{
    /* An allocation that escape analysis moves borrows a checkpoint's state, and must throw to the handlers
     * that cover its new place. So a block with handlers does not inherit an earlier checkpoint. */
    if (block->handler_count && p->front->marks_checkpoints)
        p->front->checkpoint = NULL;
    for (uint32_t bci = block->start; bci < block->end && goes_on(p); bci = p->instruction.next) {
        thread_poll(p->front->compilation->thread);
        p->instruction = bytecode_read(p->code, bci);
        if (recall_is_on)
            recall_resolve(p->front->compilation->thread, p->method, &p->instruction);
        p->depth_before = p->values.depth;
        /* No checkpoint goes just before a store to a local. Its operand stack would keep the value alive,
         * even if the local is never read. */
        if (p->front->marks_checkpoints && !p->front->checkpoint &&
            !opcode_has(p->instruction.opcode, OPF_STORES))
            build_node(p->b, IR_CHECKPOINT, IR_VOID, 0, NULL)->state = parser_state_checkpoint(p);
        parse_instruction(p);
        /* An object that is moved past its constructor is then sampled in this method, and not in that. */
        if (p->instruction.opcode == OP_INVOKESPECIAL && p->front->marks_checkpoints && sampling_is_on())
            p->front->checkpoint = NULL;
    }
    parser_jump_to(p, block->end);
}

void parse_blocks(Parser *p)
{
    p->front->is_irreducible |= p->plan->is_irreducible;
    p->arrivals = ARENA_ARRAY(p->b->graph->arena, Arrivals, p->plan->block_count);
    for (uint32_t i = 0; i < p->plan->block_count; i++) {
        Arrivals *arrivals = &p->arrivals[i];
        if (i > 0 && arrivals->edges.count == 0)
            continue;
        if (p->front->compilation->failure) {
            p->b->block = NULL;
            return;
        }
        p->block = p->plan->blocks[i];
        if (i > 0)
            merge_arrivals(p, p->block, arrivals);
        if (p->block->is_loop_header)
            open_loop(p, p->block, arrivals);
        parse_block(p, p->block->flow);
    }
    for (const Arrivals *loop = p->arrivals; loop < p->arrivals + p->plan->block_count; loop++)
        if (loop->header && loop->header->predecessors.count == 1) /* nothing came back to it */
            block_first_after_phis(loop->header)->op = IR_CHECKPOINT;
}
