/* Conditional branches and switches. A way that the profile never saw taken gets no code. */
#include "jit/front/parser.h"
#include "jit/ir/fold.h"

/* A way that is taken once in this many runs is a common one. */
enum { COMMON_ODDS = 4 };

/* In the order of the branch instructions. */
typedef enum CompareRelation {
    IS_EQUAL,
    IS_NOT_EQUAL,
    IS_LESS,
    IS_NOT_LESS,
    IS_GREATER,
    IS_NOT_GREATER
} CompareRelation;

/* `unordered` is what a NaN compares as: -1 or 1. */
static Node *relate(Builder *b, CompareRelation relation, Node *left, Node *right, int unordered)
{
    if (relation & 1)
        return build_not(b, relate(b, relation - 1, left, right, unordered));
    if (relation == IS_EQUAL)
        return build_binary(b, IR_EQUAL, left, right);
    if (relation == IS_GREATER)
        return relate(b, IS_LESS, right, left, -unordered);
    if (type_is_float(left->type) && unordered < 0)
        return build_not(b, build_binary(b, IR_LESS_EQUAL, right, left));
    return build_binary(b, IR_LESS, left, right);
}

static bool is_known_true(Node *condition, IrOp op, bool truth, Node **plain)
{
    bool negated = !truth;
    *plain = fold_negations(condition, &negated);
    return (*plain)->op == op && !negated;
}

/* Refines the references that `condition` being `truth` says something about. */
static void learn(Parser *p, Node *condition, bool truth, Node *anchor)
{
    Node *test;
    if (is_known_true(condition, IR_INSTANCE_OF, truth, &test)) {
        parser_refine_in_frame(p, test->inputs[0], anchor,
                               (Stamp){.class = test->class, .is_non_null = true});
    } else if (is_known_true(condition, IR_EQUAL, !truth, &test)) {
        if (test->inputs[0]->type == IR_REF && test->inputs[1]->op == IR_CONSTANT)
            parser_refine_in_frame(p, test->inputs[0], anchor, (Stamp){.is_non_null = true});
    }
}

static void follow(Parser *p, Node *condition, bool is_taken, Node *anchor)
{
    learn(p, condition, is_taken, anchor);
    parser_jump_to(p, is_taken ? p->instruction.target : p->instruction.next);
}

static void follow_side(Parser *p, Node *condition, bool is_taken, uint32_t bci)
{
    static_assert(offsetof(BranchProfile, taken) == 0);
    if (!p->b->block)
        return;
    if (condition->op != IR_CONSTANT)
        profile_view_count(p->profiles, p->b, bci, !is_taken);
    follow(p, condition, is_taken, NULL);
}

static bool is_one_sided(const Parser *p, BranchProfile counts, uint32_t least)
{
    /* A loop's exit is never pruned: it will be taken in the end, and the loop passes look for its test. */
    bool is_loop_test = p->block->is_loop_header && counts.taken == 0;
    return MIN(counts.taken, counts.not_taken) == 0 && MAX(counts.taken, counts.not_taken) >= least &&
           !is_loop_test;
}

/* Speculates that the branch goes the one way that it has gone, and returns whether it did.
 *
 * If the method's own profile has seen both ways, the context profile may still show only one for this
 * inlined copy. That is trusted only if the unseen way is common for the method as a whole, and so most
 * likely depends on the caller. A way that is rare for all callers has probably just not come up here yet,
 * unless the counts are settled.
 */
