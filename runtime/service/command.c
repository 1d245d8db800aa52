#include "runtime/service/command.h"

#include "base/release.h"
#include "base/text.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

static void help(const Invocation *call);
static void describe(Thread *thread, const Command *command, FILE *out);

static const Command help_command = {
    "help",
    help,
    ACCESS_MONITOR,
    "Low",
    "List the commands, or describe one.",
    PARAMETERS({"command name", PARAMETER_STRING, ROLE_OPTIONAL_ARGUMENT, "The command to describe"},
               {"-all", PARAMETER_BOOLEAN, ROLE_OPTION, "Say what each command does"})};

static int by_name(const void *one, const void *other)
{
    return strcmp((*(const Command *const *)one)->name, (*(const Command *const *)other)->name);
}

Commands command_list(bool is_remote)
{
    static const Command *const tables[] = {command_agent_table, command_cache_table,   command_flight_table,
                                            command_heap_table,  command_process_table, command_vm_table};
    Commands commands = {0};
    VECTOR_PUSH(commands, &help_command);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Command *command = tables[i]; command->name; command++)
            if ((!is_remote || command->access != ACCESS_ATTACH_ONLY) && library_release >= command->since)
                VECTOR_PUSH(commands, command);
    qsort((void *)commands.at, commands.count, sizeof *commands.at, by_name);
    return commands;
}

const Command *command_named(Thread *thread, const char *name, bool is_remote)
{
    const Command *found = NULL;
    Commands commands = command_list(is_remote);
    VECTOR_EACH (command, commands)
        if (text_equals((*command)->name, name))
            found = *command;
    VECTOR_FREE(commands);
    if (!found)
        exception_throw(thread, KNOWN_IllegalArgumentException, "Unknown diagnostic command");
    return found;
}

void command_run(Thread *thread, const char *line, bool is_remote, FILE *out)
{
    HANDLE_SCOPE(thread);
    OWNED char *copy = text_copy(line);
    char *rest = copy;
    const char *name = command_line_next_word(&rest);
    const Command *command = name && *name != '#' ? command_named(thread, name, is_remote) : NULL;
    if (!command)
        return;
    if (text_lists("-h -help --help", ' ', rest)) {
        describe(thread, command, out);
        return;
    }
    Invocation call = {
        .thread = thread, .out = out, .is_remote = is_remote, .command = command, .line = rest};
    OWNED char *fault =
        command->describe ? NULL : command_line_parse(rest, command->parameters, &call.values);
    if (fault)
        exception_throw(thread, KNOWN_IllegalArgumentException, "%s", fault);
    else
        command->run(&call);
}

const char *command_value(const Invocation *call, const char *name)
{
    const Parameter *parameters = call->command->parameters;
    for (const Parameter *parameter = parameters; parameter->name; parameter++)
        if (text_equals(parameter->name, name))
            return call->values.at[parameter - parameters];
    FATAL("the command has no parameter %s", name);
}

char *command_path(const Invocation *call, const char *name)
{
    return (library_release >= 25 ? text_with_process_id : text_copy)(command_value(call, name));
}

bool command_load_module(Thread *thread, const char *name)
{
    Handle text = handle_new(thread, java_string_from_utf8(thread, name));
    if (!thread->exception)
        call_library(thread, UPCALL_Modules_loadModule, ARGUMENTS({.handle = text}));
    return !thread->exception;
}

const char *command_type_name(ParameterType type)
{
    return type == PARAMETER_BOOLEAN ? "BOOLEAN" : type == PARAMETER_INT ? "INT" : "STRING";
}

static void describe(Thread *thread, const Command *command, FILE *out)
{
    fprintf(out, "%s\n%s\n\nImpact: %s\n\n", command->name, command->help, command->impact);
    if (command->describe) {
        command->describe(thread, command, out);
        return;
    }
    fprintf(out, "Syntax: %s", command->name);
    for (const Parameter *parameter = command->parameters; parameter->name; parameter++) {
        const char *value = parameter->type == PARAMETER_BOOLEAN ? "" : "=<value>";
        if (parameter->role == ROLE_OPTION)
            fprintf(out, " [%s%s]", parameter->name, value);
        else
            fprintf(out, parameter->role == ROLE_ARGUMENT ? " <%s>" : " [<%s>]", parameter->name);
    }
    fputc('\n', out);
    for (const Parameter *parameter = command->parameters; parameter->name; parameter++)
        fprintf(out, "\t%s : %s (%s)\n", parameter->name, parameter->help,
                command_type_name(parameter->type));
}

static void help(const Invocation *call)
{
    const char *name = command_value(call, "command name");
    if (name) {
        const Command *command = command_named(call->thread, name, call->is_remote);
        if (command)
            describe(call->thread, command, call->out);
        return;
    }
    fputs("The following commands are available:\n", call->out);
    Commands commands = command_list(call->is_remote);
    VECTOR_EACH (command, commands) {
        fprintf(call->out, "%s\n", (*command)->name);
        if (command_value(call, "-all"))
            fprintf(call->out, "\t%s\n", (*command)->help);
    }
    VECTOR_FREE(commands);
    fputs("\nFor more information about a specific command use 'help <command>'.\n", call->out);
}
