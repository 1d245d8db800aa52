/* gc/pause.h: the collections that stop the world. The caller holds the collection lock, and has called
 * world_stop. */
#pragma once
#include "gc/heap.h"

/* Young or mixed. Starts a concurrent cycle if one is due. */
void pause_young(GcCause cause);

/* A young pause that starts a cycle, in place of any mixed pauses to come. No cycle is active. If the cycle's
 * thread cannot start, this is a full collection and returns false. */
bool pause_start_cycle(GcCause cause);

/* A last resort also clears soft references, and compacts as tightly as can be. */
void pause_full(GcCause cause, bool is_last_resort);
