#include "runtime/frame/crash.h"

#include "base/flags.h"
#include "base/text.h"
#include "runtime/frame/fault.h"
#include "runtime/frame/walk.h"
#include "runtime/frame/x86_64/context.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_JAVA_FRAMES = 100, MAX_NATIVE_FRAMES = 40 };

static const char *error_file_path;
static int output = STDERR_FILENO;

/* The C heap may be what is broken, so nothing in a report allocates. */
#define PRINT(...) dprintf(output, __VA_ARGS__)

typedef struct Crash {
    siginfo_t signal;
    ucontext_t context;
    Thread *thread;
} Crash;

static void print_method(const Method *method)
{
    char holder[256];
    (void)snprintf(holder, sizeof holder, "%s", method->holder->name->text);
    text_replace_char(holder, '/', '.');
    PRINT("%s.%s%s", holder, method->name->text, method->descriptor->text);
}

static void print_signal(const Crash *crash)
{
    int number = crash->signal.si_signo;
    PRINT("#\n# A fatal error has been detected by the Kiln VM:\n#\n#  SIG%s (0x%x) at pc=%p, pid=%d, tid=%d",
          sigabbrev_np(number), number, (const void *)context_pc(&crash->context), getpid(), gettid());
    if (crash->signal.si_code > 0)
        PRINT(", address=%p", crash->signal.si_addr);
    PRINT("\n");
}

static void print_place(const Crash *crash)
{
    const uint8_t *pc = context_pc(&crash->context);
    const Code *code = code_at(pc);
    Dl_info library;
    if (code) {
        PRINT("#  in compiled code %u (tier %d) at offset 0x%tx: ", code->id, code->tier, pc - code->start);
        print_method(code->method);
        PRINT("\n");
    } else if (dladdr(pc, &library)) {
        PRINT("#  in %s+0x%tx %s\n", library.dli_fname, pc - (const uint8_t *)library.dli_fbase,
              library.dli_sname ? library.dli_sname : "");
    }
    if (fault_compiling) {
        PRINT("#  while compiling ");
        print_method(fault_compiling);
        PRINT("\n");
    }
    PRINT("#\n");
}

static void print_registers(const Crash *crash)
{
    if (crash->signal.si_signo == SIGABRT)
        return;
    PRINT("Registers:\n");
    context_print(&crash->context, output);
}

static void print_java_frames(const Crash *crash)
{
    Thread *thread = crash->thread;
    if (!thread || !thread->activation)
        return;
    PRINT("Java frames:\n");
    /* Running code has no site, but its frame leads to its callers. */
    const Code *running = code_at(context_pc(&crash->context));
    if (running && thread->activation->kind == ACTIVATION_COMPILED) {
        PRINT("  ");
        print_method(running->method);
        PRINT(", or a method inlined into it\n");
        ((CompiledActivation *)thread->activation)->exit = context_link(&crash->context);
    }
    StackWalk walk = walk_start(thread);
    for (int count = 0; count < MAX_JAVA_FRAMES && walk_next(&walk); count++) {
        PRINT("  ");
        print_method(walk.method);
        if (walk.code)
            PRINT(" @%u, in compiled code %u (tier %d)\n", walk.bci, walk.code->id, walk.code->tier);
        else if (method_has_bytecode(walk.method))
            PRINT(" @%u, line %d\n", walk.bci, method_line_number(walk.method, walk.bci));
        else
            PRINT(" (native)\n");
    }
}

static void print_native_frames(const Crash *)
{
    PRINT("Native frames:\n");
    void *frames[MAX_NATIVE_FRAMES];
    backtrace_symbols_fd(frames, backtrace(frames, MAX_NATIVE_FRAMES), output);
}

/* False if there is no file to write the report to again. */
static bool turn_to_error_file(void)
{
    if (!error_file_path || output != STDERR_FILENO)
        return false;
    int file = open(error_file_path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0600);
    if (file < 0) {
        PRINT("# This report cannot be saved as %s: %s\n", error_file_path, strerrordesc_np(errno));
        return false;
    }
    PRINT("# This report is saved as %s\n", error_file_path);
    output = file;
    return true;
}

void crash_start(void)
{
    error_file_path = flags.ErrorFile ? text_with_process_id(flags.ErrorFile) : NULL;
}

void crash_report(const siginfo_t *signal, const ucontext_t *context)
{
    static void (*const sections[])(const Crash *) = {print_signal, print_place, print_registers,
                                                      print_java_frames, print_native_frames};
    static _Atomic pid_t reporter;
    static Crash crash;
    static size_t next_section;

    pid_t first = 0;
    if (atomic_compare_exchange_strong(&reporter, &first, gettid()))
        crash = (Crash){*signal, *context, thread_current()};
    else if (first == gettid())
        PRINT("\n[this part of the report failed]\n");
    else
        for (;;)
            pause();
    do {
        while (next_section < COUNT_OF(sections))
            sections[next_section++](&crash);
        next_section = 0;
    } while (turn_to_error_file());
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    abort();
}
