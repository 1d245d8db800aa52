/* DiagnosticCommandMBean, and HotSpotDiagnosticMXBean's heap dump. */
#include "base/c_heap.h"
#include "runtime/service/management.h"

#include "base/text.h"
#include "runtime/jdk/system.h"
#include "runtime/link/load.h"
#include "runtime/object/array.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/service/command.h"
#include "runtime/service/heap_dump.h"

struct CommandInfo {
    const char *name, *help, *impact;
    const char *permission_class, *permission_name, *permission_action;
    jint parameter_count;
    jboolean is_enabled;
};

struct ParameterInfo {
    const char *name, *help, *type, *default_value;
    jboolean is_mandatory, is_option, may_repeat;
    jint position; /* among the arguments */
};

static char *text_of(Thread *thread, const Object *string)
{
    if (!string)
        exception_throw_plain(thread, KNOWN_NullPointerException);
    return string ? java_string_to_utf8(string) : NULL;
}

static const Command *command_of(Thread *thread, const Object *string)
{
    OWNED char *name = text_of(thread, string);
    return name ? command_named(thread, name, true) : NULL;
}

static jobjectArray command_names(JNIEnv *env)
{
    JVM_ENTRY(env);
    Commands commands = command_list(true);
    OWNED const char **names = (const char **)c_heap_allocate(commands.count, sizeof *names);
    size_t count = 0;
    VECTOR_EACH (command, commands)
        names[count++] = (*command)->name;
    VECTOR_FREE(commands);
    return JVM_RESULT(system_string_array(thread, names, count));
}

static void command_info(JNIEnv *env, jobjectArray names, struct CommandInfo *results)
{
    JVM_ENTRY(env);
    for (int32_t i = 0; i < array_length(jni_object(names)); i++) {
        const Command *command = command_of(thread, array_get(jni_object(names), i));
        if (!command)
            return;
        results[i] =
            (struct CommandInfo){.name = command->name,
                                 .help = command->help,
                                 .impact = command->impact,
                                 .permission_class = "java.lang.management.ManagementPermission",
                                 .permission_name = command->access == ACCESS_MONITOR ? "monitor" : "control",
                                 .is_enabled = true};
        while (command->parameters[results[i].parameter_count].name)
            results[i].parameter_count++;
    }
}

static void parameter_info(JNIEnv *env, jstring name, struct ParameterInfo *results)
{
    JVM_ENTRY(env);
    const Command *command = command_of(thread, jni_object(name));
    if (!command)
        return;
    jint position = 0;
    for (const Parameter *parameter = command->parameters; parameter->name; parameter++)
        *results++ =
            (struct ParameterInfo){.name = parameter->name,
                                   .help = parameter->help,
                                   .type = command_type_name(parameter->type),
                                   .default_value = parameter->type == PARAMETER_BOOLEAN ? "false" : NULL,
                                   .is_mandatory = parameter->role == ROLE_ARGUMENT,
                                   .is_option = parameter->role == ROLE_OPTION,
                                   .position = parameter->role == ROLE_OPTION ? -1 : position++};
}

static jstring execute_command(JNIEnv *env, jstring line)
{
    JVM_ENTRY(env);
    OWNED char *command = text_of(thread, jni_object(line));
    if (!command)
        return NULL;
    OWNED char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    REQUIRE(out);
    command_run(thread, command, true, out);
    REQUIRE(fclose(out) == 0);
    return thread->exception ? NULL : JVM_RESULT(java_string_from_utf8(thread, text));
}

/* The set of commands never changes, so there is nothing to announce. */
static void enable_command_notifications(JNIEnv *, jboolean)
{
}

static jint dump_heap(JNIEnv *env, jstring file, jboolean only_live)
{
    JVM_ENTRY(env);
    OWNED char *path = text_of(thread, jni_object(file));
    int error =
        path ? heap_dump(thread, (HeapDumpRequest){.path = path, .collects_first = only_live}, NULL) : 0;
    if (!error)
        return 0;
    Handle message = handle_new(thread, java_string_from_utf8(thread, strerror(error)));
    Object *exception = thread->exception ? NULL
                                          : call_library_constructor(thread, UPCALL_IOException_new,
                                                                     ARGUMENTS({.handle = message}));
    if (exception)
        thread->exception = exception;
    return -1;
}

void management_add_command_beans(Management *table)
{
    table->dump_heap = dump_heap;
    table->commands = command_names;
    table->command_info = command_info;
    table->parameter_info = parameter_info;
    table->execute_command = execute_command;
    table->enable_command_notifications = enable_command_notifications;
}
