#include "base/log.h"
#include "base/text.h"
#include "tests/base/scratch.h"
#include "tests/check_main.h"

#include <stdio.h>
#include <unistd.h>

static void assert_file_holds(const char *path, const char *expected)
{
    OWNED char *text = text_read_file(path);
    ck_assert_pstr_eq(text, expected);
}

START_TEST(selection_is_exact_unless_it_has_a_wildcard)
{
    ck_assert(log_configure("gc"));
    ck_assert(log_enabled(LOG_GC, LOG_INFO) && !log_enabled(LOG_GC, LOG_DEBUG));
    ck_assert(!log_enabled(LOG_GC_HEAP, LOG_INFO));
    ck_assert(log_configure("gc*=debug,heap+gc=off"));
    ck_assert(log_enabled(LOG_GC_AGE, LOG_DEBUG) && !log_enabled(LOG_GC_HEAP, LOG_ERROR));
    ck_assert(log_configure("disable"));
    ck_assert(!log_enabled(LOG_GC_AGE, LOG_ERROR));
}
END_TEST

static const char *const malformed[] = {
    "gc,gcc", "gc=loud", "gc::colour", "gc:missing/gc.log", "gc:gc.log::filecount=x", "gc:#2"};

START_TEST(malformed_setting_changes_nothing)
{
    scratch_enter();
    ck_assert(!log_configure(malformed[_i]));
    ck_assert(!log_enabled(LOG_GC, LOG_INFO));
}
END_TEST

START_TEST(each_output_has_its_own_levels_and_padded_decorations)
{
    scratch_enter();
    ck_assert(log_configure("gc*=debug:file=all.log:tags,level") && log_configure("gc:\"a:b.log\":none"));
    log_line(LOG_GC_HEAP, LOG_DEBUG, "first %d", 1);
    log_line(LOG_GC, LOG_INFO, "second");
    assert_file_holds("all.log", "[debug][gc,heap] first 1\n[info ][gc     ] second\n");
    assert_file_holds("a:b.log", "second\n");
}
END_TEST

START_TEST(files_rotate_and_an_earlier_run_is_put_aside)
{
    scratch_enter();
    scratch_write("gc.log", "earlier\n");
    ck_assert(log_configure("gc:gc.log:none:filecount=2,filesize=8"));
    assert_file_holds("gc.log.0", "earlier\n");
    for (int i = 1; i <= 5; i++)
        log_line(LOG_GC, LOG_INFO, "no. %d", i);
    assert_file_holds("gc.log.1", "no. 1\nno. 2\n");
    assert_file_holds("gc.log.0", "no. 3\nno. 4\n");
    assert_file_holds("gc.log", "no. 5\n");
}
END_TEST

START_TEST(file_that_cannot_be_put_aside_loses_nothing)
{
    scratch_enter();
    scratch_write("gc.log", "earlier\n");
    scratch_write("gc.log.0/in the way", "");
    ck_assert(log_configure("gc:gc.log:none:filecount=1,filesize=1"));
    log_line(LOG_GC, LOG_INFO, "later");
    assert_file_holds("gc.log", "earlier\nlater\n");
}
END_TEST

START_TEST(log_outlasts_a_rotation_that_cannot_open_a_file)
{
    scratch_enter();
    scratch_write("logs/other", "");
    ck_assert(log_configure("gc:logs/gc.log:none") && rename("logs", "moved") == 0);
    log_rotate();
    log_line(LOG_GC, LOG_INFO, "kept");
    assert_file_holds("moved/gc.log", "kept\n");
}
END_TEST

START_TEST(file_behind_a_link_is_added_to)
{
    scratch_enter();
    scratch_write("target", "earlier\n");
    ck_assert(symlink("target", "link") == 0 && log_configure("gc:link:none"));
    log_line(LOG_GC, LOG_INFO, "later");
    assert_file_holds("target", "earlier\nlater\n");
}
END_TEST

START_TEST(outputs_have_numbers_and_case_matters_only_in_names)
{
    scratch_enter();
    ck_assert(log_configure("safepoint:First") && log_configure("safepoint:Second"));
    ck_assert(log_configure("GC+Heap=Debug:#2:Level"));
    log_line(LOG_GC_HEAP, LOG_DEBUG, "line");
    assert_file_holds("First", "[debug] line\n");
    assert_file_holds("Second", "");
}
END_TEST

START_TEST(closed_topic_is_named_and_stays_off)
{
    log_close_topic(LOG_JIT_EXPLAIN);
    LogOutcome outcome = log_change((LogSetting){.selections = "jit*"});
    ck_assert_pstr_eq(outcome.ignored, "jit+explain (only -Xlog can start it)");
    ck_assert(log_enabled(LOG_JIT, LOG_INFO) && !log_enabled(LOG_JIT_EXPLAIN, LOG_INFO));
    free(outcome.ignored);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, closed_topic_is_named_and_stays_off);
    tcase_add_test(tests, file_that_cannot_be_put_aside_loses_nothing);
    tcase_add_test(tests, log_outlasts_a_rotation_that_cannot_open_a_file);
    tcase_add_test(tests, file_behind_a_link_is_added_to);
    tcase_add_test(tests, outputs_have_numbers_and_case_matters_only_in_names);
    tcase_add_test(tests, selection_is_exact_unless_it_has_a_wildcard);
    tcase_add_loop_test(tests, malformed_setting_changes_nothing, 0, COUNT_OF(malformed));
    tcase_add_test(tests, each_output_has_its_own_levels_and_padded_decorations);
    tcase_add_test(tests, files_rotate_and_an_earlier_run_is_put_aside);
}
