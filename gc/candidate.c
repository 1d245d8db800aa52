#include "gc/candidate.h"

#include "base/flags.h"
#include "base/log.h"
#include "base/vector.h"
#include "gc/budget.h"
#include "gc/cost.h"

#include <math.h>

Role candidate_region_roles[REGION_NUMBER_LIMIT];

/* Few objects are smaller, so a region has fewer live objects than its live bytes divided by this. */
enum { SMALL_OBJECT_SIZE = 16 };

/* Both are chosen, not measured. */
enum {
    SAFE_PAUSES = 6,    /* a pause hurries while the heap has no room for so many more */
    POPULAR_FACTOR = 4, /* a popular candidate has at least so many times the cards of a typical one */
};

typedef VECTOR(Region *) RegionList;

/* The candidate of rank r is at r - 1, so the next is the last. One that was given up leaves NULL, since the
 * cards that are filed under its rank must still have their turn. */
static RegionList waiting;

/* Objects go on dying after marking. This is the share of their live_bytes that the last candidates kept. */
static double survival;
static size_t taken_live_bytes;
static size_t typical_cards;

/* What visiting a frame again costs one worker. Measured on bench/pauses/DeepThreads, and lowered because a
 * frame is counted for each region that it refers into. */
enum { FRAME_NANOS = 70 };

static _Atomic uint32_t referring_frames[REGION_COUNT_MOST]; /* by index */

void candidates_note_frames(uint32_t index, uint32_t count)
{
    atomic_fetch_add_explicit(&referring_frames[index], count, memory_order_relaxed);
}

void candidates_forget_frames(void)
{
    EACH_REGION (region)
        atomic_store_explicit(&referring_frames[region_index(region)], 0, memory_order_relaxed);
}

static double cost_of_frames(const Region *region)
{
    return (double)referring_frames[region_index(region)] * FRAME_NANOS / (double)flags.ParallelGCThreads;
}

/* An object that every thread holds in every frame would have a pause walk all stacks from end to end. */
static bool is_popular_on_stacks(const Region *region)
{
    return cost_of_frames(region) > budget_pause_nanos() / 2 &&
           referring_frames[region_index(region)] > POPULAR_FACTOR * (region->live_bytes / SMALL_OBJECT_SIZE);
}

static int by_falling_live_bytes(const void *left, const void *right)
{
    const Region *a = *(Region *const *)left;
    const Region *b = *(Region *const *)right;
    if (a->live_bytes != b->live_bytes)
        return a->live_bytes > b->live_bytes ? -1 : 1;
    return a < b ? -1 : a > b ? 1 : 0;
}

static size_t garbage_in(const Region *region)
{
    return regions.size - region->live_bytes;
}

static void set_standing(const Region *region, Role role, Rank rank)
{
    candidate_region_roles[region_number(region)] = role;
    remembered_region_ranks[region_number(region)] = rank;
}

/* The fullest regions are left out for as long as their garbage adds up to no more than G1HeapWastePercent of
 * the old regions. */
size_t candidates_choose(void)
{
    ASSERT(!waiting.at);
    RegionList sorted = {0};
    size_t old_size = 0;
    EACH_REGION (region) {
        old_size += region->kind == REGION_OLD ? regions.size : 0;
        if (region->kind == REGION_OLD && !is_popular_on_stacks(region) &&
            region->live_bytes * 100 < regions.size * (size_t)flags.G1MixedGCLiveThresholdPercent)
            VECTOR_PUSH(sorted, region);
    }
    if (sorted.count)
        qsort(sorted.at, sorted.count, sizeof(Region *), by_falling_live_bytes);
    size_t tolerated = flags.StressGCInterval ? 0 : old_size / 100 * (size_t)flags.G1HeapWastePercent;
    uint32_t first = sorted.count - MIN(sorted.count, (uint32_t)RANK_MOST);
    for (; first < sorted.count && garbage_in(sorted.at[first]) <= tolerated; first++)
        tolerated -= garbage_in(sorted.at[first]);

    size_t freed = 0;
    for (uint32_t i = first; i < sorted.count; i++) {
        VECTOR_PUSH(waiting, sorted.at[i]);
        set_standing(sorted.at[i], ROLE_CANDIDATE, (Rank)waiting.count);
        freed += garbage_in(sorted.at[i]);
    }
    VECTOR_FREE(sorted);
    if (waiting.count)
        remembered_begin((Rank)waiting.count);
    survival = 1;
    typical_cards = 0;
    return freed;
}

