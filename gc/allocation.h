/* gc/allocation.h: how mutators get memory from regions. The caller holds world.lock, and nothing collects.
 */
#pragma once
#include "gc/mutator.h"

/* Returns `size` bytes that are not yet zero, perhaps with a new buffer for `mutator`. Returns NULL if the
 * heap has no room, or if that needs another region and `budget` have been handed out since the last
 * collection. */
void *allocation_try(Mutator *mutator, size_t size, uint32_t budget);

/* Zeroes what allocation_try returned, and prepares its pages and those of a new buffer. The caller holds no
 * lock and not the turn: pauses may pass while a humongous object is zeroed, and leave it where it is. */
void allocation_zero(Mutator *mutator, char *memory, size_t size);

/* Does what world_stop does, once no humongous object is being zeroed, so that a compaction can move them
 * all. The caller holds the turn, and no lock. */
void allocation_stop_world_with_none_aside(Mutator *mutator);

/* After a full collection that left too little. It lasts until the next collection, and so no marking and no
 * evacuation has an interest in an old region meanwhile. */
void allocation_open_remnants(void);
/* While that lasts, zeroed bytes at the end of an old region; or else NULL. */
void *allocation_try_remnant(Mutator *mutator, size_t size);

void allocation_retire_buffer(Mutator *mutator);

/* Regions handed out since the last collection, to eden and to humongous objects. */
uint32_t allocation_region_count(void);

/* After a collection, which has emptied eden. */
void allocation_restart(void);
