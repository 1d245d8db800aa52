/* Refinement, remembered sets and mixed pauses. Every pause also runs the heap verifier. */
#include "base/os.h"
#include "gc/allocation.h"
#include "gc/candidate.h"
#include "gc/card_roots.h"
#include "gc/copying.h"
#include "gc/look_ahead.h"
#include "gc/pause.h"
#include "gc/refinement.h"
#include "gc/refiner.h"
#include "gc/verifier.h"
#include "gc/world.h"
#include "tests/check_main.h"
#include "tests/gc/toy.h"

#include <sched.h>
#include <semaphore.h>

enum { CARD_SLOTS = CARD_SIZE / sizeof(HeapRef), TABLE = 0, NODE = 1, YOUNG = 2, WIDE = 3 };

static ToyThread thread;
static Mutator *const mutator = &thread.mutator;
static Object **const roots = thread.roots;

static void start(size_t heap_size)
{
    ck_assert_pstr_eq(toy_start(heap_size), NULL);
    toy_attach(&thread);
}

static Object *new_table(size_t cards)
{
    return toy_new_array(&thread, SHAPE_OBJECT_ARRAY, (int32_t)((cards + 1) * CARD_SLOTS));
}

static HeapRef *slot_on_card(int root, size_t card)
{
    return &toy_slots(roots[root])[card * CARD_SLOTS];
}

static void make_all_old(void)
{
    flags.ExplicitGCInvokesConcurrent = false;
    heap_collect(mutator, GC_CAUSE_SYSTEM_GC);
}

static void run_cycle(void)
{
    flags.ExplicitGCInvokesConcurrent = true;
    heap_collect(mutator, GC_CAUSE_SYSTEM_GC);
}

static void run_young_pause(void)
{
    heap_begin_inspection(mutator);
    pause_young(GC_CAUSE_ALLOCATION);
    heap_end_inspection(mutator);
}

/* Does the refining thread's work on this one. */
static CardSweep sweep_heap(void)
{
    CardSweep sweep = {0};
    toy.refining_thread = &thread;
    world_take_collection_lock(mutator);
    refiner_note_regions();
    while (!refiner_step(&sweep, 1))
        ;
    world_stop(mutator);
    verifier_run("after a sweep", 0);
    world_resume(mutator);
    world_release_collection_lock();
    return sweep;
}

/* An old node, an old table that lies after it, and a young node. */
static void start_with_old_objects(size_t table_cards)
{
    start(64 * MB);
    roots[NODE] = toy_new(&thread, TOY_NODE);
    make_all_old();
    roots[TABLE] = new_table(table_cards);
    roots[WIDE] = new_table(2);
    make_all_old();
    roots[YOUNG] = toy_new(&thread, TOY_NODE);
}

START_TEST(a_sweep_cleans_the_cards_that_refer_to_nothing_young_and_holds_the_rest)
{
    enum { CARDS = 20000, HELD = CARDS / 10 };
    start_with_old_objects(CARDS);
    for (size_t i = 0; i < CARDS; i++)
        ref_store(mutator, slot_on_card(TABLE, i), roots[i % 10 ? NODE : YOUNG]);
    CardSweep sweep = sweep_heap();
    ck_assert_uint_eq(sweep.cleaned, CARDS - HELD);
    ck_assert_uint_eq(sweep.newly_held, HELD);
    sweep = sweep_heap();
    ck_assert_uint_eq(sweep.cleaned + sweep.newly_held, 0);
    ck_assert_uint_eq(sweep.found_held, HELD);
    run_young_pause();
    for (size_t i = 0; i < CARDS; i++)
        REQUIRE(ref_load(slot_on_card(TABLE, i)) == roots[i % 10 ? NODE : YOUNG]);
}
END_TEST

START_TEST(a_sweep_arms_instances_and_clears_the_flags_above_clean_cards)
{
    start_with_old_objects((size_t)2 * LINE_CARDS);
    barrier_disarm(mutator, roots[NODE]);
    ck_assert_uint_gt(sweep_heap().cleaned, 0);
    ck_assert(roots[NODE]->mark & MARK_ARMED);
    ck_assert(!*summary_of(roots[NODE]) && !*sector_flag_of(roots[NODE]));
}
END_TEST

