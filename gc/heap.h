/* gc/heap.h: the heap, as the VM uses it.
 *
 * A function that takes a Mutator is called by that mutator while it runs, and may collect, unless it says
 * otherwise. The rest never reach a safepoint, and any thread may call them.
 */
#pragma once
#include "base/flags.h"
#include "gc/embedder.h"

/* Sizes and reserves the heap from the flags, and writes its choices back to them. Starts no thread. Returns
 * NULL, or why it failed in the stock JVM's words. `embedder` lasts as long as the heap. */
const char *heap_init(const Embedder *embedder);

/* `mutator` is zeroed. It may attach in any state, but must count as stopped or be known to stop_world from
 * then on; it detaches while running, after its last use of the heap. Neither collects. */
void heap_attach(Mutator *mutator);
void heap_detach(Mutator *mutator);

/* For when tlab_try_alloc fails. Returns `size` zeroed bytes, or NULL if the heap is exhausted. The caller
 * writes the header, and any length, before its next safepoint. It is a stress point, and under stress
 * buffers stay empty, so that every allocation comes here. */
void *heap_allocate(Mutator *mutator, size_t size);

/* The same, for the few small objects without which a frame could not catch its OutOfMemoryError. Once the
 * heap is exhausted they go in the ends of old regions, so every store to them needs its barrier. */
void *heap_allocate_urgently(Mutator *mutator, size_t size);

// clang-format off
#define GC_CAUSES(X) \
    X(ALLOCATION, "G1 Evacuation Pause") \
    X(HUMONGOUS_ALLOCATION, "G1 Humongous Allocation") \
    X(EXHAUSTION, "G1 Compaction Pause") \
    X(PERIODIC, "G1 Periodic Collection") \
    X(SYSTEM_GC, "System.gc()") \
    X(DIAGNOSTIC_COMMAND, "Diagnostic Command") \
    X(HEAP_INSPECTION, "Heap Inspection Initiated GC") \
    X(HEAP_DUMP, "Heap Dump Initiated GC") \
    X(METADATA_THRESHOLD, "Metadata GC Threshold") \
    X(METADATA_EXHAUSTION, "Metadata GC Clear Soft References") \
    X(STRESS, "Stress")
// clang-format on

typedef enum GcCause {
#define X(name, text) GC_CAUSE_##name,
    GC_CAUSES(X)
#undef X
} GcCause;

/* Collects the whole heap and unloads classes. GC_CAUSE_SYSTEM_GC obeys the flags on explicit collections;
 * GC_CAUSE_METADATA_THRESHOLD may only start a concurrent cycle. */
void heap_collect(Mutator *mutator, GcCause cause);

/* For the class loader, before it defines a class that can be unloaded and takes about `size` bytes more of
 * metadata. Collects as MetaspaceSize and MaxMetaspaceSize ask; false means that the bytes do not fit. */
bool heap_admit_metadata(Mutator *mutator, size_t size);

void heap_count_stress_point(Mutator *mutator);

/* Under -XX:StressGCInterval=N, moves the heap at a mutator's every Nth call. */
static inline void heap_stress_point(Mutator *mutator)
{
    if (UNLIKELY(flags.StressGCInterval))
        heap_count_stress_point(mutator);
}

/* Keep an object where it is, for a JNI critical section; only a root keeps it alive. Pins nest. The caller
 * is running. */
void heap_pin(const Object *object);
void heap_unpin(const Object *object);

bool heap_contains(const void *address);
size_t heap_object_size(const Object *object);

/* Stop the world and the collector's own threads for a look at the heap, and restart them. In between, the
 * caller must not allocate or ask for sizes and counters. */
void heap_begin_inspection(Mutator *mutator);
void heap_end_inspection(Mutator *mutator);
/* During an inspection, visits every object, dead ones perhaps among them. Even their references are sound,
 * so barrier_keep_alive may revive one. */
void heap_each_object(void (*visit)(Object *object, void *context), void *context);

/* References that await the library's handler, chained through `discovered`. Taking needs a running
 * mutator, and waiting one that counts as stopped. */
bool heap_has_pending_references(void);
Object *heap_take_pending_references(Mutator *mutator);
void heap_await_pending_references(void);

typedef enum HeapSpace { SPACE_EDEN, SPACE_SURVIVOR, SPACE_OLD, SPACE_COUNT } HeapSpace;

typedef struct HeapUsage {
    size_t used;
    size_t committed;
    size_t max;
    size_t space_used[SPACE_COUNT];
    size_t space_committed[SPACE_COUNT];
} HeapUsage;

HeapUsage heap_usage(void);

/* The committed size with which a space started, and the most that it is planned to grow to. The spaces share
 * the heap's regions, so their limits add up to more than the heap's. */
typedef struct SpaceBounds {
    size_t initial, max;
} SpaceBounds;

SpaceBounds heap_space_bounds(HeapSpace space);

/* The cause of the pause that is under way, or NULL. Unlike the sizes and counters, it never waits for one.
 */
const char *heap_pause_cause(void);

typedef struct PauseTotals {
    uint64_t count;
    int64_t nanos;
    int64_t last_start, last_end; /* on the clock of os_monotonic_nanos */
    const char *last_cause;
    HeapUsage last_before, last_after;
} PauseTotals;

enum { HEAP_AGES = 16 };

typedef struct HeapCounters {
    PauseTotals young; /* mixed ones too */
    PauseTotals mixed, full, remark;
    unsigned tenuring_age;
    size_t desired_survivor_size;
    size_t survivor_bytes[HEAP_AGES]; /* by age, after the last pause */
    uint64_t marking_cycles;
    int64_t last_whole_trace; /* when all of the heap was last traced, or else reserved */
} HeapCounters;

HeapCounters heap_counters(void);

enum { HEAP_PAUSES_REMEMBERED = 256 };

/* The young or the full totals as they stood when their count was `count`. False if that is yet to come, or
 * is no longer among the last HEAP_PAUSES_REMEMBERED. */
bool heap_recall_pause(bool is_full, uint64_t count, PauseTotals *totals);

/* Bytes that a mutator has allocated; exact if it is the caller or stopped. Never collects. */
size_t heap_allocated_by(const Mutator *mutator);
size_t heap_allocated_by_all(void);
