/* docs/collector.md states the rules. The constants here are chosen, not measured, unless they say otherwise;
 * that page has the figures of the policy as a whole. */
#include "gc/sizing.h"

#include "base/flags.h"
#include "base/map.h"
#include "base/os.h"
#include "gc/budget.h"
#include "gc/cost.h"
#include "gc/destination.h"
#include "gc/report.h"
#include "gc/tenuring.h"

#include <math.h>

/* Below this, a pause's fixed costs dominate however little survives. */
#define YOUNG_LEAST (4 * MB)
/* GCTimeRatio allows collection a share of the time. A generation with this much room to allocate in aims at
 * all of that share. A smaller one can be enlarged for little memory, so it aims lower, in proportion to the
 * square root of its room. That balances time against memory. */
#define ROOM_AT_FULL_SHARE GB
/* Old garbage up to this size costs less than the traces that would find it. */
#define SMALL_OLD_SIZE (128 * MB)

enum {
    /* However small eden is, it aims at no less than this part of the allowed share. */
    LEAST_SHARE_DIVISOR = 8,
    OVERDUE_DIVISOR = 4,
    STRESS_DIVISOR = 4,
    REGIONS_PER_WORKER = 16,       /* of the heap; each worker leaves two regions partly empty */
    FUTILE_PROMOTION_PERCENT = 75, /* of promoted bytes that the next whole trace finds dead */
};

/* An oversized young generation shrinks by this factor at each pause: slowly, in case the need returns. */
static const double SHRINK_FACTOR = 0.85;
/* The cost of faulting memory in, measured with small pages. */
static const double NANOS_PER_FRESH_BYTE = 0.5;

static struct {
    size_t capacity;
    size_t young_least, young_most; /* as the user gave them, or 0 */
    size_t young;                   /* what the young generation would like, whatever the room */
    _Atomic uint32_t eden_regions;  /* allocation reads it with no lock */
    double last_wanted;             /* of the young generation, after the last pause */
    size_t last_copied;             /* young bytes, by the last pause */
    size_t retained;                /* by the last whole trace */
    size_t promoted;                /* since then */
    size_t outlived_eden; /* promoted bytes that it found dead, if a larger eden might have spared them */
    size_t headroom;      /* how much the old generation may grow beyond that */
} sizing;

static size_t percent_of(size_t size, int64_t percent)
{
    return size / 100 * (size_t)percent;
}

static size_t to_bytes(double size)
{
    return size > 0 ? (size_t)fmin(size, (double)flags.MaxHeapSize) : 0;
}

static size_t free_size(void)
{
    return regions_free_count() * regions.size;
}

/* What live data leaves of the largest heap. */
static size_t spare_size(void)
{
    return flags.MaxHeapSize - sizing.retained;
}

/* The room that is kept free for evacuation: G1ReservePercent of the heap. It is less when live data nearly
 * fills the heap, where the full reserve would leave so little room for garbage that traces ran back to
 * back. */
static size_t reserve_size(void)
{
    return MIN(percent_of(flags.MaxHeapSize, flags.G1ReservePercent),
               percent_of(spare_size(), MIN(5 * flags.G1ReservePercent / 2, (int64_t)100)));
}

static double allowed_time_share(void)
{
    return 1.0 / (double)(1 + flags.GCTimeRatio);
}

static size_t young_by_ratio(void)
{
    return sizing.capacity / (size_t)(flags.NewRatio + 1);
}

static bool young_is_by_ratio(void)
{
    return !sizing.young_least && !sizing.young_most &&
           (flag_was_given(FLAG_NewRatio) || !flags.UseAdaptiveSizePolicy);
}

static size_t largest_young(void)
{
    if (young_is_by_ratio())
        return flags.MaxHeapSize / (size_t)(flags.NewRatio + 1);
    return MAX(sizing.young_most ?: percent_of(flags.MaxHeapSize, flags.G1MaxNewSizePercent),
               sizing.young_least);
}