static bool speculate_on_branch(Parser *p, Node *condition, uint32_t bci)
{
    if (condition->op == IR_CONSTANT)
        return false;
    PlaceCounts place = profile_view_counts(p->profiles, bci, sizeof(BranchProfile) / sizeof(uint32_t));
    const BranchProfile *profiled = place.of_method, *in_context = place.in_context;
    if (!profiled || parser_has_failed(p, FAILURE_UNREACHED))
        return false;
    BranchProfile counts = *profiled;
    bool is_private = !is_one_sided(p, counts, LEAST_PROFILED);
    if (is_private) {
        uint32_t unseen = in_context && in_context->taken ? counts.not_taken : counts.taken;
        bool is_common = (uint64_t)unseen * COMMON_ODDS > (uint64_t)counts.taken + counts.not_taken;
        bool is_credible = (p->caller && is_common) || profile_view_is_settled(p->profiles, bci);
        if (!in_context || !is_credible || !p->front->compilation->trusts_context_profile)
            return false;
        counts = *in_context;
        if (!is_one_sided(p, counts, COMMON_ODDS * AMPLE_IN_CONTEXT))
            return false;
    }
    Node *guard =
        parser_speculate(p, counts.taken ? condition : build_not(p->b, condition), FAILURE_UNREACHED);
    if (is_private)
        guard->exit.method = p->method;
    tally_add(p->b->graph, is_private ? GAIN_CONTEXT_SPECULATION : GAIN_PRUNED);
    follow(p, condition, counts.taken > 0, guard);
    return true;
}

/* `site` is the branch. The parser's instruction is the comparison before it, if the two are fused. */
static void branch_on(Parser *p, Node *condition, Instruction site)
{
    p->instruction.target = site.target;
    p->instruction.next = site.next;
    if (speculate_on_branch(p, condition, site.bci))
        return;
    Block *not_taken = build_branch(p->b, condition, profile_view_branch_probability(p->profiles, site.bci));
    Values values = parser_copy_values(p, p->values);
    follow_side(p, condition, true, site.bci);
    p->values = values;
    p->b->block = not_taken;
    follow_side(p, condition, false, site.bci);
}

void parse_branch(Parser *p)
{
    Builder *b = p->b;
    Opcode opcode = p->instruction.opcode;
    Node *right = opcode <= OP_IFLE     ? build_int(b, 0)
                  : opcode >= OP_IFNULL ? build_null(b)
                                        : parser_pop(p, 1);
    Node *left = parser_pop(p, 1);
    int first = opcode >= OP_IFNULL      ? OP_IFNULL
                : opcode >= OP_IF_ACMPEQ ? OP_IF_ACMPEQ
                : opcode >= OP_IF_ICMPEQ ? OP_IF_ICMPEQ
                                         : OP_IFEQ;
    branch_on(p, relate(b, (CompareRelation)(opcode - first), left, right, 1), p->instruction);
}

void parse_comparison(Parser *p)
{
    Builder *b = p->b;
    Opcode opcode = p->instruction.opcode;
    uint32_t slots = (uint32_t)opcode_info[opcode].pops / 2;
    Node *right = parser_pop(p, slots), *left = parser_pop(p, slots);
    int unordered = opcode == OP_FCMPL || opcode == OP_DCMPL ? -1 : 1;

    Instruction next = bytecode_read(p->code, p->instruction.next);
    if (next.bci < p->block->flow->end && next.opcode >= OP_IFEQ && next.opcode <= OP_IFLE) {
        branch_on(p, relate(b, (CompareRelation)(next.opcode - OP_IFEQ), left, right, unordered), next);
        return;
    }
    Node *is_greater = relate(b, IS_GREATER, left, right, unordered);
    parser_push(p, build_binary(b, IR_SUBTRACT, is_greater, relate(b, IS_LESS, left, right, unordered)));
}

/* One successor of a switch: all the cases with one target, or all that were never seen. */
typedef struct Arm {
    uint32_t target;
    uint32_t first_case; /* under which profiling code counts it */
    float share;
} Arm;

#define UNSEEN UINT32_MAX

typedef struct Arms {
    VECTOR(Arm) list;
    Map indexes; /* by target plus one; each is plus one */
    const uint32_t *counts, *in_context;
    float total, context_total;
    bool prunes;
} Arms;

