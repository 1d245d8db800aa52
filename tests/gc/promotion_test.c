/* Promotion in place, as planned and by a pause that gives up copying. */
#include "gc/allocation.h"
#include "gc/evacuation.h"
#include "gc/mark.h"
#include "gc/pause.h"
#include "gc/verifier.h"
#include "tests/check_main.h"
#include "tests/gc/toy.h"

enum { LIST, FIRST, WEAK_TO_COPIED, WEAK_TO_LEFT };

static ToyThread thread;
static Object **const roots = thread.roots;

static void start(size_t young_size)
{
    flags.NewSize = flags.MaxNewSize = young_size;
    flags.InitialHeapSize = 128 * MB;
    ck_assert_pstr_eq(toy_start(128 * MB), NULL);
    toy_attach(&thread);
}

static uint32_t length;

/* The list is linked both ways, so that objects that stay refer to ones that have moved. */
static void prepend(void)
{
    Object *node = toy_new(&thread, TOY_NODE);
    ((ToyNode *)node)->value = ++length;
    ref_store(&thread.mutator, &toy_slots(node)[0], roots[LIST]);
    if (roots[LIST])
        ref_store(&thread.mutator, &toy_slots(roots[LIST])[1], node);
    roots[LIST] = node;
}

static void check_list(void)
{
    uint32_t expected = length;
    const Object *previous = NULL;
    for (Object *at = roots[LIST]; at; previous = at, at = ref_load(&toy_slots(at)[0]))
        if (((ToyNode *)at)->value != expected-- || ref_load(&toy_slots(at)[1]) != previous)
            ck_abort_msg("node %u", expected + 1);
    ck_assert_uint_eq(expected, 0);
}

/* Returns whether the first object of eden became old where it was. */
static bool fill_eden(bool survives)
{
    prepend();
    const Object *address = roots[FIRST] = roots[LIST];
    const Region *region = region_of(address);
    while (roots[FIRST] == address && region->kind == REGION_EDEN) {
        if (survives)
            prepend();
        else
            toy_new(&thread, TOY_NODE);
    }
    return roots[FIRST] == address;
}

START_TEST(eden_is_promoted_in_place_only_while_all_of_it_survives)
{
    start(4 * MB);
    ck_assert(!fill_eden(false));
    ck_assert(!fill_eden(true));
    ck_assert(fill_eden(true));
    ck_assert(fill_eden(false));
    ck_assert(!fill_eden(false));
    check_list();
}
END_TEST

START_TEST(a_streak_ends_in_a_pause_that_traces_all_of_eden)
{
    start(4 * MB);
    for (int i = 0; i < 7; i++)
        ck_assert_int_eq(fill_eden(true), i != 0 && i != 5);
    check_list();
}
END_TEST

/* The fillers that copying and sweeping leave are no reason to walk a region again. */
START_TEST(only_regions_in_which_something_has_died_are_scrubbed)
{
    bool some_die = _i;
    flags.G1HeapWastePercent = 100; /* candidates would call for a walk of every region */
    start(4 * MB);
    for (int i = 0; i < 3; i++)
        fill_eden(true);
    const Region *region = region_of(roots[FIRST]);
    ck_assert_uint_gt(region->filler_bytes, 0);
    if (some_die) {
        Object *next = ref_load(&toy_slots(roots[FIRST])[1]);
        Object *after = ref_load(&toy_slots(next)[1]);
        ref_store(&thread.mutator, &toy_slots(roots[FIRST])[1], after);
        ref_store(&thread.mutator, &toy_slots(after)[0], roots[FIRST]);
    }
    flags.ExplicitGCInvokesConcurrent = true;
    heap_collect(&thread.mutator, GC_CAUSE_SYSTEM_GC);
    ck_assert_int_eq(region->scrubbed > region->bottom, some_die);
}
END_TEST

START_TEST(a_region_that_is_reused_during_marking_claims_no_fillers_of_its_last_use)
{
    flags.G1HeapWastePercent = 0;
    start(4 * MB);
    prepend();
    Region *region = region_of(roots[FIRST] = toy_new_array(&thread, SHAPE_PRIMITIVE_ARRAY, 600 * KB));

    heap_begin_inspection(&thread.mutator);
    ck_assert(pause_start_cycle(GC_CAUSE_STRESS));
    mark_drain(1, NULL);
    roots[FIRST] = NULL;
    pause_young(GC_CAUSE_STRESS);
    region_retake(region, REGION_OLD, CARD_SIZE);
    cards_fill(region->bottom, region_end(region), CARD_CLEAN);
    cards_record_filler(region->bottom, region->top);
    heap_end_inspection(&thread.mutator);

    /* The verifier checks the count as the next cycle starts. */
    flags.ExplicitGCInvokesConcurrent = true;
    heap_collect(&thread.mutator, GC_CAUSE_SYSTEM_GC);
    check_list();
}
END_TEST