static HeapRef *late_slot;

static void store_late(void)
{
    *late_slot = ref_encode(roots[YOUNG]);
}

/* The barrier runs before the sweep, and the store only once the sweep has cleaned and scanned the card. */
START_TEST(a_store_that_comes_long_after_its_test_is_not_lost)
{
    start_with_old_objects(4);
    late_slot = _i ? toy_slots(roots[NODE]) : slot_on_card(TABLE, 2);
    if (_i)
        barrier_disarm(mutator, roots[NODE]);
    else
        barrier_before_store(mutator, late_slot);
    toy.before_polls = store_late;
    ck_assert_uint_eq(sweep_heap().newly_held, 1);
    run_young_pause();
    ck_assert_ptr_eq(ref_load(late_slot), roots[YOUNG]);
}
END_TEST

static void dirty_card_only(void)
{
    *card_of(late_slot) = CARD_DIRTY;
    store_late();
    toy.before_polls = NULL;
}

/* As a barrier does that saw the flags just before the sweep cleared them. */
START_TEST(a_card_that_was_dirtied_under_stale_flags_is_not_lost)
{
    start_with_old_objects((size_t)4 * LINE_CARDS);
    late_slot = slot_on_card(TABLE, LINE_CARDS);
    uint8_t *neighbour = card_of(late_slot) + (card_index(late_slot) % 2 ? -1 : 1);
    ref_store(mutator, (HeapRef *)card_address(neighbour), roots[NODE]);
    toy.before_polls = dirty_card_only;
    sweep_heap();
    run_young_pause();
    ck_assert_ptr_eq(ref_load(late_slot), roots[YOUNG]);
}
END_TEST

static size_t cleaned_cards(void)
{
    world_take_collection_lock(mutator);
    size_t count = refinement_cleaned_cards();
    world_release_collection_lock();
    return count;
}

/* Nothing is allocated, so only the cards can have caused the pause. */
START_TEST(cards_that_cannot_be_refined_start_a_pause_early)
{
    enum { CARDS = 60000 };
    flags.MaxGCPauseMillis = 1;
    flags.G1UseConcRefinement = _i;
    toy_use_workers("1");
    start_with_old_objects(CARDS);
    uint64_t pauses = heap_counters().young.count;
    for (size_t i = 0; heap_counters().young.count == pauses; i++) {
        ref_store(mutator, slot_on_card(TABLE, i % CARDS), roots[YOUNG]);
        toy_poll(&thread);
    }
    ck_assert_uint_eq(cleaned_cards(), 0);
}
END_TEST

static void dirty_cards(size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        ref_store(mutator, slot_on_card(TABLE, i), roots[NODE]);
        toy_poll(&thread);
    }
}

/* Each round dirties far less than any limit, and then gives the thread its turn. */
START_TEST(cards_are_refined_only_once_a_pause_could_not_afford_them)
{
    enum { CARDS = 110000, ROUND = 100 };
    flags.MaxGCPauseMillis = 1;
    toy_use_workers("1");
    start_with_old_objects(CARDS);
    uint64_t pauses = heap_counters().young.count;
    for (size_t first = 0; cleaned_cards() == 0; first = (first + ROUND) % CARDS) {
        dirty_cards(first, ROUND);
        sched_yield();
    }
    ck_assert_uint_gt(heap_counters().young.count, pauses);
}
END_TEST

static sem_t has_lock, may_yield;

/* Gives another thread time to fall asleep. If that is too little, the test proves less, but still passes. */
static void rest(void)
{
    _Atomic uint32_t never_woken = 0;
    os_futex_wait(&never_woken, 0, 10 * NANOS_PER_MILLI);
}

static void *take_and_yield(void *)
{
    world_take_collection_lock(NULL);
    sem_post(&has_lock);
    sem_wait(&may_yield);
    world_yield_collection_lock();
    world_release_collection_lock();
    return NULL;
}

