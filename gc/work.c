#include "gc/work.h"

#include "base/flags.h"
#include "base/os.h"

#include <string.h>

enum {
    STACK_FIRST_CAPACITY = 1024,
    STACK_KEPT_CAPACITY = 16384,
    OFFER_LIMIT = 4096, /* a deeper stack gives its newest entries, so that an offer takes bounded time */
    SPIN_NANOS = 30000,
};

void *work_allocate_workers(size_t size)
{
    size *= (size_t)flags.ParallelGCThreads;
    void *workers = aligned_alloc(CACHE_LINE, size);
    REQUIRE(workers);
    return memset(workers, 0, size);
}

void work_grow(WorkStack *stack)
{
    size_t depth = work_depth(stack);
    size_t capacity = MAX(2 * depth, (size_t)STACK_FIRST_CAPACITY);
    stack->base = reallocate(stack->base, capacity, sizeof(Work));
    stack->top = stack->base + depth;
    stack->limit = stack->base + capacity;
}

void work_push_slices(WorkStack *stack, HeapRef *first, size_t count)
{
    while (count) {
        size_t slice = MIN(count, (size_t)WORK_SLICE);
        count -= slice;
        work_push(stack, (uintptr_t)(first + count) | slice << WORK_COUNT_SHIFT);
    }
}

void work_reset(WorkStack *stack)
{
    stack->top = stack->base;
    if (stack->limit - stack->base > STACK_KEPT_CAPACITY) {
        free(stack->base);
        *stack = (WorkStack){0};
    }
}

/* Releases the lock, after telling those who wait if there is news for them. */
static void publish(WorkPool *pool)
{
    bool has_news = pool->offered.count > 0 || pool->busy == 0;
    pool->is_wanted = pool->waiting > 0 && !has_news;
    if (pool->waiting > 0 && has_news)
        pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void work_join(WorkPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->busy++;
    publish(pool);
}

static void offer(WorkPool *pool, const Work *first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(pool->offered, first[i]);
}

void work_offer_half(WorkPool *pool, WorkStack *stack)
{
    size_t depth = work_depth(stack);
    size_t count = MIN(depth / 2, (size_t)OFFER_LIMIT);
    stack->top -= count;
    pthread_mutex_lock(&pool->lock);
    if (count == OFFER_LIMIT) {
        offer(pool, stack->top, count);
    } else {
        offer(pool, stack->base, count);
        memmove(stack->base, stack->base + count, (depth - count) * sizeof(Work));
    }
    publish(pool);
}

void work_leave(WorkPool *pool, WorkStack *stack)
{
    pthread_mutex_lock(&pool->lock);
    if (stack) {
        offer(pool, stack->base, work_depth(stack));
        stack->top = stack->base;
    }
    pool->busy--;
    publish(pool);
}

/* Holds the lock before and after. An offer usually comes sooner than a sleeper could be woken. Yielding
 * instead of spinning would hand a busy machine's processor away for a whole time slice. */
static void await_news(WorkPool *pool)
{
    pool->waiting++;
    publish(pool);
    for (int64_t end = os_monotonic_nanos() + SPIN_NANOS; pool->is_wanted && os_monotonic_nanos() < end;)
        continue;
    pthread_mutex_lock(&pool->lock);
    while (pool->offered.count == 0 && pool->busy > 0)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pool->waiting--;
}

bool work_steal(WorkPool *pool, WorkStack *stack)
{
    pthread_mutex_lock(&pool->lock);
    pool->busy--;
    if (pool->offered.count == 0 && pool->busy > 0)
        await_news(pool);
    uint32_t share = (pool->offered.count + pool->waiting) / (pool->waiting + 1);
    pool->offered.count -= share;
    for (uint32_t i = 0; i < share; i++)
        work_push(stack, pool->offered.at[pool->offered.count + i]);
    pool->busy += share > 0;
    publish(pool);
    return share > 0;
}
