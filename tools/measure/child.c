#include "tools/measure/child.h"

#include <err.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static sigset_t awaited, original_mask;
static int interruption;

/* A shell may hand its own children on, such as the reader in `> >(tee log)`. They are not ours to end. */
static char **inherited;

double child_clock_seconds(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static char **list_children(void)
{
    g_autofree char *list = NULL;
    bool is_read = g_file_get_contents("/proc/thread-self/children", &list, NULL, NULL);
    return g_strsplit(is_read ? g_strchomp(list) : "", " ", 0);
}

void child_start(void)
{
    /* With SIGPIPE among them, a reader that quits costs no report and leaves no temporary file. */
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    sigemptyset(&awaited);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, interrupts[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, &original_mask);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    inherited = list_children();
}

int child_interruption(void)
{
    return interruption;
}

static void prepare_child(void *)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
}

static pid_t spawn(char **command, const char *const files[3])
{
    int streams[3];
    for (int i = 0; i < 3; i++)
        if ((streams[i] = open(files[i], i == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC, 0600)) <
            0)
            err(EXIT_FAILURE, "%s", files[i]);
    pid_t process;
    GError *error = NULL;
    if (!g_spawn_async_with_fds(NULL, command, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH,
                                prepare_child, NULL, &process, streams[0], streams[1], streams[2], &error))
        errx(EXIT_FAILURE, "%s", error->message);
    for (int i = 0; i < 3; i++)
        close(streams[i]);
    return process;
}

/* Leaves the process unreaped, so that no other can take the id of its group. */
static Ending await(pid_t process, double deadline)
{
    for (double left; !interruption;) {
        siginfo_t state = {0};
        waitid(P_PID, (id_t)process, &state, WEXITED | WNOHANG | WNOWAIT);
        if (state.si_pid)
            return state.si_code == CLD_EXITED ? ENDING_EXIT : ENDING_SIGNAL;
        if ((left = MIN(deadline - child_clock_seconds(), 1.0)) <= 0)
            return ENDING_TIMEOUT;
        int number = sigtimedwait(&awaited, NULL, &(struct timespec){.tv_nsec = (long)(left * 0.999e9)});
        if (number > 0 && number != SIGCHLD)
            interruption = number;
    }
    return ENDING_INTERRUPT;
}

/* Descendants that left the process group come to this process as orphans, one generation at a time. */
static void end_orphans(void)
{
    for (bool has_found = true; has_found;) {
        has_found = false;
        g_auto(GStrv) children = list_children();
        for (char **child = children; *child; child++) {
            pid_t orphan = (pid_t)strtol(*child, NULL, 10);
            if (orphan > 0 && !g_strv_contains((const char **)inherited, *child) &&
                kill(orphan, SIGKILL) == 0)
                has_found = waitpid(orphan, NULL, 0) == orphan;
        }
    }
}

Child child_run(char **command, const char *const files[3], double timeout)
{
    double start = child_clock_seconds();
    pid_t process = spawn(command, files);
    Child child = {.ending = await(process, start + timeout)};
    child.seconds = child_clock_seconds() - start;
    kill(-process, SIGKILL);
    int status = 0;
    wait4(process, &status, 0, &child.usage);
    child.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    end_orphans();
    return child;
}