static pthread_t yielders[2];

static void start_yielder(int index)
{
    REQUIRE(pthread_create(&yielders[index], NULL, take_and_yield, NULL) == 0);
    sem_wait(&has_lock);
}

/* The mutator wants the lock by now, but is slow to take it. */
static void let_both_yield(Mutator *)
{
    sem_post(&may_yield);
    rest();
    start_yielder(1);
    sem_post(&may_yield);
    rest();
}

static void go_on(Mutator *)
{
}

START_TEST(the_marking_and_the_refining_thread_both_go_on_after_yielding_to_one_mutator)
{
    static const Embedder embedder = {.begin_wait = let_both_yield, .end_wait = go_on};
    world.embedder = &embedder;
    REQUIRE(sem_init(&has_lock, 0, 0) == 0 && sem_init(&may_yield, 0, 0) == 0);
    start_yielder(0);
    world_take_collection_lock(mutator);
    world_release_collection_lock();
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_join(yielders[i], NULL), 0);
}
END_TEST

enum { ENTRIES = 1200, ENTRY_BYTES = 32 * KB };

/* Fills old regions with entries, drops every other one, and marks. Neighbours in the table, whose entries
 * share its cards, lie in many regions. */
static void leave_half_empty_regions(void (*before_marking)(void))
{
    flags.MaxGCPauseMillis = 1;
    toy_use_workers("1"); /* so that the limit on cards is the same on any machine */
    flags.G1HeapWastePercent = 0;
    flags.InitiatingHeapOccupancyPercent = 100;
    flags.NewSize = flags.MaxNewSize = 64 * MB;
    start(256 * MB);
    roots[TABLE] = toy_new_array(&thread, SHAPE_OBJECT_ARRAY, ENTRIES);
    for (int i = 0; i < 2 * ENTRIES; i++) {
        Object *entry = toy_new_array(&thread, SHAPE_PRIMITIVE_ARRAY, ENTRY_BYTES / 2);
        int index = i / 2 * 77 % ENTRIES;
        ARRAY_ELEMENTS(int, entry)[0] = index;
        if (i % 2 == 0) {
            ref_store(mutator, &toy_slots(roots[TABLE])[index], entry);
        } else {
            roots[YOUNG] = entry;
            Object *link = toy_new(&thread, TOY_NODE);
            toy_slots(link)[0] = ref_encode(roots[YOUNG]);
            toy_slots(link)[1] = ref_encode(roots[NODE]);
            roots[NODE] = link;
        }
    }
    make_all_old();
    roots[NODE] = roots[YOUNG] = NULL;
    if (before_marking)
        before_marking();
    run_cycle();
}

static void check_entries(void)
{
    for (int i = 0; i < ENTRIES; i++)
        REQUIRE(ARRAY_ELEMENTS(int, ref_load(&toy_slots(roots[TABLE])[i]))[0] == i);
}

static void run_mixed_pauses(void)
{
    while (candidates_remain())
        run_young_pause();
    check_entries();
}

START_TEST(one_cycle_reclaims_every_candidate_however_short_the_goal)
{
    leave_half_empty_regions(NULL);
    uint32_t before = regions_census().count[REGION_OLD];
    ck_assert_int_gt(candidates_next_rank(), 32);
    size_t filed = 0;
    for (Rank rank = candidates_next_rank(); rank > 0; rank--)
        filed += remembered_count(rank);
    ck_assert_uint_le(filed, ENTRIES / CARD_SLOTS + 2); /* each of the table's cards once */
    run_mixed_pauses();
    ck_assert_uint_lt(regions_census().count[REGION_OLD], before * 2 / 3);
}
END_TEST

static Object *first_entry(void)
{
    return ref_load(toy_slots(roots[TABLE]));
}

static Object *entry_of_rank(Rank rank)
{
    for (int i = 0; i < ENTRIES; i++)
        if (rank_of(toy_slots(roots[TABLE])[i].bits) == rank)
            return ref_load(&toy_slots(roots[TABLE])[i]);
    return NULL;
}

