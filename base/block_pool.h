/* base/block_pool.h: blocks of any size from one reservation of address space. Any thread may call.
 *
 * Memory is committed a granule at a time, when a block first needs it. Freed blocks coalesce, and trimming
 * returns each wholly free granule to the system. There is no padding: blocks are aligned to N only if every
 * size ever taken from the pool is a multiple of N.
 */
#pragma once
#include "base/extents.h"

#include <pthread.h>

typedef struct BlockPool {
    char *start;
    size_t size;
    size_t granule;
    bool populates; /* a granule's pages are asked for at once, which costs half of a fault for each */
    _Atomic bool is_prefaulting; /* which holds off trimming; set under the lock */

    pthread_mutex_t lock; /* guards what follows; the last two may be read without it */
    Extents free;
    bool *is_committed; /* by granule */
    size_t high_water;  /* no block has ever reached past this offset */
    _Atomic size_t used, committed;
} BlockPool;

/* `start` is from os_reserve. `size` is a multiple of `granule`, a power of two of a page or more. A pool
 * that is all zero has no room. */
void block_pool_init(BlockPool *pool, void *start, size_t size, size_t granule, bool populates);

static inline bool block_pool_contains(const BlockPool *pool, const void *address)
{
    return (uintptr_t)address - (uintptr_t)pool->start < pool->size;
}

/* Zeroed memory, or NULL if there is no room or the system refuses. */
void *block_pool_take(BlockPool *pool, size_t size);
void block_pool_give(BlockPool *pool, void *block, size_t size);
void block_pool_trim(BlockPool *pool);

/* Commits the pool's first `size` bytes, and faults in the part that is new. For a thread with time to spare.
 * One thread calls at a time. */
void block_pool_prefault(BlockPool *pool, size_t size);
