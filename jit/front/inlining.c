/* Which calls may be inlined, and what that would save. Tier 1 decides as it goes; for the higher tiers the
 * call tree weighs the savings against the sizes. */
#include "base/flags.h"
#include "jit/aot/lessons.h"
#include "jit/aot/recall.h"
#include "jit/front/call_tree.h"
#include "jit/front/invoke.h"
#include "jit/front/sizes.h"
#include "jit/front/vector_api.h"
#include "jit/ir/compiler_command.h"
#include "jit/ir/remarks.h"
#include "jit/ir/transcript.h"
#include "runtime/link/message.h"

#include <stdio.h>

/* Chosen, not measured. */
enum {
    /* Before tier 1 inlines a callee that needs a profile. Inlining freezes that profile, since the
     * interpreter no longer runs the method for this caller. */
    LEAST_PROFILED_CALLS = 40,
    /* The count of nodes made, those that folded included, at which inlining stops: in tier 1; in any tier;
     * and even for @ForceInline. */
    QUICK_BUDGET = 1200,
    MOST_NODES = 40000,
    MOST_FORCED_NODES = 80000,
    DEEPEST_NESTING = 100,
};

/* In calls for each run of the compiled method, so a call in a loop may have more than 1. From HOT_FREQUENCY
 * up the limit is FreqInlineSize. Below QUICK_FREQUENCY tier 1 inlines only trivial methods. */
#define HOT_FREQUENCY 0.15F
#define QUICK_FREQUENCY 0.2F

/* What inlining saves at each call, in nodes run. A call costs more than its instructions, since the caller
 * spills its registers and forgets what it knew of memory. Chosen, not measured. */
enum {
    CALL_SAVING = 16,
    ARGUMENT_SAVING = 1,
    CONSTANT_SAVING = 4,         /* for a constant number, or an object whose class is known */
    CONSTANT_OBJECT_SAVING = 12, /* its trusted fields are constants too */
    NEW_OBJECT_SAVING = 24,      /* one that is passed or returned may stop escaping */
    LOCK_SAVING = 32,            /* of a synchronized method whose lock is held already */
};

static uint32_t recursion_depth(const Parser *p, const Method *method)
{
    uint32_t depth = 0;
    for (; p; p = p->caller)
        depth += p->method == method;
    return depth;
}

static uint32_t nesting(const Parser *p)
{
    uint32_t depth = 0;
    for (; p->caller; p = p->caller)
        depth++;
    return depth;
}

static bool needs_profile(Front *front, Method *method)
{
    const Bytecode *code = method_bytecode(method);
    if (invoke_plan_of(front, method)->flow->block_count > 1)
        return true;
    for (Instruction instruction = {0}; instruction.next < code->length;) {
        instruction = bytecode_read(code, instruction.next);
        const CallTarget *target =
            opcode_has(instruction.opcode, OPF_INVOKES) ? pool_call(method, &instruction) : NULL;
        if (target && target->kind >= CALL_VIRTUAL)
            return true;
    }
    return false;
}

static const char *quick_objection(Parser *p, Method *method, uint32_t size)
{
    if (size > flags.C1MaxInlineSize || p->depth >= flags.C1MaxInlineLevel)
        return "too large or deep for the quick tier";
    if (p->b->graph->node_count > QUICK_BUDGET ||
        (size > flags.MaxTrivialSize && p->b->block->frequency < QUICK_FREQUENCY))
        return "not worth it in the quick tier";
    if (invoke_plan_of(p->front, method)->has_loops || recursion_depth(p, method))
        return "loops or recurses";
    const Profile *profile = method->profile;
    bool is_profiled = profile && (profile->invocations >= LEAST_PROFILED_CALLS ||
                                   recall_career(method).tier != TIER_INTERPRETER);
    if (!is_profiled && needs_profile(p->front, method))
        return "not profiled yet";
    return NULL;
}

static bool is_new_object(Node *value)
{
    IrOp op = unrefined(value)->op;
    return op == IR_NEW || op == IR_BOX;
}

static void weigh_argument(Candidate *candidate, Node *argument)
{
    bool is_new = is_new_object(argument), is_constant = node_is(unrefined(argument), IS_FLOATING);
    bool has_known_class = argument->type == IR_REF && argument->stamp.is_exact &&
                           (argument->stamp.class->is_hidden || !(argument->stamp.class->access & ACC_FINAL));
    candidate->has_known_object |= is_new || unrefined(argument)->op == IR_OBJECT;
    candidate->has_known_argument |= is_new || is_constant;
    if (is_new)
        candidate->saving += NEW_OBJECT_SAVING;
    else if (unrefined(argument)->op == IR_OBJECT)
        candidate->saving += CONSTANT_OBJECT_SAVING;
    else if (is_constant || has_known_class)
        candidate->saving += CONSTANT_SAVING;
    else
        candidate->saving += ARGUMENT_SAVING;
}

static Candidate candidate_for(Parser *p, const ParsedCall *call)
{
    Method *method = call->method;
    Candidate candidate = {.key = profile_view_within(p->profiles, p->instruction.bci, method).context | 1,
                           .callee = method,
                           .frequency = p->b->block->frequency,
                           .saving = CALL_SAVING,
                           .call_size = size_of_call(call->argument_count)};
    for (uint32_t i = 0; i < call->argument_count; i++)
        weigh_argument(&candidate, call->arguments[i]);
    if (parser_would_reenter(p, method, call->arguments))
        candidate.saving += LOCK_SAVING;
    /* With n copies of a recursive method in its code, one level in n is a call. So one more copy removes
     * only a share 1 / (n + 1) of the calls that are left. */
    candidate.saving /= (float)recursion_depth(p, method) + 1;
    return candidate;
}

