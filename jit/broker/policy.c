/* When a method leaves the interpreter, and when its code is given up.
 *
 * A failed speculation sends one frame to the interpreter, which corrects the profile as it goes. The code
 * stays in use until that has happened often enough to pay for compiling it again.
 */
#include "base/flags.h"
#include "base/os.h"
#include "jit/aot/lessons.h"
#include "jit/aot/recall.h"
#include "jit/broker/broker.h"
#include "jit/broker/compile.h"
#include "jit/broker/reuse.h"
#include "jit/broker/tiering.h"
#include "jit/explain/explain.h"
#include "jit/ir/compiler_command.h"
#include "runtime/aot/cache.h"
#include "runtime/code/debugging.h"

#include <math.h>

/* All count calls and back edges in the interpreter. Lower ones reach compiled code sooner, but compile more
 * methods, from thinner profiles. The values in choose_thresholds were chosen, not measured. */
static struct {
    int32_t warm;       /* before a method is profiled */
    int32_t promising;  /* before one is compiled ahead: see foresight.c */
    int32_t step;       /* between two looks at a profiled method */
    uint32_t calls;     /* it is compiled after this many more calls, */
    uint32_t work;      /* or this much with its loops */
    uint32_t loop_work; /* in one call, before that call goes on in compiled code */
} thresholds;

static Tier first_tier, last_tier;

/* A deoptimization takes some ten microseconds, so each tier's code may spend on them roughly in proportion
 * to what it cost to make. The counts were chosen, not measured, as were the constants below. */
static const uint16_t failed_speculations_allowed[] = {
    [TIER_QUICK] = 4, [TIER_PROFILING] = 10, [TIER_OPTIMISED] = 50, [TIER_LLVM] = 300};

enum {
    /* An exit that the compiler expected may be taken this many times as often. */
    EXPECTED_EXIT_FACTOR = 8,
    /* After this many recompilations in tiers 3 and 4, the compiler no longer speculates on the context
     * profile. Each inlined copy can fail separately, and each failure could cost another compilation. */
    CONTEXT_PROFILE_RECOMPILATIONS = 2,
    /* After this many, a check that fails before its loop counts against hoisting: see trusts_hoisting. */
    HOISTING_RECOMPILATIONS = 2,
    /* After this many in one tier, every guard reports its own failure: see Compilation.reports_exactly. */
    TRUSTED_RECOMPILATIONS = 6,
    /* Each new profiling code sees one level further into a chain of calls that only their context binds. */
    MOST_DEFERRALS = 6,
    /* LLVM's code is not metered, and so is seldom seen running. It may be this much older before eviction.
     */
    LLVM_LONGEVITY = 8,
};

#define RECOMPILATION_HALF_LIFE (10000 * NANOS_PER_MILLI)

/* Method.tiering of every method that has been called and is not warm yet: the second if training says that
 * it will be. They stay empty. */
static Tiering cold, promising;

static bool is_warm(const Tiering *tiering)
{
    return tiering && tiering != &cold && tiering != &promising;
}

void tiering_request(Thread *thread, Request request)
{
    Method *method = request.method;
    /* Compiled callers do what Object.<init> does themselves. */
    if (!method->tiering->has_failed[request.tier] && method->intrinsic != INTRINSIC_OBJECT_INIT &&
        method->info && !(method->traits & METHOD_NEVER_COMPILED) &&
        (request.osr_bci == NOT_OSR ? !method->is_obsolete : flags.UseOnStackReplacement) &&
        !compiler_command_forbids_compiling(method) && !debugging_excludes(method))
        tiering_submit(thread, request);
}

Tier tiering_next_tier(const Code *code)
{
    Tier tier = code->tier + 1;
    while (tier < last_tier && code->method->tiering->has_failed[tier])
        tier++;
    return tier;
}

Tier tiering_present_tier(Method *method, uint32_t osr_bci)
{
    const Code *code = osr_bci == NOT_OSR ? method->code : code_find_osr(method, osr_bci);
    return code ? code->tier : TIER_INTERPRETER;
}

