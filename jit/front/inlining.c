/* Which calls to inline. */
#include "base/flags.h"
#include "jit/front/invoke.h"
#include "jit/ir/compiler_command.h"
#include "jit/ir/remarks.h"
#include "runtime/link/message.h"

#include <stdio.h>

/* Higher limits remove more calls, and cost compile time and code. All here were chosen, not measured;
 * docs/speed.md has what inlining gives as a whole. */
enum {
    /* Before tier 1 inlines a callee that needs a profile. Inlining freezes that profile, since the
     * interpreter no longer runs the method for this caller. */
    LEAST_PROFILED_CALLS = 40,
    /* The size of the graph, in nodes, at which inlining stops: in tier 1; in higher tiers; for the hottest
     * calls there; and even for @ForceInline. LLVM takes some 20 microseconds for each node. */
    QUICK_BUDGET = 1200,
    WARM_BUDGET = 3000,
    HOT_BUDGET = 7000,
    FORCED_BUDGET = 40000,
    DEEPEST_NESTING = 100,
};

/* In calls for each run of the compiled method, so a call in a loop may have more than 1. A hot call may
 * inline FreqInlineSize bytes. Only trivial methods are inlined below QUICK_FREQUENCY in tier 1, and below
 * COLD_FREQUENCY in the higher tiers. */
#define HOT_FREQUENCY 0.15F
#define QUICK_FREQUENCY 0.2F
#define COLD_FREQUENCY 0.002F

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
    if ((!profile || profile->invocations < LEAST_PROFILED_CALLS) && needs_profile(p->front, method))
        return "not profiled yet";
    return NULL;
}

/* Whether the callee would learn something here that its own code cannot know. */
static bool has_telling_argument(const ParsedCall *call)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        IrOp op = unrefined(call->arguments[i])->op;
        if (op == IR_NEW || op == IR_BOX || (op == IR_OBJECT && call->arguments[i]->stamp.class->is_hidden))
            return true;
    }
    return false;
}

/* A segment's accessors are forced inline down to a @Scoped method, and spend some 150 nodes on the way. The
 * few small methods below that are not marked, and must not be what the budget then refuses. */
static bool completes_scoped_access(const Parser *p, uint32_t size)
{
    while (p && !(p->method->traits & METHOD_SCOPED))
        p = p->caller;
    return p && size <= (uint32_t)flags.MaxInlineSize;
}

/* For tiers 2 to 4, which must inline alike if the context profile is to fit. */
static const char *llvm_objection(Parser *p, const ParsedCall *call, uint32_t size)
{
    Method *method = call->method;
    const Compilation *compilation = p->front->compilation;
    /* Profiling code errs on the side of looking into a call. */
    float frequency = p->b->block->frequency * (compilation->tier == TIER_PROFILING ? 2.0F : 1.0F);
    uint32_t nodes = invoke_charged_nodes(p->front);
    /* Each level of a synchronized method also saves a lock, which costs more than the call. */
    if (recursion_depth(p, method) >
        flags.MaxRecursiveInlineLevel * (method->access & ACC_SYNCHRONIZED ? 3 : 1))
        return "recurses";
    if (size <= flags.MaxTrivialSize && !method->profile && !needs_profile(p->front, method))
        return NULL;
    if (!method->decoded)
        return "never ran";
    bool is_telling = has_telling_argument(call);
    bool is_hot = frequency >= (is_telling ? HOT_FREQUENCY / 3 : HOT_FREQUENCY);
    if (size > (uint32_t)(is_hot ? flags.FreqInlineSize : flags.MaxInlineSize))
        return is_hot ? "too large" : "too large for a call this rare";
    if (size <= flags.MaxTrivialSize)
        return NULL;
    if (frequency < COLD_FREQUENCY)
        return "rarely called";
    if (nodes > (frequency >= 1 || is_telling ? HOT_BUDGET : WARM_BUDGET) &&
        !completes_scoped_access(p, size))
        return "the caller has grown too large";
    /* A callee that came out large on its own would only add to the work. */
    const Code *code = method->code;
    if (code && code->tier >= TIER_OPTIMISED && code->size > flags.InlineSmallCode && !is_telling &&
        size > (uint32_t)flags.MaxInlineSize)
        return "already compiled, and large";
    return NULL;
}

const char *invoke_inlining_objection(Parser *p, const ParsedCall *call)
{
    Method *method = call->method;
    if (!method_has_bytecode(method) || !method->info)
        return "has no bytecode";
    if (method->holder->state < CLASS_LINKED)
        return "its class is not linked";
    if (method->traits & (METHOD_DONT_INLINE | METHOD_NEVER_COMPILED) ||
        compiler_command_applies(COMMAND_DONTINLINE, method) ||
        compiler_command_applies(COMMAND_EXCLUDE, method))
        return "is marked not to be";
    if (method->traits & ~p->front->compilation->method->traits & METHOD_CHANGES_CURRENT_THREAD)
        return "changes the current thread";
    if (p->b->graph->node_count > FORCED_BUDGET || p->b->graph->arena->reserved > PARSER_BUDGET / 2 ||
        nesting(p) >= DEEPEST_NESTING)
        return "the caller has grown too large";
    if (method->traits & METHOD_FORCE_INLINE || compiler_command_applies(COMMAND_INLINE, method))
        return recursion_depth(p, method) > 1 && !(method->traits & METHOD_LAMBDA_FORM) ? "recurses" : NULL;
    if (!flags.Inline || (!flags.InlineSynchronizedMethods && method->access & ACC_SYNCHRONIZED))
        return "inlining is off";
    if (p->depth >= flags.MaxInlineLevel)
        return "too deep";
    uint32_t size = method_bytecode(method)->length;
    return p->front->compilation->tier != TIER_QUICK ? llvm_objection(p, call, size)
                                                     : quick_objection(p, method, size);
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
