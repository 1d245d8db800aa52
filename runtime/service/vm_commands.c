/* The diagnostic commands about the process, its settings and its threads. */
#include "runtime/service/command.h"

#include "base/log.h"
#include "base/options.h"
#include "base/os.h"
#include "base/text.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/service/flag_control.h"
#include "runtime/service/thread_dump.h"

#include <time.h>

static void version(const Invocation *call)
{
    const char *number = options_property("java.vm.version");
    fprintf(call->out, VM_NAME " version %s\nJDK %.*s\n", number, (int)strcspn(number, "+-"), number);
}

static void uptime(const Invocation *call)
{
    if (command_value(call, "-date")) {
        char date[32];
        strftime(date, sizeof date, "%FT%T%z", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
        fprintf(call->out, "%s: ", date);
    }
    fprintf(call->out, "%.3f s\n", (double)os_uptime_nanos() / NANOS_PER_SECOND);
}

static void command_line(const Invocation *call)
{
    OWNED char *arguments = text_join(options.arguments.at, options.arguments.count, " ");
    fputs("VM Arguments:\n", call->out);
    if (*arguments)
        fprintf(call->out, "jvm_args: %s\n", arguments);
    fprintf(call->out, "java_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
            options_property("sun.java.command") ?: "<unknown>", options_property("java.class.path") ?: "",
            options_property("sun.java.launcher") ?: "generic");
}

static void write_result(Thread *thread, KnownUpcall method, const Argument *arguments, FILE *out)
{
    Slot bytes = call_library(thread, method, arguments);
    if (!thread->exception)
        fwrite(ARRAY_ELEMENTS(char, bytes.object), 1, (size_t)array_length(bytes.object), out);
}

void command_write_result(Thread *thread, KnownUpcall method, FILE *out)
{
    write_result(thread, method, NULL, out);
}

static void system_properties(const Invocation *call)
{
    command_write_result(call->thread, UPCALL_VMSupport_serializePropertiesToByteArray, call->out);
}

static void print_flags(const Invocation *call)
{
    (command_value(call, "-all") ? flags_print_all : flags_print_changed)(call->out);
}

static void set_flag(const Invocation *call)
{
    OWNED char *refusal = flag_control_change(command_value(call, "flag name"), command_value(call, "value"),
                                              call->is_remote ? FLAG_FROM_MANAGEMENT : FLAG_FROM_ATTACH);
    if (refusal)
        fprintf(call->out, "%s\n", refusal);
}

static void change_log(const Invocation *call, LogSetting setting)
{
    LogOutcome outcome = log_change(setting);
    if (outcome.refusal)
        exception_throw(call->thread, KNOWN_IllegalArgumentException, "%s", outcome.refusal);
    else if (outcome.ignored)
        fprintf(call->out, "These have no effect in this VM: %s\n", outcome.ignored);
    free(outcome.refusal);
    free(outcome.ignored);
}

static void configure_log(const Invocation *call)
{
    LogSetting setting = {command_value(call, "what"), command_value(call, "output"),
                          command_value(call, "decorators"), command_value(call, "output_options")};
    bool has_setting = setting.selections || setting.output || setting.decorators || setting.file_options;
    if (command_value(call, "disable"))
        log_configure("disable");
    if (has_setting)
        change_log(call, setting);
    if (command_value(call, "rotate"))
        log_rotate();
    if (command_value(call, "list") ||
        !(has_setting || command_value(call, "disable") || command_value(call, "rotate")))
        log_print_outputs(call->out);
}

static void print_threads(const Invocation *call)
{
    thread_dump_write(call->thread, call->out, command_value(call, "-l"));
}

static void dump_threads_to_file(const Invocation *call)
{
    Thread *thread = call->thread;
    HANDLE_SCOPE(thread);
    const char *format = command_value(call, "-format") ?: "plain";
    bool is_json = text_equals(format, "json");
    if (!is_json && !text_equals(format, "plain")) {
        exception_throw(thread, KNOWN_IllegalArgumentException, "-format is plain or json, and not %s",
                        format);
        return;
    }
    OWNED char *path = command_path(call, "filepath");
    Handle file = handle_new(thread, java_string_from_utf8(thread, path));
    if (!thread->exception)
        write_result(
            thread, is_json ? UPCALL_ThreadDumper_dumpThreadsToJson : UPCALL_ThreadDumper_dumpThreads,
            ARGUMENTS({.handle = file}, {.i = command_value(call, "-overwrite") != NULL}), call->out);
}

static void print_pollers(const Invocation *call)
{
    command_write_result(call->thread, UPCALL_JcmdVThreadCommands_printPollers, call->out);
}

static void print_scheduler(const Invocation *call)
{
    command_write_result(call->thread, UPCALL_JcmdVThreadCommands_printScheduler, call->out);
}

const Command command_vm_table[] = {
    {"Thread.dump_to_file", dump_threads_to_file, ACCESS_MONITOR, "Medium: grows with the number of threads",
     "Write the stacks of all threads, virtual ones too, to a file.",
     PARAMETERS({"filepath", PARAMETER_STRING, ROLE_ARGUMENT, "Relative to the VM's working folder"},
                {"-overwrite", PARAMETER_BOOLEAN, ROLE_OPTION, "Replace the file if it exists"},
                {"-format", PARAMETER_STRING, ROLE_OPTION, "plain, the default, or json"}),
     .since = 21},
    {"Thread.print", print_threads, ACCESS_MONITOR, "Medium: grows with the number of threads",
     "Print every thread's stack and locks, and any deadlocks.",
     PARAMETERS({"-l", PARAMETER_BOOLEAN, ROLE_OPTION, "List the java.util.concurrent locks that each holds"},
                {"-e", PARAMETER_BOOLEAN, ROLE_OPTION, "Accepted for HotSpot's sake; adds nothing"})},
    {"Thread.vthread_pollers", print_pollers, ACCESS_MONITOR, "Low",
     "Print the pollers that wake virtual threads for I/O.", PARAMETERS(), .since = 25},
    {"Thread.vthread_scheduler", print_scheduler, ACCESS_MONITOR, "Low",
     "Print the schedulers of virtual threads and of their timeouts.", PARAMETERS(), .since = 25},
    {"VM.command_line", command_line, ACCESS_MONITOR, "Low", "Print how the VM was started.", PARAMETERS()},
    {"VM.flags", print_flags, ACCESS_MONITOR, "Low", "Print the flags that differ from their defaults.",
     PARAMETERS({"-all", PARAMETER_BOOLEAN, ROLE_OPTION, "Print every flag, with its origin"})},
    {"VM.log", configure_log, ACCESS_CONTROL, "Low", "Change, list or rotate the log's outputs.",
     PARAMETERS({"output", PARAMETER_STRING, ROLE_OPTION, "stdout, stderr or a file"},
                {"output_options", PARAMETER_STRING, ROLE_OPTION, "filecount and filesize, for a new file"},
                {"what", PARAMETER_STRING, ROLE_OPTION, "Selections, as for -Xlog"},
                {"decorators", PARAMETER_STRING, ROLE_OPTION, "Decorators, as for -Xlog"},
                {"disable", PARAMETER_BOOLEAN, ROLE_OPTION, "Turn all logging off"},
                {"list", PARAMETER_BOOLEAN, ROLE_OPTION, "List the outputs"},
                {"rotate", PARAMETER_BOOLEAN, ROLE_OPTION, "Start a new file for each output that rotates"})},
    {"VM.set_flag", set_flag, ACCESS_CONTROL, "Low", "Change one of the flags that may change at run time.",
     PARAMETERS({"flag name", PARAMETER_STRING, ROLE_ARGUMENT, "Without -XX:"},
                {"value", PARAMETER_STRING, ROLE_ARGUMENT, "true or false, for a boolean"})},
    {"VM.system_properties", system_properties, ACCESS_MONITOR, "Low", "Print the system properties.",
     PARAMETERS()},
    {"VM.uptime", uptime, ACCESS_MONITOR, "Low", "Print the seconds since the VM started.",
     PARAMETERS({"-date", PARAMETER_BOOLEAN, ROLE_OPTION, "Put the date first"})},
    {"VM.version", version, ACCESS_MONITOR, "Low", "Print the versions of the VM and the library.",
     PARAMETERS()},
    {0},
};