Rank candidates_next_rank(void)
{
    return (Rank)waiting.count;
}

bool candidates_remain(void)
{
    return waiting.count > 0;
}

/* One card for each object is the price of any region, and must be paid even under a goal too short for it.
 */
size_t candidates_card_limit(Rank rank)
{
    const Region *region = waiting.at[rank - 1];
    double affordable = fmin(budget_pause_nanos() / 2 / cost_of_cards(1), (double)flags.MaxHeapSize);
    size_t one_each = region ? region->live_bytes / SMALL_OBJECT_SIZE : 0;
    return MAX(MAX((size_t)affordable, one_each), POPULAR_FACTOR * typical_cards);
}

void candidates_set_typical_cards(size_t count)
{
    typical_cards = count;
}

void candidates_give_up(Rank rank)
{
    Region **entry = &waiting.at[rank - 1];
    log_line(LOG_GC_PHASES, LOG_DEBUG, "Region %u is too popular to evacuate", region_index(*entry));
    set_standing(*entry, ROLE_NONE, 0);
    *entry = NULL;
}

/* Some adjacent ranks. */
typedef struct Portion {
    double nanos;
    size_t copied;
    size_t freed;
} Portion;

static Portion extended(Portion portion, Rank rank)
{
    const Region *region = waiting.at[rank - 1];
    size_t live = region ? (size_t)((double)region->live_bytes * survival) : 0;
    double nanos = cost_of_cards(remembered_count(rank)) + (region ? cost_of_frames(region) : 0);
    return (Portion){portion.nanos + nanos + cost_of_copying(live), portion.copied + live,
                     portion.freed + (region ? regions.size - live : 0)};
}

double candidates_nanos_to_free(size_t bytes)
{
    Portion portion = {0};
    for (Rank rank = candidates_next_rank(); rank > 0 && portion.freed <= bytes; rank--)
        portion = extended(portion, rank);
    return portion.nanos;
}

/* A region's worth of copying is always allowed, as the first candidate alone might need that. In a heap that
 * is nearly full, nearly empty regions could otherwise go only one at a time. */
static bool may_extend(Portion taken, Portion more, const MixedBudget *budget)
{
    bool is_wanted =
        taken.freed < budget->wanted || taken.freed + budget->room < SAFE_PAUSES * budget->promoted;
    return more.copied <= MAX(budget->room, regions.size) && more.nanos <= budget->most_nanos &&
           (is_wanted || more.nanos <= budget->comfortable_nanos);
}

Rank candidates_take(MixedBudget budget)
{
    Rank next = candidates_next_rank();
    if (remembered_count(next) > 2 * candidates_card_limit(next)) {
        log_line(LOG_GC_PHASES, LOG_DEBUG, "A candidate has become too popular, and %d are given up", next);
        candidates_drop();
        return 0;
    }
    taken_live_bytes = 0;
    for (Portion taken = {0}; waiting.count;) {
        Portion more = extended(taken, candidates_next_rank());
        if (candidates_next_rank() < next && !may_extend(taken, more, &budget))
            break;
        taken = more;
        const Region *region = VECTOR_POP(waiting);
        if (region) {
            set_standing(region, ROLE_FROM_OLD, 0);
            taken_live_bytes += region->live_bytes;
        }
    }
    return (Rank)(waiting.count + 1);
}

void candidates_record_evacuation(size_t copied)
{
    if (taken_live_bytes)
        survival = (survival + fmin((double)copied / (double)taken_live_bytes, 1)) / 2;
    if (!candidates_remain())
        candidates_drop();
}

void candidates_drop(void)
{
    if (!waiting.at)
        return;
    remembered_end(!candidates_remain());
    VECTOR_EACH (region, waiting)
        if (*region)
            set_standing(*region, ROLE_NONE, 0);
    VECTOR_FREE(waiting);
}