START_TEST(refinement_files_the_cards_that_it_cleans)
{
    leave_half_empty_regions(NULL);
    roots[WIDE] = new_table(MB / CARD_SIZE);
    run_young_pause();
    Rank rank = candidates_next_rank();
    while (!(roots[NODE] = entry_of_rank(rank)))
        rank--;
    size_t before = remembered_count(rank);
    ref_store(mutator, slot_on_card(WIDE, 7), roots[NODE]);
    sweep_heap();
    ck_assert_uint_eq(remembered_count(rank), before + 1);
    run_mixed_pauses();
    ck_assert_ptr_eq(ref_load(slot_on_card(WIDE, 7)), roots[NODE]);
}
END_TEST

/* Far more than a pause of 1 ms affords, and than a region has live objects. */
enum { POPULAR_CARDS = 160000 };

static void make_first_entry_popular(void)
{
    roots[WIDE] = new_table(POPULAR_CARDS);
    for (size_t i = 0; i < POPULAR_CARDS; i++)
        *slot_on_card(WIDE, i) = ref_encode(first_entry());
}

START_TEST(a_popular_region_is_left_alone_and_the_others_are_collected)
{
    leave_half_empty_regions(make_first_entry_popular);
    const Object *popular = first_entry();
    uint32_t before = regions_census().count[REGION_OLD];
    ck_assert_uint_lt(region_of(popular)->live_bytes, regions.size * 2 / 3);
    run_mixed_pauses();
    ck_assert_ptr_eq(first_entry(), popular);
    ck_assert_uint_lt(regions_census().count[REGION_OLD], before * 2 / 3);
}
END_TEST

static bool report_frames(void)
{
    candidates_note_frames(region_index(region_of(first_entry())), 1000000);
    return false;
}

static void put_first_entry_on_stacks(void)
{
    static Embedder embedder;
    embedder = *world.embedder;
    embedder.mark_deferred_roots = report_frames;
    world.embedder = &embedder;
}

START_TEST(a_region_that_many_frames_refer_into_is_left_alone)
{
    leave_half_empty_regions(put_first_entry_on_stacks);
    const Object *popular = first_entry();
    uint32_t before = regions_census().count[REGION_OLD];
    run_mixed_pauses();
    ck_assert_ptr_eq(first_entry(), popular);
    ck_assert_uint_lt(regions_census().count[REGION_OLD], before * 2 / 3);
}
END_TEST

START_TEST(a_region_that_becomes_popular_after_the_rebuild_is_left_alone_too)
{
    leave_half_empty_regions(NULL);
    const Object *popular = entry_of_rank(1) ?: entry_of_rank(2);
    roots[WIDE] = new_table(POPULAR_CARDS);
    for (size_t i = 0; i < POPULAR_CARDS; i++)
        *slot_on_card(WIDE, i) = ref_encode(popular);
    run_mixed_pauses();
    ck_assert_ptr_eq(ref_load(slot_on_card(WIDE, 0)), popular);
}
END_TEST

static bool eden_is_closed(void)
{
    char *memory = allocation_try(mutator, object_alignment, UINT32_MAX - 1);
    if (memory)
        filler_write(memory, memory + object_alignment);
    return !memory;
}

START_TEST(cards_start_no_pause_while_a_cycle_has_left_it_no_room)
{
    enum { CARDS = 60000, ROUND = 1000 };
    flags.MaxGCPauseMillis = 1;
    flags.G1UseConcRefinement = false;
    flags.StressClearingMillis = INT32_MAX; /* the cycle never ends */
    toy_use_workers("1");
    start_with_old_objects(CARDS);
    heap_begin_inspection(mutator);
    ck_assert(pause_start_cycle(GC_CAUSE_STRESS));
    while (regions_free_count() > 1)
        region_take(REGION_OLD);
    heap_end_inspection(mutator);
    uint64_t pauses = heap_counters().young.count;
    for (size_t first = 0; !eden_is_closed() && heap_counters().young.count == pauses;
         first = (first + ROUND) % CARDS) {
        dirty_cards(first, ROUND);
        sched_yield();
    }
    ck_assert_uint_eq(heap_counters().young.count, pauses);
}
END_TEST

