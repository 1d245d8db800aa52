/* gc/candidate.h: the old regions that mixed collections will empty, and each region's role in a pause.
 *
 * After marking, the regions with the most garbage are ranked, the emptiest highest. Each mixed pause takes
 * as many of the next as its time allows, counting both their live bytes and the cards that are filed under
 * them (gc/remembered.h). Any region can be a candidate, so one cycle can reclaim the garbage of the whole
 * heap.
 *
 * The caller holds the collection lock.
 */
#pragma once
#include "gc/remembered.h"

/* What a pause must do for a slot, by the region that the slot refers into. Outside a pause only the first
 * two occur. */
typedef enum Role : uint8_t {
    ROLE_NONE,
    ROLE_CANDIDATE,       /* file the slot's card */
    ROLE_TO_SURVIVOR,     /* a survivor region that is being filled: dirty the card */
    ROLE_YOUNG_HUMONGOUS, /* dirty the card, and keep the object alive */
    ROLE_PINNED,          /* from here on, the region is being collected */
    ROLE_IN_PLACE,        /* young, but the pause has given up copying from it: see gc/promotion.h */
    ROLE_FROM_OLD,
    ROLE_FROM_SURVIVOR,
    ROLE_FROM_EARLY_EDEN, /* the half of eden that was allocated first */
    ROLE_FROM_LATE_EDEN,
    ROLE_COUNT,
} Role;

/* By region number. */
extern Role candidate_region_roles[REGION_NUMBER_LIMIT];

static inline Role role_of(RefBits bits)
{
    return __atomic_load_n(&candidate_region_roles[region_number_of(bits)], __ATOMIC_RELAXED);
}

/* A role may change while a pause's workers read it. */
static inline void role_set(const Region *region, Role role)
{
    __atomic_store_n(&candidate_region_roles[region_number(region)], role, __ATOMIC_RELAXED);
}

/* Any thread may say, while marking runs, that collecting the region with this index would have so many more
 * frames visited. That counts as its cards do. The second is for the start of a cycle. */
void candidates_note_frames(uint32_t index, uint32_t count);
void candidates_forget_frames(void);

/* Picks candidates by live_bytes. Returns the bytes that collecting them all will free. */
size_t candidates_choose(void);

bool candidates_remain(void);
/* The highest that waits, or 0. */
Rank candidates_next_rank(void);

/* A candidate to which more cards refer is too popular to evacuate. */
size_t candidates_card_limit(Rank rank);
/* Says how many cards refer to the median candidate. The limit is then well above that: where all regions are
 * popular, long mixed pauses are better than the full collection that would follow none. */
void candidates_set_typical_cards(size_t count);
/* Leaves one candidate alone. Its slots are unrecorded, so this must come before the rebuild. */
void candidates_give_up(Rank rank);

/* What the next candidates that free more than `bytes` would add to a pause. It is exact only in the cards of
 * the next pause, and 0 if none remain. */
double candidates_nanos_to_free(size_t bytes);

/* What a mixed pause may spend on old regions. */
typedef struct MixedBudget {
    double comfortable_nanos;
    double most_nanos; /* applies in place of that, until the regions taken free `wanted` bytes */
    size_t wanted;
    size_t promoted; /* by a pause */
    size_t room;     /* to copy into */
} MixedBudget;

/* Gives the next candidates ROLE_FROM_OLD, always at least one, and returns the last one's rank. But if the
 * next has become far too popular since the rebuild, it gives up all and returns 0. */
Rank candidates_take(MixedBudget budget);
/* After the pause for which that was called, which copied so many bytes out of them. */
void candidates_record_evacuation(size_t copied);

/* Gives up those that remain. */
void candidates_drop(void);
