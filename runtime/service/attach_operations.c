#include "runtime/service/attach_operations.h"

#include "base/text.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/service/census.h"
#include "runtime/service/command.h"
#include "runtime/service/flag_control.h"
#include "runtime/service/heap_dump.h"
#include "runtime/service/thread_dump.h"

#include <errno.h>

/* Fails by throwing, or by writing why and returning false. An argument that was not given is empty. */
typedef bool Operation(Thread *thread, const char *const *arguments, FILE *out);

static bool run_commands(Thread *thread, const char *const *arguments, FILE *out)
{
    OWNED char *lines = text_copy(arguments[0]);
    for (char *rest = lines; rest && !thread->exception;)
        command_run(thread, strsep(&rest, "\n"), false, out);
    return true;
}

static bool dump_threads(Thread *thread, const char *const *arguments, FILE *out)
{
    thread_dump_write(thread, out, strchr(arguments[0], 'l'));
    return true;
}

static bool dump_data(Thread *thread, const char *const *, FILE *)
{
    thread_dump_on_quit(thread);
    return true;
}

static bool inspect_heap(Thread *thread, const char *const *arguments, FILE *out)
{
    const char *path = arguments[1];
    FILE *table = *path ? fopen(path, "we") : out;
    if (table)
        census_write_objects(thread, table, !text_equals(arguments[0], "-all"));
    if (table == out)
        return true;
    bool is_written = table && fclose(table) == 0;
    if (is_written)
        fprintf(out, "Heap inspection file created: %s\n", path);
    else
        fprintf(out, "Unable to write %s: %s\n", path, strerror(errno));
    return is_written;
}

/* As on HotSpot, a file that cannot be written is reported but is no failure of the operation. */
static bool dump_heap(Thread *thread, const char *const *arguments, FILE *out)
{
    HeapDumpRequest request = {.path = arguments[0],
                               .collects_first = !text_equals(arguments[1], "-all"),
                               .gzip_level = command_gzip_level(thread, *arguments[2] ? arguments[2] : NULL)};
    if (!thread->exception)
        heap_dump(thread, request, out);
    return true;
}

static bool system_properties(Thread *thread, const char *const *, FILE *out)
{
    command_write_result(thread, UPCALL_VMSupport_serializePropertiesToByteArray, out);
    return true;
}

static bool agent_properties(Thread *thread, const char *const *, FILE *out)
{
    command_write_result(thread, UPCALL_VMSupport_serializeAgentPropertiesToByteArray, out);
    return true;
}

static bool print_flag(Thread *, const char *const *arguments, FILE *out)
{
    FlagId flag = flag_named(arguments[0]);
    OWNED char *text =
        flag == FLAG_COUNT ? text_format("no such flag '%s'", arguments[0]) : flag_to_option(flag);
    fprintf(out, "%s\n", text);
    return true;
}

static bool set_flag(Thread *, const char *const *arguments, FILE *out)
{
    OWNED char *refusal = flag_control_change(arguments[0], arguments[1], FLAG_FROM_ATTACH);
    if (refusal)
        fprintf(out, "%s\n", refusal);
    return !refusal;
}

/* The tools of 25 ask first. Version 2 would only let a request have more arguments than any operation takes.
 */
static bool protocol_version(Thread *, const char *const *, FILE *out)
{
    fputs(ATTACH_VERSION, out);
    return true;
}

static bool load_agent(Thread *thread, const char *const *arguments, FILE *out)
{
    command_load_agent(thread, arguments[0], text_equals(arguments[1], "true"),
                       *arguments[2] ? arguments[2] : NULL, out);
    return true;
}

static const struct {
    const char *name;
    Operation *run;
} operations[] = {
    {"agentProperties", agent_properties},
    {"datadump", dump_data},
    {"dumpheap", dump_heap},
    {"getversion", protocol_version},
    {"inspectheap", inspect_heap},
    {"jcmd", run_commands},
    {"load", load_agent},
    {"printflag", print_flag},
    {"properties", system_properties},
    {"setflag", set_flag},
    {"threaddump", dump_threads},
};

/* The heap may be too full to run toString. */
static void write_exception(FILE *out, const Object *exception)
{
    const Object *message = KNOWN_REF(exception, Throwable_detailMessage);
    OWNED char *name = class_external_name(object_class(exception));
    OWNED char *text = message ? java_string_to_utf8(message) : NULL;
    fprintf(out, "%s%s%s\n", name, text ? ": " : "", text ?: "");
}

bool attach_operation_run(Thread *thread, const AttachRequest *request, FILE *out)
{
    HANDLE_SCOPE(thread);
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (!text_equals(operations[i].name, request->operation))
            continue;
        bool is_done = operations[i].run(thread, request->arguments, out);
        const Object *exception = exception_take(thread);
        if (exception)
            write_exception(out, exception);
        return is_done && !exception;
    }
    fprintf(out, "Operation %s not recognized!", request->operation);
    return false;
}
