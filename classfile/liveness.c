/* In verified code, a local that will be read has the type of the instruction that reads it. So one
 * backward analysis gives both liveness and types, if it tracks variables: pairs of a slot and a type.
 * Numbering only the pairs that occur also keeps the sets small, whatever max_locals says.
 *
 * The graph's nodes are the blocks and then the covers. A cover stands for one list of handlers, which the
 * blocks under it share, and what is live in it is live throughout those blocks.
 */
#include "classfile/liveness.h"
#include "base/map.h"
#include "base/vector.h"

typedef struct Variable {
    uint16_t slot;
    BasicType type;
} Variable;

typedef struct LocalAccess {
    uint32_t bci;
    uint32_t variable : 31;
    uint32_t is_store : 1;
} LocalAccess;

typedef struct LocalLiveness {
    const Variable *variables;
    const LocalAccess *accesses; /* by rising bci */
    uint32_t *first_access;      /* by block, and one more */
    uint32_t word_count;
    uint64_t *sets; /* by node: the variables that are live at its start */
} LocalLiveness;

static Bitset set_of(const LocalLiveness *liveness, uint32_t node)
{
    return (Bitset){liveness->sets + (size_t)node * liveness->word_count, liveness->word_count};
}

static uint32_t cover_node(const Flow *flow, const FlowBlock *block)
{
    return flow->block_count + block->cover - 1;
}

static LocalLiveness *collect_accesses(Arena *arena, Arena *scratch, const Flow *flow)
{
    LocalLiveness *liveness = ARENA_NEW(arena, LocalLiveness);
    liveness->first_access = ARENA_ARRAY(arena, uint32_t, flow->block_count + 1);
    VECTOR(Variable) variables = {0};
    VECTOR(LocalAccess) accesses = {0};
    Map numbers = {.arena = scratch}; /* each one more than its variable's index */
    for (uint32_t i = 0; i < flow->block_count; i++) {
        const FlowBlock *block = &flow->blocks[i];
        for (uint32_t bci = block->start; block->is_reachable && bci < block->end;) {
            Instruction instruction = bytecode_read(flow->code, bci);
            bci = instruction.next;
            BasicType type = bytecode_local_type(instruction.opcode);
            if (type == TYPE_VOID)
                continue;
            uintptr_t key = instruction.index * TYPE_LIMIT + type;
            uintptr_t number = (uintptr_t)map_get(&numbers, key);
            if (!number) {
                ARENA_PUSH(scratch, variables, {(uint16_t)instruction.index, type});
                number = variables.count;
                map_put(&numbers, key, (void *)number);
            }
            ARENA_PUSH(scratch, accesses,
                       {instruction.bci, (uint32_t)number - 1, opcode_has(instruction.opcode, OPF_STORES)});
        }
        liveness->first_access[i + 1] = accesses.count;
    }
    liveness->variables = arena_copy(arena, variables.at, variables.count * sizeof(Variable));
    liveness->accesses = arena_copy(arena, accesses.at, accesses.count * sizeof(LocalAccess));
    liveness->word_count = variables.count / 64 + 1;
    liveness->sets =
        ARENA_ARRAY(arena, uint64_t, (size_t)(flow->block_count + flow->cover_count) * liveness->word_count);
    return liveness;
}

/* The variables that are live before the instruction at `bci` of a block. */
static void compute_live(const Flow *flow, uint32_t index, uint32_t bci, Bitset live)
{
    const LocalLiveness *liveness = flow->liveness;
    const FlowBlock *block = &flow->blocks[index];
    bitset_clear(live);
    for (uint32_t i = 0; i < block->successor_count; i++)
        bitset_merge(live, set_of(liveness, block->successors[i]));
    for (uint32_t i = liveness->first_access[index + 1]; i-- > liveness->first_access[index];) {
        LocalAccess access = liveness->accesses[i];
        if (access.bci < bci)
            break;
        if (access.is_store)
            bitset_remove(live, access.variable);
        else
            bitset_add(live, access.variable);
    }
    if (block->cover)
        bitset_merge(live, set_of(liveness, cover_node(flow, block)));
}

typedef struct Edge {
    uint32_t from;
    const struct Edge *next;
} Edge;

typedef struct Solver {
    Arena *scratch;
    const Flow *flow;
    uint32_t node_count;
    const Edge **predecessors; /* by node */
    uint32_t *queue;           /* a ring, in which no node is twice */
    uint32_t head, queued_count;
    Bitset queued;
} Solver;

