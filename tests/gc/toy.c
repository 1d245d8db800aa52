#include "tests/gc/toy.h"

#include "base/os.h"
#include "gc/weak_table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

Toy toy;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static ToyThread *threads;
static int running;
static _Atomic bool is_stopping;
static _Atomic int polls_owed;

static void begin_wait(Mutator *self)
{
    pthread_mutex_lock(&lock);
    ToyThread *thread = (ToyThread *)self;
    thread->is_waiting = true;
    polls_owed -= thread->owes_poll;
    thread->owes_poll = false;
    running--;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void end_wait(Mutator *self)
{
    pthread_mutex_lock(&lock);
    while (is_stopping)
        pthread_cond_wait(&changed, &lock);
    running++;
    ((ToyThread *)self)->is_waiting = false;
    pthread_mutex_unlock(&lock);
}

static void await_polls(void)
{
    if (toy.before_polls)
        toy.before_polls();
    pthread_mutex_lock(&lock);
    for (ToyThread *thread = threads; thread; thread = thread->next) {
        thread->owes_poll = !thread->is_waiting && thread != toy.refining_thread;
        polls_owed += thread->owes_poll;
    }
    while (polls_owed)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

/* The collection lock lets only one thread at a time come here. */
static void stop_world(Mutator *self)
{
    pthread_mutex_lock(&lock);
    is_stopping = true;
    while (running > (self != NULL))
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

static void resume_world(Mutator *)
{
    pthread_mutex_lock(&lock);
    is_stopping = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void visit_strong_roots(RootVisitor *visitor)
{
    for (ToyThread *thread = threads; thread; thread = thread->next)
        EACH_CLAIMED (i, TOY_ROOTS, 4)
            root_visit(visitor, &thread->roots[i]);
}

static void visit_weak_roots(RootVisitor *visitor)
{
    EACH_CLAIMED (i, TOY_WEAK_ROOTS, 4)
        root_visit_weak(visitor, &toy.weak_roots[i]);
}

static void visit_table(RootVisitor *visitor)
{
    EACH_CLAIMED (i, TOY_WEAK_ROOTS, 1)
        root_visit_weak(visitor, &toy.table[i]);
}

static size_t count_table_parts(void)
{
    return TOY_WEAK_ROOTS;
}

static void clear_table_part(size_t part)
{
    weak_table_clear_if_dead(&toy.table[part]);
}

static void visit_code_roots(RootVisitor *visitor)
{
    CLAIMED_ONCE ()
        root_visit_weak(visitor, &toy.code_root);
}

/* The toy's code belongs to no class, so none is set aside. */
static void visit_set_aside_code_roots(RootVisitor *)
{
}

static void visit_class_roots(RootVisitor *visitor)
{
    CLAIMED_ONCE ()
        root_visit_weak(visitor, &toy.class_root);
}

static void settle_roots(void)
{
}

/* Wrecks the shape, as freeing it would. */
static bool unload(bool (*)(void))
{
    if (toy.class_root)
        return true;
    memset(&toy.shapes[TOY_UNLOADABLE_NODE], 0xff, sizeof(Shape));
    toy.metadata_size = 0;
    return true;
}

static void trim_metadata(bool)
{
}

static size_t metadata_size(void)
{
    return toy.metadata_size + toy.permanent_metadata_size;
}

static size_t unloadable_metadata_size(void)
{
    return toy.metadata_size;
}

static ReferenceLayout reference_layout(void)
{
    return (ReferenceLayout){offsetof(ToyReference, referent), offsetof(ToyReference, discovered),
                             offsetof(ToyReference, next), offsetof(ToyReference, timestamp)};
}

static void set_soft_clock(int64_t clock)
{
    toy.soft_clock = clock;
}

static void ignore_pause(const HeapPause *)
{
}

static void make_shapes(void)
{
    static const ReferenceRun node_run = {offsetof(ToyNode, slots), TOY_NODE_SLOTS};
    static const ReferenceRun reference_run = {offsetof(ToyReference, next), 1};
    for (uintptr_t at = GB / 2; !toy.shapes && at < 2 * GB; at += GB / 8)
        toy.shapes = os_reserve((void *)at, OS_PAGE_SIZE, OS_PAGE_SIZE);
    REQUIRE(toy.shapes && os_commit(toy.shapes, OS_PAGE_SIZE));
    toy.shapes[TOY_NODE] =
        (Shape){.run_count = 1, .instance_size = object_align(sizeof(ToyNode)), .runs = &node_run};
    toy.shapes[TOY_UNLOADABLE_NODE] = toy.shapes[TOY_NODE];
    toy.shapes[TOY_UNLOADABLE_NODE].class_root = &toy.class_root;
    toy.shapes[SHAPE_MIRROR] = (Shape){.kind = SHAPE_MIRROR, .instance_size = sizeof(MirrorLayout)};
    for (ShapeKind kind = SHAPE_SOFT_REFERENCE; kind <= SHAPE_PHANTOM_REFERENCE; kind++)
        toy.shapes[kind] = (Shape){kind, .run_count = 1, .instance_size = object_align(sizeof(ToyReference)),
                                   .runs = &reference_run};
    toy.shapes[SHAPE_PRIMITIVE_ARRAY] = (Shape){.kind = SHAPE_PRIMITIVE_ARRAY};
    toy.shapes[SHAPE_OBJECT_ARRAY] = (Shape){.kind = SHAPE_OBJECT_ARRAY, .element_shift = HEAP_REF_SHIFT};
}

void toy_use_workers(const char *count)
{
    const char *asked = strcmp(count, "1") == 0 ? NULL : getenv("KILN_TEST_WORKERS");
    REQUIRE(flag_set(FLAG_ParallelGCThreads, asked ? asked : count, FLAG_FROM_COMMAND_LINE));
    flags.UseDynamicNumberOfGCThreads = false;
}

const char *toy_start(size_t heap_size)
{
    static const WeakTable table = {visit_table, count_table_parts, clear_table_part};
    static const WeakTable *const tables[] = {&table, NULL};
    static const Embedder embedder = {
        .stop_world = stop_world,
        .resume_world = resume_world,
        .begin_wait = begin_wait,
        .end_wait = end_wait,
        .await_polls = await_polls,
        .visit_strong_roots = visit_strong_roots,
        .visit_weak_roots = visit_weak_roots,
        .visit_code_roots = visit_code_roots,
        .visit_set_aside_code_roots = visit_set_aside_code_roots,
        .visit_class_roots = visit_class_roots,
        .settle_roots = settle_roots,
        .unload = unload,
        .trim_metadata = trim_metadata,
        .metadata_size = metadata_size,
        .unloadable_metadata_size = unloadable_metadata_size,
        .weak_tables = tables,
        .reference_layout = reference_layout,
        .set_soft_clock = set_soft_clock,
        .begin_pause = ignore_pause,
        .end_pause = ignore_pause,
    };
    flags.MaxHeapSize = heap_size;
    flags.VerifyBeforeGC = flags.VerifyAfterGC = true;
    const char *workers = getenv("KILN_TEST_WORKERS");
    if (workers && !flags.ParallelGCThreads)
        toy_use_workers(workers);
    flags.UseCompressedOops = !REFS_ARE_WIDE;
    object_alignment = (size_t)flags.ObjectAlignmentInBytes; /* the shapes need it before the heap starts */
    make_shapes();
    return heap_init(&embedder);
}

void toy_attach(ToyThread *thread)
{
    *thread = (ToyThread){0};
    end_wait(&thread->mutator);
    heap_attach(&thread->mutator);
    pthread_mutex_lock(&lock);
    thread->next = threads;
    threads = thread;
    pthread_mutex_unlock(&lock);
}

void toy_detach(ToyThread *thread)
{
    heap_detach(&thread->mutator);
    pthread_mutex_lock(&lock);
    ToyThread **link = &threads;
    while (*link != thread)
        link = &(*link)->next;
    *link = thread->next;
    pthread_mutex_unlock(&lock);
    begin_wait(&thread->mutator);
}

void toy_poll(ToyThread *thread)
{
    if (atomic_load_explicit(&is_stopping, memory_order_relaxed) ||
        atomic_load_explicit(&polls_owed, memory_order_relaxed)) {
        begin_wait(&thread->mutator);
        end_wait(&thread->mutator);
    }
}

static Object *allocate(ToyThread *thread, int type, size_t size)
{
    Object *object = tlab_try_alloc(&thread->mutator.tlab, size);
    object = object ? memset(object, 0, size) : heap_allocate(&thread->mutator, size);
    if (object)
        object->shape = (uint32_t)(uintptr_t)&toy.shapes[type];
    return object;
}

Object *toy_new(ToyThread *thread, int type)
{
    return allocate(thread, type, toy.shapes[type].instance_size);
}

Object *toy_new_array(ToyThread *thread, ShapeKind kind, int32_t length)
{
    Object *array = allocate(thread, kind, array_size(&toy.shapes[kind], length));
    if (array)
        OBJECT_FIELD(int32_t, array, ARRAY_LENGTH_OFFSET) = length;
    return array;
}

Object *toy_new_mirror(ToyThread *thread, uint32_t static_count)
{
    size_t size = object_align(sizeof(MirrorLayout) + static_count * sizeof(HeapRef));
    MirrorLayout *mirror = (MirrorLayout *)allocate(thread, SHAPE_MIRROR, size);
    if (mirror) {
        mirror->size = (uint32_t)size;
        mirror->static_reference_count = static_count;
    }
    return (Object *)mirror;
}

HeapRef *toy_slots(Object *object)
{
    static_assert(sizeof(MirrorLayout) == ARRAY_DATA_OFFSET);
    return object_shape(object)->kind == SHAPE_INSTANCE ? ((ToyNode *)object)->slots
                                                        : ARRAY_ELEMENTS(HeapRef, object);
}

void toy_collect_young(ToyThread *thread)
{
    for (uint64_t before = heap_counters().young.count; heap_counters().young.count == before;)
        REQUIRE(toy_new_array(thread, SHAPE_PRIMITIVE_ARRAY, 32 * KB));
}