/* The stock JVM's Tier3InvocationThreshold, Tier3MinInvocationThreshold with Tier3CompileThreshold, and
 * Tier3BackEdgeThreshold. It compares its counters with them only at intervals, so they are rounded up
 * here. */
enum { MATURE_CALLS = 256, MIXED_CALLS = 100, MIXED_WORK = 3072, MATURE_BACK_EDGES = 1 << 16 };

bool tiering_is_mature(Method *method)
{
    Tiering *tiering = method->tiering;
    if (tiering->is_mature || !flags.TieredCompilation || !flags.UseInterpreter)
        return true;
    uint64_t calls = (uint64_t)method->profile->invocations + tiering->youth.calls,
             work = (uint64_t)tiering->youth.back_edges + tiering->youth.calls;
    /* What came before the profile most likely had the same share of calls. */
    calls += (uint64_t)(tiering->is_promising ? thresholds.promising : thresholds.warm) * calls /
             MAX(work, calls + 1);
    double scaling = compiler_command_threshold_scaling(method);
    tiering->is_mature = (double)calls >= MATURE_CALLS * scaling ||
                         ((double)calls >= MIXED_CALLS * scaling && (double)work >= MIXED_WORK * scaling) ||
                         (double)work >= MATURE_BACK_EDGES * scaling;
    return tiering->is_mature;
}

/* A young method's code is slower, since it keeps dead locals alive. If there is no higher tier to replace
 * it, the method stays interpreted until it is mature. */
static bool may_leave_interpreter(Method *method)
{
    return first_tier < last_tier || tiering_is_mature(method);
}

/* A countdown, shortened if the user has scaled the thresholds down. It is never lengthened: a larger scale
 * raises the thresholds that are compared when it runs out. */
static int32_t scaled_countdown(const Method *method, int32_t count)
{
    float scaling = compiler_command_threshold_scaling(method);
    return scaling > 0 && scaling < 1 ? (int32_t)((float)count * scaling) : count;
}

/* Called when Method.countdown runs out: at the first call, then when the method is warm and gets a profile,
 * and from then on at every step. Restarts it, and returns NULL until there is a profile to go on. */
static Tiering *warm_up(Method *method)
{
    Tiering *tiering = method->tiering;
    if (!tiering && flags.UseInterpreter) {
        bool is_promising = foresight_expects_warmth(method);
        atomic_compare_exchange_strong(&method->tiering, &tiering, is_promising ? &promising : &cold);
        method->countdown = scaled_countdown(method, is_promising ? thresholds.promising : thresholds.warm);
        return NULL;
    }
    int32_t step = method->countdown = scaled_countdown(method, thresholds.step);
    if (is_warm(tiering)) {
        tiering->interpreted_work += (uint32_t)step + 1;
        tiering->youth.back_edges += (uint32_t)thresholds.step + 1;
        return tiering;
    }
    /* If a compilation has recalled the profile early, its calls so far must not count twice. */
    recall_make_profile(method)->invocations = 0;
    Tiering *made = method_alloc_metadata(method, sizeof *made);
    made->is_promising = tiering == &promising;
    made->youth.enough_calls =
        (uint32_t)fmin(MATURE_CALLS * (double)compiler_command_threshold_scaling(method) + 1, INT32_MAX);
    atomic_compare_exchange_strong(&method->tiering, &tiering, made);
    return flags.UseInterpreter && !made->is_promising ? NULL : method->tiering;
}

Tiering *tiering_warm_at_once(Method *method)
{
    while (!is_warm(method->tiering))
        warm_up(method);
    return method->tiering;
}

double tiering_threshold_factor(const Method *method, Tier tier)
{
    return (double)tiering_patience(method->tiering, tier) * compiler_command_threshold_scaling(method);
}

static void compile_if_warm(Thread *thread, Method *method, Tiering *tiering, bool is_at_call)
{
    uint32_t calls = method->profile->invocations - tiering->calls_before;
    double factor = tiering_threshold_factor(method, first_tier);
    bool has_earned = calls >= thresholds.calls * factor ||
                      (calls > 1 && tiering->interpreted_work >= thresholds.work * factor);
    /* A method that is still in its first call may need code only for a loop. */
    bool is_ahead = tiering->is_promising && !tiering->career.tier && (is_at_call || calls > 0);
    if (!(has_earned || is_ahead) || method->code || !may_leave_interpreter(method))
        return;
    if (has_earned)
        foresight_note_warm(tiering);
    tiering_request(
        thread, (Request){.method = method, .tier = first_tier, .osr_bci = NOT_OSR, .is_ahead = !has_earned});
}