static void add_edge(Solver *solver, uint32_t from, uint32_t to)
{
    const Edge *latest = solver->predecessors[to];
    if (latest && latest->from == from)
        return;
    solver->predecessors[to] = arena_copy(solver->scratch, &(Edge){from, latest}, sizeof(Edge));
}

static void add_edges_of(Solver *solver, uint32_t index)
{
    const Flow *flow = solver->flow;
    const FlowBlock *block = &flow->blocks[index];
    for (uint32_t i = 0; i < block->successor_count; i++)
        add_edge(solver, index, block->successors[i]);
    if (!block->cover)
        return;
    uint32_t cover = cover_node(flow, block);
    if (!solver->predecessors[cover])
        for (uint32_t i = 0; i < block->handler_count; i++)
            add_edge(solver, cover, flow_block_index(flow, flow->code->handlers[block->handlers[i]].handler));
    add_edge(solver, index, cover);
}

static void enqueue(Solver *solver, uint32_t node)
{
    if (bitset_has(solver->queued, node))
        return;
    bitset_add(solver->queued, node);
    solver->queue[(solver->head + solver->queued_count++) % solver->node_count] = node;
}

static uint32_t dequeue(Solver *solver)
{
    uint32_t node = solver->queue[solver->head];
    solver->head = (solver->head + 1) % solver->node_count;
    solver->queued_count--;
    bitset_remove(solver->queued, node);
    return node;
}

/* A cover is in the queue only after its set has grown. */
static void solve(Solver *solver, Bitset live)
{
    const Flow *flow = solver->flow;
    while (solver->queued_count > 0) {
        uint32_t node = dequeue(solver);
        if (node < flow->block_count) {
            compute_live(flow, node, 0, live);
            if (!bitset_merge(set_of(flow->liveness, node), live))
                continue;
        }
        for (const Edge *edge = solver->predecessors[node]; edge; edge = edge->next)
            if (edge->from < flow->block_count || bitset_merge(set_of(flow->liveness, edge->from), live))
                enqueue(solver, edge->from);
    }
}

static void add_slots(const LocalLiveness *liveness, Bitset variables, Bitset slots)
{
    BITSET_EACH (variable, variables)
        bitset_add(slots, liveness->variables[variable].slot);
}

static void publish_live_locals(Arena *arena, Flow *flow)
{
    const LocalLiveness *liveness = flow->liveness;
    for (uint32_t i = 0; i < flow->block_count; i++) {
        Bitset live = set_of(liveness, i);
        if (i > 0 &&
            memcmp(live.words, set_of(liveness, i - 1).words, live.word_count * sizeof *live.words) == 0) {
            flow->blocks[i].live_locals = flow->blocks[i - 1].live_locals;
        } else {
            flow->blocks[i].live_locals = bitset_new(arena, flow->code->max_locals);
            add_slots(liveness, live, flow->blocks[i].live_locals);
        }
    }
}

void liveness_analyse(Arena *arena, Flow *flow, const uint32_t *order, uint32_t reachable_count)
{
    SCRATCH_ARENA(scratch);
    flow->liveness = collect_accesses(arena, &scratch, flow);
    uint32_t node_count = flow->block_count + flow->cover_count;
    Solver solver = {
        .scratch = &scratch,
        .flow = flow,
        .node_count = node_count,
        .predecessors = ARENA_ARRAY(&scratch, const Edge *, node_count),
        .queue = ARENA_ARRAY(&scratch, uint32_t, node_count),
        .queued = bitset_new(&scratch, node_count),
    };
    for (uint32_t i = reachable_count; i-- > 0;) {
        add_edges_of(&solver, order[i]);
        enqueue(&solver, order[i]);
    }
    solve(&solver, bitset_new(&scratch, 64 * flow->liveness->word_count));
    publish_live_locals(arena, flow);
}

/* The set takes at most a bit for every two bytes of code, so it fits on any stack. */
#define LIVE_VARIABLES(name, flow, bci)                         \
    uint64_t name##_words[(flow)->liveness->word_count];        \
    Bitset name = {name##_words, (flow)->liveness->word_count}; \
    compute_live(flow, flow_block_index(flow, bci), bci, name)

void flow_live_locals(const Flow *flow, uint32_t bci, Bitset live)
{
    LIVE_VARIABLES(variables, flow, bci);
    bitset_clear(live);
    add_slots(flow->liveness, variables, live);
}

void liveness_local_types(const Flow *flow, uint32_t bci, BasicType *types)
{
    LIVE_VARIABLES(variables, flow, bci);
    BITSET_EACH (variable, variables)
        types[flow->liveness->variables[variable].slot] = flow->liveness->variables[variable].type;
}
