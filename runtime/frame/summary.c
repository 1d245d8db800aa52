#include "runtime/frame/summary.h"

#include "base/flags.h"
#include "base/log.h"
#include "base/os.h"
#include "gc/account.h"
#include "gc/allocation.h"
#include "gc/candidate.h"
#include "runtime/frame/segment.h"
#include "runtime/frame/watermark.h"
#include "runtime/model/version.h"
#include "runtime/thread/hooks.h"
#include "runtime/thread/safepoint.h"

/* No safepoint can begin while the marking thread goes through this many stacks. */
enum { DEFERRED_BATCH = 32 };

/* A thread that is about to wait summarises its new frames itself, if it has more than this. Chosen, not
 * measured. */
enum { FEW_FRAMES = 32 };
/* What a new frame adds to a pause, with the young objects that it holds. Measured on bench/pauses. */
enum { FRAME_NANOS = 150 };

static _Atomic size_t visited_frames; /* counted only for the log */
static _Atomic size_t new_frames;     /* that threads have summarised since the last evacuation */

static void count_visit(const Segment *segment)
{
    if (log_enabled(LOG_GC_PHASES, LOG_DEBUG))
        atomic_fetch_add_explicit(&visited_frames, segment->frame_count, memory_order_relaxed);
}

void summary_end_pause(const HeapPause *pause)
{
    if (pause->series != SERIES_REMARK)
        new_frames = 0;
    account_note("  Frames: %zu in %u threads", atomic_exchange(&visited_frames, 0), registry_thread_count());
}

/* For a safepoint. The summary then holds until the thread wakes. */
static StackSummary *refresh_stopped(Thread *thread)
{
    StackSummary *summary = segments_refresh(thread);
    safepoint_make_dormant(thread);
    return summary;
}

/* Moving objects */

typedef struct Recorder {
    RootVisitor base;
    RootVisitor *mover;
    Segment *segment;
} Recorder;

static bool move_and_record(RootVisitor *visitor, Object **slot)
{
    const Recorder *recorder = (Recorder *)visitor;
    recorder->mover->visit(recorder->mover, slot);
    SEGMENT_NOTE(recorder->segment->regions, region_index(region_of(*slot)));
    return true;
}

static bool may_see_moves(const Segment *segment, const RootVisitor *visitor)
{
    if (!segment->knows_regions)
        return true;
    VECTOR_EACH (index, segment->regions)
        if (visitor->collects_region(*index))
            return true;
    return false;
}

/* Whatever moves objects collects every young region. So a segment that it passes by has only old objects. */
static void visit_for_moves(Thread *thread, RootVisitor *visitor)
{
    StackSummary *summary = refresh_stopped(thread);
    uint32_t old_count = summary->count;
    for (uint32_t i = visitor->is_old ? summary->old_count : 0; i < summary->count; i++) {
        Segment *segment = &summary->segments.at[i];
        if (!may_see_moves(segment, visitor))
            continue;
        segment->regions.count = 0;
        segment->knows_regions = true;
        Recorder recorder = {{.visit = move_and_record}, visitor, segment};
        physical_visit_slots(thread, segment->newest, segment->frame_count, &recorder.base);
        count_visit(segment);
        old_count = MIN(old_count, i);
    }
    summary->old_count = old_count;
}

/* Marking */

static void begin_marking(Thread *thread, RootVisitor *visitor)
{
    StackSummary *summary = refresh_stopped(thread);
    summary->marked_count = summary->count;
    if (thread->poll & POLL_UNTOUCHED) {
        safepoint_arm_poll(thread, POLL_UNMARKED);
        return;
    }
    physical_visit_roots(thread, visitor);
    for (uint32_t i = 0; i < summary->count; i++)
        count_visit(&summary->segments.at[i]);
}

static void end_marking(Thread *thread, RootVisitor *visitor)
{
    REQUIRE(!(thread->poll & POLL_UNMARKED));
    StackSummary *summary = refresh_stopped(thread);
    for (; summary->marked_count < summary->count; summary->marked_count++) {
        const Segment *segment = &summary->segments.at[summary->marked_count];
        VECTOR_EACH (code, segment->codes)
            physical_keep_code(*code, visitor);
        VECTOR_EACH (version, segment->versions)
            root_keep_alive(visitor, version_root(*version));
    }
}

void summary_visit_roots(Thread *thread, RootVisitor *visitor)
{
    if (visitor->collects_region)
        visit_for_moves(thread, visitor);
    else if (visitor->cycle_step == CYCLE_STEP_START)
        begin_marking(thread, visitor);
    else if (visitor->cycle_step == CYCLE_STEP_REMARK)
        end_marking(thread, visitor);
    else
        physical_visit_roots(thread, visitor);
}

