/* base/options.h: what the user asked for, other than flags (base/flags.h) and logging (base/log.h).
 *
 * Start-up fills `options` in before anything else runs; from then on any thread may read it. Every text
 * lives as long as the process, and is in the platform's encoding.
 */
#pragma once
#include "base/vector.h"

#define VM_NAME "OpenJDK 64-Bit Kiln VM"

typedef struct Property {
    const char *key;
    const char *value;
} Property;

/* --patch-module=module=path */
typedef struct ModulePatch {
    const char *module;
    const char *path; /* folders and jars, joined by colons */
} ModulePatch;

/* -ea:name or -da:name. */
typedef struct AssertionDirective {
    const char *name; /* with dots; a package's lacks its "...", so the unnamed one is empty */
    bool is_package;
    bool enabled;
} AssertionDirective;

/* -agentlib and -agentpath. -javaagent:X is -agentlib:instrument=X. */
typedef struct Agent {
    const char *library;
    const char *options; /* NULL if none */
    bool is_path;
} Agent;

typedef struct Options {
    const char *java_home;
    const char *boot_append; /* -Xbootclasspath/a: folders and jars, joined by colons; NULL if none */
    VECTOR(ModulePatch) patches;
    VECTOR(Property) properties; /* each key once, the VM's own too */
    VECTOR(Agent) agents;
    VECTOR(const char *) arguments; /* as RuntimeMXBean.getInputArguments reports them */

    VECTOR(AssertionDirective) assertions; /* in the order given */
    bool user_assertions;                  /* -ea */
    bool system_assertions;                /* -esa */

    bool enable_preview;
    bool disable_finalization;
    bool management_agent; /* a com.sun.management property asks for it */
} Options;

extern Options options;

/* NULL if it is not set. */
const char *options_property(const char *key);

/* For start-up only. Neither text is copied. */
void options_set_property(const char *key, const char *value);

/* Reads the options from every source into `options`, `flags` and the log, once. False, after saying why, if
 * one is refused. Options that only print something end the process. A `forgiving` parse skips unknown ones
 * that start with -X or an underscore. */
bool options_parse(const char *java_home, const char *const *arguments, size_t count, bool forgiving);

/* The text of a file that an option names, without any byte order mark. NULL, after saying why, if it cannot
 * be read. `kind` is for that message. The caller frees the result. */
char *options_read_file(const char *kind, const char *path);

/* One line on standard error, unless -XX:-PrintWarnings. */
void options_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* Undoes a parse, so that another may follow. Its few texts are not freed. */
void options_reset(void);
void options_warn_without_effect(const char *const *names, size_t count);

/* Ends the process as HotSpot does when it cannot start: a message on stdout, and status 1. */
[[noreturn]] void options_abort_start(const char *format, ...) PRINTF_LIKE(1, 2);
