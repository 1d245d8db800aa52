/* gc/embedder.h: all that the collector asks of the VM. */
#pragma once
#include "gc/mutator.h"
#include "gc/roots.h"

/* Offsets of fields in java.lang.ref.Reference and SoftReference. */
typedef struct ReferenceLayout {
    uint32_t referent;
    uint32_t discovered;
    uint32_t next;
    uint32_t timestamp;
} ReferenceLayout;

/* In bytes. The classes' own structures are part of the totals. */
typedef struct MetadataUsage {
    size_t used, committed;
    size_t class_used, class_committed;
} MetadataUsage;

typedef struct HeapPause HeapPause; /* gc/heap.h */

typedef struct Embedder {
    /* Stop and restart all other mutators. `self` is NULL on a collector's thread. A `self` that is a mutator
     * counts as running from the return of the first until after the second, so no other pause can move its
     * objects in between or as it resumes. */
    void (*stop_world)(Mutator *self);
    void (*resume_world)(Mutator *self);
    /* Bracket a wait, during which `self` touches no object and so counts as stopped. */
    void (*begin_wait)(Mutator *self);
    void (*end_wait)(Mutator *self);
    /* For a collector's thread. Returns once each mutator has polled, or been found not running, since the
     * call. The caller then sees what the mutator stored before that moment, and the mutator from then on
     * sees what the caller stored before the call. No mutator waits for another. */
    void (*await_polls)(void);

    /* For the marking thread, while the program runs. Hands some of the roots that were deferred at
     * CYCLE_STEP_START to barrier_keep_all_alive, or returns false once all have gone there. May be NULL. */
    bool (*mark_deferred_roots)(void);

    /* The rest are called only while the world is stopped. Each root is visited by exactly one of the four
     * visit functions, which many workers may run at once: see gc/roots.h. */
    void (*visit_strong_roots)(RootVisitor *visitor);
    /* Cleared as phantom references are. */
    void (*visit_weak_roots)(RootVisitor *visitor);
    /* The objects that compiled code embeds. If the visitor reports one dead, that code must never run again,
     * though its other slots must still be visited or cleared; a call of `unload` follows. When code is freed
     * while marking runs, its objects must go to barrier_keep_all_alive. */
    void (*visit_code_roots)(RootVisitor *visitor);
    /* The same for just the code that those listings have set aside in this pause, and not visited since. */
    void (*visit_set_aside_code_roots)(RootVisitor *visitor);
    /* The slots that Shape.class_root points at. If the visitor clears one, its class is to be unloaded. */
    void (*visit_class_roots)(RootVisitor *visitor);
    /* Follows each phase in which workers ran any of those four, on one thread. What their pieces could not
     * change while others were reading it, such as the length of a list, can change now. */
    void (*settle_roots)(void);
    /* Frees those classes and their code, and returns true. The heap is consistent again by now, and the
     * collector will not read their dead instances. If `should_stop` is not NULL the world is not stopped,
     * and this may return false early. It is then called again until it has finished, before any more class
     * roots are cleared. The caller holds the collection lock. */
    bool (*unload)(bool (*should_stop)(void));
    /* May give back to the system what that has freed. The world is not stopped, and no lock is held. */
    void (*trim_metadata)(bool is_idle);
    size_t (*metadata_size)(void);
    size_t (*unloadable_metadata_size)(void); /* the part of that which a collection could ever free */
    /* Follows a change of object_ref_encoding: no code that was compiled for the old one may run again. */
    void (*invalidate_code)(void);

    /* Further weak roots, which can be cleared while the program runs (gc/weak_table.h). NULL ends them. */
    const struct WeakTable *const *weak_tables;

    ReferenceLayout (*reference_layout)(void);
    /* Ends a pause. `clock` is the time in milliseconds that soft references are to take as their
     * timestamp. */
    void (*set_soft_clock)(int64_t clock);

    /* Around the work of every pause. They must not ask for sizes and counters. */
    void (*begin_pause)(const HeapPause *pause);
    void (*end_pause)(const HeapPause *pause);

    /* For the log. */
    MetadataUsage (*metadata_usage)(void);
    /* Writes every object to a file, around a full collection. */
    void (*dump_heap)(void);
} Embedder;
