/* runtime/frame/stack_prefetch.h: overlapping the cache misses of a pause's visits to threads.
 *
 * A thread that has waited a while has left the caches, and the way from its Thread to its frames and its
 * summary (summary.h) is a chain of misses. A few threads go down their chains side by side here.
 */
#pragma once
#include "base/basics.h"

/* For the registry's threads from `first` up to `end`. The caller has claimed them, at a safepoint. */
void stack_prefetch_threads(uint32_t first, uint32_t end);