/* The default of G1NewSizePercent only spares a program the first steps of growth. */
static size_t least_young(void)
{
    size_t heap =
        flag_was_given(FLAG_G1NewSizePercent) ? sizing.capacity : MIN(sizing.capacity, flags.InitialHeapSize);
    return sizing.young_least ?: MAX(percent_of(heap, flags.G1NewSizePercent), YOUNG_LEAST);
}

static size_t clamp_young(size_t size)
{
    return young_is_by_ratio() ? young_by_ratio() : MIN(MAX(size, least_young()), largest_young());
}

/* The pause goal overrides every size but one that the user has given. */
static size_t largest_young_for_goal(void)
{
    size_t limit = to_bytes(budget_eden_limit(sizing_worker_count()));
    limit = align_down(limit, regions.size) + MIN(tenuring_survivor_bytes(), limit);
    bool is_given = sizing.young_least || flag_was_given(FLAG_G1NewSizePercent);
    return young_is_by_ratio() ? SIZE_MAX : MAX(limit, is_given ? least_young() : regions.size);
}

size_t sizing_space_limit(HeapSpace space)
{
    size_t limit = space == SPACE_EDEN       ? largest_young()
                   : space == SPACE_SURVIVOR ? largest_young() / (size_t)flags.SurvivorRatio
                                             : flags.MaxHeapSize;
    return MIN(align_up(MAX(limit, regions.size), regions.size), flags.MaxHeapSize);
}

size_t sizing_old_size(void)
{
    RegionCensus census = regions_census();
    return (census.count[REGION_OLD] + census.count[REGION_HUMONGOUS] + census.count[REGION_CONTINUATION]) *
           regions.size;
}

/* The regions that the next pause may leave partly empty. */
static size_t evacuation_slack(void)
{
    return 2 * regions.size * destinations_lane_count(sizing_worker_count());
}

/* Eden gets the young generation less its survivors, as far as that leaves room to evacuate it. */
static void fit_eden(void)
{
    sizing.young = MIN(clamp_young(sizing.young), largest_young_for_goal());
    size_t room = free_size() - MIN(reserve_size() + evacuation_slack(), free_size() / 2);
    size_t eden = sizing.young - MIN(tenuring_survivor_bytes(), sizing.young / 2);
    eden = MIN(eden, to_bytes((double)room / (1 + forecast.survival)));
    sizing.eden_regions = MAX((uint32_t)((eden + regions.size / 2) >> regions.shift), 1U);
    size_t needed = flags.MaxHeapSize - free_size() + sizing.eden_regions * regions.size;
    sizing.capacity = MIN(MAX(sizing.capacity, needed), flags.MaxHeapSize);
}

static size_t eden_size(void)
{
    return sizing.eden_regions * regions.size;
}

size_t sizing_evacuation_need(void)
{
    return to_bytes(forecast.survival * (double)eden_size()) + evacuation_slack();
}

void sizing_start(void)
{
    sizing.capacity = flags.InitialHeapSize;
    sizing.young_least = flags.NewSize;
    sizing.young_most = flags.MaxNewSize;
    /* For the scripts and tools that read the flags. */
    flags.NewSize = clamp_young(0);
    flags.MaxNewSize = largest_young();
    tenuring_start();
    forecast_restart();
    fit_eden();
}

size_t sizing_capacity(void)
{
    return MAX(sizing.capacity, flags.MaxHeapSize - free_size());
}

uint32_t sizing_eden_regions(void)
{
    return sizing.eden_regions;
}

unsigned sizing_worker_count(void)
{
    unsigned count = (unsigned)flags.ParallelGCThreads;
    if (flag_was_given(FLAG_ParallelGCThreads))
        return count;
    return MIN(count, regions_needed(sizing_capacity()) / REGIONS_PER_WORKER + 1);
}

static size_t bytes_copied_in(double nanos)
{
    return to_bytes(nanos / cost_of_copying(1));
}

static size_t young_in_effect(void)
{
    return MIN(sizing.young, sizing_capacity());
}

/* A pause that came early says little of what a full eden costs, and what is known says little of it. */
static bool is_typical(uint32_t eden_regions)
{
    return 2 * eden_regions >= sizing.eden_regions;
}

