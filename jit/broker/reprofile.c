/* Looks at hot optimised code again, in case the program no longer does what it was compiled for.
 *
 * The method gets new profiling code, a *probe*, as its code's partner (runtime/code/code.h). The two take
 * turns: the probe runs for one unit of heat at a time, in bursts that are spread out so as to see more than
 * one moment of the program. Then its recount is compared with the context profile.
 *
 *   optimised code --hot for long--> taking turns --current--> the probe is retired
 *                                         \--stale--> the probe stays in use, and climbs the tiers again
 *
 * Code is also stale if it was kept from a speculation by a failure that has lapsed since, or if it is
 * provisional: see reuse.c.
 *
 * This cannot cycle at any cost that matters. A method waits twice as long after each verdict of stale in a
 * row, and a failure that comes back after it has lapsed lasts eight times as long (runtime/model/profile.h).
 */
#include "base/flags.h"
#include "base/log.h"
#include "base/text.h"
#include "gc/barrier.h"
#include "jit/broker/reuse.h"
#include "jit/broker/tiering.h"
#include "runtime/model/version.h"
#include "runtime/thread/thread.h"

/* These were chosen, not measured. */
enum {
    BURSTS = 32,
    BURSTS_IN_GLANCE = 8,
    /* A long call would give a probe one burst, of its very start. So it stays for this many. */
    BURSTS_IN_ONE_CALL = 8,
    /* Tier 3 code is first looked at after this much heat, and a unit more for so many bytes. The two
     * compilations that may follow then cost about a quarter of what it has run. */
    FIRST_LOOK_HEAT = 100,
    BYTES_PER_HEAT = 8,
    /* Each look comes after this many times the heat that the code had at the last. */
    LOOK_SPACING = 4,
    MOST_DOUBLINGS = 6,
};

/* Of the recount: see context_profile_drift. */
#define STALE_DRIFT 0.08F
/* Code from a training run's profile, which may have been looked at already, waits this many times as long.
 */
#define TAUGHT_PATIENCE 4.0F
/* Tier 4 code from such a profile has never been seen to suit this run. So it gets a *glance*: a brief probe,
 * after this share of the usual wait, which only a plain change of behaviour makes stale. */
#define GLANCE_WAIT 0.05F
#define GLANCE_DRIFT 0.5F
/* Code that LLVM would speed up by this share does not wait for a first look. */
#define URGENT_GAIN 0.2F
/* A run that trains an AOT cache wants settled profiles more than speed, and waits only this share as long.
 */
#define TRAINING_HASTE 0.2F
/* The time from one burst to the next. It is this share of the profile's age, within these bounds. */
#define GAP_SHARE 64
#define SHORTEST_GAP (5 * NANOS_PER_MILLI)
#define LONGEST_GAP (40 * NANOS_PER_MILLI)
/* Tier 3 code that runs this long without giving its probe a turn is in one endless call, and goes on to
 * LLVM. */
#define FRUITLESS_NANOS (250 * NANOS_PER_MILLI)

static int64_t interval_nanos(void)
{
    return flags.ReprofileInterval * NANOS_PER_MILLI;
}

bool tiering_reprofiles(void)
{
    return flags.ReprofileInterval && flags.TieredCompilation &&
           (flags.BackgroundCompilation || flag_was_given(FLAG_ReprofileInterval));
}

bool tiering_awaits_first_look(const Code *code)
{
    return tiering_reprofiles() && !code->heat_at_look && code->method->tiering->llvm_gain < URGENT_GAIN;
}

static float usual_first_heat(void)
{
    int64_t heat = interval_nanos() / HEAT_NANOS / 4;
    return (float)heat;
}

/* Of the look that is due or under way. */
static bool is_glance(const Code *code)
{
    return code->tier == TIER_LLVM && code->method->tiering->is_taught &&
           (float)code->heat_at_look < usual_first_heat();
}

static float heat_between_looks(const Code *code)
{
    if (is_glance(code) && !code->heat_at_look)
        return GLANCE_WAIT * usual_first_heat();
    const Tiering *tiering = code->method->tiering;
    int64_t interval_heat = interval_nanos() / HEAT_NANOS;
    float longest = (float)interval_heat, first = usual_first_heat();
    if (code->tier == TIER_OPTIMISED && tiering->llvm_gain < URGENT_GAIN &&
        !foresight_expects_llvm(code->method))
        first = (FIRST_LOOK_HEAT + (float)code->size / BYTES_PER_HEAT) *
                (reuse_is_first_training() ? TRAINING_HASTE : tiering_crowding_factor()) *
                (tiering->is_taught ? TAUGHT_PATIENCE : 1);
    return MIN(MAX(first, LOOK_SPACING * (float)code->heat_at_look), longest) *
           (float)(1U << tiering->stale_verdicts);
}

