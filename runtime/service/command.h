/* runtime/service/command.h: the diagnostic commands, which jcmd and the DiagnosticCommand bean run. */
#pragma once
#include "base/flags.h"
#include "runtime/model/known.h"
#include "runtime/service/command_line.h"
#include "runtime/thread/thread.h"

#include <stdio.h>

typedef struct Invocation {
    Thread *thread;
    FILE *out; /* in memory, so it never blocks */
    bool is_remote;
    const struct Command *command;
    const char *line; /* what follows the command's name */
    ParameterValues values;
} Invocation;

/* What a JMX client needs, under a security manager. */
typedef enum CommandAccess : uint8_t { ACCESS_MONITOR, ACCESS_CONTROL, ACCESS_ATTACH_ONLY } CommandAccess;

typedef struct Command {
    const char *name;
    void (*run)(const Invocation *call); /* may throw */
    CommandAccess access;
    const char *impact;
    const char *help;
    const Parameter *parameters;
    int since; /* the first release that has it, unless all do */
    /* Only of a command that parses its own line, and so gets no `values`: writes its help. May throw. */
    void (*describe)(Thread *thread, const struct Command *command, FILE *out);
} Command;

#define PARAMETERS(...) .parameters = ((const Parameter[]){__VA_ARGS__ __VA_OPT__(, ){0}})

/* Each ends with a null name. */
extern const Command command_agent_table[], command_cache_table[], command_flight_table[],
    command_heap_table[], command_process_table[], command_vm_table[];

typedef VECTOR(const Command *) Commands;

/* By name. The caller frees the result. */
Commands command_list(bool is_remote);
/* Throws IllegalArgumentException if there is none. */
const Command *command_named(Thread *thread, const char *name, bool is_remote);

/* Runs one line, unless that is blank or starts with #. A faulty one is an IllegalArgumentException. */
void command_run(Thread *thread, const char *line, bool is_remote, FILE *out);

/* What was given for a parameter of the running command: see ParameterValues. */
const char *command_value(const Invocation *call, const char *name);
/* The same for a file's name that must be given. From 25 on, %p is the process id. The caller frees it. */
char *command_path(const Invocation *call, const char *name);

/* A command's module may not be among those that the application resolved at start-up. */
bool command_load_module(Thread *thread, const char *name);

const char *command_type_name(ParameterType type);

/* These three also serve operations of the attach protocol. The first writes the bytes that a static method
 * of the library returns. The second takes a level as the user gave it, or NULL, and throws
 * unless that is 1 to 9. */
void command_write_result(Thread *thread, KnownUpcall method, FILE *out);
int command_gzip_level(Thread *thread, const char *text);
void command_load_agent(Thread *thread, const char *library, bool is_path, const char *agent_options,
                        FILE *out);
