/* base/options.h: what the user asked for, other than flags (base/flags.h) and logging (base/log.h).
 *
 * Start-up fills `options` in before anything else runs; from then on any thread may read it. Every text
 * lives as long as the process, and is in the platform's encoding.
 */
#pragma once
#include "base/vector.h"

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
} Options;

extern Options options;

/* NULL if it is not set. */
const char *options_property(const char *key);
