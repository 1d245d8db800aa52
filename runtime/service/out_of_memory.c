#include "runtime/service/out_of_memory.h"

#include "base/flags.h"
#include "base/text.h"
#include "runtime/service/heap_dump.h"
#include "runtime/service/service.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_OUT_OF_MEMORY = 3 };

static void run_command(const char *template)
{
    OWNED char *command = text_with_process_id(template);
    dprintf(STDOUT_FILENO, "#   Executing /bin/sh -c \"%s\"...\n", command);
    pid_t child;
    int error = posix_spawn(&child, "/bin/sh", NULL, NULL, (char *[]){"sh", "-c", command, NULL}, environ);
    if (error)
        dprintf(STDOUT_FILENO, "#   Could not run it: %s\n", strerror(error));
    else
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}

/* The rest of the VM runs on meanwhile, so that a command can ask it for a thread dump. */
static void run_commands(Thread *thread, const char *message)
{
    thread_leave_java(thread, THREAD_BLOCKED);
    dprintf(STDOUT_FILENO, "#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", message,
            flags.OnOutOfMemoryError);
    OWNED char *commands = text_copy(flags.OnOutOfMemoryError);
    for (char *rest = commands; rest;)
        run_command(strsep(&rest, "\n"));
    thread_enter_java(thread);
}

void out_of_memory_react(Thread *thread, const char *message)
{
    static atomic_flag has_reacted;
    /* As on HotSpot, running out of threads does not count. */
    if (text_after(message, "unable to create") || atomic_flag_test_and_set(&has_reacted))
        return;
    if (flags.HeapDumpOnOutOfMemoryError) {
        dprintf(STDOUT_FILENO, "java.lang.OutOfMemoryError: %s\n", message);
        heap_dump_for_out_of_memory(thread);
    }
    if (flags.OnOutOfMemoryError)
        run_commands(thread, message);
    if (flags.CrashOnOutOfMemoryError || flags.ExitOnOutOfMemoryError)
        service_withdraw();
    if (flags.CrashOnOutOfMemoryError) {
        dprintf(STDOUT_FILENO, "Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        abort();
    }
    if (flags.ExitOnOutOfMemoryError) {
        dprintf(STDOUT_FILENO, "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        _Exit(EXIT_OUT_OF_MEMORY);
    }
}
