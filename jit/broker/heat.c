/* When compiled code moves up a tier.
 *
 * Metered code takes its work, counted in nodes, from its thread's budget. The code that exhausts the budget
 * gains one unit of heat, which so stands for about 100 microseconds spent in it. This samples without a
 * timer, and threads share no counter.
 */
#include "base/flags.h"
#include "base/map.h"
#include "base/os.h"
#include "jit/broker/tiering.h"
#include "runtime/frame/compiled.h"

enum { BUDGET = 1 << 18, BATCH_BUDGET = 1 << 14 };

/* The heat at which code leaves each tier under -Xbatch. */
static const uint8_t batch_heats[] = {[TIER_QUICK] = 2, [TIER_PROFILING] = 8, [TIER_OPTIMISED] = 8};

enum {
    LEAST_QUICK_HEAT = 4,
    QUICK_BYTES_PER_HEAT = 256, /* of machine code: a larger method costs more to optimise */
    PROFILING_HEAT = 6,
    CROWDED_FACTOR = 3, /* how much longer quick code waits when the compiler takes time from the program */
    FIRST_LLVM_HEAT = 400, /* loading LLVM takes about this long */
};

/* LLVM's time over a method, in units of heat, going by the size of its optimised code. */
#define LLVM_FIXED_COST 25.0F
#define LLVM_COST_PER_BYTE 0.1F
/* What LLVM's code saves of optimised code's time: in general, and in loops that make no call. */
#define PLAIN_GAIN 0.12F
#define LOOP_GAIN 0.5F
/* The share of its cost that LLVM's code would have saved by now, before it is asked for. A method that has
 * run for long is likely to run for longer still, and an idle processor's time is worth little. */
#define PAYBACK 0.5F
#define SPECULATIVE_PAYBACK 0.05F

static _Atomic bool has_asked_llvm;

void heat_estimate(const Compilation *compilation)
{
    if (compilation->tier != TIER_OPTIMISED)
        return;
    Tiering *tiering = compilation->method->tiering;
    tiering->llvm_cost = LLVM_FIXED_COST + LLVM_COST_PER_BYTE * (float)compilation->code_size;
    tiering->llvm_gain = PLAIN_GAIN + (LOOP_GAIN - PLAIN_GAIN) * compilation->tight_loop_share;
}

static float heat_to_pay_back(const Tiering *tiering, float share)
{
    return share * tiering->llvm_cost / tiering->llvm_gain + (has_asked_llvm ? 0 : FIRST_LLVM_HEAT);
}

static float heat_to_leave(const Code *code, bool may_speculate)
{
    if (!flags.BackgroundCompilation)
        return batch_heats[code->tier];
    switch (code->tier) {
    case TIER_QUICK:
        return (LEAST_QUICK_HEAT + (float)code->size / QUICK_BYTES_PER_HEAT) *
               (may_speculate ? 1 : CROWDED_FACTOR);
    case TIER_PROFILING: return PROFILING_HEAT;
    default: return heat_to_pay_back(code->method->tiering, may_speculate ? SPECULATIVE_PAYBACK : PAYBACK);
    }
}

/* A fixed budget could fall in step with a loop, and always run out in the same method. */
static int32_t next_budget(const Thread *thread, const Code *code)
{
    uint32_t mean = flags.BackgroundCompilation ? BUDGET : BATCH_BUDGET;
    uint32_t random = hash_word((uint64_t)code->method->tiering->heat << 32 | (uint32_t)thread->meter_budget);
    return (int32_t)(mean - mean / 8 + random % (mean / 4));
}

/* Code that is in use at a method's entry asks for its successor there. Any other runs only in a frame that
 * has been in a loop for long, and asks for code to go on in. */
static void promote_if_hot(Thread *thread, Code *code, uint32_t bci, uint32_t lock_count)
{
    Request request = {code->method, code->tier + 1, NOT_OSR, 0, false};
    const Tiering *tiering = code->method->tiering;
    float heat = (float)code->heat / (float)tiering_patience(tiering, request.tier);
    if (heat < heat_to_leave(code, true))
        return;
    request.is_speculative = heat < heat_to_leave(code, false);
    if (request.is_speculative && !queue_has_idle_processor())
        return;
    if (code->osr_bci != NOT_OSR || code->state != CODE_IN_USE) {
        if (bci == NOT_OSR)
            return;
        request.osr_bci = bci;
        request.osr_lock_count = lock_count;
        /* A frame that is in several loops by turns should leave for that code, and not ask for more. */
        if (tiering->is_queued[request.tier][true])
            code->heat = 0;
    }
    if (request.tier == TIER_LLVM)
        has_asked_llvm = true;
    policy_request(thread, request);
}

/* Takes the code from the frame that is calling, which keeps it from being freed. */
uint64_t heat_sample(Thread *thread, uint32_t bci, uint32_t lock_count)
{
    Code *code = compiled_frame_above(thread, ((CompiledActivation *)thread->activation)->exit).code;
    Method *method = code->method;
    uint32_t heat = 1 + (uint32_t)-thread->meter_budget / BUDGET;
    code->heat += heat;
    method->tiering->heat += heat;
    code->active_at = os_monotonic_nanos();
    thread->meter_budget = next_budget(thread, code);

    Tier loop_tier = bci == NOT_OSR ? TIER_INTERPRETER : policy_present_tier(method, bci);
    if (loop_tier <= code->tier)
        promote_if_hot(thread, code, bci, lock_count);
    else if (code->osr_bci == NOT_OSR && code->state == CODE_IN_USE)
        policy_request(thread, (Request){.method = method, .tier = loop_tier, .osr_bci = NOT_OSR});
    if (thread->poll)
        thread_answer_java_poll(thread);
    if (loop_tier <= code->tier)
        return false;
    method->countdown = 0; /* so that the interpreter asks for that code at its first back edge */
    return true;
}
