/* The sizing policy, fed with the pauses of imagined programs on an imagined clock. */
#include "base/os.h"
#include "gc/sizing.h"
#include "tests/check_main.h"
#include "tests/gc/toy.h"

/* It allocates, and the collector copies, a byte each nanosecond. */
typedef struct Program {
    size_t recent_survivors; /* of the last allocations, whatever eden's size */
    double lasting_share;    /* of all of eden */
} Program;

static int64_t now;

static void start(void)
{
    flags.InitialHeapSize = 64 * MB;
    flags.ParallelGCThreads = flags.ActiveProcessorCount = 2;
    ck_assert_pstr_eq(toy_start(2 * GB), NULL);
    now = os_monotonic_nanos();
}

static size_t eden_size(void)
{
    return sizing_eden_regions() * regions.size;
}

static int64_t record(EvacuationResult result, int64_t delay)
{
    result.trace_nanos = delay;
    for (Role role = ROLE_FROM_OLD; role < ROLE_COUNT; role++)
        result.trace_nanos += (int64_t)result.copied[role];
    PauseSpan span = {.start = now + (int64_t)eden_size()};
    now = span.end = span.start + result.trace_nanos + NANOS_PER_MILLI / 100;
    sizing_record_evacuation(&result, sizing_eden_regions(), span);
    return span.end - span.start;
}

/* Returns the pause's length, of which the system caused `delay`. */
static int64_t pause_once(Program program, int64_t delay)
{
    EvacuationResult result = {0};
    result.copied[ROLE_FROM_EARLY_EDEN] = (size_t)(program.lasting_share * (double)eden_size() / 2);
    result.copied[ROLE_FROM_LATE_EDEN] = result.copied[ROLE_FROM_EARLY_EDEN] + program.recent_survivors;
    return record(result, delay);
}

static int64_t run_until_steady(Program program)
{
    for (int i = 0; i < 1000; i++)
        pause_once(program, 0);
    return pause_once(program, 0);
}

START_TEST(eden_grows_until_pauses_take_no_more_than_their_share)
{
    static const int ratios[] = {3, 12, 99};
    flags.GCTimeRatio = ratios[_i];
    start();
    double share = (double)run_until_steady((Program){.recent_survivors = 4 * MB}) / (double)eden_size();
    ck_assert_double_le(share, 1.0 / ratios[_i]);
    ck_assert_double_ge(share, 1.0 / ratios[_i] / 8);
}
END_TEST

START_TEST(eden_keeps_pauses_within_the_goal)
{
    static const int goals[] = {3, 20, 200};
    flags.MaxGCPauseMillis = goals[_i];
    flags.GCTimeRatio = 1000;
    start();
    int64_t nanos = run_until_steady((Program){.lasting_share = 0.25, .recent_survivors = 64 * KB});
    ck_assert_int_le(nanos, goals[_i] * NANOS_PER_MILLI);
    ck_assert_int_ge(nanos, goals[_i] * NANOS_PER_MILLI / 32);
}
END_TEST

START_TEST(the_first_eden_of_a_large_heap_fits_the_goal_even_if_all_survives)
{
    flags.MaxGCPauseMillis = 50;
    flags.InitialHeapSize = 2 * GB;
    ck_assert_pstr_eq(toy_start(2 * GB), NULL);
    now = os_monotonic_nanos();
    for (int i = 0; i < 20; i++)
        ck_assert_int_le(pause_once((Program){.lasting_share = 1}, 0), 50 * NANOS_PER_MILLI);
}
END_TEST

START_TEST(eden_stays_small_enough_to_be_swept_and_the_plan_says_when)
{
    flags.MaxGCPauseMillis = 20;
    flags.GCTimeRatio = 1000;
    start();
    flags.VerifyAfterGC = false;
    run_until_steady((Program){.recent_survivors = MB});
    ck_assert_uint_ge(eden_size(), 40 * MB);
    ck_assert_uint_le(eden_size(), 80 * MB);
    CopyLimit limit = sizing_plan_evacuation(false, sizing_eden_regions(), now).copy_limit;
    ck_assert_int_le(limit.deadline - now, 10 * NANOS_PER_MILLI);
    ck_assert_uint_gt(limit.least, MB);
    ck_assert_uint_lt(limit.least, eden_size() / 8);
}
END_TEST

