#include "runtime/frame/crash_report.h"

#include "base/flags.h"
#include "base/options.h"
#include "base/os.h"
#include "base/text.h"
#include "runtime/frame/context.h"
#include "runtime/frame/fault.h"
#include "runtime/frame/walk.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#define PRINT crash_report_print

enum { MAX_JAVA_FRAMES = 100, MAX_NATIVE_FRAMES = 40, NOWHERE = -1 };

static const char *given_path; /* of -XX:ErrorFile */
static char default_path[64];
static const char *saved_as;

/* The whole report goes to `file`. All but the details of the process go to `console` too. */
static int file = NOWHERE, console = STDERR_FILENO;

static void write_all(int output, const char *text, size_t length)
{
    for (ssize_t written; length && (written = TEMP_FAILURE_RETRY(write(output, text, length))) > 0;) {
        text += written;
        length -= (size_t)written;
    }
}

/* Unlike dprintf, this takes nothing from the C heap. One thread reports, on a stack that may be small. */
void crash_report_print(const char *format, ...)
{
    static char text[4 * KB];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_all(file, text, strlen(text));
    write_all(console, text, strlen(text));
}

void crash_report_prepare(void)
{
    given_path = flags.ErrorFile && *flags.ErrorFile ? text_with_process_id(flags.ErrorFile) : NULL;
}

/* The file is private, since options may hold secrets. */
static bool try_path(const char *path, int how)
{
    file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | how, 0600);
    if (file == NOWHERE)
        PRINT("# This report cannot be saved as %s: %s\n", path, strerrordesc_np(errno));
    else
        saved_as = path;
    return file != NOWHERE;
}

static bool try_default_path(const char *folder, int how)
{
    (void)snprintf(default_path, sizeof default_path, "%shs_err_pid%d.log", folder, getpid());
    return try_path(default_path, how);
}

/* A link that the user names, such as /dev/stdout, is added to. No other link is followed, and in a folder
 * that all can write to, no file is reused. */
void crash_report_open(const Crash *)
{
    if (flags.ErrorFileToStdout || flags.ErrorFileToStderr) {
        file = flags.ErrorFileToStdout ? STDOUT_FILENO : STDERR_FILENO;
        console = NOWHERE;
        return;
    }
    bool is_link = given_path && readlink(given_path, &(char){0}, 1) > 0;
    if (!(given_path && try_path(given_path, is_link ? O_APPEND : O_TRUNC | O_NOFOLLOW)) &&
        !try_default_path("", O_TRUNC | O_NOFOLLOW))
        try_default_path("/tmp/", O_EXCL);
    if (file == console) /* a daemon has closed its standard error */
        console = NOWHERE;
}

static void print_method(const Method *method)
{
    char holder[256];
    (void)snprintf(holder, sizeof holder, "%s", method->holder->name->text);
    text_replace_char(holder, '/', '.');
    PRINT("%s.%s%s", holder, method->name->text, method->descriptor->text);
}

void crash_report_cause(const Crash *crash)
{
    PRINT("#\n# A fatal error has been detected by the Kiln VM:\n#\n#  ");
    int number = crash->signal.si_signo;
    if (crash->message)
        PRINT("%s", crash->message);
    else
        PRINT("SIG%s (0x%x) at pc=%p", sigabbrev_np(number), number,
              (const void *)context_pc(&crash->context));
    PRINT(", pid=%d, tid=%d", getpid(), gettid());
    if (crash->signal.si_code > 0)
        PRINT(", address=%p", crash->signal.si_addr);
    else if (!crash->message && crash->signal.si_pid != getpid())
        PRINT(", sent by process %d", crash->signal.si_pid);
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    PRINT("\n#  in thread \"%s\"\n", name);
}

void crash_report_place(const Crash *crash)
{
    const uint8_t *pc = context_pc(&crash->context);
    const Code *code = code_at(pc);
    Dl_info library;
    if (code) {
        PRINT("#  in compiled code %u (tier %d) at offset 0x%tx: ", code->id, code->tier, pc - code->start);
        print_method(code->method);
        PRINT("\n");
    } else if (pc && dladdr(pc, &library)) {
        PRINT("#  in %s+0x%tx %s\n", library.dli_fname, pc - (const uint8_t *)library.dli_fbase,
              library.dli_sname ? library.dli_sname : "");
    }
    if (crash->thread && crash->thread->compiling) {
        PRINT("#  while compiling ");
        print_method(crash->thread->compiling);
        PRINT("\n");
    }
    PRINT("#\n");
}

void crash_report_registers(const Crash *crash)
{
    if (crash->message || crash->signal.si_signo == SIGABRT)
        return;
    PRINT("Registers:\n");
    context_print(&crash->context, crash_report_print);
}

void crash_report_java_frames(const Crash *crash)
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

void crash_report_native_frames(const Crash *)
{
    PRINT("Native frames:\n");
    void *frames[MAX_NATIVE_FRAMES];
    int count = backtrace(frames, MAX_NATIVE_FRAMES);
    backtrace_symbols_fd(frames, count, file);
    backtrace_symbols_fd(frames, count, console);
}

static void save_line(const char *label, const char *text)
{
    write_all(file, label, strlen(label));
    write_all(file, text ?: "", strlen(text ?: ""));
    write_all(file, "\n", 1);
}

void crash_report_process(const Crash *)
{
    static char text[4 * KB];
    save_line("VM: " VM_NAME " ", options_property("java.vm.version"));
    save_line("java.home: ", options.java_home);
    save_line("java_command: ", options_property("sun.java.command"));
    VECTOR_EACH (argument, options.arguments)
        save_line("jvm_arg: ", *argument);
    (void)snprintf(text, sizeof text, "%lld ms", (long long)(os_uptime_nanos() / NANOS_PER_MILLI));
    save_line("Elapsed time: ", text);
    save_line("Dynamic libraries:", NULL);
    int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    for (ssize_t length; (length = read(maps, text, sizeof text)) > 0;)
        write_all(file, text, (size_t)length);
    close(maps);
}

void crash_report_close(const Crash *)
{
    save_line("END.", NULL);
    file = NOWHERE;
    if (saved_as)
        PRINT("# This report is saved as %s\n", saved_as);
}
