/* What the tier policy does otherwise for a method that was compiled in a training run.
 *
 *   interpreter, not profiling --a few calls--> 1 quick --hot, and its classes are there--> 3 optimised -> 4
 *                                                   \--hot for long without them--> 2 profiling, as ever
 *
 * Training says which methods will repay their code, and this run says when: nothing is compiled before it
 * has run. So a short run with the cache of a long one compiles only what it comes to. Code that is given up
 * sends its method back to the ordinary path, which learns what the program does now.
 */
#include "base/flags.h"
#include "base/log.h"
#include "base/text.h"
#include "jit/aot/recall.h"
#include "jit/aot/training.h"
#include "jit/broker/broker.h"
#include "jit/broker/tiering.h"

#include <math.h>

/* A method is compiled ahead if training had it warm by this many times the present uptime, and so many
 * milliseconds more. */
#define HORIZON_FACTOR 3.0F
#define HORIZON_MILLIS 300.0F
/* A method's payback is how long its optimised code ran in training, over what that code takes to make. With
 * the usual one it asks for tier 3 when it would have asked for tier 2. With more it asks sooner in
 * proportion, and with less later, up to a limit. */
#define USUAL_PAYBACK 5.0F
#define MOST_DELAY 2.0F
/* LLVM's code has no meters to tell. */
#define LEAST_LLVM_PAYBACK 50.0F
/* What tier 3 takes, in units of heat: for any method, and for each byte of code. Measured on H2 and javac.
 */
#define FIXED_COST 2.0F
#define COST_PER_BYTE 0.005F
/* How many times the usual heat a method waits for its classes, before it goes on without them. */
#define PATIENCE_FOR_NEEDS 4.0F

static struct {
    _Atomic uint32_t installed, given_up;
} counts;

static uint32_t uptime_millis(void)
{
    return (uint32_t)(os_uptime_nanos() / NANOS_PER_MILLI) + 1;
}

/* ---- Using ---- */

bool foresight_expects_warmth(const Method *method)
{
    if (!recall_is_on || !flags.AOTCompileAhead || !flags.TieredCompilation)
        return false;
    Career career = recall_career(method);
    return career.tier != TIER_INTERPRETER &&
           (!flags.BackgroundCompilation ||
            (tiering_has_idle_processor() &&
             (float)career.warm_at < HORIZON_FACTOR * (float)uptime_millis() + HORIZON_MILLIS));
}

float foresight_plan_optimising(const Code *code, Request *request, float usual_heat)
{
    Tiering *tiering = code->method->tiering;
    Career career = recall_career(code->method);
    if (career.tier < TIER_OPTIMISED || tiering->has_failed[TIER_OPTIMISED] || tiering->has_strayed)
        return usual_heat;
    if (!recall_needs_are_met(code->method, &tiering->needs_met))
        return PATIENCE_FOR_NEEDS * usual_heat;
    request->tier = TIER_OPTIMISED;
    request->is_foreseen = true;
    request->payback =
        (float)(career.optimised_heat + 1.0) / (FIXED_COST + COST_PER_BYTE * (float)career.optimised_size);
    if (career.tier == TIER_LLVM)
        request->payback = fmaxf(request->payback, LEAST_LLVM_PAYBACK);
    return usual_heat * fminf(USUAL_PAYBACK / request->payback, MOST_DELAY);
}

bool foresight_expects_llvm(const Method *method)
{
    return method->tiering->is_taught && recall_career(method).tier == TIER_LLVM;
}

void foresight_adopt_context(Method *method)
{
    Tiering *tiering = method->tiering;
    recall_context(method, tiering_make_context_profile(method));
    tiering->profiled_at = os_monotonic_nanos();
    tiering->is_taught = true;
}

bool foresight_repeats_choices(Request request)
{
    return request.method->tiering->is_taught && request.tier != TIER_QUICK && request.osr_bci == NOT_OSR &&
           request.tier <= recall_career(request.method).tier;
}

void foresight_note_failure(const Code *code)
{
    for (uint32_t i = 0; recall_is_on && i <= code->body_count; i++) {
        Profile *profile = (i < code->body_count ? code->bodies[i] : code->method)->profile;
        if (profile && profile->is_frozen)
            profile->is_frozen = false;
    }
}

bool foresight_excuses_loss(const Code *code)
{
    Tiering *tiering = code->method->tiering;
    if (!tiering->is_taught || code->tier < TIER_OPTIMISED)
        return false;
    counts.given_up++;
    foresight_note_straying(tiering);
    return true;
}

void foresight_note_straying(Tiering *tiering)
{
    tiering->is_taught = false;
    tiering->has_strayed = true;
}

/* ---- Training ---- */

void foresight_note_warm(Tiering *tiering)
{
    if (!tiering->career.warm_at)
        tiering->career.warm_at = uptime_millis();
}

void foresight_note_installed(const Compilation *compilation, Request request)
{
    Tiering *tiering = compilation->method->tiering;
    tiering->career.tier = MAX(tiering->career.tier, (uint32_t)compilation->tier);
    if (compilation->tier == TIER_OPTIMISED)
        tiering->career.optimised_size = compilation->code_size;
    if (compilation->lessons &&
        (request.osr_bci == NOT_OSR || !tiering->lessons || !tiering->lessons->choices_size))
        tiering->lessons = lessons_keep(compilation->lessons, compilation->method);
    if (!request.is_foreseen)
        return;
    counts.installed++;
    if (log_enabled(LOG_AOT, LOG_DEBUG)) {
        OWNED char *holder = class_external_name(request.method->holder);
        log_line(LOG_AOT, LOG_DEBUG, "Optimised from its saved profile: %s::%s", holder,
                 request.method->name->text);
    }
}

static Experience experience_of(const Method *method)
{
    const Tiering *tiering = method->tiering;
    return tiering ? (Experience){tiering->career, tiering->heat, tiering->context_profile, tiering->lessons}
                   : (Experience){0};
}

static void gather(Thread *thread)
{
    if (flags.AOTRecordTraining)
        training_gather(thread, experience_of);
}

static void unload(Class *class)
{
    if (flags.AOTRecordTraining)
        training_save_doomed(class, experience_of);
}

static void report(void)
{
    recall_report();
    if (recall_is_on)
        log_line(LOG_AOT, LOG_INFO, "Profiles: %u compilations skipped tier 2, and %u of those were given up",
                 counts.installed, counts.given_up);
}

const AotPart jit_profiles_part = {recall_start, gather, unload, report};
