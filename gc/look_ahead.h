/* gc/look_ahead.h: prefetching the objects that an evacuation is about to copy.
 *
 * Copying depth first meets one cache miss after another, since each object names the next. But most slots of
 * old objects lead to only a handful of young ones. So a group of slots is first followed breadth first, with
 * nothing but prefetches, and the misses of each level overlap.
 */
#pragma once
#include "base/machine.h"
#include "gc/work.h"

#include MACHINE_HEADER(prefetch.h)

/* For `count` entries of an evacuator's stack. It changes nothing, and says whether it has seen all that they
 * lead to. */
bool look_ahead(const Work *entries, size_t count);
