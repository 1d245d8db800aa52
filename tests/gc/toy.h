/* tests/gc/toy.h: the least embedder that the collector can run under: threads with arrays of roots. */
#pragma once
#include "gc/barrier.h"
#include "gc/heap.h"

enum { TOY_ROOTS = 32, TOY_WEAK_ROOTS = 4, TOY_NODE_SLOTS = 3 };

typedef struct ToyThread {
    Mutator mutator; /* first */
    Object *roots[TOY_ROOTS];
    bool is_waiting;
    bool owes_poll;
    struct ToyThread *next;
} ToyThread;

typedef struct ToyNode {
    Object header;
    HeapRef slots[TOY_NODE_SLOTS];
    uint32_t value;
} ToyNode;

typedef struct ToyReference {
    Object header;
    HeapRef referent, next, discovered;
    int64_t timestamp;
} ToyReference;

/* Those that are not plain follow ShapeKind. */
typedef enum ToyType {
    TOY_NODE = SHAPE_INSTANCE,
    TOY_UNLOADABLE_NODE = SHAPE_OBJECT_ARRAY + 1,
    TOY_TYPE_COUNT
} ToyType;

typedef struct Toy {
    Shape *shapes; /* by ShapeKind or ToyType */
    Object *weak_roots[TOY_WEAK_ROOTS];
    Object *table[TOY_WEAK_ROOTS]; /* a WeakTable */
    Object *code_root;
    Object *class_root; /* of TOY_UNLOADABLE_NODE */
    size_t metadata_size;
    size_t permanent_metadata_size; /* besides that */
    int64_t soft_clock;
    /* For a test that calls refiner_step itself: its thread, and what a mutator does between stages 1 and 2.
     */
    ToyThread *refining_thread;
    void (*before_polls)(void);
} Toy;

extern Toy toy;

/* Before toy_start: has that many workers invited to every phase, however short. KILN_TEST_WORKERS
 * overrides any count but 1, and has the same effect on a test that leaves ParallelGCThreads alone. */
void toy_use_workers(const char *count);

/* Returns what heap_init does. The verifier is on. */
const char *toy_start(size_t heap_size);

void toy_attach(ToyThread *thread);
void toy_detach(ToyThread *thread);
void toy_poll(ToyThread *thread);

/* These return NULL if the heap is exhausted. */
Object *toy_new(ToyThread *thread, int type);
Object *toy_new_array(ToyThread *thread, ShapeKind kind, int32_t length);
Object *toy_new_mirror(ToyThread *thread, uint32_t static_count);

/* The reference slots of a node, an array or a mirror's statics. */
HeapRef *toy_slots(Object *object);

/* Allocates garbage until a young pause has happened. */
void toy_collect_young(ToyThread *thread);
