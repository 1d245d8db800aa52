#include "base/os.h"
#include "gc/card_roots.h"
#include "gc/cycle.h"
#include "gc/mark.h"
#include "gc/pacing.h"
#include "gc/pages.h"
#include "gc/pause.h"
#include "gc/satb.h"
#include "gc/sizing.h"
#include "gc/world.h"
#include "tests/check_main.h"
#include "tests/gc/toy.h"

#include <malloc.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static ToyThread thread;
static Object **const roots = thread.roots;

/* The ways to find garbage, which loop tests run through. */
typedef enum Way { WAY_YOUNG, WAY_CONCURRENT, WAY_FULL, WAY_COUNT } Way;

static void start(size_t heap_size)
{
    ck_assert_pstr_eq(toy_start(heap_size), NULL);
    toy_attach(&thread);
}

static void collect(Way way)
{
    flags.ExplicitGCInvokesConcurrent = way == WAY_CONCURRENT;
    if (way == WAY_YOUNG)
        toy_collect_young(&thread);
    else
        heap_collect(&thread.mutator, GC_CAUSE_SYSTEM_GC);
}

/* Unless the way is a young pause, first makes every object old. Otherwise the young pause that starts a
 * cycle would free the garbage, and marking would go untested. */
static void drop_and_collect(int root, Way way)
{
    if (way != WAY_YOUNG)
        collect(WAY_FULL);
    roots[root] = NULL;
    collect(way);
}

static ToyReference *reference(int root)
{
    return (ToyReference *)roots[root];
}

static void refer(int root, ShapeKind kind, int referent_root)
{
    roots[root] = toy_new(&thread, kind);
    reference(root)->referent = ref_encode(roots[referent_root]);
    reference(root)->timestamp = toy.soft_clock;
}

static int take_pending_count(void)
{
    int count = 0;
    for (Object *at = heap_take_pending_references(&thread.mutator); at; count++)
        at = barrier_exchange_ref(&thread.mutator, &((ToyReference *)at)->discovered, NULL);
    return count;
}

static Object *new_bytes(size_t size)
{
    return toy_new_array(&thread, SHAPE_PRIMITIVE_ARRAY, (int32_t)size);
}

START_TEST(weak_references_and_roots_go_with_their_object)
{
    start(32 * MB);
    for (int i = 0; i < 2; i++) {
        toy.weak_roots[i] = roots[i] = toy_new(&thread, TOY_NODE);
        refer(2 + i, SHAPE_WEAK_REFERENCE, i);
    }
    drop_and_collect(0, _i);
    ck_assert_ptr_null(ref_load(&reference(2)->referent));
    ck_assert_ptr_null(toy.weak_roots[0]);
    ck_assert_ptr_eq(ref_load(&reference(3)->referent), roots[1]);
    ck_assert_ptr_eq(toy.weak_roots[1], roots[1]);
    ck_assert(heap_has_pending_references());
    ck_assert_int_eq(take_pending_count(), 1);
    ck_assert(!heap_has_pending_references());
}
END_TEST

START_TEST(a_finalizable_object_loses_its_weak_references_but_not_its_phantoms)
{
    start(32 * MB);
    roots[0] = toy_new(&thread, TOY_NODE);
    refer(1, SHAPE_WEAK_REFERENCE, 0);
    refer(2, SHAPE_FINAL_REFERENCE, 0);
    refer(3, SHAPE_PHANTOM_REFERENCE, 0);
    drop_and_collect(0, _i);
    ck_assert_int_eq(take_pending_count(), 2);
    ck_assert_ptr_null(ref_load(&reference(1)->referent));
    ck_assert_ptr_nonnull(ref_load(&reference(2)->referent));
    ck_assert_uint_eq(reference(3)->referent.bits, reference(2)->referent.bits);

    collect(_i);
    ck_assert_int_eq(take_pending_count(), 0);
    drop_and_collect(2, _i);
    ck_assert_int_eq(take_pending_count(), 1);
    ck_assert_ptr_null(ref_load(&reference(3)->referent));
}
END_TEST

