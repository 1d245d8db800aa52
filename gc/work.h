/* gc/work.h: the grey set of a parallel trace.
 *
 * Each worker has a private stack, which costs no fence. A worker that runs dry asks for work, and the first
 * to notice hands over the older half of its stack, where the largest subgraphs are. The trace is over when
 * nobody is busy and nothing is on offer.
 *
 * A stack grows by a word for each edge, which in a dense graph could take more memory than the heap. So a
 * deep stack overflows into a bitmap, which has a bit for each object or slot that might be work. One entry
 * on some stack, a bundle, then stands for all the work of 4,096 adjacent bits. A trace thus needs at most a
 * small fixed fraction of the heap's size, and no object is scanned twice.
 */
#pragma once
#include "base/vector.h"
#include "gc/object.h"

#include <pthread.h>

/* An entry of a stack. Its top 16 bits are a count, which tells three kinds apart:
 *
 *   item     count 0             one object or slot; the rest means what the trace wants
 *   slice    count of slots      the rest is the address of the first
 *   bundle   count WORK_BUNDLE   the rest is the bundle's number
 */
typedef uint64_t Work;

enum {
    WORK_COUNT_SHIFT = 48,
    WORK_SLICE = 256, /* a longer run of slots is cut up, so that it can be shared */
    WORK_BUNDLE = 0xffff,
    WORK_DEPTH_TOLERATED = 1 << 17, /* entries, or 1 MB, before a stack overflows */
    CACHE_LINE = 64,
};

typedef struct WorkStack {
    Work *top;
    Work *limit;
    Work *base;
    size_t bundled_depth; /* what was left when it last overflowed */
} WorkStack;

/* One for each kind of trace. Any thread may put work in it. */
typedef struct WorkOverflow {
    Work origin;    /* the least item */
    unsigned shift; /* log2 of the distance between items */
    size_t bundle_count;
    _Atomic(char *)
        memory; /* mapped when first needed: the bitmap, and then for each bundle whether it is out */
} WorkOverflow;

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

/* For items in [origin, end). */
WorkOverflow work_overflow_new(Work origin, Work end, unsigned shift);
/* Gives its memory back, with any work in it. No other thread is using it. */
void work_overflow_reset(WorkOverflow *overflow);

/* Replaces the items among `entries` by bundles, and returns how many entries are left. Equal items merge. */
size_t work_bundle(WorkOverflow *overflow, Work *entries, size_t count);
/* Pushes the items that `bundle` stands for. */
void work_unbundle(WorkOverflow *overflow, WorkStack *stack, Work bundle);

void work_overflow_stack(WorkOverflow *overflow, WorkStack *stack);

/* To be called every few hundred pieces of work, at least. It may rearrange the stack. */
static inline void work_bound(WorkOverflow *overflow, WorkStack *stack)
{
    if (UNLIKELY(work_depth(stack) > WORK_DEPTH_TOLERATED + 2 * stack->bundled_depth))
        work_overflow_stack(overflow, stack);
}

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