void jit_on_call(Thread *thread, Method *method)
{
    code_deoptimize_abandoned(thread);
    Tiering *tiering = warm_up(method);
    if (tiering)
        compile_if_warm(thread, method, tiering, true);
}

Code *jit_on_loop(Thread *thread, Method *method, uint32_t bci, uint32_t lock_count)
{
    Tiering *tiering = warm_up(method);
    if (!tiering)
        return NULL;
    uint32_t calls = method->profile->invocations;
    uint32_t step = (uint32_t)scaled_countdown(method, thresholds.step);
    tiering->loop_work = calls == tiering->calls_seen ? tiering->loop_work + step + 1 : 0;
    tiering->calls_seen = calls;

    Tier loop_tier = tiering_present_tier(method, bci);
    if (loop_tier == TIER_INTERPRETER) {
        compile_if_warm(thread, method, tiering, false);
        if (tiering->loop_work < thresholds.loop_work * tiering_threshold_factor(method, first_tier) ||
            !may_leave_interpreter(method))
            return NULL;
        foresight_note_warm(tiering);
        tiering_request(
            thread,
            (Request){.method = method, .tier = first_tier, .osr_bci = bci, .osr_lock_count = lock_count});
    } else if (!method->code) {
        /* The loop has code but the method has none. If it has been called again, it is compiled whole in the
         * tier that its loop has reached. Only LLVM costs so much that the whole method must earn it anew. */
        Tier tier = MAX(first_tier, MIN(loop_tier, (Tier)TIER_OPTIMISED));
        if (calls - tiering->calls_before >= tiering_patience(tiering, tier))
            tiering_request(thread, (Request){.method = method, .tier = tier, .osr_bci = NOT_OSR});
    }
    tiering->loop_work = 0;
    /* Code holds a fixed number of locks at each place, but bytecode may take or release one on each trip. */
    Code *code = code_find_osr(method, bci);
    return code && code->osr_lock_count == lock_count ? code : NULL;
}

static uint32_t exits_allowed(const Code *code, bool is_expected)
{
    uint32_t allowed = failed_speculations_allowed[flags.BackgroundCompilation ? code->tier : TIER_QUICK];
    /* An expected exit is one that new code would most likely have too. Compiling again helps only if its
     * cause has passed, as when a class was still loading, so each such attempt is given longer than the
     * last. */
    if (is_expected)
        return allowed * EXPECTED_EXIT_FACTOR * tiering_patience(code->method->tiering, code->tier);
    /* Code for a loop would be entered again at once, and most likely fail at the same guard. */
    return code->osr_bci != NOT_OSR ? 1 : allowed;
}

static void give_up(Code *code)
{
    if (code->state == CODE_IN_USE)
        reuse_forget(code);
    code_retire(code);
}

void jit_on_exit(Code *code, bool is_expected)
{
    uint32_t *count = is_expected ? &code->expected_exits : &code->failed_speculations;
    uint32_t allowed = exits_allowed(code, is_expected);
    if (!is_expected && *count == 0)
        foresight_note_failure(code);
    if (code->partner && code->tier == TIER_PROFILING && !is_expected)
        tiering_note_probe_failure(code->method->tiering);
    /* LLVM's code calls itself directly, not through the entry cell, so a recursion could stay in retired
     * code and go on failing for any time. Making the code invalid gets its frames out. */
    if (code->tier == TIER_LLVM && code->state == CODE_RETIRED && *count > allowed)
        code_abandon(code);
    else if (++*count > allowed)
        give_up(code);
}

/* Old recompilations are forgotten by halves. Otherwise a server that reloads classes now and then would wait
 * ever longer, and in the end compile nothing. */