START_TEST(a_soft_reference_lasts_until_it_is_idle_or_memory_is_short)
{
    start(32 * MB);
    roots[0] = new_bytes(20 * MB);
    refer(1, SHAPE_SOFT_REFERENCE, 0);
    refer(2, SHAPE_SOFT_REFERENCE, 1);
    drop_and_collect(0, WAY_FULL);
    ck_assert_ptr_nonnull(ref_load(&reference(1)->referent));
    ck_assert_ptr_nonnull(new_bytes(20 * MB));
    ck_assert_ptr_null(ref_load(&reference(1)->referent));

    ck_assert_int_eq(take_pending_count(), 1);
    reference(2)->timestamp -= 1000 * flags.SoftRefLRUPolicyMSPerMB;
    drop_and_collect(1, WAY_FULL);
    ck_assert_ptr_null(ref_load(&reference(2)->referent));
}
END_TEST

START_TEST(a_class_lives_as_long_as_its_instances)
{
    start(32 * MB);
    toy.class_root = roots[0] = toy_new_mirror(&thread, 1);
    roots[0] = toy_new(&thread, TOY_UNLOADABLE_NODE);
    roots[1] = toy_new(&thread, TOY_NODE); /* a neighbour, so that the dead instance's region stays */
    collect(_i);
    ck_assert_ptr_nonnull(toy.class_root);
    drop_and_collect(0, _i);
    ck_assert(!toy.class_root == (_i != WAY_YOUNG));
    collect(WAY_YOUNG);
}
END_TEST

START_TEST(concurrent_marking_gives_up_code_one_cycle_before_its_objects)
{
    start(32 * MB);
    toy.code_root = toy.weak_roots[0] = roots[0] = toy_new(&thread, TOY_NODE);
    drop_and_collect(0, WAY_CONCURRENT);
    ck_assert_ptr_null(toy.code_root);
    ck_assert_ptr_nonnull(toy.weak_roots[0]);
    collect(WAY_CONCURRENT);
    ck_assert_ptr_null(toy.weak_roots[0]);
}
END_TEST

START_TEST(metadata_is_admitted_only_within_its_limit)
{
    flags.MaxMetaspaceSize = MB;
    start(32 * MB);
    toy.class_root = roots[0] = toy_new_mirror(&thread, 1);
    toy.metadata_size = MB - KB;
    ck_assert(heap_admit_metadata(&thread.mutator, KB));
    ck_assert(!heap_admit_metadata(&thread.mutator, 2 * KB));
    roots[0] = NULL;
    ck_assert(heap_admit_metadata(&thread.mutator, 2 * KB));
}
END_TEST

START_TEST(metadata_prompts_a_collection_only_if_enough_of_it_can_be_unloaded)
{
    flags.UseG1GC = false;
    flags.UseSerialGC = true;
    start(32 * MB);
    toy.permanent_metadata_size = 2 * flags.MetaspaceSize;
    toy.metadata_size = MB;
    ck_assert(heap_admit_metadata(&thread.mutator, KB));
    ck_assert_uint_eq(toy.metadata_size, MB);
    toy.metadata_size = flags.MetaspaceSize;
    ck_assert(heap_admit_metadata(&thread.mutator, KB));
    ck_assert_uint_eq(toy.metadata_size, 0);
}
END_TEST

START_TEST(a_young_pause_frees_a_humongous_array_of_any_age)
{
    start(64 * MB);
    roots[0] = toy_new(&thread, TOY_NODE);
    collect(WAY_FULL);
    Object *array = new_bytes(10 * MB);
    ref_store(&thread.mutator, toy_slots(roots[0]), array);
    for (int i = 0; i < 20; i++)
        collect(WAY_YOUNG);
    ck_assert_uint_ge(heap_usage().space_used[SPACE_OLD], 10 * MB);
    ref_store(&thread.mutator, toy_slots(roots[0]), NULL);
    collect(WAY_YOUNG);
    ck_assert_uint_lt(heap_usage().space_used[SPACE_OLD], MB);
    ck_assert_uint_eq(heap_counters().full.count + heap_counters().marking_cycles, 1);
}
END_TEST