START_TEST(roots_that_take_the_whole_goal_do_not_starve_eden)
{
    flags.MaxGCPauseMillis = 10;
    start();
    for (int i = 0; i < 100; i++)
        record((EvacuationResult){.root_nanos = 30 * NANOS_PER_MILLI}, 30 * NANOS_PER_MILLI);
    ck_assert_uint_ge(eden_size(), 50 * MB);
}
END_TEST

START_TEST(eden_shrinks_again_when_little_survives)
{
    start();
    run_until_steady((Program){.recent_survivors = 4 * MB});
    size_t large = eden_size();
    run_until_steady((Program){0});
    ck_assert_uint_lt(eden_size(), large / 8);
}
END_TEST

START_TEST(one_slow_pause_does_not_enlarge_eden)
{
    start();
    Program program = {.recent_survivors = 256 * KB};
    run_until_steady(program);
    size_t usual = eden_size();
    for (int i = 0; i < 10; i++) {
        pause_once(program, i == 0 ? 20 * NANOS_PER_MILLI : 0);
        ck_assert_uint_le(eden_size(), usual + usual / 8);
    }
}
END_TEST

START_TEST(page_faults_in_many_pauses_do_not_enlarge_eden)
{
    start();
    run_until_steady((Program){.recent_survivors = MB});
    size_t usual = eden_size();
    EvacuationResult result = {.copied[ROLE_FROM_LATE_EDEN] = MB, .took_fresh_memory = true};
    for (int i = 0; i < 20; i++)
        record(result, 20 * NANOS_PER_MILLI);
    ck_assert_uint_le(eden_size(), usual + usual / 8);
}
END_TEST

START_TEST(eden_grows_past_comfort_only_if_a_small_old_generation_is_mostly_garbage)
{
    static const size_t live[] = {20 * MB, 100 * MB, 500 * MB};
    start();
    Program program = {.lasting_share = 0.25};
    run_until_steady(program);
    size_t usual = eden_size();
    sizing_record_whole_trace(_i == 2 ? live[_i] : 0, NANOS_PER_MILLI);
    record((EvacuationResult){.promoted = 128 * MB}, 0);
    sizing_record_whole_trace(live[_i], NANOS_PER_MILLI);
    run_until_steady(program);
    ck_assert_int_eq(eden_size() > 2 * usual, _i == 0);
    ck_assert_uint_le(eden_size(), 256 * MB);
}
END_TEST

START_TEST(eden_takes_fresh_memory_no_faster_than_pauses_pay_for_it)
{
    start();
    size_t first = eden_size();
    int64_t paused = 0;
    for (int i = 0; i < 10; i++)
        paused += pause_once((Program){.recent_survivors = MB}, 0);
    ck_assert_uint_gt(eden_size(), first);
    ck_assert_uint_le(eden_size(), first + regions.size + 2 * (size_t)paused);
}
END_TEST

START_TEST(survivors_are_promoted_early_only_if_they_have_stopped_dying)
{
    bool keep_dying = _i;
    start();
    unsigned age = 0;
    for (size_t bytes = 64 * KB; age < sizing_plan_evacuation(false, 0, now).tenuring_age;) {
        EvacuationResult result = {0};
        bytes -= keep_dying ? bytes / 4 : 0;
        result.age_bytes[++age] = result.copied[ROLE_FROM_SURVIVOR] = bytes;
        result.age_bytes[1] += result.copied[ROLE_FROM_LATE_EDEN] = 64 * KB; /* these die next */
        record(result, 0);
    }
    ck_assert_uint_eq(age, keep_dying ? 15 : 4);
}
END_TEST

static void promote_until(size_t size)
{
    while (sizing_old_size() < size)
        ck_assert_ptr_nonnull(region_take(REGION_OLD));
}

START_TEST(a_nearly_full_heap_gathers_garbage_before_it_traces_or_stalls)
{
    start();
    promote_until(2 * GB - 128 * MB);
    sizing_record_whole_trace(sizing_old_size(), NANOS_PER_MILLI);
    promote_until(2 * GB - 96 * MB);
    ck_assert(!sizing_wants_whole_trace());
    promote_until(2 * GB - 32 * MB);
    ck_assert(sizing_wants_whole_trace() && !sizing_is_short_of_room(KB));
    ck_assert(sizing_is_short_of_room(32 * MB));
}
END_TEST

