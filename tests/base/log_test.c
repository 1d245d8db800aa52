#include "base/log.h"
#include "base/text.h"
#include "tests/base/scratch.h"
#include "tests/check_main.h"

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

static const char *const malformed[] = {"gc,gcc", "gc=loud", "gc::colour", "gc:missing/gc.log",
                                        "gc:gc.log::filecount=x"};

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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, selection_is_exact_unless_it_has_a_wildcard);
    tcase_add_loop_test(tests, malformed_setting_changes_nothing, 0, COUNT_OF(malformed));
    tcase_add_test(tests, each_output_has_its_own_levels_and_padded_decorations);
    tcase_add_test(tests, files_rotate_and_an_earlier_run_is_put_aside);
}
