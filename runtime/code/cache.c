#include "runtime/code/cache.h"

#include "base/os.h"
#include "base/vector.h"

#include <string.h>

enum { COMMIT_STEP = 256 * KB };

typedef struct Gap {
    size_t start, end;
} Gap;

CodeCache code_cache;

/* By rising address, and never adjacent. Taking the first that fits keeps the code dense. */
static VECTOR(Gap) gaps;

static size_t owners_size(size_t code_size)
{
    return (code_size >> CODE_GRANULE_SHIFT) * sizeof *code_cache.owners;
}

void cache_start(size_t size)
{
    size = align_down(size, COMMIT_STEP);
    code_cache.start = os_reserve(NULL, size, OS_PAGE_SIZE);
    code_cache.owners = os_reserve_zeros(NULL, owners_size(size));
    if (!code_cache.start || !code_cache.owners)
        FATAL("cannot reserve %zu KB for the code cache", size / KB);
    code_cache.size = size;
    VECTOR_PUSH(gaps, (Gap){0, size});
}

static bool commit_through(size_t end)
{
    if (end <= code_cache.committed)
        return true;
    end = align_up(end, COMMIT_STEP);
    if (!os_commit((void *)code_cache.owners, owners_size(end)) ||
        !os_commit_executable(code_cache.start + code_cache.committed, end - code_cache.committed))
        return false;
    code_cache.committed = end;
    return true;
}

static void set_owner(Gap range, Code *owner)
{
    for (size_t at = range.start; at < range.end; at += CODE_GRANULE)
        atomic_store_explicit(&code_cache.owners[at >> CODE_GRANULE_SHIFT], owner, memory_order_relaxed);
}

static void remove_gap(Gap *gap)
{
    gaps.count--;
    memmove(gap, gap + 1, (size_t)(gaps.at + gaps.count - gap) * sizeof *gap);
}

uint8_t *cache_allocate(size_t size, Code *owner)
{
    size = align_up(size, CODE_GRANULE);
    VECTOR_EACH (gap, gaps) {
        if (gap->end - gap->start < size)
            continue;
        Gap taken = {gap->start, gap->start + size};
        if (!commit_through(taken.end))
            return NULL;
        gap->start = taken.end;
        if (gap->start == gap->end)
            remove_gap(gap);
        set_owner(taken, owner);
        code_cache.used += size;
        code_cache.peak_used = MAX(code_cache.peak_used, code_cache.used);
        return code_cache.start + taken.start;
    }
    return NULL;
}

static Gap *insert_gap(Gap gap)
{
    VECTOR_PUSH(gaps, gap);
    Gap *place = &VECTOR_LAST(gaps);
    for (; place != gaps.at && place[-1].start > gap.start; place--)
        *place = place[-1];
    *place = gap;
    return place;
}

static void merge_with_next(Gap *gap)
{
    if (gap != &VECTOR_LAST(gaps) && gap->end == gap[1].start) {
        gap->end = gap[1].end;
        remove_gap(gap + 1);
    }
}

void cache_free(const uint8_t *start, size_t size)
{
    size = align_up(size, CODE_GRANULE);
    size_t offset = (size_t)(start - code_cache.start);
    Gap *gap = insert_gap((Gap){offset, offset + size});
    set_owner(*gap, NULL);
    code_cache.used -= size;
    merge_with_next(gap);
    if (gap != gaps.at)
        merge_with_next(gap - 1);
}
