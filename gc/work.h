/* gc/work.h: the grey set of a parallel trace.
 *
 * Each worker has a private stack, which costs no fence. A worker that runs dry asks for work, and the first
 * to notice hands over the older half of its stack, where the largest subgraphs are. The trace is over when
 * nobody is busy and nothing is on offer.
 */
#pragma once
#include "base/vector.h"
#include "gc/object.h"

#include <pthread.h>

/* An address, and above it a count of slots. What a count of zero means is up to the trace. */
typedef uint64_t Work;

enum {
    WORK_COUNT_SHIFT = 48,
    WORK_SLICE = 256, /* a longer run of slots is cut up, so that it can be shared */
    CACHE_LINE = 64,
};

typedef struct WorkStack {
    Work *top;
    Work *limit;
    Work *base;
} WorkStack;

typedef struct WorkPool {
    alignas(CACHE_LINE) _Atomic bool is_wanted; /* a worker waits and nothing is on offer */
    alignas(CACHE_LINE) pthread_mutex_t lock;
    pthread_cond_t changed;
    VECTOR(Work) offered;
    unsigned busy;
    unsigned waiting;
} WorkPool;

#define WORK_POOL_EMPTY {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER}

static inline void *work_address(Work work)
{
    return (void *)(work & (((Work)1 << WORK_COUNT_SHIFT) - 1));
}

static inline size_t work_count(Work work)
{
    return work >> WORK_COUNT_SHIFT;
}

static inline size_t work_depth(const WorkStack *stack)
{
    return (size_t)(stack->top - stack->base);
}

/* Zeroed state for ParallelGCThreads workers, aligned to cache lines. */
void *work_allocate_workers(size_t size);

void work_grow(WorkStack *stack);

static inline void work_push(WorkStack *stack, Work work)
{
    if (UNLIKELY(stack->top == stack->limit))
        work_grow(stack);
    *stack->top++ = work;
}

/* Makes room for up to WORK_SLICE pushes, and returns the top. */
static inline Work *work_reserve(WorkStack *stack, size_t count)
{
    if (UNLIKELY((size_t)(stack->limit - stack->top) < count))
        work_grow(stack);
    return stack->top;
}

void work_push_slices(WorkStack *stack, HeapRef *first, size_t count);

/* Empties the stack, and frees its memory if there is much of it. */
void work_reset(WorkStack *stack);

/* A worker is busy from work_join until work_steal fails or it calls work_leave. */
void work_join(WorkPool *pool);
/* Waits for work to put on an empty stack. False when the trace is over. */
bool work_steal(WorkPool *pool, WorkStack *stack);
/* Stops early, offering all of the stack unless that is NULL. */
void work_leave(WorkPool *pool, WorkStack *stack);

void work_offer_half(WorkPool *pool, WorkStack *stack);

/* To be called every few dozen pieces of work. */
static inline void work_share(WorkPool *pool, WorkStack *stack)
{
    if (UNLIKELY(atomic_load_explicit(&pool->is_wanted, memory_order_relaxed)) && work_depth(stack) > 1)
        work_offer_half(pool, stack);
}
