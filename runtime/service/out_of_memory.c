#include "runtime/service/out_of_memory.h"

#include "base/console.h"
#include "base/flags.h"
#include "base/shell.h"
#include "base/text.h"
#include "runtime/frame/crash.h"
#include "runtime/service/heap_dump.h"
#include "runtime/service/service.h"

#include <stdio.h>
#include <unistd.h>

enum { EXIT_OUT_OF_MEMORY = 3 };

/* The rest of the VM runs on meanwhile, so that a command can ask it for a thread dump. */
static void run_commands(Thread *thread, const char *message)
{
    thread_leave_java(thread, THREAD_BLOCKED);
    console_print("#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", message,
                  flags.OnOutOfMemoryError);
    OWNED char *commands = text_with_process_id(flags.OnOutOfMemoryError);
    shell_run_lines(commands);
    thread_enter_java(thread);
}

void out_of_memory_react(Thread *thread, const char *message)
{
    static atomic_flag has_reacted;
    /* As on HotSpot, running out of threads does not count. */
    if (text_after(message, "unable to create") || atomic_flag_test_and_set(&has_reacted))
        return;
    if (flags.HeapDumpOnOutOfMemoryError) {
        console_print("java.lang.OutOfMemoryError: %s\n", message);
        heap_dump_for_out_of_memory(thread);
    }
    if (flags.OnOutOfMemoryError)
        run_commands(thread, message);
    if (flags.CrashOnOutOfMemoryError) {
        console_print("Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        crash_with_message(text_format("OutOfMemory encountered: %s", message));
    }
    if (flags.ExitOnOutOfMemoryError) {
        service_withdraw();
        console_print("Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        _Exit(EXIT_OUT_OF_MEMORY);
    }
}
