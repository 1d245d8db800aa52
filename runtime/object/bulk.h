/* runtime/object/bulk.h: copying and filling any amount of the heap, in pieces with a poll between them.
 *
 * Everything here may reach a safepoint if the size is more than BULK_PIECE, and otherwise does not. The
 * objects are kept in handles meanwhile, but the caller's own pointers to them go stale.
 */
#pragma once
#include "base/copy.h"
#include "runtime/thread/thread.h"

/* In bytes. A smaller piece lets a safepoint begin sooner, and sends more copies down the slow path. A piece
 * takes from 50 microseconds, to a millisecond if each element needs a type check. */
enum : size_t { BULK_PIECE = MB };

/* As for Unsafe: an object and an offset, or NULL and an address. */
typedef struct BulkPlace {
    const Object *object;
    uintptr_t offset;
} BulkPlace;

static inline BulkPlace bulk_outside_heap(const void *address)
{
    return (BulkPlace){NULL, (uintptr_t)address};
}

static inline BulkPlace bulk_element(const Object *array, int32_t index)
{
    return (BulkPlace){array, ARRAY_DATA_OFFSET + ((size_t)index << object_shape(array)->element_shift)};
}

static inline void *bulk_address(BulkPlace place)
{
    return (void *)((uintptr_t)place.object + place.offset);
}

typedef struct Bulk {
    BulkPlace to, from;
    size_t size;
    /* Does one piece, and reaches no safepoint. False ends the operation. */
    bool (*step)(Thread *thread, const struct Bulk *bulk, void *to, const void *from, size_t size);
    uintptr_t detail; /* the step's own */
} Bulk;

/* Takes the pieces from the lowest up, unless they overlap so that this would overwrite what is yet to be
 * read. Says whether all steps succeeded. Never throws. */
bool bulk_run(Thread *thread, const Bulk *bulk);

/* Steps that copy whole elements: primitives, and references with their barriers but no type check. */
bool bulk_copy_primitives(Thread *thread, const Bulk *bulk, void *to, const void *from, size_t size);
bool bulk_copy_references(Thread *thread, const Bulk *bulk, void *to, const void *from, size_t size);

/* Copies `size` bytes of primitives. */
static inline void bulk_copy(Thread *thread, BulkPlace to, BulkPlace from, size_t size)
{
    if (LIKELY(size <= BULK_PIECE))
        copy_elements(bulk_address(to), bulk_address(from), size);
    else
        bulk_run(thread, &(Bulk){to, from, size, .step = bulk_copy_primitives});
}
