#include "base/shell.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static void say(const char *before, const char *text, const char *after)
{
    struct iovec parts[] = {
        {(char *)before, strlen(before)}, {(char *)text, strlen(text)}, {(char *)after, strlen(after)}};
    (void)writev(STDOUT_FILENO, parts, 3);
}

/* The caller may be a thread that blocks every signal, which the command must not inherit. */
static int spawn(pid_t *child, char *command)
{
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    int error =
        posix_spawn(child, "/bin/sh", NULL, &attributes, (char *[]){"sh", "-c", command, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

void shell_run_lines(char *commands)
{
    while (commands) {
        char *command = strsep(&commands, "\n");
        say("#   Executing /bin/sh -c \"", command, "\"...\n");
        pid_t child;
        int error = spawn(&child, command);
        if (error)
            say("#   Could not run it: ", strerrordesc_np(error), "\n");
        else
            TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
}