typedef struct Gatherer {
    RootVisitor base;
    VECTOR(Object *) objects;
} Gatherer;

static bool gather(RootVisitor *visitor, Object **slot)
{
    VECTOR_PUSH(((Gatherer *)visitor)->objects, *slot);
    return true;
}

static void mark_frames(const Thread *thread)
{
    Gatherer gatherer = {.base = {gather, .finds_dead_classes = true}};
    physical_visit_roots(thread, &gatherer.base);
    barrier_keep_all_alive(gatherer.objects.at, gatherer.objects.count);
    VECTOR_FREE(gatherer.objects);
}

static void report_regions(const StackSummary *summary)
{
    for (uint32_t i = 0; i < summary->count; i++)
        VECTOR_EACH (index, summary->segments.at[i].regions)
            candidates_note_frames(*index, summary->segments.at[i].frame_count);
}

bool summary_mark_some_deferred(void)
{
    static uint32_t cursor;
    uint32_t done = 0;
    registry_lock(NULL);
    for (uint32_t left = registry_thread_count(); left > 0 && done < DEFERRED_BATCH; left--) {
        cursor = (cursor + 1) % registry_thread_count();
        done += safepoint_do_chore_for(registry_thread_at(cursor), POLL_UNMARKED);
    }
    registry_unlock();
    return done > 0;
}

/* Code */

static uint32_t count_invalid(const Segment *segment)
{
    uint32_t count = 0;
    VECTOR_EACH (code, segment->codes)
        count += (*code)->state == CODE_INVALID;
    return count;
}

static void divert_in_segment(Thread *thread, Segment *segment)
{
    uint32_t invalid_count = count_invalid(segment);
    if (invalid_count == segment->diverted_count)
        return;
    segment->diverted_count = invalid_count;
    PhysicalFrame frame = segment->newest;
    for (uint32_t left = segment->frame_count; left > 0; left--, frame = physical_caller(thread, frame)) {
        const Code *code = physical_code(thread, frame);
        if (code && code->state == CODE_INVALID)
            compiled_divert(thread, &(CompiledFrame){.callee = frame.link});
    }
}

static void divert_invalid_frames(Thread *thread)
{
    StackSummary *summary = segments_refresh(thread);
    for (uint32_t i = 0; i < summary->count; i++)
        divert_in_segment(thread, &summary->segments.at[i]);
}

/* Diverting is left to the thread, unless it is the safepoint's owner: it may have to be done to millions of
 * frames. */
void summary_scan_for_code(Thread *thread)
{
    const StackSummary *summary = refresh_stopped(thread);
    bool must_divert = false;
    for (uint32_t i = 0; i < summary->count; i++) {
        const Segment *segment = &summary->segments.at[i];
        VECTOR_EACH (code, segment->codes)
            if ((*code)->state != CODE_IN_USE && !(*code)->is_on_stack)
                atomic_store_explicit(&(*code)->is_on_stack, true, memory_order_relaxed);
        must_divert |= count_invalid(segment) != segment->diverted_count;
    }
    if (must_divert && thread->poll & POLL_UNTOUCHED)
        safepoint_arm_poll(thread, POLL_DEOPTIMIZE);
    else if (must_divert)
        divert_invalid_frames(thread);
}

/* What a thread does for itself */

void summary_do_chores(Thread *thread, uint32_t chores)
{
    if (chores & POLL_UNMARKED) {
        mark_frames(thread);
        report_regions(thread->stack_summary);
    }
    if (chores & POLL_DEOPTIMIZE && thread->activation)
        divert_invalid_frames(thread);
}

/* Thousands of threads can push more frames than a pause has time for, while they allocate little. So eden is
 * closed once those frames would take a third of the goal. The pause may have as many again to visit: those
 * of the last one, whose objects have stayed young. */
static void count_new_frames(uint32_t count)
{
    double nanos = (double)(new_frames += count) * FRAME_NANOS / (double)flags.ParallelGCThreads;
    if (flags.UseG1GC && nanos > (double)flags.MaxGCPauseMillis * NANOS_PER_MILLI / 3)
        allocation_close_eden();
}

void summary_prepare_for_pause(Thread *thread)
{
    uint32_t count = 0;
    for (PhysicalFrame frame = physical_newest(thread); frame.activation && !watermark_is_set(frame);
         frame = physical_caller(thread, frame), count++)
        if (frame.activation->kind == ACTIVATION_INTERPRETED)
            hooks.interpreter.root_map(frame.interpreted);
    if (count > FEW_FRAMES) {
        segments_refresh(thread);
        count_new_frames(count);
    }
}

void summary_forget(Thread *thread)
{
    segments_drop(thread);
}
