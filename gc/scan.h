/* gc/scan.h: an object's size and its references, as the collector's loops read them. */
#pragma once
#include "gc/embedder.h"

/* How many bytes ahead a walk or a trace prefetches. Chosen, not measured. */
enum { PREFETCH_DISTANCE = 768 };

/* Set at the start of each pause. */
extern ReferenceLayout scan_reference_layout;

/* A filler is a header with no shape, whose mark is its size. */
static inline bool object_is_filler(const Object *object)
{
    return object->shape == 0;
}

static inline void filler_write(char *from, const char *to)
{
    if (from < to)
        *(uint64_t *)from = (uint64_t)(to - from);
}

/* Does not read the header, which may have become a forwarding word. */
ALWAYS_INLINE size_t shape_size(const Shape *shape, const Object *object)
{
    if (LIKELY(shape->kind == SHAPE_INSTANCE))
        return shape->instance_size;
    if (shape->kind >= SHAPE_PRIMITIVE_ARRAY)
        return array_size(shape, array_length(object));
    return shape->kind == SHAPE_MIRROR ? ((const MirrorLayout *)object)->size : shape->instance_size;
}

/* Of a filler too. */
ALWAYS_INLINE size_t object_size(const Object *object)
{
    if (object_is_filler(object))
        return atomic_load_explicit(&object->mark, memory_order_relaxed);
    return shape_size(object_shape(object), object);
}

static inline HeapRef *referent_slot(const Object *reference)
{
    return &OBJECT_FIELD(HeapRef, reference, scan_reference_layout.referent);
}

/* For a slot that a mutator may be writing. */
static inline RefBits slot_bits(const HeapRef *slot)
{
    return __atomic_load_n(&slot->bits, __ATOMIC_RELAXED);
}

/* `bits` is not null. */
static inline Object *bits_to_object(RefBits bits)
{
    return (Object *)(object_ref_encoding.base + ((uintptr_t)bits << object_ref_encoding.shift));
}

static inline RefBits address_to_bits(const void *address)
{
    return (RefBits)(((uintptr_t)address - object_ref_encoding.base) >> object_ref_encoding.shift);
}

typedef void RunVisitor(void *context, HeapRef *first, size_t count);

/* Visits all of the object's references except a Reference's referent. The last run comes first, so that a
 * stack of work gives the first field back first. */
ALWAYS_INLINE void object_each_strong_run(Object *object, const Shape *shape, RunVisitor *visit,
                                          void *context)
{
    if (shape->kind != SHAPE_INSTANCE) {
        if (shape->kind == SHAPE_PRIMITIVE_ARRAY)
            return;
        if (shape->kind == SHAPE_OBJECT_ARRAY) {
            visit(context, ARRAY_ELEMENTS(HeapRef, object), (size_t)array_length(object));
            return;
        }
        bool is_mirror = shape->kind == SHAPE_MIRROR;
        visit(context,
              &OBJECT_FIELD(HeapRef, object,
                            is_mirror ? shape->instance_size : scan_reference_layout.discovered),
              is_mirror ? ((MirrorLayout *)object)->static_reference_count : 1);
    }
    const ReferenceRun *runs = shape->runs;
    for (unsigned i = shape->run_count; i-- > 0;)
        visit(context, &OBJECT_FIELD(HeapRef, object, runs[i].offset), runs[i].count);
}

ALWAYS_INLINE void object_each_run(Object *object, const Shape *shape, RunVisitor *visit, void *context)
{
    object_each_strong_run(object, shape, visit, context);
    if (UNLIKELY(shape_is_reference(shape)))
        visit(context, referent_slot(object), 1);
}

/* Cuts a run down to its slots within [from, to), and returns how many are left. */
static inline size_t run_clip(HeapRef **first, size_t count, const char *from, const char *to)
{
    HeapRef *end = MIN(*first + count, (HeapRef *)to);
    *first = MAX(*first, (HeapRef *)from);
    return end > *first ? (size_t)(end - *first) : 0;
}
