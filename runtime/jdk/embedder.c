#include "runtime/jdk/embedder.h"

#include "gc/heap.h"
#include "runtime/code/code_roots.h"
#include "runtime/code/keeper.h"
#include "runtime/frame/stack_prefetch.h"
#include "runtime/frame/summary.h"
#include "runtime/link/unload.h"
#include "runtime/model/class_roots.h"
#include "runtime/model/known.h"
#include "runtime/model/metaspace.h"
#include "runtime/model/model_roots.h"
#include "runtime/model/weak_global.h"
#include "runtime/object/intern.h"
#include "runtime/thread/hooks.h"
#include "runtime/thread/safepoint.h"
#include "runtime/thread/tracepoint.h"

static bool has_unloaded_in_pause; /* guarded by the collection lock */

static Thread *thread_of(Mutator *mutator)
{
    return mutator ? (Thread *)((char *)mutator - offsetof(Thread, mutator)) : NULL;
}

static void stop_world(Mutator *self)
{
    safepoint_begin_collection(thread_of(self));
}

static void resume_world(Mutator *)
{
    safepoint_end();
    if (has_unloaded_in_pause)
        metaspace_trim(true);
    has_unloaded_in_pause = false;
}

static void await_polls(void)
{
    safepoint_await_polls(NULL, 0);
}

static void begin_wait(Mutator *self)
{
    thread_leave_java(thread_of(self), THREAD_BLOCKED);
}

static void end_wait(Mutator *self)
{
    thread_enter_java(thread_of(self));
}

static void visit_strong_roots(RootVisitor *visitor)
{
    for (Claim claim = claim_begin(registry_thread_count(), THREADS_IN_PIECE); claim_more(&claim);) {
        if (claim.is_shared)
            stack_prefetch_threads((uint32_t)claim.next, (uint32_t)claim.end);
        for (uint32_t i = (uint32_t)claim.next; i < claim.end; i++) {
            thread_visit_roots(registry_thread_at(i), visitor);
            summary_visit_roots(registry_thread_at(i), visitor);
        }
    }
    model_roots_visit_global_handles(visitor);
    class_roots_visit_permanent(visitor);
}

static void visit_weak_roots(RootVisitor *visitor)
{
    model_roots_visit_weak_handles(visitor);
    CLAIMED_ONCE ()
        keeper_visit_all(visitor);
    hooks.visit_tags(visitor);
}

static void settle_roots(void)
{
    model_roots_settle_handles();
    class_roots_settle();
    code_roots_settle();
}

static void begin_pause(const HeapPause *pause)
{
    TRACE(NULL, TRACE_PAUSE_BEGUN, .pause = pause);
}

static void end_pause(const HeapPause *pause)
{
    summary_end_pause(pause);
    TRACE(NULL, TRACE_PAUSE_ENDING, .pause = pause);
}

static bool unload(bool (*should_stop)(void))
{
    has_unloaded_in_pause |= !should_stop;
    return unload_some(should_stop);
}

static MetadataUsage metadata_usage(void)
{
    MetaspaceUsage usage = metaspace_usage();
    return (MetadataUsage){usage.used, usage.committed, usage.class_used, usage.class_committed};
}

static void dump_heap(void)
{
    hooks.dump_heap();
}

static ReferenceLayout reference_layout(void)
{
    return (ReferenceLayout){.referent = known_offsets.Reference_referent,
                             .discovered = known_offsets.Reference_discovered,
                             .next = known_offsets.Reference_next,
                             .timestamp = known_offsets.SoftReference_timestamp};
}

static void set_soft_clock(int64_t clock)
{
    const Class *class = known_classes[KNOWN_SoftReference];
    if (class && class->mirror)
        KNOWN_FIELD(int64_t, class->mirror, SoftReference_clock) = clock;
}

const char *embedder_start(void)
{
    static const WeakTable *const weak_tables[] = {&intern_weak_table, &weak_global_table, NULL};
    static const Embedder embedder = {
        .stop_world = stop_world,
        .resume_world = resume_world,
        .await_polls = await_polls,
        .begin_wait = begin_wait,
        .end_wait = end_wait,
        .mark_deferred_roots = summary_mark_some_deferred,
        .visit_strong_roots = visit_strong_roots,
        .visit_weak_roots = visit_weak_roots,
        .visit_code_roots = code_roots_visit,
        .visit_set_aside_code_roots = code_roots_visit_set_aside,
        .visit_class_roots = class_roots_visit_unloadable,
        .settle_roots = settle_roots,
        .unload = unload,
        .trim_metadata = metaspace_trim,
        .invalidate_code = code_invalidate_for_rescaling,
        .metadata_size = metaspace_occupied,
        .unloadable_metadata_size = metaspace_unloadable,
        .weak_tables = weak_tables,
        .reference_layout = reference_layout,
        .set_soft_clock = set_soft_clock,
        .begin_pause = begin_pause,
        .end_pause = end_pause,
        .metadata_usage = metadata_usage,
        .dump_heap = dump_heap,
    };
    return heap_init(&embedder);
}