START_TEST(the_cards_of_one_sector_divide_among_workers)
{
    enum { CARDS = SECTOR_SIZE / CARD_SIZE };
    start_with_old_objects(3 * (size_t)CARDS);
    run_young_pause();
    run_young_pause();
    heap_begin_inspection(mutator);
    const char *sector = (char *)align_up((uintptr_t)roots[TABLE] + 1, SECTOR_SIZE);
    cards_mark(sector, sector + SECTOR_SIZE);
    refiner_note_regions();
    card_roots_list(0);
    static CardBatch batches[2];
    size_t counts[2] = {0};
    for (unsigned turn = 0, failures = 0; failures < 2; turn ^= 1) {
        failures = card_roots_claim(&batches[turn]) ? 0 : failures + 1;
        for (size_t i = 0; i < batches[turn].count; i++)
            counts[turn] += (size_t)(card_address(batches[turn].cards[i]) - sector) < SECTOR_SIZE;
    }
    ck_assert_uint_eq(counts[0] + counts[1], CARDS);
    ck_assert(counts[0] > 0 && counts[1] > 0);
}
END_TEST

START_TEST(looking_ahead_sees_the_end_of_short_lists_only)
{
    unsigned length = _i ? 100 : 3;
    flags.UseTLAB = false; /* so that objects lie in the order of their allocation */
    flags.NewSize = flags.MaxNewSize = 8 * MB;
    start(64 * MB);
    roots[TABLE] = new_table(1);
    Work slots[COPYING_GROUP];
    for (unsigned i = 0; i < COPYING_GROUP; i++) {
        HeapRef *slot = &toy_slots(roots[TABLE])[i];
        slots[i] = (uintptr_t)slot;
        toy_new_array(&thread, SHAPE_PRIMITIVE_ARRAY, KB); /* scatters them */
        for (unsigned count = 0; count < length; count++) {
            Object *node = toy_new(&thread, TOY_NODE);
            toy_slots(node)[0] = *slot;
            *slot = ref_encode(node);
        }
    }
    ck_assert_uint_eq(heap_counters().young.count, 0);
    EACH_REGION (region)
        role_set(region, region->kind == REGION_EDEN ? ROLE_FROM_LATE_EDEN : ROLE_NONE);
    ck_assert_int_eq(look_ahead(slots, COPYING_GROUP), length == 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 240);
    tcase_add_test(tests, a_sweep_cleans_the_cards_that_refer_to_nothing_young_and_holds_the_rest);
    tcase_add_test(tests, a_sweep_arms_instances_and_clears_the_flags_above_clean_cards);
    tcase_add_loop_test(tests, a_store_that_comes_long_after_its_test_is_not_lost, 0, 2);
    tcase_add_test(tests, a_card_that_was_dirtied_under_stale_flags_is_not_lost);
    tcase_add_loop_test(tests, cards_that_cannot_be_refined_start_a_pause_early, 0, 2);
    tcase_add_test(tests, cards_are_refined_only_once_a_pause_could_not_afford_them);
    tcase_add_test(tests, the_marking_and_the_refining_thread_both_go_on_after_yielding_to_one_mutator);
    tcase_add_test(tests, one_cycle_reclaims_every_candidate_however_short_the_goal);
    tcase_add_test(tests, refinement_files_the_cards_that_it_cleans);
    tcase_add_test(tests, a_popular_region_is_left_alone_and_the_others_are_collected);
    tcase_add_test(tests, a_region_that_many_frames_refer_into_is_left_alone);
    tcase_add_test(tests, a_region_that_becomes_popular_after_the_rebuild_is_left_alone_too);
    tcase_add_test(tests, cards_start_no_pause_while_a_cycle_has_left_it_no_room);
    tcase_add_test(tests, the_cards_of_one_sector_divide_among_workers);
    tcase_add_loop_test(tests, looking_ahead_sees_the_end_of_short_lists_only, 0, 2);
}
