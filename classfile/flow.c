/* Blocks and the operand stack. liveness.c does the locals. */
#include "classfile/flow.h"
#include "base/vector.h"
#include "classfile/liveness.h"

/* A slot of the stack at a block's start. Blocks share their lower cells, so a deep stack costs once. */
typedef struct StackCell {
    const struct StackCell *below;
    BasicType type;
} StackCell;

/* The stack within a block: what is left of the cells, and then what the block has pushed. */
typedef struct Stack {
    const StackCell *cells;
    uint32_t depth;
    uint32_t pushed_count;
    BasicType pushed[6 * FLOW_BLOCK_LIMIT]; /* dup2_x2 pushes the most */
} Stack;

static bool ends_block(Opcode opcode)
{
    return opcode_has(opcode, OPF_BRANCHES | OPF_STOPS);
}

/* Sets a bit for the start of each block, and perhaps for the end of the code. */
static void mark_starts(const Bytecode *code, Bitset starts)
{
    bitset_add(starts, 0);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        bitset_add(starts, code->handlers[i].start);
        bitset_add(starts, code->handlers[i].end);
        bitset_add(starts, code->handlers[i].handler);
    }
    uint32_t run = 0;
    for (uint32_t bci = 0, next; bci < code->length; bci = next) {
        next = bci + bytecode_length_at(code, bci);
        run = bitset_has(starts, bci) ? 1 : run + 1;
        if (run == FLOW_BLOCK_LIMIT || ends_block(code->bytes[bci]))
            bitset_add(starts, next);
        if (opcode_has(code->bytes[bci], OPF_BRANCHES | OPF_SWITCHES)) {
            Instruction instruction = bytecode_read(code, bci);
            ASSERT(instruction.opcode != OP_JSR);
            bitset_add(starts, instruction.target);
            for (uint32_t i = 0; i < instruction.case_count; i++)
                bitset_add(starts, bytecode_switch_case(code, &instruction, i).target);
        }
    }
}

static void cut_blocks(Arena *arena, Arena *scratch, Flow *flow)
{
    const Bytecode *code = flow->code;
    Bitset starts = bitset_new(scratch, code->length + 1);
    mark_starts(code, starts);
    bitset_add(starts, code->length);
    for (uint32_t i = 0; i < starts.word_count; i++)
        flow->block_count += (uint32_t)__builtin_popcountll(starts.words[i]);
    flow->block_count--;
    flow->blocks = ARENA_ARRAY(arena, FlowBlock, flow->block_count);
    for (uint32_t i = 0, start = 0; i < flow->block_count; start = flow->blocks[i++].end)
        flow->blocks[i] = (FlowBlock){.start = start, .end = bitset_next(starts, start + 1)};
}