static void refer_weakly(int root)
{
    roots[root] = toy_new(&thread, SHAPE_WEAK_REFERENCE);
    ((ToyReference *)roots[root])->referent = ref_encode(roots[LIST]);
}

static Object *referent_of(int root)
{
    return ref_load(&((ToyReference *)roots[root])->referent);
}

START_TEST(a_pause_that_gives_up_leaves_a_consistent_heap)
{
    static const char *const worker_counts[] = {"1", "4"};
    toy_use_workers(worker_counts[_i]);
    start(16 * MB);
    prepend();
    refer_weakly(WEAK_TO_LEFT);
    const Object *oldest = toy.weak_roots[0] = roots[LIST];
    while (length < 100000) {
        prepend();
        toy_new(&thread, TOY_NODE);
    }
    refer_weakly(WEAK_TO_COPIED);
    const Object *newest = toy.weak_roots[1] = roots[LIST];

    heap_begin_inspection(&thread.mutator);
    EvacuationResult result =
        evacuation_run(&(EvacuationPlan){.tenuring_age = 1,
                                         .survivor_limit = 256 * KB,
                                         .copy_limit = {.least = 512 * KB, .most = SIZE_MAX},
                                         .worker_count = (unsigned)flags.ParallelGCThreads});
    verifier_run("after", 0);
    heap_end_inspection(&thread.mutator);

    ck_assert(result.gave_up && !result.ran_out_of_room);
    ck_assert_uint_lt(evacuation_young_copied(&result), MB);
    ck_assert_uint_gt(result.in_place, 3 * MB);
    ck_assert(toy.weak_roots[0] == oldest && referent_of(WEAK_TO_LEFT) == oldest);
    ck_assert_int_eq(region_of(oldest)->kind, REGION_OLD);
    ck_assert(roots[LIST] != newest && toy.weak_roots[1] == roots[LIST] &&
              referent_of(WEAK_TO_COPIED) == roots[LIST]);
    toy_collect_young(&thread);
    check_list();

    roots[LIST] = NULL;
    flags.ExplicitGCInvokesConcurrent = true;
    heap_collect(&thread.mutator, GC_CAUSE_SYSTEM_GC);
    ck_assert(!toy.weak_roots[0] && !referent_of(WEAK_TO_LEFT));
}
END_TEST

/* The first region is swept in parts, and the list runs through all of them into the regions that are copied.
 */
START_TEST(workers_share_the_sweep_of_one_region)
{
    toy_use_workers("4");
    start(16 * MB);
    prepend();
    const Region *region = region_of(roots[LIST]);
    while (allocation_region_count() < 2)
        prepend();
    unsigned cuts = 0;
    for (unsigned part = 0; part < EDEN_PARTS; part++)
        cuts += allocation_cut(region, part) != NULL;
    ck_assert_uint_ge(cuts, EDEN_PARTS / 2);

    heap_begin_inspection(&thread.mutator);
    EvacuationPlan plan = {.tenuring_age = 1, .survivor_limit = MB, .regions_in_place = 1, .worker_count = 4};
    EvacuationResult result = evacuation_run(&plan);
    verifier_run("after", 0);
    heap_end_inspection(&thread.mutator);
    ck_assert_uint_eq(result.in_place + region->filler_bytes, region_used(region));
    toy_collect_young(&thread);
    check_list();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 240);
    tcase_add_test(tests, eden_is_promoted_in_place_only_while_all_of_it_survives);
    tcase_add_test(tests, a_streak_ends_in_a_pause_that_traces_all_of_eden);
    tcase_add_loop_test(tests, only_regions_in_which_something_has_died_are_scrubbed, 0, 2);
    tcase_add_test(tests, a_region_that_is_reused_during_marking_claims_no_fillers_of_its_last_use);
    tcase_add_loop_test(tests, a_pause_that_gives_up_leaves_a_consistent_heap, 0, 2);
    tcase_add_test(tests, workers_share_the_sweep_of_one_region);
}
