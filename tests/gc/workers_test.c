/* Phases, claims, stealing and the account, with no heap. KILN_TEST_SEED sets the seed of the traces. */
#include "base/flags.h"
#include "base/log.h"
#include "base/map.h"
#include "base/os.h"
#include "gc/account.h"
#include "gc/claim.h"
#include "gc/stealing.h"
#include "tests/check_main.h"

#include <sched.h>
#include <stdlib.h>

enum { ITEM_COUNT = 100000 };

static const unsigned worker_counts[] = {1, 2, 5, 64};
static _Atomic unsigned visits[ITEM_COUNT];
static _Atomic unsigned arrivals;

static void run_with_all(WorkerTask *task, unsigned worker_count)
{
    flags.ParallelGCThreads = worker_count;
    workers_run(&(WorkerPhase){.name = "Test", .task = task, .is_long = true}, worker_count);
}

static void assert_each_visited(unsigned times)
{
    for (size_t i = 0; i < ITEM_COUNT; i++)
        if (visits[i] != times)
            ck_abort_msg("item %zu was visited %u times, not %u", i, visits[i], times);
}

static void claim_in_several_loops(unsigned)
{
    EACH_CLAIMED (i, 1000, 7)
        visits[i]++;
    EACH_CLAIMED (i, 0, 1)
        visits[i]++;
    CLAIMED_ONCE ()
        EACH_CLAIMED (nested, 1000, 3)
            visits[1000 + nested]++;
    EACH_CLAIMED (i, ITEM_COUNT - 2000, 64)
        visits[2000 + i]++;
}

START_TEST(each_piece_falls_to_one_worker_and_all_to_a_thread_that_is_alone)
{
    for (unsigned round = 0; round < 10; round++)
        run_with_all(claim_in_several_loops, worker_counts[_i]);
    assert_each_visited(10);
    claim_in_several_loops(0);
    assert_each_visited(11);
}
END_TEST

static void await_everybody(unsigned worker)
{
    visits[worker]++;
    for (arrivals++; arrivals < flags.ParallelGCThreads;)
        sched_yield();
}

START_TEST(every_helper_comes_to_a_long_phase_with_a_number_of_its_own)
{
    run_with_all(await_everybody, 64);
    for (unsigned worker = 0; worker < 64; worker++)
        ck_assert_uint_ge(visits[worker], 1);
    ck_assert_uint_eq(visits[64], 0);
}
END_TEST

#define STINT_NANOS (5 * NANOS_PER_MILLI)

static void work_a_stint(void)
{
    for (int64_t end = os_thread_cpu_nanos() + STINT_NANOS; os_thread_cpu_nanos() < end;)
        continue;
}

static bool were_invited_at_start;

/* The stint makes the phase long even if the time before the invitation went to preemption. */
static void poll_until_invited(unsigned worker)
{
    if (worker != 0)
        return;
    were_invited_at_start = workers_are_invited;
    while (!workers_are_invited)
        workers_poll();
    work_a_stint();
}

START_TEST(helpers_are_invited_when_a_phase_proves_long_and_at_once_the_next_time)
{
    flags.ParallelGCThreads = 2;
    WorkerPhase phase = {.name = "Test", .task = poll_until_invited};
    workers_run(&phase, 2);
    ck_assert(!were_invited_at_start);
    workers_run(&phase, 2);
    ck_assert(were_invited_at_start);
}
END_TEST

/* A random tree, whose items are the numbers of its nodes. */
static struct {
    unsigned first_child[ITEM_COUNT];
    unsigned next_sibling[ITEM_COUNT];
    uint64_t seed;
    WorkPool pool;
    WorkStack stacks[64];
} tree = {.pool = WORK_POOL_EMPTY};

/* A node's parent is among the `reach` before it, so a short reach makes nearly a list. */
static void grow_tree(unsigned reach)
{
    for (unsigned node = 0; node < ITEM_COUNT; node++) {
        visits[node] = tree.first_child[node] = 0;
        if (node == 0)
            continue;
        unsigned parent = node - 1 - (unsigned)(hash_word(++tree.seed) % MIN(node, reach));
        parent = node % 4 == 0 && reach == ITEM_COUNT ? 0 : parent; /* more than a ring holds */
        REQUIRE(parent < ITEM_COUNT);
        tree.next_sibling[node] = tree.first_child[parent];
        tree.first_child[parent] = node;
    }
}

/* Now and then a worker is descheduled, or stops as concurrent marking does. */
static void trace_tree(unsigned worker)
{
    WorkStack *stack = &tree.stacks[worker];
    work_join(&tree.pool);
    while (work_depth(stack) > 0 || work_steal(&tree.pool, stack)) {
        Work node = *--stack->top;
        visits[node]++;
        for (unsigned child = tree.first_child[node]; child; child = tree.next_sibling[child])
            work_push(stack, child);
        work_share(&tree.pool, stack);
        uint64_t chance = hash_word(tree.seed + node) % 16384;
        if (chance == 0) {
            work_leave(&tree.pool, stack);
            return;
        }
        if (chance < 3)
            sched_yield();
    }
}

