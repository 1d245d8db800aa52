#include "runtime/object/bulk.h"

/* From this size on, a copy uses non-temporal stores, which bypass the caches. On Zen 3 with 32 MB of
 * last-level cache, that is slower at 8 MB and a third faster at 32. */
enum : size_t { LEAST_UNCACHED = 32 * MB };

[[gnu::noinline]] static bool run_in_pieces(Thread *thread, const Bulk *bulk)
{
    HANDLE_SCOPE(thread);
    Handle target = handle_new(thread, (Object *)bulk->to.object);
    Handle source = handle_new(thread, (Object *)bulk->from.object);
    bool descends = bulk->to.object == bulk->from.object && bulk->to.offset - bulk->from.offset < bulk->size;
    for (size_t done = 0; done < bulk->size; done += BULK_PIECE) {
        thread_poll(thread);
        size_t size = MIN(bulk->size - done, (size_t)BULK_PIECE);
        size_t at = descends ? bulk->size - done - size : done;
        BulkPlace to = {handle_get(target), bulk->to.offset + at};
        BulkPlace from = {handle_get(source), bulk->from.offset + at};
        if (!bulk->step(thread, bulk, bulk_address(to), bulk_address(from), size))
            return false;
    }
    return true;
}

bool bulk_run(Thread *thread, const Bulk *bulk)
{
    if (UNLIKELY(bulk->size > BULK_PIECE))
        return run_in_pieces(thread, bulk);
    return bulk->step(thread, bulk, bulk_address(bulk->to), bulk_address(bulk->from), bulk->size);
}

bool bulk_copy_primitives(Thread *, const Bulk *bulk, void *to, const void *from, size_t size)
{
    if (UNLIKELY(bulk->size >= LEAST_UNCACHED))
        copy_elements_uncached(to, from, size);
    else
        copy_elements(to, from, size);
    return true;
}

bool bulk_copy_references(Thread *thread, const Bulk *, void *to, const void *from, size_t size)
{
    barrier_copy_refs(&thread->mutator, to, from, size / sizeof(HeapRef));
    return true;
}
