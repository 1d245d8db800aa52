#include "base/atomic_file.h"
#include "base/text.h"
#include "tests/base/scratch.h"
#include "tests/check_main.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char OLD[] = "the old contents", NEW[] = "the new contents, which are longer";

static bool holds(const char *path, const char *text)
{
    OWNED char *contents = text_read_file(path);
    return contents && text_equals(contents, text);
}

static int count_files(void)
{
    struct dirent **names;
    return scandir(".", &names, NULL, NULL) - 2;
}

static void set_up(void)
{
    scratch_enter();
    scratch_write("file", OLD);
}

static bool may_trace(void)
{
    pid_t child = fork();
    if (!child)
        _exit(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

/* The file system changes only in system calls, so the stops before and after each are all the moments that
 * there are. False if the writer ended before that stop. */
static bool kill_writer_at(int stop)
{
    pid_t writer = fork();
    if (!writer) {
        bool is_traced = ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 && raise(SIGSTOP) == 0;
        _exit(is_traced && atomic_file_write("file", NEW, strlen(NEW)) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = 0;
    while (waitpid(writer, &status, 0) == writer && WIFSTOPPED(status)) {
        if (stop-- == 0)
            kill(writer, SIGKILL);
        else
            ptrace(PTRACE_SYSCALL, writer, NULL, NULL);
    }
    ck_assert(WIFSIGNALED(status) || WEXITSTATUS(status) == EXIT_SUCCESS);
    return WIFSIGNALED(status);
}

START_TEST(kill_at_any_moment_leaves_the_old_or_the_new)
{
    int old_count = 0, new_count = 0;
    for (int stop = 0; kill_writer_at(stop); stop++) {
        old_count += holds("file", OLD);
        new_count += holds("file", NEW);
        ck_assert_int_eq(old_count + new_count, stop + 1);
        scratch_write("file", OLD);
    }
    ck_assert(old_count > 10 && new_count > 0 && holds("file", NEW));
}
END_TEST

START_TEST(write_that_fails_halfway_changes_nothing)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){strlen(NEW) / 2, usual.rlim_max});
    int error = atomic_file_write("file", NEW, strlen(NEW)) ? 0 : errno;
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(error, EFBIG);
    ck_assert(holds("file", OLD) && count_files() == 1);
}
END_TEST

START_TEST(link_is_followed_and_only_the_owner_may_write)
{
    umask(0);
    ck_assert(symlink("file", "link") == 0 && atomic_file_write("link", NEW, strlen(NEW)));
    struct stat status;
    ck_assert(lstat("link", &status) == 0 && S_ISLNK(status.st_mode) && holds("file", NEW));
    ck_assert(stat("file", &status) == 0 && (status.st_mode & ALLPERMS) == 0644);
}
END_TEST

START_TEST(trial_leaves_no_trace_and_refuses_what_is_no_file)
{
    ck_assert(atomic_file_can_write("file") && atomic_file_can_write("other"));
    ck_assert(holds("file", OLD) && count_files() == 1);
    ck_assert(!atomic_file_can_write("absent/file") && errno == ENOENT);
    ck_assert(!atomic_file_can_write("absent/") && !atomic_file_can_write(""));
    ck_assert(!atomic_file_can_write(".") && errno == EISDIR);
    ck_assert(mkfifo("pipe", 0600) == 0 && !atomic_file_write("pipe", NEW, 1));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    /* Some sandboxes forbid it. */
    if (may_trace())
        tcase_add_test(tests, kill_at_any_moment_leaves_the_old_or_the_new);
    tcase_add_test(tests, write_that_fails_halfway_changes_nothing);
    tcase_add_test(tests, link_is_followed_and_only_the_owner_may_write);
    tcase_add_test(tests, trial_leaves_no_trace_and_refuses_what_is_no_file);
}
