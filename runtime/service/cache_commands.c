/* The diagnostic commands that write an AOT cache. They have HotSpot's names. */
#include "base/text.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/part.h"
#include "runtime/object/exception.h"
#include "runtime/service/command.h"

#include <unistd.h>

/* Takes over `fault`. */
static bool report(const Invocation *call, const char *path, char *fault)
{
    OWNED char *owned_fault = fault;
    OWNED char *absolute = realpath(path, NULL);
    if (fault)
        exception_throw(call->thread, KNOWN_RuntimeException, "%s", fault);
    else
        fprintf(call->out, "Wrote the AOT cache %s\n", absolute ?: path);
    return !fault;
}

static void dump(const Invocation *call)
{
    const char *kind = command_value(call, "subcmd");
    if (!text_lists("static_dump dynamic_dump", ' ', kind)) {
        exception_throw(call->thread, KNOWN_IllegalArgumentException,
                        "VM.cds takes static_dump or dynamic_dump, and not '%s'", kind);
        return;
    }
    bool is_named = command_value(call, "filename") != NULL;
    OWNED char *path = is_named ? command_path(call, "filename")
                                : text_format("java_pid%d_%.*s.jsa", getpid(), (int)strcspn(kind, "_"), kind);
    char *fault = is_named || aot_may_replace(path)
                      ? aot_write(call->thread, path)
                      : text_format("%s exists and is not a cache of Kiln's: name the file to write.", path);
    if (report(call, path, fault) && !aot_role.is_training)
        fputs("It would hold more if the VM had been started with -XX:+RecordDynamicDumpInfo.\n", call->out);
}

static void end_training(const Invocation *call)
{
    const char *path = aot_training_output();
    if (path)
        report(call, path, aot_end_training(call->thread));
    else
        exception_throw(
            call->thread, KNOWN_IllegalStateException,
            "This VM has no training run to end. 'VM.cds dynamic_dump FILE' writes a cache of any VM.");
}

#define IMPACT "Medium: grows with the number of classes"

const Command command_cache_table[] = {
    {"AOT.end_recording", end_training, ACCESS_CONTROL, IMPACT, "The same as AOT.end_training.",
     PARAMETERS()},
    {"AOT.end_training", end_training, ACCESS_CONTROL, IMPACT,
     "Write now, and not at exit, the AOT cache that this run trains.", PARAMETERS()},
    {"VM.cds", dump, ACCESS_ATTACH_ONLY, IMPACT, "Write an AOT cache of all that the VM has learned so far.",
     PARAMETERS(
         {"subcmd", PARAMETER_STRING, ROLE_ARGUMENT, "static_dump or dynamic_dump, which do the same"},
         {"filename", PARAMETER_STRING, ROLE_OPTIONAL_ARGUMENT, "Relative to the VM's working folder"})},
    {0},
};