void tiering_decay_recompilations(Tiering *tiering)
{
    int64_t now = os_monotonic_nanos(),
            halvings = MIN((now - tiering->last_recompilation_at) / RECOMPILATION_HALF_LIFE, (int64_t)8);
    tiering->last_recompilation_at = now;
    for (Tier tier = TIER_QUICK; tier <= TIER_LLVM; tier++)
        tiering->recompilations[tier] >>= halvings;
}

static void note_recompilation(Tiering *tiering, Tier tier)
{
    if (flags.BackgroundCompilation)
        tiering_decay_recompilations(tiering);
    tiering->recompilations[tier] += tiering->recompilations[tier] < UINT8_MAX;
}

void jit_on_retirement(Code *code, bool is_replaced)
{
    compile_report_retired(code);
    code->heat = 0;
    if (is_replaced)
        return;
    Method *method = code->method;
    Tiering *tiering = method->tiering;
    if (!foresight_excuses_loss(code))
        note_recompilation(tiering, code->tier);
    tiering->interpreted_work = tiering->loop_work = 0;
    tiering->calls_before = method->profile->invocations;
    method->countdown = flags.UseInterpreter ? thresholds.step : 0;
}

static float coldness(const Code *code)
{
    return (float)(os_monotonic_nanos() - code->active_at) /
           (code->tier == TIER_LLVM ? LLVM_LONGEVITY : 1.0F);
}

ContextProfile *tiering_make_context_profile(Method *method)
{
    Tiering *tiering = method->tiering;
    if (!tiering->context_profile)
        tiering->context_profile = method_alloc_metadata(method, sizeof(ContextProfile));
    return tiering->context_profile;
}

static ContextProfile *context_profile_for(Request request)
{
    return request.tier == TIER_PROFILING ? tiering_make_context_profile(request.method)
                                          : request.method->tiering->context_profile;
}

static bool may_defer(Request request)
{
    const Tiering *tiering = request.method->tiering;
    return request.tier == TIER_OPTIMISED && !request.is_rehearsal && tiering->deferrals < MOST_DEFERRALS &&
           !tiering->has_failed[TIER_PROFILING] &&
           tiering_present_tier(request.method, request.osr_bci) == TIER_PROFILING;
}

static void note_installed(const Compilation *compilation)
{
    Tiering *tiering = compilation->method->tiering;
    if (compilation->is_probe)
        return;
    tiering_estimate_llvm(compilation);
    if (compilation->tier == TIER_PROFILING)
        tiering->profiled_at = os_monotonic_nanos();
    if (compilation->tier < TIER_OPTIMISED)
        return;
    tiering->caution_lapses_at = compilation->caution_lapses_at ?: INT64_MAX;
    /* Recompilations make the compiler cautious too, until they have faded. */
    if (!compilation->trusts_context_profile || !compilation->trusts_hoisting)
        tiering->caution_lapses_at =
            MIN(tiering->caution_lapses_at, tiering->last_recompilation_at + 2 * RECOMPILATION_HALF_LIFE);
}

