/* When compiled code moves up a tier.
 *
 * Metered code takes its work, counted in nodes, from its thread's budget. The code that exhausts the budget
 * gains one unit of heat, which thus stands for about 100 microseconds spent in it. This samples without a
 * timer, and threads share no counter.
 *
 * A lower threshold here brings better code sooner, and spends more on compiling methods that do not repay
 * it. The constants were chosen, not measured; docs/tiers.md has the mean cost of each tier.
 */
#include "base/flags.h"
#include "base/map.h"
#include "base/os.h"
#include "jit/aot/recall.h"
#include "jit/broker/reuse.h"
#include "jit/broker/tiering.h"
#include "runtime/frame/compiled.h"
#include "runtime/frame/continuation.h"

#include <math.h>

/* In nodes, for one unit of heat. A smaller budget samples more finely, and calls the policy more often. */
enum { BUDGET = 1 << 18, BATCH_BUDGET = 1 << 14 };

/* The least heat at which code asks for each tier under -Xbatch. */
static const uint8_t batch_heats[] = {[TIER_PROFILING] = 2, [TIER_OPTIMISED] = 8, [TIER_LLVM] = 8};
#define BATCH_LLVM_BYTES 100.0F

enum {
    /* Of tier 1 code, before it asks for tier 2. */
    LEAST_QUICK_HEAT = 4,
    QUICK_BYTES_PER_HEAT = 256, /* of machine code: a larger method costs more to optimise */
    CROWDED_FACTOR = 5, /* how much longer quick code waits when the compiler takes time from the program */
    /* Of tier 2 code, which is slow, before it asks for tier 3. */
    PROFILING_HEAT = 8,
};

/* LLVM's time, in units of heat: for any method, and for each byte of tier 3 code. Measured on H2. */
#define LLVM_FIXED_COST 20.0F
#define LLVM_COST_PER_BYTE 0.08F
/* The share of tier 3 code's time that LLVM's saves: in general, and in tight loops. Switching between the
 * two in one process, H2, Jackson and Sunflow gain 5%, 4% and 1%. */
#define PLAIN_GAIN 0.04F
#define LOOP_GAIN 0.5F
/* Code that uses the vector API spends some ten times its own heat in the API's Java code, and LLVM saves all
 * that. */
#define VECTOR_GAIN 10.0F
/* LLVM is asked once its code would have saved its cost, or this share of it while a processor is idle. Even
 * then it is not free: H2 and Rhino run a tenth slower beside it. */
#define OPPORTUNISTIC_PAYBACK 0.1F
/* A run that trains an AOT cache compiles for many runs, so it asks after this share of the usual heat. */
#define TRAINING_PAYBACK 0.1F
/* What all code together must stand to save before LLVM is loaded, in units of heat. */
#define LLVM_LOADING_COST 120.0F
/* A run that is over by then never loads LLVM. */
#define SHORT_RUN_NANOS (300 * NANOS_PER_MILLI)
/* Code that went on to LLVM in training asks after this share of its usual heat: from the start if it gains
 * so much, and otherwise once the run has lasted so long. */
#define EXPECTED_PAYBACK 0.5F
#define EARLY_GAIN 0.2F
#define EXPECTED_RUN_NANOS (900 * NANOS_PER_MILLI)

/* What LLVM's code would have saved so far, until that pays for loading it. An update may be lost. */
static _Atomic float savings_foregone;

void tiering_estimate_llvm(const Compilation *compilation)
{
    if (!compilation->meter)
        return;
    Tiering *tiering = compilation->method->tiering;
    tiering->llvm_cost = LLVM_FIXED_COST + LLVM_COST_PER_BYTE * (float)compilation->code_size;
    tiering->llvm_gain = PLAIN_GAIN + (LOOP_GAIN - PLAIN_GAIN) * compilation->tight_loop_share;
    if (compilation_awaits_vectors(compilation))
        tiering->llvm_gain = VECTOR_GAIN;
}

