/* gc/reference.h: soft, weak, final and phantom references, for every kind of trace.
 *
 * A trace that meets a Reference whose referent may be dying asks references_discover, and follows the
 * referent only if that declines. Once all else is traced, references_process decides which of the discovered
 * References to clear and enqueue.
 */
#pragma once
#include "base/vector.h"
#include "gc/roots.h"

/* One for each worker. The References do not move until they are processed. */
typedef VECTOR(Object *) Discoveries;

typedef struct ReferenceTrace {
    RootVisitor *test;   /* says if an object has been reached, and where it now is */
    RootVisitor *revive; /* reaches it */
    void (*drain)(void); /* traces from the objects that were revived */
    bool *may_discover;  /* is cleared first, so that `drain` discovers no more */
} ReferenceTrace;

/* Sets how long an unused soft reference lasts from now on, by the heap's free bytes; 0 clears them all. */
void references_set_soft_policy(size_t free_bytes);
/* Advances the clock from which soft references take their timestamps. The world is stopped. */
void references_tick(void);

/* Adds `reference` to `found`, or returns false if its referent is to be traced as a strong one: for a soft
 * reference that was used lately, and a final one that has been enqueued already. */
bool references_discover(Discoveries *found, Object *reference);

/* Moves the items of `from` to `to`. */
void references_gather(Discoveries *to, Discoveries *from);

/* Clears, revives and enqueues, in the order that java.lang.ref lays down, and empties `found`. */
void references_process(Discoveries *found, const ReferenceTrace *trace);

void references_visit_pending(RootVisitor *visitor);
/* Wakes the library's handler if anything is pending. */
void references_announce(void);
