/* gc/candidate.h: the old regions that mixed collections will empty, and each region's role in a pause.
 *
 * After marking, the regions with the most garbage are sorted into at most GROUP_LIMIT groups. A group's
 * remembered set is one bit in each card's entry (gc/card.h), and a pause collects whole groups, best first.
 */
#pragma once
#include "gc/card.h"

enum { GROUP_LIMIT = 8 * sizeof(GroupSet) };

/* What a reference into a region calls for. Outside a pause only the first two occur. */
typedef enum Role : uint8_t {
    ROLE_NONE,
    ROLE_CANDIDATE,                                  /* plus its group: a remembered card */
    ROLE_TO_SURVIVOR = ROLE_CANDIDATE + GROUP_LIMIT, /* a dirty card */
    ROLE_YOUNG_HUMONGOUS,                            /* that, and the object stays alive */
    ROLE_PINNED,                                     /* from here on, the region is being collected */
    ROLE_FROM_OLD,
    ROLE_FROM_SURVIVOR,
    ROLE_FROM_EARLY_EDEN, /* the half of eden that was allocated first */
    ROLE_FROM_LATE_EDEN,
    ROLE_COUNT,
} Role;

/* By region number. */
extern Role candidate_region_roles[REGION_NUMBER_LIMIT];

static inline Role role_of(uint32_t bits)
{
    return candidate_region_roles[bits >> regions.ref_shift];
}

static inline bool role_is_candidate(Role role)
{
    return role >= ROLE_CANDIDATE && role < ROLE_TO_SURVIVOR;
}

/* Remembers that `slot` refers to `target`, an object of a candidate with that role. */
static inline void candidate_remember(const HeapRef *slot, const Object *target, Role role)
{
    if (((uintptr_t)slot ^ (uintptr_t)target) >> regions.shift)
        card_remember(slot, role - ROLE_CANDIDATE);
}

/* Picks candidates by live_bytes, with at most about `group_live_limit` of them in a group. Returns the bytes
 * that collecting them all will free. */
size_t candidates_choose(size_t group_live_limit);

bool candidates_remain(void);

/* Takes the next groups for a pause: one, and more while their live bytes stay within `live_budget`, or
 * within `live_limit` if they have yet to free `wanted` bytes. */
GroupSet candidates_take(size_t live_budget, size_t live_limit, size_t wanted);

/* Gives up those that remain. */
void candidates_drop(void);