/* Under stress, some pauses give up at an arbitrary point, and some promote a part of eden in place. */
static void add_stress(EvacuationPlan *plan, uint32_t eden_regions)
{
    static uint64_t pauses;
    uint64_t random = hash_word(++pauses);
    if (random % STRESS_DIVISOR == 0)
        plan->copy_limit = (CopyLimit){.least = (random >> 8) % 8 * 16 * KB, .most = SIZE_MAX};
    if (random / STRESS_DIVISOR % STRESS_DIVISOR == 0)
        plan->regions_in_place = eden_regions / 2;
}

EvacuationPlan sizing_plan_evacuation(bool is_mixed, uint32_t eden_regions, int64_t start)
{
    EvacuationPlan plan = {.worker_count = sizing_worker_count()};
    tenuring_plan(&plan, young_in_effect(), is_typical(eden_regions) ? eden_regions : 0);
    /* A heap that is nearly full cannot afford the garbage. One that is verified is not run for speed, and
     * should not depend on the clock for what it collects. */
    size_t eden = eden_regions * regions.size;
    if (free_size() > reserve_size() && !flags.VerifyAfterGC)
        plan.copy_limit = budget_copy_limit(start, eden + tenuring_survivor_bytes(), eden, plan.worker_count);
    if (flags.StressEvacuationInterval)
        add_stress(&plan, eden_regions);
    if (is_mixed) {
        size_t room = free_size() - MIN(sizing_evacuation_need(), free_size());
        plan.last_rank =
            candidates_take((MixedBudget){.comfortable_nanos = budget_comfortable_nanos(),
                                          .most_nanos = budget_old_nanos(free_size() > flags.MaxHeapSize / 2),
                                          .wanted = budget_bytes_to_free(),
                                          .promoted = (size_t)forecast.promoted,
                                          .room = room});
    }
    return plan;
}

/* The share of the time that the fixed part of young pauses should take: see ROOM_AT_FULL_SHARE. Memory that
 * the user has granted with -Xms costs nothing, so up to a third of that the aim is the lowest. */
static double aimed_time_share(void)
{
    bool is_granted = flag_was_given(FLAG_InitialHeapSize) && sizing.young < flags.InitialHeapSize / 3;
    double scale = is_granted ? 0 : sqrt((double)sizing.young / (double)ROOM_AT_FULL_SHARE);
    return allowed_time_share() * fmin(fmax(scale, 1.0 / LEAST_SHARE_DIVISOR), 1);
}

/* Fresh memory takes time to fault in, which a short program never earns back. So the young generation grows
 * into it at each pause by no more than could be faulted in during that pause's time, by half of the
 * processors. Memory that is already resident is free. */
static double affordable_young(void)
{
    size_t idle = regions_resident_size() - (flags.MaxHeapSize - free_size());
    double earned = (forecast.fixed_nanos + forecast.scaling_nanos) / NANOS_PER_FRESH_BYTE;
    earned *= fmax(cost_parallelism(sizing_worker_count()) / 2.0, 1);
    return fmax((double)sizing.young + earned, (double)(idle + tenuring_survivor_bytes()));
}

/* Eden is wanted just so large that the fixed part of a pause takes its aimed share of the time. The young
 * generation moves toward that size, by at most doubling. */
