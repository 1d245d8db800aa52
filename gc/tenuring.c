/* The constants here are chosen, not measured. */
#include "gc/tenuring.h"

#include "base/flags.h"
#include "gc/report.h"

#include <math.h>

enum {
    FUTILE_AGING_PERCENT = 80, /* of survivors surviving again, at which keeping them young is a waste */
    MATURE_AGE = 4,            /* from which survivors that have stopped dying are taken to be lasting */

    /* A "streak" is a run of pauses that promote in place. Each of them still traces the newest part of eden,
     * and the streak ends as soon as that stops surviving. But the newest objects may merely be in use, or be
     * held by dead ones that count as roots. So a streak has a length, and only a pause that traces all of
     * eden starts another, twice as long. */
    SAMPLE_DIVISOR = 16,
    FIRST_STREAK = 4,
    LONGEST_STREAK = 32,
    LEAST_REGIONS_IN_PLACE = 2,
};

/* From here on the survivors overflow their space, so copying would promote nearly as much. */
static const double SURVIVAL_FOR_IN_PLACE = 0.875;

static struct {
    unsigned age;
    double last_survival; /* of eden */
    bool last_mostly_survived;
    bool last_promoted_all;
    bool aging_is_futile;
    size_t survivor_bytes;
    size_t age_bytes[AGE_LIMIT];
    unsigned lasting_age; /* the least whose survivors have stopped dying, or AGE_LIMIT */
    unsigned streak_length, streak_left;
} tenuring;

void tenuring_start(void)
{
    tenuring.age = (unsigned)flags.MaxTenuringThreshold;
}

void tenuring_restart(void)
{
    tenuring.survivor_bytes = 0;
    tenuring.streak_length = tenuring.streak_left = 0;
}

size_t tenuring_survivor_bytes(void)
{
    return tenuring.survivor_bytes;
}

static size_t survivor_limit(size_t young)
{
    size_t limit = young / (size_t)flags.SurvivorRatio;
    /* A sample is still kept young, to tell when aging pays again. */
    return tenuring.aging_is_futile ? limit / 8 : align_up(limit, regions.size);
}

void tenuring_plan(EvacuationPlan *plan, size_t young, uint32_t eden_regions)
{
    plan->tenuring_age = tenuring.age;
    plan->survivor_limit = survivor_limit(young);
    if (tenuring.streak_left > 0 && eden_regions > LEAST_REGIONS_IN_PLACE)
        plan->regions_in_place = eden_regions - MAX(eden_regions / SAMPLE_DIVISOR, 1U);
}

double tenuring_survival(const EvacuationResult *result, uint32_t eden_regions)
{
    if (result->gave_up)
        return 1;
    size_t traced = MAX(eden_regions - result->regions_in_place, 1U) * regions.size;
    size_t copied = result->copied[ROLE_FROM_EARLY_EDEN] + result->copied[ROLE_FROM_LATE_EDEN];
    return fmin((double)copied / (double)traced, 1);
}

/* When a program begins to build something large, only the late half of eden may show it. The next pause
 * would then copy all of eden just to learn the same. */
static bool phase_has_begun(const EvacuationResult *result, uint32_t eden_regions)
{
    size_t late = (eden_regions - eden_regions / 2) * regions.size;
    return tenuring.last_survival < 1 - SURVIVAL_FOR_IN_PLACE && !result->regions_in_place &&
           (double)result->copied[ROLE_FROM_LATE_EDEN] >= SURVIVAL_FOR_IN_PLACE * (double)late;
}

/* Whoever sets the ages or the survivor space wants objects to pass through it. */
static void record_streak(const EvacuationResult *result, uint32_t eden_regions)
{
    bool is_allowed = !flag_was_given(FLAG_MaxTenuringThreshold) && !flag_was_given(FLAG_SurvivorRatio);
    double survival = tenuring_survival(result, eden_regions);
    bool is_lasting = survival >= SURVIVAL_FOR_IN_PLACE || phase_has_begun(result, eden_regions);
    tenuring.last_survival = survival;
    if (!is_allowed || result->gave_up || !is_lasting) {
        tenuring.streak_length = tenuring.streak_left = 0;
    } else if (result->regions_in_place) {
        tenuring.streak_left -= tenuring.streak_left > 0;
    } else {
        tenuring.streak_length = MIN(2 * tenuring.streak_length ?: FIRST_STREAK, (unsigned)LONGEST_STREAK);
        tenuring.streak_left = tenuring.streak_length;
    }
}

/* Whether at least 7/8 of the objects that were one pause younger than `age` have survived again. A cohort
 * that was only a small part of the survivors proves nothing. */
static bool has_stopped_dying(const EvacuationResult *result, unsigned age)
{
    size_t before = tenuring.age_bytes[age - 1];
    return before > tenuring.survivor_bytes / AGE_LIMIT && result->age_bytes[age] >= before - before / 8;
}

/* Copying survivors from one survivor region to the next pays only if they die there. This finds the age from
 * which they do not, and whether aging is futile altogether: most survived again, and either they overflowed
 * their space or they did so twice running. A pause that has promoted all, as the start of a cycle does,
 * leaves the next no survivors to judge that by. */
static void record_survivors(const EvacuationResult *result)
{
    tenuring.lasting_age = MATURE_AGE;
    while (tenuring.lasting_age < AGE_LIMIT && !has_stopped_dying(result, tenuring.lasting_age))
        tenuring.lasting_age++;
    bool mostly_survived =
        result->copied[ROLE_FROM_SURVIVOR] > tenuring.survivor_bytes / 100 * FUTILE_AGING_PERCENT;
    bool is_habit = tenuring.last_mostly_survived && !flag_was_given(FLAG_MaxTenuringThreshold);
    if (!tenuring.last_promoted_all) {
        tenuring.aging_is_futile = mostly_survived && (result->survivors_overflowed || is_habit);
        tenuring.last_mostly_survived = mostly_survived;
    }
    tenuring.survivor_bytes = 0;
    for (int age = 0; age < AGE_LIMIT; age++)
        tenuring.survivor_bytes += tenuring.age_bytes[age] = result->age_bytes[age];
    tenuring.last_promoted_all = result->promoted > 0 && tenuring.survivor_bytes == 0;
}

void tenuring_record(const EvacuationResult *result, uint32_t eden_regions)
{
    record_streak(result, eden_regions);
    record_survivors(result);
}

/* The least age at which the survivors up to it fill their share of the survivor space. */
void tenuring_choose_age(size_t young)
{
    size_t desired = survivor_limit(young) / 100 * (size_t)flags.TargetSurvivorRatio;
    size_t total = 0;
    unsigned age = 1;
    while (age < AGE_LIMIT && (total += tenuring.age_bytes[age]) <= desired)
        age++;
    if (!flag_was_given(FLAG_MaxTenuringThreshold))
        age = MIN(age, tenuring.lasting_age);
    tenuring.age = MIN(age, (unsigned)flags.MaxTenuringThreshold);
    report_tenuring(tenuring.age, desired);
}
