#include "gc/sizing.h"

#include "base/flags.h"
#include "base/log.h"
#include "base/os.h"

#include <math.h>

/* Below this, a pause's fixed costs dominate however little survives. */
#define YOUNG_LEAST (4 * MB)
/* The young size at which pauses may take all of the time that GCTimeRatio allows. A smaller one is cheaper
 * to enlarge, so it aims lower, by the square root: that balances time against memory. */
#define YOUNG_AT_FULL_SHARE GB
/* A smaller heap is treated as this large when the first whole trace is scheduled. */
#define FIRST_TRACE_CAPACITY (128 * MB)

enum {
    LEAST_SHARE_DIVISOR = 8,
    /* Pauses grow past this part of the goal only as far as longer ones save time in all. */
    COMFORT_DIVISOR = 16,
    REGIONS_PER_WORKER = 16,   /* each worker leaves two regions partly empty */
    FUTILE_AGING_PERCENT = 80, /* of survivors surviving again, at which keeping them young is a waste */
};

static const double NEWEST_WEIGHT = 0.4;
static const double GOAL_MARGIN = 0.8;
static const double FIRST_NANOS_PER_BYTE = 1;

/* Decaying averages; zero until they have a sample. */
static struct {
    double mutator_nanos;   /* between pauses */
    double allocated;       /* bytes between pauses */
    double fixed_nanos;     /* of a young pause: the part that a larger eden would not add to */
    double scaling_nanos;   /* the rest */
    double young_survivors; /* bytes that a pause copies from young regions */
    double promoted;
    double period_nanos; /* from one pause to the next */
    double nanos_per_copied_byte;
    double whole_trace_nanos;
} average;

static struct {
    size_t capacity;
    size_t young; /* what the young generation would like, whatever the room */
    uint32_t eden_regions;
    unsigned tenuring_age;
    bool aging_is_futile;
    size_t survivor_bytes;
    size_t retained; /* by the last whole trace */
    size_t headroom; /* how much the old generation may grow beyond that */
    int64_t last_pause_end;
} sizing;

static void sample(double *mean, double value)
{
    *mean = *mean == 0 ? value : *mean + (value - *mean) * NEWEST_WEIGHT;
}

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

static size_t reserve_size(void)
{
    return percent_of(flags.MaxHeapSize, flags.G1ReservePercent);
}

static double allowed_time_share(void)
{
    return 1.0 / (double)(1 + flags.GCTimeRatio);
}

static double pause_goal_nanos(void)
{
    bool has_goal = flags.UseG1GC || flag_was_given(FLAG_MaxGCPauseMillis);
    return has_goal ? (double)flags.MaxGCPauseMillis * NANOS_PER_MILLI * GOAL_MARGIN : INFINITY;
}

static size_t young_by_ratio(void)
{
    return sizing.capacity / (size_t)(flags.NewRatio + 1);
}

static bool young_is_by_ratio(void)
{
    return !flags.NewSize && !flags.MaxNewSize &&
           (flag_was_given(FLAG_NewRatio) || !flags.UseAdaptiveSizePolicy);
}

static size_t clamp_young(size_t size)
{
    if (young_is_by_ratio())
        return young_by_ratio();
    size_t least =
        flags.NewSize ? flags.NewSize : MAX(percent_of(sizing.capacity, flags.G1NewSizePercent), YOUNG_LEAST);
    size_t most =
        flags.MaxNewSize ? flags.MaxNewSize : percent_of(flags.MaxHeapSize, flags.G1MaxNewSizePercent);
    return MIN(MAX(size, least), MAX(most, flags.NewSize));
}

size_t sizing_old_size(void)
{
    RegionCensus census = regions_census();
    return (census.count[REGION_OLD] + census.count[REGION_HUMONGOUS] + census.count[REGION_CONTINUATION]) *
           regions.size;
}

/* Eden gets the young generation less its survivors, as far as that leaves room to evacuate it. */
static void fit_eden(void)
{
    sizing.young = clamp_young(sizing.young);
    size_t room = free_size() - MIN(reserve_size(), free_size() / 2);
    double survival = average.allocated > 0 ? fmin(average.young_survivors / average.allocated, 1) : 0;
    size_t eden = sizing.young - MIN(sizing.survivor_bytes, sizing.young / 2);
    eden = MIN(eden, MAX(room, free_size() / 2));
    eden = MIN(eden, to_bytes((double)free_size() / (1 + 1.25 * survival)));
    sizing.eden_regions = MAX((uint32_t)((eden + regions.size / 2) >> regions.shift), 1U);
    size_t needed = flags.MaxHeapSize - free_size() + sizing.eden_regions * regions.size;
    sizing.capacity = MIN(MAX(sizing.capacity, needed), flags.MaxHeapSize);
}