START_TEST(humongous_objects_move_before_the_heap_counts_as_exhausted)
{
    start(32 * MB);
    for (int i = 0; i < 14; i++) {
        roots[i] = new_bytes(2 * MB - KB);
        memset(ARRAY_ELEMENTS(char, roots[i]), i, 2 * MB - KB);
    }
    for (int i = 0; i < 14; i += 2)
        roots[i] = NULL;
    ck_assert_ptr_nonnull(new_bytes(17 * MB));
    for (int i = 1; i < 14; i += 2)
        ck_assert_int_eq(ARRAY_ELEMENTS(char, roots[i])[2 * MB - KB - 1], i);
    ck_assert_ptr_null(new_bytes(19 * MB));
}
END_TEST

START_TEST(a_pinned_object_stays_where_it_is)
{
    start(32 * MB);
    new_bytes(KB);
    Object *pinned = roots[0] = new_bytes(KB);
    heap_pin(pinned);
    collect(_i);
    ck_assert_ptr_eq(roots[0], pinned);
    heap_unpin(pinned);
    collect(WAY_FULL);
    ck_assert_ptr_ne(roots[0], pinned);
}
END_TEST

START_TEST(an_object_is_promoted_at_the_tenuring_threshold)
{
    flags.MaxTenuringThreshold = _i;
    start(32 * MB);
    roots[0] = toy_new(&thread, TOY_NODE);
    int pauses = 0;
    for (; region_of(roots[0])->kind != REGION_OLD; pauses++)
        collect(WAY_YOUNG);
    ck_assert_int_eq(pauses, _i + 1);
}
END_TEST

START_TEST(mixed_pauses_reclaim_old_garbage_with_no_full_collection)
{
    enum { ENTRIES = 20000 };
    flags.NewSize = flags.MaxNewSize = 4 * MB;
    start(64 * MB);
    flags.VerifyBeforeGC = false;
    roots[0] = toy_new_array(&thread, SHAPE_OBJECT_ARRAY, ENTRIES);
    uint32_t random = 1;
    for (int i = 0; i < 12 * ENTRIES; i++) {
        Object *entry = new_bytes(KB);
        random = random * 1664525 + 1013904223;
        ref_store(&thread.mutator, &toy_slots(roots[0])[(random >> 8) % ENTRIES], entry);
        toy_poll(&thread);
    }
    ck_assert_uint_gt(heap_counters().marking_cycles, 0);
    ck_assert_uint_eq(heap_counters().full.count, 0);
}
END_TEST

START_TEST(a_young_pause_looks_only_at_the_sectors_that_were_written)
{
    enum { WRITES = 2 * CARD_BATCH_LINES + 1, STRIDE = LINE_SIZE / sizeof(HeapRef) / 2 };
    start(64 * MB);
    for (int i = 0; i < 2; i++)
        roots[i] = toy_new_array(&thread, SHAPE_OBJECT_ARRAY, MB);
    collect(WAY_FULL);
    for (size_t i = 0; i < WRITES; i++) {
        Object *young = toy_new(&thread, TOY_NODE);
        ref_store(&thread.mutator, &toy_slots(roots[1])[MB - 1 - i * STRIDE], young);
    }
    collect(WAY_YOUNG);
    ck_assert_uint_eq(card_roots_sector_count(), 1);
    for (size_t i = 0; i < WRITES; i++) {
        Object *moved = ref_load(&toy_slots(roots[1])[MB - 1 - i * STRIDE]);
        ck_assert_int_eq(region_of(moved)->kind, REGION_SURVIVOR);
    }
}
END_TEST

/* The test keeps the collection lock, so the marker cannot start before both references are gone. */
START_TEST(while_marking_runs_a_card_stays_armed_for_every_store)
{
    start(32 * MB);
    roots[0] = toy_new(&thread, TOY_NODE);
    for (int i = 0; i < 2; i++) {
        toy.weak_roots[i] = toy_new(&thread, TOY_NODE);
        ref_store(&thread.mutator, &toy_slots(roots[0])[i], toy.weak_roots[i]);
    }
    collect(WAY_FULL);
    HeapRef *slots = toy_slots(roots[0]);
    ref_store(&thread.mutator, &slots[2], NULL);
    ck_assert(!barrier_is_armed(slots));

    heap_begin_inspection(&thread.mutator);
    ck_assert(pause_start_cycle(GC_CAUSE_STRESS));
    world_resume(&thread.mutator);
    for (int i = 0; i < 2; i++)
        ref_store(&thread.mutator, &slots[i], NULL);
    ck_assert(barrier_is_armed(slots));
    ck_assert(!barrier_is_armed(toy_slots(toy_new(&thread, TOY_NODE))));
    cycle_await(&thread.mutator, 1);
    for (int i = 0; i < 2; i++)
        ck_assert_ptr_nonnull(toy.weak_roots[i]);
}
END_TEST