START_TEST(a_trace_visits_every_node_once)
{
    const char *seed = getenv("KILN_TEST_SEED");
    tree.seed = hash_word(seed ? strtoull(seed, NULL, 10) : 1);
    static const unsigned reaches[] = {2, 30, ITEM_COUNT};
    for (size_t i = 0; i < sizeof reaches / sizeof *reaches; i++) {
        grow_tree(reaches[i]);
        work_push(&tree.stacks[0], 0);
        do
            run_with_all(trace_tree, worker_counts[_i]);
        while (work_is_left(&tree.pool));
        assert_each_visited(1);
    }
}
END_TEST

/* The leader never pops, and offers nothing until the helper has been and gone. */
static void offer_late(unsigned worker)
{
    WorkStack *stack = &tree.stacks[worker];
    work_join(&tree.pool);
    if (worker == 0) {
        while (arrivals == 0)
            sched_yield();
        REQUIRE(work_is_wanted(&tree.pool));
        work_push(stack, 1);
        work_push(stack, 2);
        for (; visits[1] == 0; sched_yield())
            work_share(&tree.pool, stack);
    }
    while (work_depth(stack) > 0 || work_steal(&tree.pool, stack))
        visits[*--stack->top] += 1 + worker;
    arrivals++;
}

/* The helper's first steal fails only once it has given up, since the leader is busy. */
START_TEST(a_helper_that_has_left_is_recalled_and_steals_the_oldest_entry)
{
    run_with_all(offer_late, 2);
    ck_assert_uint_eq(visits[1], 2);
    ck_assert_uint_eq(visits[2], 1);
}
END_TEST

/* Both work a stint while the other is busy, and the helper another under a lock. */
static void work_together(unsigned worker)
{
    static pthread_barrier_t barrier;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static _Atomic bool is_ready;
    if (worker == 0) {
        pthread_barrier_init(&barrier, NULL, 2);
        is_ready = true;
    }
    while (!is_ready)
        sched_yield();
    pthread_barrier_wait(&barrier);
    work_a_stint();
    if (worker == 1) {
        account_lock(&lock);
        work_a_stint();
        account_unlock(&lock);
    }
    pthread_barrier_wait(&barrier);
}

/* The bounds are of processor time, which a busy machine does not stretch. */
START_TEST(the_account_calls_serial_what_was_done_alone_or_under_a_lock)
{
    flags.ParallelGCThreads = 2;
    ck_assert(log_configure("gc+phases=debug"));
    account_open();
    work_a_stint();
    AccountEntry alone = account_close();
    ck_assert_int_ge(alone.work, STINT_NANOS);
    ck_assert_int_eq(alone.serial, alone.work);

    account_open();
    run_with_all(work_together, 2);
    AccountEntry together = account_close();
    ck_assert_int_ge(together.locked, STINT_NANOS);
    ck_assert_int_ge(together.serial, together.locked);
    ck_assert_int_ge(together.work - together.serial, 2 * STINT_NANOS);
}
END_TEST

static void note_invitation(unsigned worker)
{
    if (worker == 0)
        were_invited_at_start = workers_are_invited;
}

START_TEST(alternating_pauses_call_no_helpers_to_half)
{
    flags.AlternateGCWorkers = true;
    for (const char *has_helpers = "10010110"; *has_helpers; has_helpers++) {
        workers_begin_pause();
        workers_alert();
        run_with_all(note_invitation, 2);
        workers_end_pause();
        ck_assert_int_eq(were_invited_at_start, *has_helpers == '1');
    }
}
END_TEST

/* A helper that stands by is not woken for a phase, so it must never sleep on an invitation. */
START_TEST(helpers_that_stand_by_miss_no_invitation)
{
    flags.ActiveProcessorCount = 8;
    for (unsigned pause = 0; pause < 20; pause++) {
        workers_begin_pause();
        workers_alert();
        for (unsigned phase = 0; phase < 3; phase++) {
            arrivals = 0;
            run_with_all(await_everybody, 3);
        }
        workers_end_pause();
    }
    ck_assert_uint_eq(visits[0], 60);
}
END_TEST

void add_tests(TCase *tests)
{
    enum { COUNTS = sizeof worker_counts / sizeof *worker_counts };
    tcase_set_timeout(tests, 240);
    tcase_add_loop_test(tests, each_piece_falls_to_one_worker_and_all_to_a_thread_that_is_alone, 0, COUNTS);
    tcase_add_test(tests, every_helper_comes_to_a_long_phase_with_a_number_of_its_own);
    tcase_add_test(tests, helpers_are_invited_when_a_phase_proves_long_and_at_once_the_next_time);
    tcase_add_loop_test(tests, a_trace_visits_every_node_once, 0, COUNTS);
    tcase_add_test(tests, a_helper_that_has_left_is_recalled_and_steals_the_oldest_entry);
    tcase_add_test(tests, the_account_calls_serial_what_was_done_alone_or_under_a_lock);
    tcase_add_test(tests, alternating_pauses_call_no_helpers_to_half);
    tcase_add_test(tests, helpers_that_stand_by_miss_no_invitation);
}