bool tiering_reprofile_if_due(Thread *thread, Code *code)
{
    Tiering *tiering = code->method->tiering;
    bool is_osr = code->osr_bci != NOT_OSR;
    if (code->tier < TIER_OPTIMISED || code->state != CODE_IN_USE || !tiering_reprofiles())
        return false;
    if (code->partner || tiering->is_queued[TIER_PROFILING][is_osr])
        return true;
    if ((float)(code->heat - code->heat_at_look) < heat_between_looks(code) ||
        tiering->is_queued[TIER_LLVM][is_osr])
        return false;
    /* The caller need not have a frame of this code, whose class may even be unreachable by now. */
    HANDLE_SCOPE(thread);
    handle_new(thread, barrier_keep_alive(&thread->mutator, version_root(code->method->version)));
    code->heat_at_look = code->heat;
    tiering->burst_at = os_monotonic_nanos();
    tiering_request(thread, (Request){.method = code->method,
                                      .tier = TIER_PROFILING,
                                      .osr_bci = code->osr_bci,
                                      .osr_lock_count = code->osr_lock_count,
                                      .is_probe = true});
    return true;
}

/* A probe makes the speculations whose failures have lapsed. If one fails again, the optimised code was right
 * to be cautious, and stays so for about as long as that failure now lasts. */
void tiering_note_probe_failure(Tiering *tiering)
{
    int64_t now = os_monotonic_nanos();
    if (tiering->caution_lapses_at < now)
        tiering->caution_lapses_at = now + FAILURE_RELAPSE_FACTOR * (now - tiering->profiled_at);
}

static void log_verdict(const Code *probe, const char *verdict, float drift)
{
    if (!log_enabled(LOG_JIT_OPTIMISATION, LOG_INFO))
        return;
    OWNED char *holder = class_external_name(probe->method->holder);
    log_line(LOG_JIT_OPTIMISATION, LOG_INFO, "%s::%s reprofiled: %s, drift %.0f%%", holder,
             probe->method->name->text, verdict, 100 * (double)drift);
}

/* Returns whether the optimised code is stale, and then has given the next compilation the new facts. */
static bool judge(const Code *probe, const Code *optimised)
{
    Tiering *tiering = probe->method->tiering;
    int64_t now = probe->active_at;
    /* A young profile is as good a sample of the program as the recount is. */
    bool is_brief = is_glance(optimised),
         is_outdated = !is_brief && now - tiering->profiled_at > interval_nanos() / 4;
    float drift = context_profile_drift(tiering->context_profile, is_outdated);
    bool has_drifted = drift >= (is_brief ? GLANCE_DRIFT : STALE_DRIFT),
         is_too_cautious =
             !is_brief && (tiering->caution_lapses_at < now ||
                           optimised->id == tiering->provisional_ids[optimised->osr_bci != NOT_OSR]);
    log_verdict(probe, has_drifted ? "stale" : is_too_cautious ? "too cautious" : "current", drift);
    if (!has_drifted && !is_too_cautious) {
        tiering->stale_verdicts = 0;
        return false;
    }
    tiering->stale_verdicts += tiering->stale_verdicts < MOST_DOUBLINGS;
    context_profile_adopt_recount(tiering->context_profile,
                                  is_outdated || (tiering->is_taught && has_drifted));
    foresight_note_straying(tiering);
    tiering->profiled_at = tiering->forgiven_before = now;
    tiering_decay_recompilations(tiering);
    return true;
}

static FrameFate end_burst(Code *probe, Code *optimised, uint32_t bci)
{
    if (probe->heat >= (is_glance(optimised) ? BURSTS_IN_GLANCE : BURSTS)) {
        if (!atomic_exchange(&probe->is_judged, true))
            code_part_from_partner(judge(probe, optimised) ? probe : optimised);
        return FRAME_STAYS;
    }
    bool has_overstayed = probe->stands_by && probe->heat % BURSTS_IN_ONE_CALL == 0;
    code_step_in(optimised);
    return bci != NOT_OSR && bci == probe->osr_bci ? FRAME_LEAVES
           : has_overstayed                        ? FRAME_CLIMBS
                                                   : FRAME_STAYS;
}

static FrameFate begin_burst_if_due(Code *optimised, Code *probe, uint32_t bci)
{
    Tiering *tiering = optimised->method->tiering;
    int64_t now = os_monotonic_nanos(), waited = now - tiering->burst_at,
            gap = MIN(MAX((now - tiering->profiled_at) / GAP_SHARE, SHORTEST_GAP), LONGEST_GAP);
    /* A frame that left at another loop would not come to the probe. */
    bool is_at_entry = optimised->osr_bci == NOT_OSR || optimised->osr_bci == bci;
    if (!optimised->stands_by && is_at_entry) {
        if (waited >= MIN(gap, interval_nanos() / GAP_SHARE)) {
            tiering->burst_at = now;
            code_step_in(probe);
        }
    } else if (optimised->tier == TIER_OPTIMISED && waited > FRUITLESS_NANOS) {
        code_part_from_partner(optimised);
    }
    return optimised->stands_by && optimised->osr_bci != NOT_OSR && is_at_entry ? FRAME_LEAVES : FRAME_STAYS;
}

FrameFate tiering_take_turns(Code *code, uint32_t bci)
{
    Code *partner = code->partner;
    if (!partner)
        return FRAME_CLIMBS;
    return code->tier == TIER_PROFILING ? end_burst(code, partner, bci)
                                        : begin_burst_if_due(code, partner, bci);
}
