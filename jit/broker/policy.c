/* When a method moves from one tier to the next.
 *
 *   interpreted -> interpreted with a profile -> quick code -> profiling code -> LLVM's code
 *                              ^------- too many lost bets, or a broken assumption -------/
 *
 * A lost bet sends one frame to the interpreter, which corrects the profile as it goes. The code stays in use
 * until that has happened often enough to pay for compiling it again.
 */
#include "base/flags.h"
#include "base/os.h"
#include "jit/broker/broker.h"
#include "jit/broker/compile.h"
#include "jit/broker/tiering.h"
#include "jit/ir/command.h"
#include "jit/llvm/llvm.h"
#include "runtime/code/tier_policy.h"

/* All count calls and back edges in the interpreter. */
static struct {
    int32_t warm;       /* before a method is profiled */
    int32_t step;       /* between two looks at a profiled method */
    uint32_t calls;     /* it is compiled after this many more calls, */
    uint32_t work;      /* or this much with its loops */
    uint32_t loop_work; /* in one call, before that call goes on in compiled code */
} thresholds;

static Tier first_tier;

enum {
    BUDGET = 1 << 18, /* nodes of quick code: some 100 microseconds */
    HOT = 12,         /* budgets before LLVM is asked */
    FIRST_HOT = 150,  /* the same while that would mean loading it */
    HOT_LOOP = 100,   /* budgets in one call, before LLVM compiles its loop */
    OBSERVED = 12,    /* budgets that profiling code runs for before LLVM is asked */
    LOST_BETS_ALLOWED = 6,
    MOST_LOST_BETS_ALLOWED = 400,
    TRUSTED_COMPILATIONS = 6,
};

/* Old code may lose one more bet for each of these that it has served. */
#define NANOS_PER_LOST_BET (5 * NANOS_PER_MILLI)

/* The state of a method that has been called, and is not warm yet. */
static Tiering cold;
static _Atomic bool has_asked_llvm;

static bool is_compilable(Method *method, Tier tier)
{
    /* Compiled callers do what Object.<init> does themselves. */
    return !method->tiering->has_failed[tier] && method->intrinsic != INTRINSIC_OBJECT_INIT && method->info &&
           !(method->traits & METHOD_NEVER_COMPILED) && !command_applies(COMMAND_EXCLUDE, method);
}

static void request(Thread *thread, Method *method, Tier tier, uint32_t osr_bci, uint32_t lock_count)
{
    if (!is_compilable(method, tier) || (osr_bci != NOT_OSR && !flags.UseOnStackReplacement))
        return;
    if (tier == TIER_LLVM)
        has_asked_llvm = true;
    queue_submit(thread, (Request){method, tier, osr_bci, lock_count});
}

/* Counts a countdown that ran out. Returns NULL until the method has a profile to go on. */
static Tiering *warm_up(Method *method)
{
    Tiering *tiering = method->tiering;
    if (!tiering && flags.UseInterpreter) {
        atomic_compare_exchange_strong(&method->tiering, &tiering, &cold);
        method->countdown = thresholds.warm;
        return NULL;
    }
    method->countdown = thresholds.step;
    if (tiering && tiering != &cold) {
        tiering->interpreted_work += (uint32_t)thresholds.step + 1;
        return tiering;
    }
    Profile *none = NULL;
    atomic_compare_exchange_strong(&method->profile, &none, profile_new(method));
    atomic_compare_exchange_strong(&method->tiering, &tiering,
                                   class_alloc_metadata(method->holder, sizeof *tiering));
    return flags.UseInterpreter ? NULL : method->tiering;
}

/* Each compilation that did not last makes the next wait longer. */
static uint32_t patience(const Tiering *tiering, Tier tier)
{
    return 1U << MIN(tiering->compilations[tier] / 2, 12);
}

static void compile_if_warm(Thread *thread, Method *method, const Tiering *tiering)
{
    uint64_t calls = method->profile->invocations - tiering->calls_before,
             factor = patience(tiering, first_tier);
    bool is_warm = calls >= thresholds.calls * factor ||
                   (calls > 1 && tiering->interpreted_work >= thresholds.work * factor);
    if (is_warm && !method->code)
        request(thread, method, first_tier, NOT_OSR, 0);
}

static void called(Thread *thread, Method *method)
{
    Tiering *tiering = warm_up(method);
    if (tiering)
        compile_if_warm(thread, method, tiering);
}

static Code *looped(Thread *thread, Method *method, uint32_t bci, uint32_t lock_count)
{
    Tiering *tiering = warm_up(method);
    Code *code = code_find_osr(method, bci);
    if (!tiering || code)
        return code;
    uint32_t calls = method->profile->invocations;
    tiering->loop_work =
        calls == tiering->calls_seen ? tiering->loop_work + (uint32_t)thresholds.step + 1 : 0;
    tiering->calls_seen = calls;
    compile_if_warm(thread, method, tiering);
    if (tiering->loop_work < (uint64_t)thresholds.loop_work * patience(tiering, first_tier))
        return NULL;
    tiering->loop_work = 0;
    request(thread, method, first_tier, bci, lock_count);
    return code_find_osr(method, bci);
}

static bool has_tier(const Code *code, Tier tier)
{
    return code && code->tier >= tier;
}