static void resize_young(void)
{
    /* Growing also lengthens each pause. So once pauses are past comfortable, a proportionally larger share
     * of the time is tolerated instead. */
    double comfortable_nanos = budget_comfortable_nanos();
    double discomfort = fmax(forecast.scaling_nanos / comfortable_nanos, 1);
    double share_nanos = aimed_time_share() * (forecast.mutator_nanos + forecast.scaling_nanos);
    double aimed_nanos = share_nanos * discomfort;
    double wanted = forecast.fixed_nanos / aimed_nanos * forecast.eden;
    /* If copying survivors is costly in itself, eden grows until pauses reach the comfortable length: objects
     * that outlive this eden may yet die in a larger one. */
    double eden_if_all_fixed = (forecast.fixed_nanos + forecast.scaling_nanos) / share_nanos * forecast.eden;
    if (forecast.scaling_nanos > aimed_nanos)
        wanted = fmax(wanted, fmin(eden_if_all_fixed, (comfortable_nanos - forecast.fixed_nanos) /
                                                          forecast.scaling_nanos_per_byte));
    /* If they are known to die soon after, it grows further, on the memory that they took as old garbage. */
    wanted = fmax(wanted, fmin(eden_if_all_fixed, 2 * (double)sizing.outlived_eden));
    wanted += (double)tenuring_survivor_bytes();

    /* The forecast is noisy and memory stays resident once used, so each step goes only a part of the way.
     * Growing takes the word of two pauses in a row, and is not for costly pauses that have since become
     * cheap. */
    double young = (double)sizing.young;
    double confirmed = sizing.last_wanted > 0 ? fmin(wanted, sizing.last_wanted) : wanted;
    sizing.last_wanted = wanted;
    if (confirmed > young && forecast.last_nanos > share_nanos / 2)
        young = fmin(young * fmin(cbrt(confirmed / young), 2), affordable_young());
    else if (wanted < young * (discomfort > 1 ? SHRINK_FACTOR : 0.5))
        young *= SHRINK_FACTOR;
    sizing.young = MIN(to_bytes(young), MAX(free_size(), YOUNG_LEAST));
}

/* So that the next pause need not fault its memory in. Too many would be resident for nothing, so it is the
 * lower of the last two needs. Mixed pauses also copy old objects. */
static void keep_regions_for_pause(const EvacuationResult *result)
{
    size_t copied = evacuation_young_copied(result);
    size_t need = MIN(copied, sizing.last_copied);
    sizing.last_copied = copied;
    regions_keep_resident((candidates_remain() ? 2 * need : need) + regions.size / 2);
}

void sizing_record_evacuation(const EvacuationResult *result, uint32_t eden_regions, PauseSpan span)
{
    forecast_record_evacuation(result, is_typical(eden_regions) ? eden_regions * regions.size : 0, span);
    tenuring_record(result, eden_regions);
    sizing.promoted += result->promoted;
    if (is_typical(eden_regions))
        resize_young();
    fit_eden();
    keep_regions_for_pause(result);
    tenuring_choose_age(young_in_effect());
}

/* The size of the old generation at which a whole trace is due. Once there has been one, that is what it
 * retained plus the headroom, but no less than the flags' occupancy and no later than is safe. */
static size_t whole_trace_threshold(void)
{
    size_t base = MAX(sizing_capacity(), MIN(flags.MaxHeapSize, SMALL_OLD_SIZE));
    if (!flags.UseG1GC) {
        size_t latest = MAX(flags.MaxHeapSize - reserve_size(), (sizing.retained + flags.MaxHeapSize) / 2);
        return MIN(MAX(base - base / (size_t)(flags.NewRatio + 1), sizing.retained + sizing.headroom),
                   latest);
    }
    size_t by_occupancy = percent_of(base, flags.InitiatingHeapOccupancyPercent);
    double trace_nanos = forecast_whole_trace_nanos(sizing_old_size());
    if (!flags.G1UseAdaptiveIHOP || flags.InitiatingHeapOccupancyPercent == 0 || trace_nanos == 0)
        return flags.G1UseAdaptiveIHOP ? by_occupancy
                                       : percent_of(sizing_capacity(), flags.InitiatingHeapOccupancyPercent);

    /* The cycle, and the first mixed pause after it, must be over before the heap is full. */
    double during_cycle = 2 * forecast.promotion_rate * trace_nanos + 2 * forecast.promoted;
    size_t eden = MIN(eden_size(), reserve_size());
    size_t latest = to_bytes((double)(flags.MaxHeapSize - reserve_size() - eden) - during_cycle);
    latest = MAX(latest, sizing.retained + spare_size() / 8); /* or there would be no garbage to find */
    return MIN(MAX(by_occupancy, sizing.retained + sizing.headroom), latest);
}