static const char *flag_objection(const Parser *p, Method *method, uint32_t size)
{
    bool is_hot = p->b->block->frequency >= HOT_FREQUENCY;
    if (size > (uint32_t)(is_hot ? flags.FreqInlineSize : flags.MaxInlineSize))
        return is_hot ? "too large" : "too large for a call this rare";
    const Code *code = method->code;
    bool is_large = code && code->tier >= TIER_OPTIMISED && code->size > flags.InlineSmallCode &&
                    !p->front->call_tree->is_taught;
    if (size > flags.MaxTrivialSize && transcript_flag(p->front->compilation, ASK_CALLEE, is_large))
        return "already compiled, and large";
    return NULL;
}

static const char *optimised_objection(Parser *p, Method *method, uint32_t size)
{
    if (recursion_depth(p, method) > flags.MaxRecursiveInlineLevel)
        return "recurses";
    recall_profile(method);
    Compilation *compilation = p->front->compilation;
    if (size <= flags.MaxTrivialSize && !transcript_flag(compilation, ASK_CALLEE, method->profile) &&
        !needs_profile(p->front, method))
        return NULL;
    return transcript_flag(compilation, ASK_CALLEE, method->decoded || recall_has_run(method))
               ? flag_objection(p, method, size)
               : "never ran";
}

static bool is_forced(const Method *method)
{
    return method->traits & METHOD_FORCE_INLINE || compiler_command_applies(COMMAND_INLINE, method);
}

/* The vector API builds some operators from others, through the method that serves them all. */
static uint32_t most_forced_recursion(const Method *method)
{
    return method->traits & METHOD_LAMBDA_FORM ? UINT32_MAX : simd_is_in_api(method->holder) ? 2 : 1;
}

/* NULL if the call may be inlined, else why not. */
static const char *objection_to(Parser *p, Method *method)
{
    if (!method_has_bytecode(method) || !method->info)
        return "has no bytecode";
    if (method->holder->state < CLASS_LINKED)
        return "its class is not linked";
    if (method->traits & (METHOD_DONT_INLINE | METHOD_NEVER_COMPILED) ||
        compiler_command_applies(COMMAND_DONTINLINE, method) ||
        compiler_command_applies(COMMAND_EXCLUDE, method))
        return "is marked not to be";
    if (debugging_excludes(method))
        return "is being debugged";
    if (method->traits & ~p->front->compilation->method->traits & METHOD_CHANGES_CURRENT_THREAD)
        return "changes the current thread";
    if (p->b->graph->node_count > (is_forced(method) ? MOST_FORCED_NODES : MOST_NODES) ||
        p->b->graph->arena->reserved > PARSER_BUDGET / 2 || nesting(p) >= DEEPEST_NESTING)
        return "the caller has grown too large";
    if (is_forced(method))
        return recursion_depth(p, method) > most_forced_recursion(method) ? "recurses" : NULL;
    if (!flags.Inline || (!flags.InlineSynchronizedMethods && method->access & ACC_SYNCHRONIZED))
        return "inlining is off";
    if (p->depth >= flags.MaxInlineLevel)
        return "too deep";
    if (vector_api_needs_inlining(p, method) && !recursion_depth(p, method))
        return NULL;
    if (vector_api_needs_own_code(p, method))
        return "has vector code of its own";
    uint32_t size = method_bytecode(method)->length;
    return p->front->compilation->tier == TIER_QUICK ? quick_objection(p, method, size)
                                                     : optimised_objection(p, method, size);
}

/* Whether the call tree has the last word. A trivial method that recurses could multiply without it. */
static bool must_pay(Parser *p, Method *method)
{
    return p->front->compilation->tier != TIER_QUICK && !is_forced(method) &&
           (recursion_depth(p, method) || !vector_api_needs_inlining(p, method)) &&
           (method_bytecode(method)->length > flags.MaxTrivialSize || recursion_depth(p, method));
}

bool invoke_try_inlining(Parser *p, ParsedCall *call)
{
    Method *method = call->method;
    CallTree *tree = p->front->call_tree;
    const char *objection = objection_to(p, method);
    bool is_chosen = !objection && must_pay(p, method);
    bool is_in_tree = is_chosen && !transcript_is_replay(p->front->compilation);
    if (is_in_tree)
        objection = call_tree_enter(tree, candidate_for(p, call));
    if (is_chosen && transcript_flag(p->front->compilation, ASK_INLINING, objection))
        objection = objection ?: "was not inlined in training";
    invoke_report_inlining(p, method, objection ? objection : "inlined");
    if (objection)
        return false;

    uint32_t first_id = p->b->graph->node_count;
    tally_add(p->b->graph, GAIN_INLINED);
    compilation_use_body(p->front->compilation, method);
    lessons_note_need(p->front->compilation->lessons, method->holder, p->b->block->frequency);
    invoke_inline(p, call);
    if (is_in_tree) {
        bool makes_result =
            call->result && is_new_object(call->result) && unrefined(call->result)->id >= first_id;
        call_tree_leave(tree, makes_result ? NEW_OBJECT_SAVING : 0);
    }
    return true;
}

void invoke_report_inlining(const Parser *p, const Method *callee, const char *verdict)
{
    Compilation *compilation = p->front->compilation;
    if (compilation->remarks)
        ARENA_PUSH(&compilation->arena, compilation->remarks->verdicts,
                   (InliningVerdict){p->method, p->instruction.bci, callee, verdict});
    if (compilation->report)
        fprintf(compilation->report, "%*s@ %u   %s::%s   %s\n", 28 + 2 * (int)nesting(p), "",
                method_original_bci(p->method, p->instruction.bci),
                message_class(&compilation->arena, callee->holder), callee->name->text, verdict);
}
