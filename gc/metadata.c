#include "gc/metadata.h"

#include "gc/heap.h"
#include "gc/sizing.h"
#include "gc/world.h"

static _Atomic size_t threshold; /* never counts as less than MetaspaceSize */
static bool is_unloading;

size_t metadata_threshold(void)
{
    return MAX((size_t)threshold, flags.MetaspaceSize);
}

bool metadata_unload_some(unsigned, bool (*should_stop)(void))
{
    is_unloading = !world.embedder->unload(should_stop);
    if (is_unloading)
        return false;
    size_t used = world.embedder->metadata_size();
    size_t raised = MAX((size_t)threshold, sizing_with_free_percent(used, flags.MinMetaspaceFreeRatio));
    threshold = MIN(raised, sizing_with_free_percent(used, flags.MaxMetaspaceFreeRatio));
    return true;
}

void metadata_unload(void)
{
    metadata_unload_some(1, NULL);
}

void metadata_abandon(void)
{
    if (is_unloading)
        metadata_unload();
}

/* A large application's own classes pass the threshold as it starts, and are never unloaded. A collection
 * waits until it might free a noticeable part, unless the user has named a threshold. */
static bool is_worth_collecting(size_t size)
{
    return flags.ClassUnloading && size > metadata_threshold() &&
           (flag_was_given(FLAG_MetaspaceSize) || world.embedder->unloadable_metadata_size() > size / 8);
}

bool heap_admit_metadata(Mutator *mutator, size_t size)
{
    size_t wanted = world.embedder->metadata_size() + size;
    if (wanted > flags.MaxMetaspaceSize) {
        heap_collect(mutator, GC_CAUSE_METADATA_EXHAUSTION);
        return world.embedder->metadata_size() + size <= flags.MaxMetaspaceSize;
    }
    if (is_worth_collecting(wanted)) {
        /* Loading goes on during a concurrent cycle. Raising the threshold keeps each new class from asking
         * for a collection again; metadata_unload sets the real one. */
        threshold = wanted + wanted / 8;
        heap_collect(mutator, GC_CAUSE_METADATA_THRESHOLD);
    }
    return true;
}
