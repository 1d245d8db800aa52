/* Virtual and interface calls: finding the target from the hierarchy and the profile, or else at run time. */
#include "jit/aot/lessons.h"
#include "jit/aot/recall.h"
#include "jit/front/call_tree.h"
#include "jit/front/invoke.h"
#include "jit/front/receivers.h"
#include "runtime/link/select.h"

/* A target is worth a test of its own with this share of the calls that get as far, if it is called this
 * often for each run of the method. The share admits a full profile of equally common classes: each test
 * slows the calls that fail it by far less than a virtual call costs. Chosen, not measured. */
#define LEAST_SHARE_OF_REST 0.1F
#define LEAST_CASE_FREQUENCY 0.005F

enum { MOST_QUICK_CASES = 2 };

static Node *look_up_virtual_method(Builder *b, Node *class, const Method *method)
{
    IrAccess entry = immutable_access(MEMORY_I64, offsetof(Class, vtable) +
                                                      (size_t)method->dispatch_index * sizeof(Method *));
    /* It stays below the checks that show the receiver to have such an entry. */
    entry.is_unsafe = true;
    return build_load(b, class, NULL, entry);
}

static Node *look_up_interface_method(Parser *p, Node *class, Method *method, Class *named)
{
    Builder *b = p->b;
    Node *cached = build_node(b, IR_INTERFACE_TARGET, IR_I64, NODES(class));
    cached->call.method = method;
    Join found = {0};
    join_if(b, &found, build_not(b, build_with(b, IR_EQUAL, cached, 0)), 1 - RARELY, cached);
    Node *selected = parser_call_before(p, IR_I64, select_method,
                                        NODES(class, build_pointer(b, method), build_pointer(b, named)));
    selected->call.is_silent = true;
    join_add(b, &found, selected);
    return parser_finish_join(p, &found);
}

static void dispatch(Parser *p, ParsedCall *call, Class *named)
{
    Method *method = call->method;
    invoke_report_inlining(p, method, "has several receivers");
    compilation_hold_class(p->front->compilation, named);
    Node *class = build_unary(p->b, IR_CLASS_OF, IR_I64, call->arguments[0]);
    if (method_call_kind(method) == CALL_INTERFACE) {
        invoke_emit(p, call, look_up_interface_method(p, class, method, named));
        return;
    }
    invoke_emit(p, call, look_up_virtual_method(p->b, class, method));
}

static Method *target_for(Class *receiver, Method *method, Class *named)
{
    ASSERT(receiver);
    return receiver->state >= CLASS_LINKED && class_is_subtype(receiver, named)
               ? select_method_or_null(receiver, method)
               : NULL;
}

/* The one method that the classes loaded so far can select, if the receiver is a `class`. */
static Method *target_by_hierarchy(Parser *p, Class *class, Method *method, Class *named)
{
    Compilation *compilation = p->front->compilation;
    if (class_is_interface(class) || class_is_array(class) || class->state < CLASS_LINKED)
        return NULL;
    if (method_call_kind(method) == CALL_INTERFACE) {
        method = target_for(class, method, named);
        if (!method || class_is_interface(method->holder))
            return method && compilation_is_leaf_class(compilation, class) ? method : NULL;
        if (method_call_kind(method) != CALL_VIRTUAL)
            return method;
    }
    if (!class->super) /* arrays are not in the hierarchy */
        return NULL;
    Method *target = dependency_unique_target(class, method);
    if (!target || target->access & ACC_ABSTRACT || recall_awaits_override(target))
        return NULL;
    compilation_assume(
        compilation,
        (Assumption){.kind = ASSUME_UNIQUE_TARGET, .class = class, .method = method, .target = target});
    return target;
}

/* The receivers that select one method. */
typedef struct Case {
    Method *target;
    float count;
    uint32_t class_count;
    Class *classes[CONTEXT_TYPE_WIDTH];
} Case;

typedef struct Cases {
    uint32_t count;
    Case at[CONTEXT_TYPE_WIDTH];
    float total;
    bool are_all; /* the code may speculate that there is no other target */
} Cases;

static Cases group_by_target(const Receivers *receivers, Method *method, Class *named)
{
    Cases cases = {.total = receivers->others, .are_all = receivers->may_speculate && receivers->others == 0};
    for (const Receiver *receiver = receivers->seen; receiver < receivers->seen + receivers->count;
         receiver++) {
        Method *target = target_for(receiver->class, method, named);
        cases.total += receiver->count;
        cases.are_all &= target != NULL;
        if (!target)
            continue;
        Case *found = cases.at;
        while (found->target && found->target != target)
            found++;
        cases.count += !found->target;
        found->target = target;
        found->count += receiver->count;
        found->classes[found->class_count++] = receiver->class;
    }
    return cases;
}

static void drop_rare_cases(const Parser *p, Cases *cases)
{
    uint32_t most = p->front->compilation->tier == TIER_QUICK ? MOST_QUICK_CASES : CONTEXT_TYPE_WIDTH;
    float rest = cases->total;
    for (uint32_t i = 0; i < cases->count; i++) {
        float count = cases->at[i].count;
        /* The last target of all needs only a guard, which is less code than the call of any target. */
        bool is_last = cases->are_all && i == cases->count - 1 && i < most;
        bool is_rare = count < LEAST_SHARE_OF_REST * rest ||
                       (i > 0 && p->b->block->frequency * count < LEAST_CASE_FREQUENCY * cases->total);
        if (!is_last && (i == most || is_rare)) {
            cases->count = i;
            cases->are_all = false;
        }
        rest -= count;
    }
}

/* Where several classes share a virtual method, the test compares the vtable's entry. That is one test for
 * them all, and also admits unseen classes that inherit the same method. */