uint32_t flow_block_index(const Flow *flow, uint32_t bci)
{
    ASSERT(bci < flow->code->length);
    uint32_t low = 0;
    for (uint32_t high = flow->block_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (flow->blocks[middle].start <= bci)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* `sources` says for each block which one, counting from 1, last took it as a successor. */
static void add_successor(Flow *flow, uint32_t *sources, uint32_t index, uint32_t target_bci)
{
    FlowBlock *block = &flow->blocks[index];
    uint32_t target = target_bci == block->end ? index + 1 : flow_block_index(flow, target_bci);
    if (sources[target] != index + 1)
        block->successors[block->successor_count++] = target;
    sources[target] = index + 1;
}

static void find_successors(Arena *arena, Flow *flow, uint32_t *sources, uint32_t index)
{
    const Bytecode *code = flow->code;
    FlowBlock *block = &flow->blocks[index];
    uint32_t bci = block->start;
    for (uint32_t next; (next = bci + bytecode_length_at(code, bci)) < block->end;)
        bci = next;
    Instruction last = bytecode_read(code, bci);
    block->successors = ARENA_ARRAY(arena, uint32_t, 2 + last.case_count);
    /* The old verifier lets unreachable code run off the end. */
    if (!opcode_has(last.opcode, OPF_STOPS) && block->end < code->length)
        add_successor(flow, sources, index, block->end);
    for (uint32_t i = 0; i < last.case_count; i++)
        add_successor(flow, sources, index, bytecode_switch_case(code, &last, i).target);
    if (opcode_has(last.opcode, OPF_BRANCHES | OPF_SWITCHES))
        add_successor(flow, sources, index, last.target);
}

/* A handler's range starts or ends. */
typedef struct Boundary {
    uint32_t handler;
    const struct Boundary *next;
} Boundary;

static void add_boundary(Arena *scratch, const Flow *flow, const Boundary **by_block, uint32_t bci,
                         uint32_t handler)
{
    if (bci == flow->code->length)
        return;
    const Boundary **list = &by_block[flow_block_index(flow, bci)];
    *list = arena_copy(scratch, &(Boundary){handler, *list}, sizeof(Boundary));
}

/* Blocks with no boundary between them share one list of handlers. */
static void find_covers(Arena *arena, Arena *scratch, Flow *flow)
{
    const Bytecode *code = flow->code;
    const Boundary **boundaries = ARENA_ARRAY(scratch, const Boundary *, flow->block_count);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        add_boundary(scratch, flow, boundaries, code->handlers[i].start, i);
        add_boundary(scratch, flow, boundaries, code->handlers[i].end, i);
        flow->blocks[flow_block_index(flow, code->handlers[i].handler)].is_handler = true;
    }
    Bitset open = bitset_new(scratch, code->handler_count);
    uint32_t count = 0;
    uint32_t *list = NULL;
    for (uint32_t i = 0; i < flow->block_count; i++) {
        for (const Boundary *boundary = boundaries[i]; boundary; boundary = boundary->next) {
            bool closes = bitset_has(open, boundary->handler);
            (closes ? bitset_remove : bitset_add)(open, boundary->handler);
            count = closes ? count - 1 : count + 1;
        }
        if (count == 0)
            continue;
        if (boundaries[i]) {
            uint32_t *next = list = ARENA_ARRAY(arena, uint32_t, count);
            BITSET_EACH (handler, open)
                *next++ = handler;
            flow->cover_count++;
        }
        flow->blocks[i].cover = flow->cover_count;
        flow->blocks[i].handler_count = count;
        flow->blocks[i].handlers = list;
    }
}

static void push(Stack *stack, BasicType type)
{
    stack->pushed[stack->pushed_count++] = type;
    stack->depth++;
}

static BasicType pop(Stack *stack)
{
    stack->depth--;
    if (stack->pushed_count > 0)
        return stack->pushed[--stack->pushed_count];
    REQUIRE(stack->cells);
    const StackCell *top = stack->cells;
    stack->cells = top->below;
    return top->type;
}

static void execute(const Flow *flow, Stack *stack, const Instruction *instruction)
{
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    if (info->flags & OPF_SHUFFLES) {
        BasicType taken[4] = {0};
        for (int i = info->pops - 1; i >= 0; i--)
            taken[i] = pop(stack);
        for (const char *letter = info->gives; *letter; letter++)
            push(stack, taken[*letter - 'a']);
        return;
    }
    StackEffect effect = bytecode_stack_effect(flow->file, instruction);
    for (uint32_t i = 0; i < effect.pops; i++)
        pop(stack);
    for (uint32_t i = 0; i < effect.pushes; i++)
        push(stack, i == 0 ? effect.result : TYPE_VOID);
}

/* Gives the stack as it is before the instruction at `end`. */
static void run_block(const Flow *flow, const FlowBlock *block, uint32_t end, Stack *stack)
{
    stack->cells = block->stack;
    stack->depth = block->stack_depth;
    stack->pushed_count = 0;
    for (uint32_t bci = block->start; bci < end;) {
        Instruction instruction = bytecode_read(flow->code, bci);
        execute(flow, stack, &instruction);
        bci = instruction.next;
    }
}

typedef struct ReachabilitySearch {
    Flow *flow;
    Arena *arena, *scratch;
    uint32_t *order; /* the blocks reached so far */
    uint32_t reached_count;
    VECTOR(uint32_t) pending;
    Bitset reached_covers;
} ReachabilitySearch;

/* Whether merging `cells` into `known` would change nothing. Here and below, the two stacks are equally
 * deep. */
static bool is_more_general(const StackCell *known, const StackCell *cells)
{
    for (; known != cells; known = known->below, cells = cells->below) {
        ASSERT(known && cells);
        if (known->type != cells->type && known->type != TYPE_VOID)
            return false;
    }
    return true;
}

/* A stack map may merge different types to top. Such a slot can never be popped, and is dead. */
static const StackCell *merge_stacks(Arena *arena, const StackCell *known, const StackCell *cells)
{
    const StackCell *merged;
    const StackCell **link = &merged;
    for (; known != cells; known = known->below, cells = cells->below) {
        ASSERT(known && cells);
        StackCell *cell = ARENA_NEW(arena, StackCell);
        cell->type = known->type == cells->type ? known->type : TYPE_VOID;
        *link = cell;
        link = &cell->below;
    }
    *link = known;
    return merged;
}

static void reach(ReachabilitySearch *search, uint32_t index, const StackCell *cells, uint32_t depth)
{
    FlowBlock *block = &search->flow->blocks[index];
    if (block->is_reachable) {
        REQUIRE(depth == block->stack_depth);
        if (is_more_general(block->stack, cells))
            return;
        cells = merge_stacks(search->arena, block->stack, cells);
    } else {
        search->order[search->reached_count++] = index;
    }
    block->is_reachable = true;
    block->stack = cells;
    block->stack_depth = depth;
    ARENA_PUSH(search->scratch, search->pending, index);
}

static void leave_block(ReachabilitySearch *search, const FlowBlock *block)
{
    static const StackCell exception = {.type = TYPE_OBJECT};
    const Flow *flow = search->flow;
    if (block->successor_count > 0) {
        Stack stack;
        run_block(flow, block, block->end, &stack);
        for (uint32_t i = 0; i < stack.pushed_count; i++)
            stack.cells =
                arena_copy(search->arena, &(StackCell){stack.cells, stack.pushed[i]}, sizeof(StackCell));
        for (uint32_t i = 0; i < block->successor_count; i++)
            reach(search, block->successors[i], stack.cells, stack.depth);
    }
    if (bitset_has(search->reached_covers, block->cover))
        return;
    bitset_add(search->reached_covers, block->cover);
    for (uint32_t i = 0; i < block->handler_count; i++)
        reach(search, flow_block_index(flow, flow->code->handlers[block->handlers[i]].handler), &exception,
              1);
}

Flow *flow_analyse(Arena *arena, const ClassFile *file, const Bytecode *code)
{
    SCRATCH_ARENA(scratch);
    Flow *flow = ARENA_NEW(arena, Flow);
    flow->code = code;
    flow->file = file;
    cut_blocks(arena, &scratch, flow);
    uint32_t *sources = ARENA_ARRAY(&scratch, uint32_t, flow->block_count);
    for (uint32_t i = 0; i < flow->block_count; i++)
        find_successors(arena, flow, sources, i);
    if (code->handler_count > 0)
        find_covers(arena, &scratch, flow);

    ReachabilitySearch search = {
        .flow = flow,
        .arena = arena,
        .scratch = &scratch,
        .order = ARENA_ARRAY(&scratch, uint32_t, flow->block_count),
        .reached_covers = bitset_new(&scratch, flow->cover_count + 1),
    };
    reach(&search, 0, NULL, 0);
    for (uint32_t i = 0; i < search.pending.count; i++)
        leave_block(&search, &flow->blocks[search.pending.at[i]]);
    liveness_analyse(arena, flow, search.order, search.reached_count);
    return flow;
}

uint32_t flow_slot_types(const Flow *flow, uint32_t bci, BasicType *types)
{
    memset(types, TYPE_VOID, flow->code->max_locals);
    liveness_local_types(flow, bci, types);

    const FlowBlock *block = &flow->blocks[flow_block_index(flow, bci)];
    ASSERT(block->is_reachable);
    Stack stack;
    run_block(flow, block, bci, &stack);
    uint32_t depth = stack.depth;
    for (uint32_t i = depth; i-- > 0;)
        types[flow->code->max_locals + i] = pop(&stack);
    return depth;
}