START_TEST(mutators_are_paced_only_if_the_heap_would_fill_before_the_cycle_ends)
{
    flags.MaxGCPauseMillis = 50;
    start();
    promote_until(GB);
    sizing_record_whole_trace(sizing_old_size(), NANOS_PER_SECOND);
    for (int i = 0; i < 1000; i++)
        record((EvacuationResult){.promoted = eden_size() / 2}, 0);
    ck_assert_double_eq(sizing_delay_for_cycle(0), 0);
    promote_until(2 * GB - 160 * MB);
    ck_assert_double_gt(sizing_delay_for_cycle(0), 0);
    ck_assert_double_gt(sizing_delay_for_cycle(100 * NANOS_PER_SECOND), sizing_delay_for_cycle(0));
}
END_TEST

START_TEST(a_trace_is_expected_to_grow_with_what_lasts)
{
    start();
    forecast_record_whole_trace(NANOS_PER_SECOND, GB, _i);
    ck_assert_double_eq_tol(forecast_whole_trace_nanos(2 * GB) / NANOS_PER_SECOND, _i ? 4 : 1, 0.1);
}
END_TEST

START_TEST(little_live_data_is_traced_again_long_before_a_large_heap_fills)
{
    start();
    run_until_steady((Program){.lasting_share = 0.25});
    promote_until(16 * MB);
    sizing_record_whole_trace(sizing_old_size(), NANOS_PER_SECOND);
    promote_until(160 * MB);
    ck_assert(sizing_wants_whole_trace());
}
END_TEST

START_TEST(a_full_late_half_begins_promotion_in_place_only_if_it_is_news)
{
    bool is_news = _i;
    flags.NewSize = flags.MaxNewSize = 16 * MB;
    start();
    pause_once((Program){.lasting_share = is_news ? 0 : 0.5}, 0);
    pause_once((Program){.recent_survivors = eden_size() / 2}, 0);
    ck_assert_int_eq(sizing_plan_evacuation(false, sizing_eden_regions(), now).regions_in_place > 0, is_news);
}
END_TEST

static size_t survivor_limit(void)
{
    return sizing_plan_evacuation(false, 0, now).survivor_limit;
}

START_TEST(aging_stays_futile_across_a_pause_that_promotes_all)
{
    flags.NewSize = flags.MaxNewSize = 64 * MB;
    start();
    size_t ample = survivor_limit();
    EvacuationResult lasting = {
        .age_bytes[1] = MB, .copied[ROLE_FROM_SURVIVOR] = MB, .survivors_overflowed = true};
    record(lasting, 0);
    ck_assert_uint_lt(survivor_limit(), ample);
    record((EvacuationResult){.copied[ROLE_FROM_SURVIVOR] = MB, .promoted = MB}, 0);
    record((EvacuationResult){.age_bytes[1] = MB}, 0);
    ck_assert_uint_lt(survivor_limit(), ample);
    record((EvacuationResult){.age_bytes[1] = MB}, 0);
    ck_assert_uint_eq(survivor_limit(), ample);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_first_eden_of_a_large_heap_fits_the_goal_even_if_all_survives);
    tcase_add_test(tests, eden_stays_small_enough_to_be_swept_and_the_plan_says_when);
    tcase_add_test(tests, roots_that_take_the_whole_goal_do_not_starve_eden);
    tcase_add_test(tests, mutators_are_paced_only_if_the_heap_would_fill_before_the_cycle_ends);
    tcase_add_loop_test(tests, a_trace_is_expected_to_grow_with_what_lasts, 0, 2);
    tcase_add_test(tests, little_live_data_is_traced_again_long_before_a_large_heap_fills);
    tcase_add_test(tests, a_nearly_full_heap_gathers_garbage_before_it_traces_or_stalls);
    tcase_add_loop_test(tests, eden_grows_until_pauses_take_no_more_than_their_share, 0, 3);
    tcase_add_loop_test(tests, eden_keeps_pauses_within_the_goal, 0, 3);
    tcase_add_test(tests, eden_shrinks_again_when_little_survives);
    tcase_add_test(tests, one_slow_pause_does_not_enlarge_eden);
    tcase_add_test(tests, page_faults_in_many_pauses_do_not_enlarge_eden);
    tcase_add_loop_test(tests, eden_grows_past_comfort_only_if_a_small_old_generation_is_mostly_garbage, 0,
                        3);
    tcase_add_test(tests, eden_takes_fresh_memory_no_faster_than_pauses_pay_for_it);
    tcase_add_loop_test(tests, survivors_are_promoted_early_only_if_they_have_stopped_dying, 0, 2);
    tcase_add_loop_test(tests, a_full_late_half_begins_promotion_in_place_only_if_it_is_news, 0, 2);
    tcase_add_test(tests, aging_stays_futile_across_a_pause_that_promotes_all);
}
