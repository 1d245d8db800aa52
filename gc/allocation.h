/* gc/allocation.h: how mutators get memory from regions. Nothing here collects.
 *
 * A buffer is cut from eden's open region with one compare-and-swap, and a full region is replaced with
 * another, so no thread ever waits for one that is descheduled. The caller is the running owner of the
 * mutator, which keeps pauses out, or has stopped the world.
 */
#pragma once
#include "gc/mutator.h"
#include "gc/region.h"

/* Returns `size` bytes that are not yet zero, and may give `mutator` a new TLAB. Returns NULL if the heap has
 * no room, or if the request needs a fresh region and `budget` regions have already been handed out since the
 * last collection. */
void *allocation_try(Mutator *mutator, size_t size, uint32_t budget);

/* Brings the next pause forward: until then, every budget short of UINT32_MAX counts as spent. */
void allocation_close_eden(void);

/* Zeroes what allocation_try returned, and prepares its pages and those of a new TLAB. The caller holds no
 * lock, not even the collection lock. While it zeroes a large humongous object it counts as stopped, so that
 * other threads' pauses need not wait. The object's regions are then "set aside": pauses neither look at them
 * nor move them. */
void allocation_zero(Mutator *mutator, char *memory, size_t size);

/* Waits until no region is set aside, and then does what world_stop does, so that a compaction can move every
 * humongous object. The caller holds the collection lock and no other. */
void allocation_stop_world_with_none_aside(Mutator *mutator);

/* For when even the last resort has freed too little. Lets allocation_try_remnant use the remnants, which are
 * the unused ends of old regions, until the next collection. That is safe because the full collection has
 * ended any marking, and no evacuation is filling an old region. */
void allocation_open_remnants(void);
/* An armed mark and then zeros, in a remnant. NULL if remnants are not open, or none is large enough. The
 * caller holds world.lock. */
void *allocation_try_remnant(Mutator *mutator, size_t size);

/* Empties the mutator's TLAB, and covers its unused part with a filler so that the region can be walked. */
void allocation_retire_buffer(Mutator *mutator);

/* Makes the `size` bytes that the mutator has just allocated, with an empty TLAB, the start of its TLAB. */
void allocation_undo(Mutator *mutator, char *memory, size_t size);

/* Bytes that the mutator has allocated. Any thread may ask, and may get slightly too few if it is running. */
size_t allocation_total(const Mutator *mutator);

/* Regions handed out since the last collection, to eden and to humongous objects. */
uint32_t allocation_region_count(void);

/* How often threads have come to eden since the last collection, if gc+phases=debug was being logged then. */
size_t allocation_refill_count(void);

/* After a collection, which has emptied eden. */
void allocation_restart(void);

/* So that several workers can walk one region of eden, it is divided into equal parts. */
enum { EDEN_PARTS = 8 };

void allocation_reserve(void);
/* In a pause: a place in that part where an object or a filler starts or the region's top is, or else NULL.
 */
char *allocation_cut(const Region *region, unsigned part);