void sizing_start(void)
{
    sizing.capacity = flags.InitialHeapSize;
    sizing.tenuring_age = (unsigned)flags.MaxTenuringThreshold;
    sizing.last_pause_end = os_monotonic_nanos();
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

static size_t survivor_limit(void)
{
    size_t limit = MIN(sizing.young, sizing_capacity()) / (size_t)flags.SurvivorRatio;
    /* A sample is still kept young, to tell when aging pays again. */
    return sizing.aging_is_futile ? limit / 8 : align_up(limit, regions.size);
}

static size_t bytes_copied_in(double nanos)
{
    return to_bytes(
        nanos / (average.nanos_per_copied_byte > 0 ? average.nanos_per_copied_byte : FIRST_NANOS_PER_BYTE));
}

size_t sizing_group_live_limit(void)
{
    return MIN(bytes_copied_in(pause_goal_nanos() / 2), MAX(reserve_size() / 2, regions.size));
}

EvacuationPlan sizing_plan_evacuation(bool is_mixed)
{
    EvacuationPlan plan = {.tenuring_age = sizing.tenuring_age,
                           .survivor_limit = survivor_limit(),
                           .worker_count = sizing_worker_count()};
    if (is_mixed) {
        size_t room = to_bytes((double)free_size() - 1.25 * average.young_survivors);
        size_t limit = bytes_copied_in(pause_goal_nanos() - average.fixed_nanos - average.scaling_nanos);
        size_t budget = bytes_copied_in(pause_goal_nanos() / COMFORT_DIVISOR);
        plan.groups = candidates_take(budget, MIN(limit, room), to_bytes(1.5 * average.promoted));
    }
    return plan;
}

/* The least age at which the survivors up to it fill their share of the survivor space. */
static void choose_tenuring_age(const EvacuationResult *result)
{
    size_t desired = percent_of(survivor_limit(), flags.TargetSurvivorRatio);
    size_t total = 0;
    unsigned age = 1;
    while (age < AGE_LIMIT && (total += result->age_bytes[age]) <= desired)
        age++;
    sizing.tenuring_age = MIN(age, (unsigned)flags.MaxTenuringThreshold);
    log_line(LOG_GC_AGE, LOG_DEBUG, "Desired survivor size %zu bytes, new threshold %u (max threshold %ld)",
             desired, sizing.tenuring_age, flags.MaxTenuringThreshold);
}

static void record_survivors(const EvacuationResult *result)
{
    bool mostly_survived =
        result->copied[ROLE_FROM_SURVIVOR] > percent_of(sizing.survivor_bytes, FUTILE_AGING_PERCENT);
    sizing.aging_is_futile = mostly_survived && result->survivors_overflowed;
    sizing.survivor_bytes = 0;
    for (int age = 0; age < AGE_LIMIT; age++)
        sizing.survivor_bytes += result->age_bytes[age];
}

/* What survives from eden's earlier half would survive from more eden just the same, so it scales. */
static void record_young_cost(const EvacuationResult *result, double nanos)
{
    double early = (double)result->copied[ROLE_FROM_EARLY_EDEN];
    double eden = early + (double)result->copied[ROLE_FROM_LATE_EDEN];
    double scaling = eden > 0 ? fmin((double)result->trace_nanos, nanos) * fmin(2 * early / eden, 1) : 0;
    sample(&average.scaling_nanos, scaling + 1);
    sample(&average.fixed_nanos, nanos - scaling + 1);
}

static double aimed_time_share(void)
{
    bool is_granted = flag_was_given(FLAG_InitialHeapSize) && sizing.young < flags.InitialHeapSize / 3;
    double scale = is_granted ? 0 : sqrt((double)sizing.young / (double)YOUNG_AT_FULL_SHARE);
    return allowed_time_share() * fmin(fmax(scale, 1.0 / LEAST_SHARE_DIVISOR), 1);
}

/* The eden whose pause is predicted to last `nanos`. */
static double eden_for_pause(double nanos)
{
    return (nanos - average.fixed_nanos) / average.scaling_nanos * average.allocated;
}

static void resize_young(void)
{
    double aimed_nanos = aimed_time_share() * average.mutator_nanos;
    double wanted = average.fixed_nanos / aimed_nanos * average.allocated;
    if (average.scaling_nanos > aimed_nanos)
        wanted = fmax(wanted, eden_for_pause(pause_goal_nanos() / COMFORT_DIVISOR));
    double young = (double)sizing.young;
    wanted += (double)sizing.survivor_bytes;
    if (wanted > young)
        young = fmin(wanted, 2 * young);
    else if (wanted < young / 2)
        young *= 0.85;
    young = fmin(young, eden_for_pause(pause_goal_nanos()) + (double)sizing.survivor_bytes);
    sizing.young = MIN(to_bytes(young), MAX(free_size(), YOUNG_LEAST));
}

void sizing_record_evacuation(const EvacuationPlan *plan, const EvacuationResult *result,
                              uint32_t eden_regions, int64_t start)
{
    int64_t now = os_monotonic_nanos();
    size_t copied = 0;
    for (Role role = ROLE_FROM_OLD; role < ROLE_COUNT; role++)
        copied += result->copied[role];
    if (copied > MB)
        sample(&average.nanos_per_copied_byte, (double)result->trace_nanos / (double)copied);
    sample(&average.promoted, (double)result->promoted + 1);
    sample(&average.period_nanos, (double)(now - sizing.last_pause_end));
    record_survivors(result);

    /* A pause that came early says little of what a full eden costs. */
    if (2 * eden_regions >= sizing.eden_regions) {
        sample(&average.mutator_nanos, (double)(start - sizing.last_pause_end + 1));
        sample(&average.allocated, (double)(eden_regions * regions.size));
        sample(&average.young_survivors, (double)(copied - result->copied[ROLE_FROM_OLD] + 1));
        if (!plan->groups && !result->ran_out_of_room) {
            record_young_cost(result, (double)(now - start));
            resize_young();
        }
    }
    sizing.last_pause_end = now;
    fit_eden();
    choose_tenuring_age(result);
}

static double promotion_rate(void)
{
    return average.period_nanos > 0 ? average.promoted / average.period_nanos : 0;
}

static size_t whole_trace_threshold(void)
{
    size_t base = MAX(sizing_capacity(), MIN(flags.MaxHeapSize, FIRST_TRACE_CAPACITY));
    if (!flags.UseG1GC) {
        size_t latest = MAX(flags.MaxHeapSize - reserve_size(), (sizing.retained + flags.MaxHeapSize) / 2);
        return MIN(MAX(base - base / (size_t)(flags.NewRatio + 1), sizing.retained + sizing.headroom),
                   latest);
    }
    size_t by_occupancy = percent_of(base, flags.InitiatingHeapOccupancyPercent);
    if (!flags.G1UseAdaptiveIHOP || flags.InitiatingHeapOccupancyPercent == 0 ||
        average.whole_trace_nanos == 0)
        return flags.G1UseAdaptiveIHOP ? by_occupancy
                                       : percent_of(sizing_capacity(), flags.InitiatingHeapOccupancyPercent);

    /* The cycle, and the first mixed pause after it, must be over before the heap is full. */
    double during_cycle = 2 * promotion_rate() * average.whole_trace_nanos + 2 * average.promoted;
    size_t eden = MIN(sizing.eden_regions * regions.size, reserve_size());
    size_t latest = to_bytes((double)(flags.MaxHeapSize - reserve_size() - eden) - during_cycle);
    return MAX(MIN(MAX(by_occupancy, sizing.retained + sizing.headroom), latest), sizing.retained);
}

bool sizing_wants_whole_trace(void)
{
    return sizing_old_size() > whole_trace_threshold();
}

bool sizing_is_short_of_room(void)
{
    return free_size() < MAX(reserve_size() / 2, to_bytes(2 * average.young_survivors));
}

static size_t size_with_free_percent(size_t used, int64_t percent)
{
    return percent < 100 ? to_bytes((double)used * 100 / (double)(100 - percent)) : flags.MaxHeapSize;
}

void sizing_record_whole_trace(size_t retained, int64_t nanos)
{
    sample(&average.whole_trace_nanos, (double)nanos);
    size_t least = MAX(size_with_free_percent(retained, flags.MinHeapFreeRatio), retained);
    size_t most = MAX(size_with_free_percent(retained, flags.MaxHeapFreeRatio), least);
    /* With this much room, tracing takes its allowed share of the time. */
    size_t for_throughput = to_bytes(promotion_rate() * average.whole_trace_nanos / allowed_time_share());
    sizing.retained = retained;
    sizing.headroom = MIN(MAX(retained + for_throughput, least), most) - retained;
    size_t capacity = MAX(MIN(MAX(sizing.capacity, least), most), flags.MinHeapSize);
    sizing.capacity = align_up(capacity, regions.size);
}

void sizing_record_compaction(void)
{
    sizing.survivor_bytes = 0;
    sizing.last_pause_end = os_monotonic_nanos();
    size_t capacity = sizing.capacity;
    fit_eden();
    sizing.capacity = capacity; /* eden raises it again only by being used */
}
