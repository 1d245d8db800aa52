#include "runtime/frame/stack_prefetch.h"

#include "gc/workers.h"
#include "runtime/frame/segment.h"
#include "runtime/thread/registry.h"

/* About what a thread's newest few frames take. Chosen, not measured. */
enum { NEWEST_BYTES = 640, NEWEST_SEGMENTS = 2 };

static void prefetch_range(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

/* Whether its frames have run, or refer to young objects. */
static bool will_be_walked(const Thread *thread)
{
    const StackSummary *summary = thread->stack_summary;
    return !summary || !(thread->poll & POLL_UNTOUCHED) || summary->old_count < summary->count;
}

static void prefetch_thread(const Thread *thread)
{
    prefetch_range(thread, offsetof(Thread, watermarked_returns) + CACHE_LINE);
}

static void prefetch_summary(const Thread *thread)
{
    __builtin_prefetch(thread->stack_summary);
    if (thread->handles.top != thread->handles.base)
        __builtin_prefetch(thread->handles.base);
    if (!(thread->poll & POLL_UNTOUCHED))
        __builtin_prefetch(thread->activation);
}

static void prefetch_segments(const Thread *thread)
{
    const StackSummary *summary = thread->stack_summary;
    if (!will_be_walked(thread))
        return;
    if (thread->activation)
        prefetch_range(thread->activation, NEWEST_BYTES);
    if (summary && summary->count) {
        uint32_t count = MIN(summary->count, (uint32_t)NEWEST_SEGMENTS);
        prefetch_range(&summary->segments.at[summary->count - count], count * sizeof(Segment) + CACHE_LINE);
    }
}

static void prefetch_lists(const Thread *thread)
{
    const StackSummary *summary = thread->stack_summary;
    if (!summary || !will_be_walked(thread))
        return;
    for (uint32_t i = summary->count - MIN(summary->count, (uint32_t)NEWEST_SEGMENTS); i < summary->count;
         i++) {
        const Segment *segment = &summary->segments.at[i];
        __builtin_prefetch(segment->newest.link);
        __builtin_prefetch(segment->regions.at);
        __builtin_prefetch(segment->codes.at);
    }
}

/* A stopped thread may be on its way out of the stop, but changes none of this before the safepoint ends. */
void stack_prefetch_threads(uint32_t first, uint32_t end)
{
    static void (*const steps[])(const Thread *) = {prefetch_thread, prefetch_summary, prefetch_segments,
                                                    prefetch_lists};
    for (size_t step = 0; step < COUNT_OF(steps); step++)
        for (uint32_t i = first; i < end; i++)
            steps[step](registry_thread_at(i));
}
