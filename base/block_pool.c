#include "base/block_pool.h"

#include "base/c_heap.h"
#include "base/os.h"

#include <string.h>

void block_pool_init(BlockPool *pool, void *start, size_t size, size_t granule, bool populates)
{
    *pool = (BlockPool){.start = start,
                        .size = size,
                        .granule = granule,
                        .populates = populates,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .is_committed = c_heap_allocate(size / granule, sizeof(bool))};
    extents_give(&pool->free, 0, size);
}

/* Commits the granules that the offsets [from, to) touch, and says whether any of them is new. */
static bool commit(BlockPool *pool, size_t from, size_t to, bool *has_grown)
{
    for (size_t at = align_down(from, pool->granule); at < to; at += pool->granule) {
        bool *is_committed = &pool->is_committed[at / pool->granule];
        if (*is_committed)
            continue;
        if (!os_commit(pool->start + at, pool->granule))
            return false;
        *is_committed = *has_grown = true;
        pool->committed += pool->granule;
    }
    return true;
}

void *block_pool_take(BlockPool *pool, size_t size)
{
    pthread_mutex_lock(&pool->lock);
    size_t offset = extents_take(&pool->free, size);
    /* Memory above the high-water mark has never been written, and so needs no zeroing. */
    bool is_reused = offset < pool->high_water;
    bool has_grown = false;
    char *block = NULL;
    if (offset != EXTENTS_NO_ROOM && commit(pool, offset, offset + size, &has_grown)) {
        block = pool->start + offset;
        pool->used += size;
        pool->high_water = MAX(pool->high_water, offset + size);
    } else if (offset != EXTENTS_NO_ROOM) {
        extents_give(&pool->free, offset, size);
    }
    pthread_mutex_unlock(&pool->lock);
    /* This takes long, and does no harm to blocks that other threads have taken meanwhile. */
    if (block && has_grown && pool->populates) {
        size_t from = align_down(offset, OS_PAGE_SIZE);
        os_populate(pool->start + from, align_up(offset + size, pool->granule) - from);
    }
    return block && is_reused ? memset(block, 0, size) : block;
}

void block_pool_give(BlockPool *pool, void *block, size_t size)
{
    pthread_mutex_lock(&pool->lock);
    extents_give(&pool->free, (size_t)((char *)block - pool->start), size);
    pool->used -= size;
    pthread_mutex_unlock(&pool->lock);
}

/* Uncommits the granules within the free offsets [from, to), each run of them by one call. */
static void uncommit(size_t from, size_t to, void *context)
{
    BlockPool *pool = context;
    size_t end = MIN(to, align_up(pool->high_water, pool->granule)) / pool->granule;
    for (size_t first = align_up(from, pool->granule) / pool->granule; first < end;) {
        size_t count = 0;
        while (first + count < end && pool->is_committed[first + count])
            count++;
        if (count && os_uncommit(pool->start + first * pool->granule, count * pool->granule)) {
            memset(&pool->is_committed[first], false, count);
            pool->committed -= count * pool->granule;
        }
        first += count + 1;
    }
}

void block_pool_trim(BlockPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    if (!pool->is_prefaulting)
        extents_each(&pool->free, uncommit, pool);
    pthread_mutex_unlock(&pool->lock);
}

/* One system call commits it all, since each would have to wait for the faults that are under way. */
void block_pool_prefault(BlockPool *pool, size_t size)
{
    ASSERT(size <= pool->size);
    pthread_mutex_lock(&pool->lock);
    size_t from = align_up(pool->high_water, pool->granule);
    size_t to = align_up(size, pool->granule);
    bool is_committed = from < to && os_commit(pool->start + from, to - from);
    for (size_t at = from; is_committed && at < to; at += pool->granule) {
        pool->committed += pool->is_committed[at / pool->granule] ? 0 : pool->granule;
        pool->is_committed[at / pool->granule] = true;
    }
    pool->is_prefaulting = true;
    pthread_mutex_unlock(&pool->lock);
    if (is_committed)
        os_touch(pool->start + from, to - from);
    pool->is_prefaulting = false;
}