float tiering_crowding_factor(void)
{
    return tiering_has_idle_processor() ? 1.0F : CROWDED_FACTOR;
}

static float heat_to_pay_for_llvm(const Code *code)
{
    const Method *method = code->method;
    const Tiering *tiering = method->tiering;
    /* Code from a profile that has not had its first look would be kept with that profile's errors. */
    if (reuse_is_first_training() && !tiering_awaits_first_look(code))
        return TRAINING_PAYBACK * tiering->llvm_cost / tiering->llvm_gain;
    if (foresight_expects_llvm(method) &&
        (tiering->llvm_gain >= EARLY_GAIN || os_uptime_nanos() >= EXPECTED_RUN_NANOS))
        return EXPECTED_PAYBACK * tiering->llvm_cost / tiering->llvm_gain;
    bool may_load = savings_foregone >= LLVM_LOADING_COST && os_uptime_nanos() >= SHORT_RUN_NANOS;
    return may_load ? tiering->llvm_cost / tiering->llvm_gain : INFINITY;
}

/* Under -Xbatch the program waits for LLVM, so small methods get there at once and large ones only if they
 * matter. The heat grows with the square of the size, in units of BATCH_LLVM_BYTES. */
static float batch_heat_for(Tier tier, const Code *code)
{
    float bulk = tier == TIER_LLVM ? (float)code->size / BATCH_LLVM_BYTES : 0;
    return fmaxf(batch_heats[tier], bulk * bulk);
}

static float heat_to_ask_for(Tier tier, const Code *code, bool has_idle_processor)
{
    if (!flags.BackgroundCompilation)
        return batch_heat_for(tier, code);
    switch (tier) {
    case TIER_PROFILING:
        return (LEAST_QUICK_HEAT + (float)code->size / QUICK_BYTES_PER_HEAT) *
               (has_idle_processor ? 1.0F : CROWDED_FACTOR);
    case TIER_OPTIMISED: return PROFILING_HEAT;
    default: return heat_to_pay_for_llvm(code) * (has_idle_processor ? OPPORTUNISTIC_PAYBACK : 1);
    }
}

/* A fixed budget could fall in step with a loop, and always run out in the same method. */
static int32_t next_budget(const Thread *thread, const Code *code)
{
    uint32_t mean = flags.BackgroundCompilation ? BUDGET : BATCH_BUDGET;
    uint32_t random = hash_word((uint64_t)code->method->tiering->heat << 32 | (uint32_t)thread->meter_budget);
    return (int32_t)(mean - mean / 8 + random % (mean / 4));
}

/* Optimised code may run through a budget in a fifth of the time that a unit of heat stands for. LLVM's cost
 * is weighed against real time, so for that code a sample that comes too soon does not count. */
static void add_heat(Code *code)
{
    static thread_local int64_t counted_at;
    if (code->tier == TIER_OPTIMISED && flags.BackgroundCompilation) {
        if (code->active_at - counted_at < HEAT_NANOS * 3 / 4)
            return;
        if (savings_foregone < LLVM_LOADING_COST)
            savings_foregone = savings_foregone + code->method->tiering->llvm_gain;
    }
    counted_at = code->active_at;
    code->heat++;
    code->method->tiering->heat++;
    code->method->tiering->career.optimised_heat += code->tier == TIER_OPTIMISED;
}

/* Whether new calls enter this code. Otherwise it is for on-stack replacement or has been replaced, and a
 * frame that is still in it is in a long loop. */
static bool serves_calls(const Code *code)
{
    return code->osr_bci == NOT_OSR && code->state == CODE_IN_USE && !code->stands_by;
}