static Node *build_case_test(Builder *b, const Case *tested, Node *class, const Method *method)
{
    if (tested->class_count > 1 && method_call_kind(method) == CALL_VIRTUAL)
        return build_is_pointer(b, look_up_virtual_method(b, class, method), tested->target);
    Node *test = build_int(b, 0);
    for (uint32_t i = 0; i < tested->class_count; i++)
        test = build_binary(b, IR_OR, test, build_is_pointer(b, class, tested->classes[i]));
    return test;
}

static void invoke_case(Parser *p, ParsedCall call, const Case *chosen, Node *anchor, Join *done)
{
    Class *holder = chosen->target->holder;
    Stamp stamp = chosen->class_count == 1 ? (Stamp){.class = chosen->classes[0], .is_exact = true}
                                           : (Stamp){.class = class_is_interface(holder) ? NULL : holder};
    call.method = chosen->target;
    call.arguments = arena_copy(p->b->graph->arena, call.arguments, call.argument_count * sizeof(Node *));
    call.arguments[0] = parser_refine(p, call.arguments[0], anchor, stamp);
    invoke_exactly(p, &call);
    join_add(p->b, done, call.result);
}

/* The nodes run for each target that a call must tell apart, and for a call whose target is not known, with
 * the inlining that it prevents. */
enum { CASE_COST = 4, DISPATCH_COST = 40 };

static float cost_of_choosing(const Cases *cases)
{
    float unlisted = cases->total;
    for (uint32_t i = 0; i < cases->count; i++)
        unlisted -= cases->at[i].count;
    return CASE_COST * (float)cases->count + (cases->total > 0 ? DISPATCH_COST * unlisted / cases->total : 0);
}

/* This copy of the method finds the target at `cost`. If the method's own code, which serves all callers, has
 * more targets to choose from, that is a reason to inline the method. */
static void credit_narrower_choice(Parser *p, Method *method, Class *named, float cost)
{
    if (!p->caller || p->front->compilation->tier == TIER_QUICK)
        return;
    Receivers receivers = receivers_of_all_callers(p);
    Cases cases = group_by_target(&receivers, method, named);
    drop_rare_cases(p, &cases);
    call_tree_credit(p->front->call_tree,
                     p->b->block->frequency * MAX(cost_of_choosing(&cases) - cost, 0.0F));
}

static bool invoke_as_profiled(Parser *p, ParsedCall *call, Class *named)
{
    Builder *b = p->b;
    Receivers receivers = receivers_of(p, call->arguments[0]);
    Cases cases = group_by_target(&receivers, call->method, named);
    drop_rare_cases(p, &cases);
    /* Profiling code hopes that the context will show a single target. */
    if (receivers.is_private || p->front->compilation->tier == TIER_PROFILING)
        credit_narrower_choice(p, call->method, named,
                               receivers.is_private ? cost_of_choosing(&cases) : CASE_COST);
    else if (receivers.is_unwatched && (cases.count > 1 || receivers.others > 0))
        call_tree_note_unwatched(p->front->call_tree, b->block->frequency * cost_of_choosing(&cases));
    if (cases.count == 0)
        return false;
    for (const Receiver *seen = receivers.seen; seen < receivers.seen + receivers.count; seen++)
        lessons_note_need(p->front->compilation->lessons, seen->class,
                          b->block->frequency * seen->count / cases.total);
    tally_add(b->graph, GAIN_RECEIVER);
    if (receivers.count == 1 && cases.are_all) {
        call->method = cases.at[0].target;
        call->arguments[0] = receivers_speculate_on_first(p, &receivers, call->arguments[0]);
        invoke_exactly(p, call);
        return true;
    }

    Join done = {0};
    Values values = p->values;
    FrameState *checkpoint = p->front->checkpoint;
    Node *class = build_unary(b, IR_CLASS_OF, IR_I64, call->arguments[0]);
    for (const Case *next = cases.at; next < cases.at + cases.count && b->block; next++) {
        Node *is_it = build_case_test(b, next, class, call->method), *anchor = NULL;
        Block *others = NULL;
        p->values = parser_copy_values(p, values);
        if (next == cases.at + cases.count - 1 && cases.are_all)
            anchor = receivers_speculate(p, &receivers, is_it);
        else
            others = build_branch(b, is_it, MIN(next->count / cases.total, 0.99F));
        cases.total -= next->count;
        if (b->block)
            invoke_case(p, *call, next, anchor, &done);
        b->block = others;
        p->front->checkpoint = checkpoint;
    }
    p->values = values;
    if (b->block) {
        dispatch(p, call, named);
        join_add(b, &done, call->result);
    }
    call->result = parser_finish_join(p, &done);
    return true;
}

void invoke_selected(Parser *p, ParsedCall *call, Class *named, bool uses_profile)
{
    Method *method = call->method;
    Stamp stamp = call->arguments[0]->stamp;
    Class *bound = stamp.class && class_is_subtype(stamp.class, named) ? stamp.class : named;
    Method *target = stamp.is_exact ? target_for(stamp.class, method, named)
                                    : target_by_hierarchy(p, bound, method, named);
    if (target) {
        call->method = target;
        if (!stamp.is_exact)
            tally_add(p->b->graph, GAIN_HIERARCHY);
        else if (uses_profile)
            credit_narrower_choice(p, method, named, CASE_COST);
        if (!stamp.is_exact && !class_is_interface(target->holder))
            call->arguments[0] = parser_refine(p, call->arguments[0], p->b->graph->entry_anchor,
                                               (Stamp){.class = target->holder});
        invoke_exactly(p, call);
    } else if (!uses_profile || stamp.is_exact || !invoke_as_profiled(p, call, named)) {
        if (!invoke_intrinsify_virtual(p, call))
            dispatch(p, call, named);
    }
}