bool sizing_wants_whole_trace(void)
{
    return sizing_old_size() > whole_trace_threshold();
}

/* With less than this free, a pause might have nowhere to copy to. */
static size_t least_free_size(void)
{
    return reserve_size() / 2 + sizing_evacuation_need();
}

bool sizing_is_short_of_room(size_t size)
{
    return free_size() < size + least_free_size();
}

/* The room that is left must last until the cycle ends, so each eden's time is stretched by the factor by
 * which it falls short. A cycle that is overdue is taken to need a part of its age again. */
double sizing_delay_for_cycle(int64_t cycle_age)
{
    double room = fmax((double)free_size() - (double)least_free_size(), (double)eden_size());
    double age = (double)cycle_age;
    double left =
        fmax(forecast_whole_trace_nanos(flags.MaxHeapSize - free_size()) - age, age / OVERDUE_DIVISOR);
    double period = forecast.mutator_nanos + forecast.fixed_nanos + forecast.scaling_nanos;
    return fmax(forecast.promotion_rate * left / room - 1, 0) * period;
}

bool sizing_lacks_room_for_cycle(void)
{
    double nanos = forecast_whole_trace_nanos(flags.MaxHeapSize - free_size());
    return sizing_is_short_of_room(to_bytes(forecast.promotion_rate * nanos));
}

size_t sizing_with_free_percent(size_t used, int64_t percent)
{
    return percent < 100 ? used * 100 / (size_t)(100 - percent) : SIZE_MAX;
}

/* How much the old generation must grow between whole traces for them to take their aimed share of the time.
 * Below ROOM_AT_FULL_SHARE that share itself goes with the square root of the room, and solving for the room
 * gives the cube root. */
static size_t headroom_for_throughput(void)
{
    double at_full_share = forecast.promotion_rate * forecast_whole_trace_nanos(0) / allowed_time_share();
    return to_bytes(fmax(at_full_share, cbrt(at_full_share * at_full_share * ROOM_AT_FULL_SHARE)));
}

size_t sizing_expected_size(void)
{
    size_t old = MAX(sizing_old_size(), whole_trace_threshold());
    return MAX(sizing_capacity(), old + sizing.young);
}

/* Returns the share of what was promoted that has lasted. Promotion was futile if most of it has died, and so
 * little is alive that no eden could make a pause too long. */
static double judge_promotions(size_t retained)
{
    size_t promoted = sizing.promoted;
    size_t died = promoted - MIN(retained - MIN(sizing.retained, retained), promoted);
    bool were_futile = died > percent_of(promoted, FUTILE_PROMOTION_PERCENT) &&
                       retained < bytes_copied_in(budget_pause_nanos() / 2);
    sizing.outlived_eden = were_futile ? died : 0;
    sizing.promoted = 0;
    return (double)(promoted - died) / (double)(promoted + 1);
}

void sizing_record_whole_trace(size_t retained, int64_t nanos)
{
    forecast_record_whole_trace(nanos, retained, judge_promotions(retained));
    size_t least = MIN(sizing_with_free_percent(retained, flags.MinHeapFreeRatio), flags.MaxHeapSize);
    size_t most =
        MAX(MIN(sizing_with_free_percent(retained, flags.MaxHeapFreeRatio), flags.MaxHeapSize), least);
    size_t ceiling = flag_was_given(FLAG_MaxHeapFreeRatio) ? most : MAX(most, retained + SMALL_OLD_SIZE);
    sizing.retained = retained;
    sizing.headroom = MIN(MAX(retained + headroom_for_throughput(), least), ceiling) - retained;
    size_t capacity = MAX(MIN(MAX(sizing.capacity, least), most), flags.MinHeapSize);
    sizing.capacity = align_up(capacity, regions.size);
}

void sizing_record_compaction(void)
{
    tenuring_restart();
    forecast_restart();
    size_t capacity = sizing.capacity;
    fit_eden();
    sizing.capacity = capacity; /* eden raises it again only by being used */
}
