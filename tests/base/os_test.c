#include "base/cgroup.h"
#include "base/futex_table.h"
#include "base/os.h"
#include "base/os_load.h"
#include "base/os_thread.h"
#include "tests/base/scratch.h"
#include "tests/check_main.h"

#include <limits.h>
#include <sched.h>

START_TEST(reservation_is_aligned_and_never_replaces_another)
{
    char *memory = os_reserve(NULL, 3 * MB, 32 * MB);
    ck_assert(memory && (uintptr_t)memory % (32 * MB) == 0);
    ck_assert_ptr_null(os_reserve(memory + MB, MB, OS_PAGE_SIZE));
    os_release(memory, 3 * MB);
    ck_assert_ptr_eq(os_reserve(memory + MB, MB, OS_PAGE_SIZE), memory + MB);
}
END_TEST

START_TEST(discarded_memory_reads_as_zero)
{
    char *memory = os_reserve(NULL, MB, OS_PAGE_SIZE);
    REQUIRE(memory && os_commit(memory, MB));
    memory[100] = 1;
    os_discard(memory, MB);
    ck_assert_int_eq(memory[100], 0);
}
END_TEST

START_TEST(version_2_takes_the_tightest_limit_of_any_ancestor)
{
    scratch_enter();
    scratch_write("proc/self/cgroup", "0::/pod/box\n");
    scratch_write("proc/self/mountinfo", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                         "30 20 0:26 / /groups rw shared:4 - cgroup2 cgroup2 rw\n");
    scratch_write("groups/pod/memory.max", "536870912\n");
    scratch_write("groups/pod/cpu.max", "max 100000\n");
    scratch_write("groups/pod/box/memory.max", "max\n");
    scratch_write("groups/pod/box/cpu.max", "250000 100000\n");
    Cgroups groups = {.root = "."};
    ck_assert_uint_eq(cgroup_memory_limit(&groups), 512 * MB);
    ck_assert_int_eq(cgroup_processor_limit(&groups), 3);
}
END_TEST

START_TEST(version_1_finds_a_group_that_is_mounted_as_the_top)
{
    scratch_enter();
    scratch_write("proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n0::/\n");
    scratch_write("proc/self/mountinfo",
                  "30 20 0:25 / /groups/cpuset rw - cgroup cgroup rw,cpuset\n"
                  "31 20 0:26 /docker/1f /groups/memory rw - cgroup cgroup rw,memory\n"
                  "32 20 0:27 /docker/1f /groups/cpu rw - cgroup cgroup rw,cpu,cpuacct\n");
    scratch_write("groups/memory/memory.limit_in_bytes", "1073741824\n");
    scratch_write("groups/cpu/cpu.cfs_quota_us", "50000\n");
    scratch_write("groups/cpu/cpu.cfs_period_us", "100000\n");
    Cgroups groups = {.root = "."};
    ck_assert_uint_eq(cgroup_memory_limit(&groups), GB);
    ck_assert_int_eq(cgroup_processor_limit(&groups), 1);
}
END_TEST

START_TEST(the_mount_that_holds_the_group_wins_wherever_it_is_listed)
{
    scratch_enter();
    scratch_write("proc/self/cgroup", "0::/a\\x2db/box\n");
    scratch_write("proc/self/mountinfo", "28 20 0:26 /../.. /host rw - cgroup2 cgroup2 rw\n"
                                         "29 20 0:26 /a\\134x2db/bo /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n"
                                         "30 20 0:26 /a\\134x2db /own\\040groups rw - cgroup2 cgroup2 rw\n"
                                         "31 20 0:26 /other /other rw - cgroup2 cgroup2 rw\n");
    scratch_write("host/memory.max", "1\n");
    scratch_write("sys/fs/cgroup/memory.max", "2\n");
    scratch_write("own groups/box/memory.max", "3\n");
    scratch_write("other/memory.max", "4\n");
    ck_assert_uint_eq(cgroup_memory_limit(&(Cgroups){.root = "."}), 3);
}
END_TEST

