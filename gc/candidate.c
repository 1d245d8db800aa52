#include "gc/candidate.h"

#include "base/flags.h"
#include "base/vector.h"

Role candidate_region_roles[REGION_NUMBER_LIMIT];

typedef struct Group {
    size_t live_bytes;
    size_t garbage_bytes;
} Group;

typedef VECTOR(Region *) RegionList;

static Group groups[GROUP_LIMIT];
static unsigned group_count;
static unsigned next_group;

static int by_live_bytes(const void *left, const void *right)
{
    const Region *a = *(Region *const *)left;
    const Region *b = *(Region *const *)right;
    if (a->live_bytes != b->live_bytes)
        return a->live_bytes < b->live_bytes ? -1 : 1;
    return a < b ? 1 : a > b ? -1 : 0;
}

static size_t garbage_in(const Region *region)
{
    return regions.size - region->live_bytes;
}

/* The old regions that are worth evacuating, emptiest first. The fullest of them are left out for as long as
 * their garbage adds up to no more than G1HeapWastePercent of the old regions. */
static RegionList rank_regions(void)
{
    RegionList ranked = {0};
    size_t old_size = 0;
    EACH_REGION (region) {
        old_size += region->kind == REGION_OLD ? regions.size : 0;
        if (region->kind == REGION_OLD &&
            region->live_bytes * 100 < regions.size * (size_t)flags.G1MixedGCLiveThresholdPercent)
            VECTOR_PUSH(ranked, region);
    }
    if (ranked.count)
        qsort(ranked.at, ranked.count, sizeof(Region *), by_live_bytes);
    size_t tolerated = flags.StressGCInterval ? 0 : old_size / 100 * (size_t)flags.G1HeapWastePercent;
    while (ranked.count && garbage_in(VECTOR_LAST(ranked)) <= tolerated)
        tolerated -= garbage_in(VECTOR_POP(ranked));
    return ranked;
}

size_t candidates_choose(size_t group_live_limit)
{
    ASSERT(group_count == 0);
    RegionList ranked = rank_regions();
    size_t all_live = 0;
    VECTOR_EACH (region, ranked)
        all_live += (*region)->live_bytes;
    size_t group_live = MIN(all_live / GROUP_LIMIT + 1, group_live_limit);

    size_t freed = 0;
    VECTOR_EACH (region, ranked) {
        if (group_count == 0 || groups[group_count - 1].live_bytes >= group_live) {
            if (group_count == GROUP_LIMIT)
                break;
            groups[group_count++] = (Group){0};
        }
        groups[group_count - 1].live_bytes += (*region)->live_bytes;
        groups[group_count - 1].garbage_bytes += garbage_in(*region);
        candidate_region_roles[region_number(*region)] = ROLE_CANDIDATE + group_count - 1;
        freed += garbage_in(*region);
    }
    VECTOR_FREE(ranked);
    return freed;
}

bool candidates_remain(void)
{
    return next_group < group_count;
}

GroupSet candidates_take(size_t live_budget, size_t live_limit, size_t wanted)
{
    GroupSet taken = 0;
    Group sum = {0};
    for (; next_group < group_count; next_group++) {
        sum.live_bytes += groups[next_group].live_bytes;
        if (taken &&
            sum.live_bytes > (sum.garbage_bytes < wanted ? live_limit : MIN(live_budget, live_limit)))
            break;
        sum.garbage_bytes += groups[next_group].garbage_bytes;
        taken |= 1U << next_group;
    }
    return taken;
}

void candidates_drop(void)
{
    if (group_count == 0)
        return;
    group_count = next_group = 0;
    EACH_REGION (region)
        candidate_region_roles[region_number(region)] = ROLE_NONE;
    cards_forget_remembered();
}
