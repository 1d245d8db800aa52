/* gc/card_walk.h: the objects and slots on a card of an old or humongous region. */
#pragma once
#include "gc/remembered.h"
#include "gc/scrub.h"
#include "gc/workers.h"

/* So many cards ahead of a walk are prefetched. Chosen, not measured. */
enum { CARDS_AHEAD = 6 };

/* Most regions need no change, and a store would take their lines out of the other workers' caches. */
static inline void region_set_scan_top(Region *region, char *top)
{
    if (region->scan_top != top)
        region->scan_top = top;
}

/* The card's first object usually starts on an earlier one, and a walk needs its header before all else. */
static inline void card_prefetch(const uint8_t *card)
{
    const char *from = card_address(card);
    if (region_of(from)->kind == REGION_OLD)
        __builtin_prefetch(cards_object_at(from));
    for (int offset = 0; offset < CARD_SIZE; offset += CACHE_LINE)
        __builtin_prefetch(from + offset);
}

/* For a loop over `cards` that has come to `index`. `*fetched` starts at zero. */
static inline void cards_prefetch_ahead(uint8_t *const *cards, size_t count, size_t index, size_t *fetched)
{
    while (*fetched < MIN(index + CARDS_AHEAD + 1, count))
        card_prefetch(cards[(*fetched)++]);
}

typedef struct CardWalk {
    const char *from;
    const char *to;
    RunVisitor *visit;
    void *context;
} CardWalk;

ALWAYS_INLINE void card_walk_run(void *context, HeapRef *first, size_t count)
{
    const CardWalk *walk = context;
    count = run_clip(&first, count, walk->from, walk->to);
    walk->visit(walk->context, first, count);
}

/* Calls `meet`, unless that is NULL, on each object that overlaps the card below `top`. Calls `visit` on
 * their references, referents included, as far as they lie on the card. A run may be empty. */
ALWAYS_INLINE void card_walk(const uint8_t *card, char *top, void (*meet)(Object *object), RunVisitor *visit,
                             void *context)
{
    char *from = card_address(card);
    const Region *region = region_of(from);
    char *to = MIN(from + CARD_SIZE, top);
    CardWalk walk = {from, to, visit, context};
    for (char *at = scrub_object_at(region, from, to); at < to;) {
        Object *object = (Object *)at;
        if (!object_is_filler(object)) {
            if (meet)
                meet(object);
            object_each_run(object, object_shape(object), card_walk_run, &walk);
        }
        at = scrub_next_object(region, at + object_size(object), to);
    }
}