static uint64_t spent(Thread *thread, Method *method, uint32_t bci, uint32_t lock_count, Tier running)
{
    Tiering *tiering = method->tiering;
    tiering->meter.budget = BUDGET;
    tiering->heat++;
    tiering->loop_heat = tiering->meter.entries == tiering->entries_seen ? tiering->loop_heat + 1 : 0;
    tiering->entries_seen = tiering->meter.entries;

    uint32_t factor = patience(tiering, TIER_LLVM);
    bool is_hot = tiering->heat - tiering->heat_before >= (has_asked_llvm ? HOT : FIRST_HOT) * factor;
    bool is_called_again = bci == NOT_OSR || tiering->meter.entries + method->profile->invocations > 1;
    Tier next = tiering->observed_heat >= OBSERVED ? TIER_LLVM : TIER_PROFILING;
    if (is_hot && is_called_again && !has_tier(method->code, next))
        request(thread, method, next, NOT_OSR, 0);
    if (is_hot && bci != NOT_OSR && tiering->loop_heat >= HOT_LOOP * factor &&
        !has_tier(code_find_osr(method, bci), next))
        request(thread, method, next, bci, lock_count);
    if (thread->poll)
        thread_answer_java_poll(thread);
    if (bci == NOT_OSR || !has_tier(code_find_osr(method, bci), running + 1))
        return false;
    method->countdown = 0; /* so that the interpreter asks for that code at its first back edge */
    return true;
}

static uint64_t spent_quickly(Thread *thread, Method *method, uint32_t bci, uint32_t lock_count)
{
    return spent(thread, method, bci, lock_count, TIER_QUICK);
}

static uint64_t spent_profiling(Thread *thread, Method *method, uint32_t bci, uint32_t lock_count)
{
    method->tiering->observed_heat++;
    return spent(thread, method, bci, lock_count, TIER_PROFILING);
}

static void lost_bet(Code *code)
{
    Tiering *tiering = code->method->tiering;
    int64_t allowed = LOST_BETS_ALLOWED;
    if (code->tier == TIER_LLVM && flags.BackgroundCompilation)
        allowed = MIN(allowed + (os_monotonic_nanos() - tiering->installed_at) / NANOS_PER_LOST_BET,
                      (int64_t)MOST_LOST_BETS_ALLOWED);
    /* Code for a loop would be entered again at once, and most likely lose the same bet. */
    if (++tiering->lost_bets > allowed || (code->osr_bci != NOT_OSR && tiering->lost_bets > 1))
        code_retire(code);
}

static void retired(Code *code)
{
    Method *method = code->method;
    Tiering *tiering = method->tiering;
    compile_report_retired(code);
    tiering->interpreted_work = tiering->loop_work = tiering->loop_heat = 0;
    if (code->tier == TIER_LLVM)
        tiering->observed_heat = 0;
    tiering->calls_before = method->profile->invocations;
    tiering->heat_before = tiering->heat;
    method->countdown = flags.UseInterpreter ? thresholds.step : 0;
}

void policy_compile(Thread *thread, Request request)
{
    Tiering *tiering = request.method->tiering;
    const Code *present =
        request.osr_bci == NOT_OSR ? request.method->code : code_find_osr(request.method, request.osr_bci);
    if (present && present->tier >= request.tier)
        return;
    bool is_metered = request.tier != TIER_LLVM && flags.TieredStopAtLevel >= TIER_LLVM;
    if (request.tier == TIER_PROFILING && !observation_is_valid(tiering->observation)) {
        Observation *fresh = class_alloc_metadata(request.method->holder, sizeof *fresh);
        fresh->unloaded_before = class_counts.unloaded;
        tiering->observation = fresh;
    }
    tiering->meter.budget = BUDGET;
    Compilation compilation = {.thread = thread,
                               .method = request.method,
                               .tier = request.tier,
                               .osr_bci = request.osr_bci,
                               .osr_lock_count = request.osr_lock_count,
                               .metering = {is_metered ? &tiering->meter : NULL,
                                            request.tier == TIER_QUICK ? spent_quickly : spent_profiling},
                               .observation = tiering->observation,
                               .reports_exactly =
                                   tiering->compilations[request.tier] >= TRUSTED_COMPILATIONS};
    tiering->has_failed[request.tier] = compile_method(&compilation) == OUTCOME_FAILED;
    tiering->compilations[request.tier]++;
    tiering->lost_bets = 0;
    tiering->installed_at = os_monotonic_nanos();
}

static void choose_thresholds(void)
{
    if (!flags.UseInterpreter) {
        thresholds = (typeof(thresholds)){.step = 100, .loop_work = 1000};
    } else if (flags.TieredCompilation) {
        thresholds =
            (typeof(thresholds)){.warm = 50, .step = 100, .calls = 150, .work = 2500, .loop_work = 5000};
    } else {
        int32_t third = (int32_t)flags.CompileThreshold / 3;
        thresholds = (typeof(thresholds)){third, MIN(third, 500), 2 * (uint32_t)third, 3 * (uint32_t)third,
                                          4 * (uint32_t)third};
    }
}

void jit_start(Thread *)
{
    if (flags.TieredCompilation && flags.TieredStopAtLevel == TIER_INTERPRETER)
        return;
#ifdef KILN_ASSERTIONS
    flags.VerifyIR = true;
#endif
    command_start();
    choose_thresholds();
    first_tier = flags.TieredCompilation ? TIER_QUICK : TIER_LLVM;
    tier_policy.lost_bet = lost_bet;
    tier_policy.retired = retired;
    tier_policy.looped = looped;
    tier_policy.called = called;
}

void jit_stop(Thread *)
{
    llvm_halt();
    if (flags.CITime)
        compile_report_times();
}
