/* runtime/routine/search.h: searches of any length. Private to this room. */
#pragma once
#include "runtime/routine/support.h"
#include "runtime/routine/x86_64/vectors.h"

/* What find_first gives, or ROUTINE_DECLINED. A search is long only if it does not end early. */
VECTOR_INLINE int64_t search_arrays(Search search, size_t size, const Object *one, const Object *other)
{
    size_t at = find_first(search, MIN(size, (size_t)MOST_UNINTERRUPTED));
    return LIKELY(at < MOST_UNINTERRUPTED) ? (int64_t)at
                                           : ASIDE((int64_t)find_first(search, size), one, other);
}

/* `base` plus the index of the first match among `count` items of 1 << `shift` bytes, or -1. */
VECTOR_INLINE int64_t index_of_match(Search search, int32_t base, int32_t count, unsigned shift,
                                     const Object *one, const Object *other)
{
    if (!search.one || !search.other)
        return ROUTINE_DECLINED;
    int64_t at = search_arrays(search, (size_t)count << shift, one, other);
    return at == ROUTINE_DECLINED ? at : at >> shift == count ? -1 : base + (at >> shift);
}