enum { MANY = 3 * WORK_DEPTH_TOLERATED };

static size_t heap_in_use_by_c(void)
{
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

/* The marker is kept waiting, while the mutator removes each node from an array again and again. */
START_TEST(an_satb_backlog_stays_small_and_loses_nothing)
{
    start(64 * MB);
    roots[0] = toy_new_array(&thread, SHAPE_OBJECT_ARRAY, MANY);
    for (uint32_t i = 0; i < MANY; i++) {
        Object *node = toy_new(&thread, TOY_NODE);
        ref_store(&thread.mutator, &toy_slots(roots[0])[i], node);
    }
    collect(WAY_FULL);

    heap_begin_inspection(&thread.mutator);
    ck_assert(pause_start_cycle(GC_CAUSE_STRESS));
    world_resume(&thread.mutator);
    static HeapRef hidden[MANY];
    size_t before = heap_in_use_by_c();
    for (int round = 0; round < 20; round++)
        for (uint32_t i = 0; i < MANY; i++) {
            HeapRef *slot = &toy_slots(roots[0])[i];
            hidden[i] = round ? hidden[i] : *slot;
            ref_store(&thread.mutator, slot, ref_decode(hidden[i]));
            ref_store(&thread.mutator, slot, NULL);
        }
    ck_assert_uint_lt(heap_in_use_by_c(), before + 4 * MB);

    satb_flush(&thread.mutator);
    ck_assert(mark_drain(1, NULL));
    size_t marked = 0;
    for (uint32_t i = 0; i < MANY; i++)
        marked += bitmap_has(ref_decode(hidden[i]));
    ck_assert_uint_eq(marked, MANY);
    cycle_await(&thread.mutator, 1);
}
END_TEST

/* Each link leaves its leaf on the stack, which so grows as deep as the chain is long. */
START_TEST(a_chain_deeper_than_the_stack_loses_nothing)
{
    flags.NewSize = flags.MaxNewSize = 32 * MB;
    start(96 * MB);
    for (uint32_t i = 0; i < MANY; i++) {
        roots[1] = toy_new(&thread, TOY_NODE);
        ((ToyNode *)roots[1])->value = i;
        Object *link = toy_new(&thread, TOY_NODE);
        ref_store(&thread.mutator, &toy_slots(link)[0], roots[0]);
        ref_store(&thread.mutator, &toy_slots(link)[1], roots[1]);
        roots[0] = link;
    }
    collect(_i);
    uint32_t left = MANY;
    for (Object *link = roots[0]; link && ((ToyNode *)ref_load(&toy_slots(link)[1]))->value == left - 1;
         left--)
        link = ref_load(&toy_slots(link)[0]);
    ck_assert_uint_eq(left, 0);
}
END_TEST

static const Embedder *toy_embedder;
static int pauses_while_waiting;

/* Stands for another thread, which collects in each way as soon as this one counts as stopped. */
static void begin_wait_and_collect(Mutator *self)
{
    toy_embedder->begin_wait(self);
    world.embedder = toy_embedder;
    world_take_collection_lock(NULL);
    world_stop(NULL);
    pause_young(GC_CAUSE_STRESS);
    pause_full(GC_CAUSE_STRESS, true);
    pause_start_cycle(GC_CAUSE_STRESS);
    pauses_while_waiting += 3;
    world_resume(NULL);
    world_release_collection_lock();
}

START_TEST(pauses_pass_while_a_huge_array_is_zeroed_and_leave_it_new)
{
    start(64 * MB);
    roots[0] = new_bytes(20 * MB);
    memset(ARRAY_ELEMENTS(char, roots[0]), 1, 20 * MB);
    roots[1] = toy_new(&thread, TOY_NODE);
    drop_and_collect(0, WAY_YOUNG);

    static Embedder collecting;
    toy_embedder = world.embedder;
    collecting = *toy_embedder;
    collecting.begin_wait = begin_wait_and_collect;
    world.embedder = &collecting;
    roots[0] = toy_new_array(&thread, SHAPE_OBJECT_ARRAY, 4 * MB);
    ck_assert_int_eq(pauses_while_waiting, 3);
    ck_assert_ptr_null(memchr(toy_slots(roots[0]), 1, 16 * MB));

    ck_assert(region_of(roots[0])->is_young);
    toy_slots(roots[0])[3 * MB] = ref_encode(roots[1]);
    for (Way way = WAY_YOUNG; way < WAY_COUNT; way++) {
        collect(way);
        ck_assert_ptr_eq(ref_load(&toy_slots(roots[0])[3 * MB]), roots[1]);
    }
}
END_TEST

static ToyThread rival;
static pthread_t rival_runner;
static sem_t rival_has_paused; /* it waits, or has its answer */
static bool rival_has_room;

static void *allocate_as_rival(void *)
{
    toy_attach(&rival);
    rival_has_room = toy_new_array(&rival, SHAPE_PRIMITIVE_ARRAY, 36 * MB) != NULL;
    toy_detach(&rival);
    sem_post(&rival_has_paused);
    return NULL;
}

/* Keeps the main thread in the midst of its zeroing until the rival can go no further. */
static void begin_wait_and_let_rival_run(Mutator *self)
{
    toy_embedder->begin_wait(self);
    if (self == &rival.mutator) {
        sem_post(&rival_has_paused);
    } else if (!rival_runner) {
        pthread_create(&rival_runner, NULL, allocate_as_rival, NULL);
        sem_wait(&rival_has_paused);
    }
}

/* The array lies in the middle of the heap, and the rival's fits on neither side until it has moved. */
START_TEST(an_array_that_is_being_zeroed_does_not_exhaust_the_heap_for_another)
{
    flags.NewSize = flags.MaxNewSize = 32 * MB;
    start(64 * MB);
    roots[0] = new_bytes(22 * MB);

    static Embedder racing;
    toy_embedder = world.embedder;
    racing = *toy_embedder;
    racing.begin_wait = begin_wait_and_let_rival_run;
    world.embedder = &racing;
    sem_init(&rival_has_paused, 0, 0);
    roots[0] = NULL;
    roots[1] = new_bytes(16 * MB);
    ck_assert((char *)roots[1] > regions.start + 22 * MB);

    toy_embedder->begin_wait(&thread.mutator);
    pthread_join(rival_runner, NULL);
    toy_embedder->end_wait(&thread.mutator);
    ck_assert(rival_has_room);
}
END_TEST

START_TEST(slow_huge_pages_give_way_to_small_ones_unless_those_are_slow_too)
{
    PageCosts costs = {0};
    pages_record_cost(&costs, true, NANOS_PER_MILLI / 10);
    ck_assert_uint_eq(costs.small_chunks_left, 0);
    pages_record_cost(&costs, true, 6 * NANOS_PER_MILLI);
    int chunks = 0;
    for (; costs.small_chunks_left > 0; chunks++)
        pages_record_cost(&costs, false, NANOS_PER_MILLI);
    ck_assert_int_gt(chunks, 10);

    pages_record_cost(&costs, true, 6 * NANOS_PER_MILLI);
    pages_record_cost(&costs, false, 6 * NANOS_PER_MILLI);
    pages_record_cost(&costs, true, 6 * NANOS_PER_MILLI);
    ck_assert_uint_eq(costs.small_chunks_left, 0);
}
END_TEST

START_TEST(pages_are_faulted_ahead_only_if_slow_and_with_a_processor_to_do_it)
{
    PageCosts costs = {0};
    pages_record_cost(&costs, true, NANOS_PER_MILLI / 10);
    ck_assert_uint_eq(pages_wanted_ahead(&costs, GB, 2), 0);
    pages_record_cost(&costs, true, NANOS_PER_MILLI);
    ck_assert_uint_gt(pages_wanted_ahead(&costs, GB, 2), 0);
    ck_assert_uint_eq(pages_wanted_ahead(&costs, GB, 1), 0);
    ck_assert_uint_eq(pages_wanted_ahead(&costs, 32 * MB, 2), 0);
    ck_assert_uint_le(pages_wanted_ahead(&costs, 1024 * GB, 64) * HUGE_PAGE_SIZE, 16 * MB);
}
END_TEST

START_TEST(an_expected_heap_is_faulted_ahead_and_no_more_of_it)
{
    ck_assert_pstr_eq(toy_start(256 * MB), NULL);
    pages_expect(3 * HUGE_PAGE_SIZE);
    /* The background thread takes the lowest page last. */
    while (os_processor_count() > 1 && !pages_are_ahead(regions.start + HUGE_PAGE_SIZE))
        sched_yield();
    ck_assert(!pages_are_ahead(regions.start + 3 * HUGE_PAGE_SIZE));
}
END_TEST

START_TEST(eden_leaves_resident_regions_to_the_next_pause)
{
    ck_assert_pstr_eq(toy_start(256 * MB), NULL);
    for (int i = 0; i < 100; i++)
        region_take(REGION_EDEN);
    for (int i = 10; i < 100; i++)
        region_free(&regions.table[i]);
    regions_keep_resident(70 * MB);
    for (int i = 0; i < 30; i++)
        ck_assert_int_eq(region_take(REGION_EDEN)->was_zero, i >= 20);
    for (int i = 0; i < 71; i++)
        ck_assert_int_eq(region_take(REGION_OLD)->was_zero, i == 70);
}
END_TEST

START_TEST(a_cycle_that_lags_puts_stops_in_eden)
{
    flags.NewSize = flags.MaxNewSize = 8 * MB;
    start(128 * MB);
    collect(WAY_YOUNG);
    ck_assert_uint_eq(pacing_eden_budget(), sizing_eden_regions());

    heap_begin_inspection(&thread.mutator);
    forecast_record_whole_trace(1000 * NANOS_PER_SECOND, 0, 0);
    forecast.promotion_rate = 1;
    ck_assert(pause_start_cycle(GC_CAUSE_STRESS));
    ck_assert_uint_eq(pacing_eden_budget(), 1);
    heap_end_inspection(&thread.mutator);

    collect(WAY_YOUNG);
    ck_assert_uint_ge(heap_counters().young.last_before.space_used[SPACE_EDEN], 7 * MB);
}
END_TEST

START_TEST(memory_goes_back_when_the_heap_shrinks)
{
    flags.InitialHeapSize = 8 * MB;
    start(256 * MB);
    for (int i = 0; i < 25; i++)
        memset(ARRAY_ELEMENTS(char, roots[i] = new_bytes(4 * MB)), 1, 4 * MB);
    ck_assert_uint_ge(heap_usage().committed, 100 * MB);
    memset(roots, 0, sizeof thread.roots);
    collect(WAY_FULL);
    ck_assert_uint_eq(heap_usage().committed, 8 * MB);
    ck_assert_uint_le(regions_resident_size(), 8 * MB);
    ck_assert_int_eq(ARRAY_ELEMENTS(char, new_bytes(90 * MB))[80 * MB], 0);
}
END_TEST

START_TEST(stress_moves_every_object_and_poisons_its_place)
{
    flags.StressGCInterval = 1;
    start(32 * MB);
    flags.VerifyBeforeGC = flags.VerifyAfterGC = false;
    Object *stale = roots[0] = toy_new(&thread, TOY_NODE);
    heap_stress_point(&thread.mutator);
    ck_assert_ptr_ne(roots[0], stale);
    ck_assert_uint_ne(stale->shape, roots[0]->shape);
    while (heap_counters().full.count < 2) {
        stale = roots[0];
        heap_stress_point(&thread.mutator);
    }
    ck_assert_ptr_ne(roots[0], stale);
    ck_assert_uint_ne(stale->shape, roots[0]->shape);
}
END_TEST

START_TEST(allocated_bytes_are_counted_exactly)
{
    flags.UseTLAB = _i;
    start(32 * MB);
    for (int i = 0; i < 500000; i++)
        toy_new(&thread, TOY_NODE);
    new_bytes(MB);
    ck_assert_uint_eq(heap_allocated_by(&thread.mutator), 500000 * sizeof(ToyNode) + MB + ARRAY_DATA_OFFSET);
}
END_TEST

START_TEST(the_verifier_finds_a_store_without_its_barrier)
{
    start(32 * MB);
    roots[0] = toy_new(&thread, TOY_NODE);
    collect(WAY_FULL);
    Object *young = toy_new(&thread, TOY_NODE);
    *toy_slots(roots[0]) = ref_encode(young);
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    collect(WAY_FULL);
}
END_TEST

START_TEST(a_heap_beyond_the_reach_of_references_is_refused)
{
    const char *refusal = toy_start(REFS_ARE_WIDE ? 17 * KB * GB : 32 * GB);
    ck_assert_ptr_nonnull(strstr(refusal, REFS_ARE_WIDE ? "the limit is 16384G" : "a heap above 32704M"));
}
END_TEST

START_TEST(default_sizes_follow_the_memory_within_that_reach)
{
    static const struct {
        size_t memory, initial, max;
    } cases[] = {{2 * GB, 32 * MB, 512 * MB},
                 {128 * MB, 8 * MB, 64 * MB},
                 {512 * GB, 8 * GB, REFS_ARE_WIDE ? 128 * GB : 32 * GB - 64 * MB}};
    flags.MaxRAM = cases[_i].memory;
    start(0);
    ck_assert_uint_eq(heap_usage().committed, cases[_i].initial);
    ck_assert_uint_eq(heap_usage().max, cases[_i].max);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, weak_references_and_roots_go_with_their_object, 0, WAY_COUNT);
    tcase_add_loop_test(tests, a_finalizable_object_loses_its_weak_references_but_not_its_phantoms, 0,
                        WAY_COUNT);
    tcase_add_test(tests, a_soft_reference_lasts_until_it_is_idle_or_memory_is_short);
    tcase_add_loop_test(tests, a_class_lives_as_long_as_its_instances, 0, WAY_COUNT);
    tcase_add_test(tests, concurrent_marking_gives_up_code_one_cycle_before_its_objects);
    tcase_add_test(tests, metadata_is_admitted_only_within_its_limit);
    tcase_add_test(tests, metadata_prompts_a_collection_only_if_enough_of_it_can_be_unloaded);
    tcase_add_test(tests, a_young_pause_frees_a_humongous_array_of_any_age);
    tcase_add_test(tests, humongous_objects_move_before_the_heap_counts_as_exhausted);
    tcase_add_loop_test(tests, a_pinned_object_stays_where_it_is, 0, WAY_COUNT);
    tcase_add_loop_test(tests, an_object_is_promoted_at_the_tenuring_threshold, 0, 4);
    tcase_add_test(tests, mixed_pauses_reclaim_old_garbage_with_no_full_collection);
    tcase_add_test(tests, a_young_pause_looks_only_at_the_sectors_that_were_written);
    tcase_add_test(tests, while_marking_runs_a_card_stays_armed_for_every_store);
    tcase_add_test(tests, an_satb_backlog_stays_small_and_loses_nothing);
    tcase_add_loop_test(tests, a_chain_deeper_than_the_stack_loses_nothing, 0, WAY_COUNT);
    tcase_add_test(tests, pauses_pass_while_a_huge_array_is_zeroed_and_leave_it_new);
    tcase_add_test(tests, an_array_that_is_being_zeroed_does_not_exhaust_the_heap_for_another);
    tcase_add_test(tests, pages_are_faulted_ahead_only_if_slow_and_with_a_processor_to_do_it);
    tcase_add_test(tests, an_expected_heap_is_faulted_ahead_and_no_more_of_it);
    tcase_add_test(tests, eden_leaves_resident_regions_to_the_next_pause);
    tcase_add_test(tests, a_cycle_that_lags_puts_stops_in_eden);
    tcase_add_test(tests, slow_huge_pages_give_way_to_small_ones_unless_those_are_slow_too);
    tcase_add_test(tests, memory_goes_back_when_the_heap_shrinks);
    tcase_add_test(tests, stress_moves_every_object_and_poisons_its_place);
    tcase_add_loop_test(tests, allocated_bytes_are_counted_exactly, 0, 2);
    tcase_add_test_raise_signal(tests, the_verifier_finds_a_store_without_its_barrier, SIGABRT);
    tcase_add_test(tests, a_heap_beyond_the_reach_of_references_is_refused);
    tcase_add_loop_test(tests, default_sizes_follow_the_memory_within_that_reach, 0, 3);
}
