/* gc/scrub.h: making old regions walkable again after marking.
 *
 * A dead object's class may have been unloaded, and the regions that it refers to freed, so it must not be
 * read. Until a region is scrubbed, only the mark bitmap may therefore be used to find the objects below its
 * mark limit. Scrubbing turns the dead objects into fillers, and in the same pass builds the candidates'
 * remembered sets.
 */
#pragma once
#include "gc/card.h"
#include "gc/mark.h"

/* The first object at or after `address` that is safe to read. `address` is the start or the end of an
 * object. A result of `to` or more means that there is none before `to`. */
static inline char *scrub_next_object(const Region *region, char *address, char *to)
{
    if (LIKELY(!region->scrub_top))
        return address;
    char *limit = MIN(mark_limit(region), to);
    return address < limit ? bitmap_next(address, limit) : address;
}

/* Where a walk must begin to see all that overlaps the card at `address`, in an old or humongous region. */
static inline char *scrub_object_at(const Region *region, char *address, char *to)
{
    if (UNLIKELY(region_is_humongous(region)))
        return region->head->bottom;
    if (LIKELY(!region->scrub_top) || address >= mark_limit(region))
        return cards_object_at(address);
    char *previous = bitmap_previous(region->bottom, address);
    return previous ? previous : scrub_next_object(region, address, to);
}

/* Turns what is unmarked in [from, to) into fillers, and records where every object starts. Calls `visit`,
 * unless that is NULL, on the marked objects. Ends early once it has passed `enough`, and returns where. */
char *scrub_gaps(char *from, const char *enough, char *to, void (*visit)(Object *object));

/* Notes which regions need scrubbing. Marking has finished, and the world is stopped. */
void scrub_begin(void);
/* Scrubs until none is left, and returns true, or until `should_stop`. */
bool scrub_some(unsigned worker_count, bool (*should_stop)(void));
void scrub_abandon(void);