static void compile(Thread *thread, Request request)
{
    Tiering *tiering = request.method->tiering;
    bool is_young = request.tier == TIER_QUICK && !tiering_is_mature(request.method);
    uint32_t recompilations = tiering->recompilations[TIER_OPTIMISED] + tiering->recompilations[TIER_LLVM];
    if (request.is_foreseen)
        foresight_adopt_context(request.method);
    else if (request.tier == TIER_PROFILING && !request.is_probe)
        tiering->is_taught = false;
    Lessons lessons = {0};
    Compilation compilation = {
        .lessons = aot_role.is_training && request.tier >= TIER_OPTIMISED ? &lessons : NULL,
        .thread = thread,
        .method = request.method,
        .tier = request.tier,
        .osr_bci = request.osr_bci,
        .osr_lock_count = request.osr_lock_count,
        .meter = request.tier < last_tier ? tiering_sample_heat : NULL,
        .youth = is_young ? &tiering->youth : NULL,
        .context_profile = context_profile_for(request),
        .trusts_context_profile =
            request.tier >= TIER_OPTIMISED && recompilations < CONTEXT_PROFILE_RECOMPILATIONS,
        .repeats_choices = foresight_repeats_choices(request),
        .may_defer = may_defer(request),
        .is_rehearsal = request.is_rehearsal,
        .is_probe = request.is_probe,
        .forgiven_before = request.is_probe ? os_monotonic_nanos() : tiering->forgiven_before,
        .trusts_hoisting = recompilations < HOISTING_RECOMPILATIONS,
        .reports_exactly = tiering->recompilations[request.tier] >= TRUSTED_RECOMPILATIONS};
    if (request.is_probe)
        context_profile_begin_recount(compilation.context_profile);
    Transcript transcript = {};
    if (reuse_wants_transcript(&compilation))
        compilation.transcript = &transcript;
    Outcome outcome = compile_method(&compilation);
    if (outcome == OUTCOME_INSTALLED)
        foresight_note_installed(&compilation, request);
    lessons_release(&lessons);
    if (request.is_rehearsal)
        return;
    if (request.tier == TIER_OPTIMISED)
        tiering->deferrals = outcome == OUTCOME_DEFERRED ? tiering->deferrals + 1 : 0;
    switch (outcome) {
    case OUTCOME_DEFERRED:
        request.tier = TIER_PROFILING;
        compile(thread, request);
        break;
    case OUTCOME_INSTALLED: note_installed(&compilation); break;
    case OUTCOME_NO_ROOM: code_evict(thread, coldness); [[fallthrough]];
    case OUTCOME_OUTDATED: note_recompilation(tiering, request.tier); break;
    default: tiering->has_failed[request.tier] = !compilation.transcript; /* ordinary code may do */
    }
    if (compilation.transcript)
        reuse_keep(&compilation, outcome);
}

void tiering_compile(Thread *thread, Request request)
{
    Tier present = tiering_present_tier(request.method, request.osr_bci);
    if (request.tier >= TIER_OPTIMISED && present < TIER_LLVM && !request.is_rehearsal &&
        reuse_is_possible(request.method, request.osr_bci) &&
        reuse_try(thread, request.method, request.osr_bci, request.osr_lock_count))
        return;
    if (request.is_rehearsal || (request.is_probe ? present > request.tier : present < request.tier))
        compile(thread, request);
}

static void rehearse(Thread *thread, Method *method, Tier tier, uint32_t osr_bci, uint32_t osr_lock_count)
{
    tiering_submit(thread, (Request){method, tier, osr_bci, osr_lock_count, .is_rehearsal = true});
}

void jit_explain(Thread *thread, int64_t nanos, FILE *out, const char *page_path)
{
    explain_for(thread, nanos, out, page_path, rehearse);
}

static void choose_thresholds(void)
{
    if (!flags.UseInterpreter) {
        thresholds = (typeof(thresholds)){.step = 100, .loop_work = 1000};
    } else if (flags.TieredCompilation) {
        /* Under -Xbatch a loop waits as long as on the stock JVM, so that what it calls climbs on its own. */
        thresholds = (typeof(thresholds)){.warm = 200,
                                          .promising = 10,
                                          .step = 50,
                                          .calls = 150,
                                          .work = 3000,
                                          .loop_work = flags.BackgroundCompilation ? 4000 : 60000};
    } else {
        int32_t third = (int32_t)flags.CompileThreshold / 3;
        thresholds = (typeof(thresholds)){
            third, third, MIN(third, 500), 2 * (uint32_t)third, 3 * (uint32_t)third, 4 * (uint32_t)third};
    }
}

void jit_start(Thread *)
{
    if (flags.TieredCompilation && flags.TieredStopAtLevel == TIER_INTERPRETER)
        return;
#ifdef KILN_ASSERTIONS
    flags.VerifyIR = true;
#endif
    compiler_command_start();
    tiering_start_queues();
    choose_thresholds();
    first_tier = flags.TieredCompilation ? TIER_QUICK : TIER_LLVM;
    /* Profiling code is of no use without a tier above it. */
    last_tier = flags.TieredStopAtLevel > TIER_PROFILING ? (Tier)flags.TieredStopAtLevel : TIER_QUICK;
    code_has_compiler = true;
}

void jit_report(Thread *thread)
{
    if (flags.CompileAllIn && code_has_compiler)
        tiering_compile_all(thread);
    if (flags.CITime)
        compile_report_times();
}
