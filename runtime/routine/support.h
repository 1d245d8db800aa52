/* runtime/routine/support.h: what routines are written with. Private to this room. */
#pragma once
#include "runtime/model/signature.h"
#include "runtime/routine/routine.h"
#include "runtime/thread/machine.h"

#define NO_ROUTINE(...)
#define PROTOTYPE(id, class, name, signature, meaning, names, ir, function, ...) \
    SIGNATURE_RESULT signature function(SIGNATURE_PARAMETERS signature);
INTRINSICS(NO_ROUTINE, PROTOTYPE)

/* The product of two words. */
typedef unsigned __int128 Wide;

/* The items at [offset, offset + count) of an array, or NULL if it is null or has none such. An item is
 * 1 << `shift` bytes, and an element 1 << `element_shift`. */
ALWAYS_INLINE void *span(const Object *array, unsigned element_shift, unsigned shift, int32_t offset,
                         int32_t count)
{
    if (UNLIKELY(!array))
        return NULL;
    if (UNLIKELY((uint64_t)(uint32_t)offset + (uint32_t)count > (uint32_t)array_length(array) >>
                 (shift - element_shift)))
        return NULL;
    return ARRAY_ELEMENTS(char, array) + ((size_t)offset << shift);
}

ALWAYS_INLINE uint8_t *byte_span(const Object *array, int32_t offset, int32_t count)
{
    return span(array, 0, 0, offset, count);
}

ALWAYS_INLINE uint32_t *int_span(const Object *array, int32_t offset, int32_t count)
{
    return span(array, 2, 2, offset, count);
}

/* The most bytes that a routine works on while a safepoint might be waiting: a millisecond or two for the
 * slowest routine. A lower limit lets safepoints begin sooner, and makes more calls from compiled code
 * decline. */
enum { MOST_UNINTERRUPTED = 1 << 20 };

/* Whether the caller is the interpreter or a native method's frame, and not compiled code. */
bool routine_may_reach_safepoint(void);

/* routine_step_aside keeps the objects alive, pins them and enters THREAD_IN_NATIVE, so that safepoints can
 * pass. It returns false, having done nothing, if compiled code called the routine. routine_step_back undoes
 * it. */
bool routine_step_aside(const Object *const *objects, size_t count);
void routine_step_back(const Object *const *objects, size_t count);

/* Evaluates `work` while safepoints may pass, or gives ROUTINE_DECLINED if compiled code called the routine.
 * The other arguments are the objects that it touches, which stay where they are until the next safepoint
 * after it. A collection may run meanwhile, so `work` must read no reference. */
#define ASIDE(work, ...)                                    \
    ({                                                      \
        const Object *const pinned[] = {__VA_ARGS__};       \
        int64_t outcome = ROUTINE_DECLINED;                 \
        if (routine_step_aside(pinned, COUNT_OF(pinned))) { \
            outcome = (work);                               \
            routine_step_back(pinned, COUNT_OF(pinned));    \
        }                                                   \
        outcome;                                            \
    })

/* ASIDE if `size` is more than MOST_UNINTERRUPTED, and otherwise just `work`. */
#define BOUNDED(size, work, ...) \
    (LIKELY((size_t)(size) <= MOST_UNINTERRUPTED) ? (int64_t)(work) : ASIDE(work, __VA_ARGS__))