static uint32_t arm_of_case(Arena *arena, Arms *arms, uint32_t number, uint32_t target)
{
    uint32_t count = arms->counts ? arms->counts[number] : 0;
    if (arms->prunes && count == 0)
        target = UNSEEN;
    uintptr_t index = (uintptr_t)map_get(&arms->indexes, (uintptr_t)target + 1);
    if (!index) {
        ARENA_PUSH(arena, arms->list,
                   (Arm){target, number, target == UNSEEN ? RARELY * RARELY : 0.1F / arms->total});
        index = arms->list.count;
        map_put(&arms->indexes, (uintptr_t)target + 1, (void *)index);
    }
    float share = (float)count / arms->total;
    if (arms->in_context && arms->context_total > LEAST_IN_CONTEXT)
        share = profile_view_blend(share, (float)arms->in_context[number] / arms->context_total);
    arms->list.at[index - 1].share += share;
    return (uint32_t)index - 1;
}

/* The default's arm is the first. */
static SwitchTable *sort_cases(Parser *p, Arms *arms)
{
    Arena *arena = p->b->graph->arena;
    const Instruction *instruction = &p->instruction;
    arms->total = arms->context_total = 1;
    for (uint32_t i = 0; i <= instruction->case_count; i++) {
        arms->total += arms->counts ? (float)arms->counts[i] : 0;
        arms->context_total += arms->in_context ? (float)arms->in_context[i] : 0;
    }
    /* Programs reach a switch's cases one by one, and each new one would cost a compilation. So unseen cases
     * are left out only if there are many runs for each case, and never again once that has failed. */
    arms->prunes = arms->total > (float)(LEAST_PROFILED * (instruction->case_count + 1)) &&
                   !parser_has_failed(p, FAILURE_UNREACHED);

    SwitchTable *table = ARENA_NEW(arena, SwitchTable);
    table->keys = ARENA_ARRAY(arena, int32_t, instruction->case_count);
    table->successors = ARENA_ARRAY(arena, uint32_t, instruction->case_count);
    arm_of_case(arena, arms, instruction->case_count, instruction->target);
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        SwitchCase one = bytecode_switch_case(p->code, instruction, i);
        uint32_t arm = arm_of_case(arena, arms, i, one.target);
        if (arm > 0) {
            table->keys[table->count] = one.key;
            table->successors[table->count++] = arm - 1;
        }
    }
    return table;
}

static uint32_t constant_switch_target(const Parser *p, int64_t key)
{
    for (uint32_t i = 0; i < p->instruction.case_count; i++) {
        SwitchCase one = bytecode_switch_case(p->code, &p->instruction, i);
        if (one.key == key)
            return one.target;
    }
    return p->instruction.target;
}

void parse_switch(Parser *p)
{
    Builder *b = p->b;
    Node *key = parser_pop(p, 1);
    if (key->op == IR_CONSTANT || p->block->flow->successor_count == 1) {
        parser_jump_to(p, constant_switch_target(p, key->op == IR_CONSTANT ? key->bits : INT64_MAX));
        return;
    }
    PlaceCounts place = profile_view_counts(p->profiles, p->instruction.bci, p->instruction.case_count + 1);
    Arms arms = {.indexes.arena = b->graph->arena, .counts = place.of_method, .in_context = place.in_context};
    const SwitchTable *table = sort_cases(p, &arms);
    float total = 0;
    VECTOR_EACH (arm, arms.list)
        total += arm->share;

    Block *from = b->block;
    FrameState *checkpoint = p->front->checkpoint;
    if (arms.list.count == 1)
        build_exit(b, IR_GOTO, 0, NULL);
    else
        build_exit(b, IR_SWITCH, NODES(key))->table = table;
    for (uint32_t i = 1; i <= arms.list.count; i++) {
        Arm arm = arms.list.at[i % arms.list.count];
        b->block = block_new(b->graph, from->frequency * arm.share / total);
        block_link(b->graph, from, b->block);
        p->front->checkpoint = checkpoint;
        if (arm.target != UNSEEN) {
            profile_view_count(p->profiles, b, p->instruction.bci, arm.first_case);
            parser_jump_to(p, arm.target);
            continue;
        }
        parser_deoptimize(p, FAILURE_UNREACHED);
        from->successors.at[i - 1]->last->exit.method = p->method;
    }
}