static void promote_if_hot(Thread *thread, Code *code, uint32_t bci, uint32_t lock_count)
{
    /* Every request for optimised code starts with a try of the cache's. This one goes no further. */
    if (code->tier == TIER_OPTIMISED && reuse_is_due(code->method, bci))
        tiering_request(thread, (Request){code->method, TIER_OPTIMISED, bci, .osr_lock_count = lock_count});
    if (code->osr_bci == bci && tiering_reprofile_if_due(thread, code))
        return;
    Request request = {.method = code->method,
                       .tier = tiering_next_tier(code),
                       .osr_bci = bci,
                       .osr_lock_count = lock_count};
    Tiering *tiering = code->method->tiering;
    float least = heat_to_ask_for(request.tier, code, true),
          enough = heat_to_ask_for(request.tier, code, false);
    if (request.tier == TIER_PROFILING && recall_is_on) {
        float planned = foresight_plan_optimising(code, &request, least);
        enough *= planned / least;
        least = planned;
    }
    float heat = (float)code->heat / (float)tiering_threshold_factor(code->method, request.tier);
    if (heat < least || !tiering_is_mature(code->method))
        return;
    request.is_opportunistic = heat < enough;
    if (request.is_opportunistic && !tiering_has_idle_processor())
        return;
    /* Code for one of the method's loops is already on its way. A frame that alternates between several loops
     * should move to that code, and not ask for a compilation at each of the others. */
    if (bci != NOT_OSR && tiering->is_queued[request.tier][true])
        code->heat = 0;
    tiering_request(thread, request);
}

/* Whether the loop has better code, or profiling code that has replaced this. */
static bool has_successor_at(const Code *code, uint32_t bci)
{
    Tier tier = tiering_present_tier(code->method, bci);
    return tier > code->tier || (tier == TIER_PROFILING && code->tier == tier && code->state != CODE_IN_USE);
}

/* Returns whether the frame should leave its code. */
static bool climb(Thread *thread, Code *code, uint32_t bci, uint32_t lock_count)
{
    if (serves_calls(code)) {
        promote_if_hot(thread, code, NOT_OSR, 0);
        return false;
    }
    /* On-stack replacement enters only at the method's own loops, and the frame is in none. Profiling code is
     * too slow to stay in, so it leaves all the same, and an inlined loop then climbs the tiers in its own
     * method. */
    if (bci == NOT_OSR)
        return code->tier == TIER_PROFILING; /* see can_leave_at in lower/meters.c */
    code->method->tiering->looped_at = code->active_at;
    if (has_successor_at(code, bci))
        return true;
    promote_if_hot(thread, code, bci, lock_count);
    return false;
}

/* Meters are rare, so each one counts as a whole interval of polls. A frame that is thawed finds the meter's
 * result among the registers that were saved. */
static void freeze_under_stress(Thread *thread)
{
    stub_set_saved_result(((CompiledActivation *)thread->activation)->exit, false);
    thread->polls_since_freeze = (uint32_t)flags.StressContinuationInterval;
    continuation_stress_point(thread);
}

/* The Meter of all metered code. Returns whether the frame should deoptimize, so that the interpreter can
 * move it to better code. The calling frame keeps its code from being freed. */
uint64_t tiering_sample_heat(Thread *thread, uint32_t bci, uint32_t lock_count)
{
    Code *code = compiled_frame_above(thread, ((CompiledActivation *)thread->activation)->exit).code;
    REQUIRE(code);
    Method *method = code->method;
    code->active_at = os_monotonic_nanos();
    /* A thread that comes from code without meters has had its budget cut by some poll, perhaps long ago.
     * That must not end a probe's burst before it has begun. */
    bool is_premature = code->partner && thread->meter_budget <= METER_BUDGET_CUT;
    if (!is_premature)
        add_heat(code);
    thread->meter_budget = next_budget(thread, code);

    FrameFate fate = is_premature ? FRAME_STAYS : tiering_take_turns(code, bci);
    bool leaves = fate == FRAME_CLIMBS ? climb(thread, code, bci, lock_count) : fate == FRAME_LEAVES;
    code_deoptimize_abandoned(thread);
    if (thread->poll)
        thread_answer_java_poll(thread);
    if (leaves)
        method->countdown = -1; /* so that the interpreter asks for that code at once */
    else if (flags.StressContinuationInterval)
        freeze_under_stress(thread);
    return leaves;
}