START_TEST(a_new_quota_and_a_move_to_another_group_are_seen)
{
    scratch_enter();
    scratch_write("proc/self/cgroup", "0::/first\n");
    scratch_write("proc/self/mountinfo", "30 20 0:26 / /groups rw - cgroup2 cgroup2 rw\n");
    scratch_write("groups/first/cpu.max", "100000 100000\n");
    scratch_write("groups/second/cpu.max", "700000 100000\n");
    Cgroups groups = {.root = "."};
    ck_assert_int_eq(cgroup_processor_limit(&groups), 1);
    scratch_write("groups/first/cpu.max", "400000 100000\n");
    ck_assert_int_eq(cgroup_processor_limit(&groups), 4);
    scratch_write("proc/self/cgroup", "0::/second\n");
    ck_assert_int_eq(cgroup_processor_limit(&groups), 7);
}
END_TEST

START_TEST(only_the_options_of_the_mount_make_it_read_only)
{
    scratch_enter();
    scratch_write("proc/self/cgroup", "0::/\n");
    scratch_write("proc/self/mountinfo", _i ? "30 20 0:26 / /groups ro,nosuid - cgroup2 cgroup2 rw\n"
                                            : "30 20 0:26 / /groups rw,nosuid - cgroup2 cgroup2 ro\n");
    ck_assert_int_eq(cgroup_is_read_only(&(Cgroups){.root = "."}), _i);
}
END_TEST

START_TEST(without_cgroups_there_is_no_limit)
{
    scratch_enter();
    Cgroups groups = {.root = "."};
    ck_assert_uint_eq(cgroup_memory_limit(&groups), SIZE_MAX);
    ck_assert_int_eq(cgroup_processor_limit(&groups), INT_MAX);
    ck_assert(!cgroup_is_read_only(&groups));
}
END_TEST

START_TEST(a_thread_that_leaves_its_processor_may_run_where_it_could_before)
{
    cpu_set_t before;
    cpu_set_t after;
    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    if (_i) {
        CPU_ZERO(&before);
        CPU_SET((size_t)os_thread_processor(), &before);
        ck_assert_int_eq(sched_setaffinity(0, sizeof before, &before), 0);
    }
    os_thread_leave_processor(os_thread_processor());
    ck_assert_int_eq(sched_getaffinity(0, sizeof after, &after), 0);
    ck_assert(CPU_EQUAL(&before, &after));
}
END_TEST

START_TEST(the_gaps_that_many_busy_processors_leave_are_not_spare)
{
    ck_assert_double_eq(os_load_spare(1, 1), 0);
    ck_assert_double_eq(os_load_spare(2, 1), 1);
    ck_assert_double_lt(os_load_spare(64, 61), 0);
    ck_assert_double_gt(os_load_spare(64, 56), 4);
}
END_TEST

static void *do_nothing(void *)
{
    return NULL;
}

/* A process gets a table with its second thread, if the kernel has such tables. */
START_TEST(the_table_of_futexes_grows_with_the_threads)
{
    ck_assert_int_eq(os_thread_start(OS_THREAD_INTERNAL, NULL, 0, do_nothing, NULL), 0);
    uint32_t before = futex_table_slots();
    futex_table_note_threads(255);
    ck_assert_uint_eq(futex_table_slots(), before);
    futex_table_note_threads(256);
    while (before && futex_table_slots() == before)
        sched_yield();
    ck_assert_uint_eq(futex_table_slots(), before ? 1024 : 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 240);
    tcase_add_test(tests, the_gaps_that_many_busy_processors_leave_are_not_spare);
    tcase_add_loop_test(tests, a_thread_that_leaves_its_processor_may_run_where_it_could_before, 0, 2);
    tcase_add_test(tests, reservation_is_aligned_and_never_replaces_another);
    tcase_add_test(tests, discarded_memory_reads_as_zero);
    tcase_add_test(tests, version_2_takes_the_tightest_limit_of_any_ancestor);
    tcase_add_test(tests, version_1_finds_a_group_that_is_mounted_as_the_top);
    tcase_add_test(tests, the_mount_that_holds_the_group_wins_wherever_it_is_listed);
    tcase_add_test(tests, a_new_quota_and_a_move_to_another_group_are_seen);
    tcase_add_loop_test(tests, only_the_options_of_the_mount_make_it_read_only, 0, 2);
    tcase_add_test(tests, without_cgroups_there_is_no_limit);
    tcase_add_test(tests, the_table_of_futexes_grows_with_the_threads);
}
