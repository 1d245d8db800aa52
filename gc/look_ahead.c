#include "gc/look_ahead.h"

#include "base/copy.h"
#include "gc/copying.h"

/* Chosen, not measured. */
enum {
    LEAST_SCATTERED = COPYING_GROUP / 2, /* with fewer slots there is too little to overlap */
    MOST_OBJECTS = 6 * COPYING_GROUP,
    MOST_SLOTS = 8,    /* of one run */
    MOST_BYTES = 1024, /* of one object; the processor follows a longer stream by itself */
    /* It also follows slots whose objects lie this close together. */
    NEARBY_BYTES = 256,
};

typedef struct LookAheadQueue {
    const Object **objects; /* MOST_OBJECTS of them */
    size_t count;
    bool is_complete;
} LookAheadQueue;

/* Another worker may be updating the slots of an object that it has just left in place. Either value does,
 * if it is read only once: the new one may name a copy that has no header yet, but its role says so. */
MAY_RACE ALWAYS_INLINE void queue_run(void *context, HeapRef *first, size_t count)
{
    LookAheadQueue *queue = context;
    if (count > MOST_SLOTS) {
        queue->is_complete = false;
        return;
    }
    for (const HeapRef *slot = first; slot < first + count; slot++) {
        RefBits bits = *(const volatile RefBits *)&slot->bits;
        if (role_of(bits) < ROLE_FROM_OLD)
            continue;
        if (UNLIKELY(queue->count >= MOST_OBJECTS))
            queue->is_complete = false;
        else
            __builtin_prefetch(queue->objects[queue->count++] = bits_to_object(bits));
    }
}

/* Only an object that has not been claimed is taken for writing. Workers would otherwise take a popular one
 * from each other again and again. */
MAY_RACE ALWAYS_INLINE void examine(LookAheadQueue *queue, const Object *object)
{
    uint64_t header = __atomic_load_n((const uint64_t *)object, __ATOMIC_RELAXED);
    if (copying_is_claimed(header))
        return;
    const Shape *shape = (const Shape *)(header >> 32);
    const char *end = (const char *)object + MIN(shape_size(shape, object), (size_t)MOST_BYTES);
    prefetch_to_write(object);
    for (const char *line = (char *)align_down((uintptr_t)object, CACHE_LINE); (line += CACHE_LINE) < end;)
        __builtin_prefetch(line);
    object_each_strong_run((Object *)object, shape, queue_run, queue);
}

MAY_RACE bool look_ahead(const Work *entries, size_t count)
{
    ASSERT(count <= COPYING_GROUP);
    const Object *objects[MOST_OBJECTS];
    LookAheadQueue queue = {objects, .is_complete = true};
    uintptr_t previous = 0;
    for (const Work *work = entries; work < entries + count; work++) {
        if (work_count(*work)) {
            queue.is_complete = false;
            continue;
        }
        const Object *object = bits_to_object(((const HeapRef *)*work)->bits);
        if ((uintptr_t)object - previous + NEARBY_BYTES > 2 * (size_t)NEARBY_BYTES)
            objects[queue.count++] = object;
        previous = (uintptr_t)object;
    }
    if (queue.count < LEAST_SCATTERED)
        return false;
    for (size_t i = 0; i < queue.count; i++)
        examine(&queue, objects[i]);
    return queue.is_complete;
}
