#include "runtime/aot/roster.h"

#include "base/log.h"
#include "base/text.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/class_key.h"
#include "runtime/aot/output.h"
#include "runtime/model/loader.h"

/* A hidden class follows from its host, and its bytes may differ in each run by a counter in its name. */
static bool belongs(const Class *class)
{
    return class->file && !class->is_hidden;
}

static void enrol(Class *class)
{
    if (belongs(class))
        aot_put(AOT_CLASSES, aot_class_key(&class->first_version), NULL, 0);
}

static void enrol_doomed(Class *class)
{
    static _Atomic size_t doomed_count;
    if (belongs(class) && doomed_count++ < AOT_SECTION_MOST_DOOMED)
        enrol(class);
}

static void enrol_visited(Class *class, void *)
{
    enrol(class);
}

static void gather(Thread *)
{
    loader_each_class(enrol_visited, NULL);
}

typedef struct RosterCount {
    uint32_t loaded, unknown;
} RosterCount;

/* Apart, since the JDK's many classes would hide a small program that has changed entirely. */
typedef struct RosterFit {
    RosterCount program, jdk;
    bool lists_unknown;
} RosterFit;

static void count(Class *class, void *context)
{
    if (!belongs(class))
        return;
    RosterFit *fit = context;
    RosterCount *kind = class->is_stock ? &fit->jdk : &fit->program;
    bool is_unknown = !aot_contains(AOT_CLASSES, aot_class_key(&class->first_version));
    kind->loaded++;
    kind->unknown += is_unknown;
    if (is_unknown && fit->lists_unknown) {
        OWNED char *name = class_external_name(class);
        log_line(LOG_AOT, LOG_DEBUG, "New or changed since training: %s", name);
    }
}

bool aot_roster_is_outdated(void)
{
    /* A program that numbers its proxies differently in each run always has a few. Chosen, not measured. */
    enum { CLASSES_PER_UNKNOWN = 50 };
    RosterFit fit = {};
    loader_each_class(count, &fit);
    return fit.program.unknown * CLASSES_PER_UNKNOWN > fit.program.loaded ||
           fit.jdk.unknown * CLASSES_PER_UNKNOWN > fit.jdk.loaded;
}

static void report(void)
{
    RosterFit fit = {.lists_unknown = log_enabled(LOG_AOT, LOG_DEBUG)};
    loader_each_class(count, &fit);
    log_line(LOG_AOT, LOG_INFO,
             "New or changed since training: %u of the program's %u classes, %u of the JDK's %u",
             fit.program.unknown, fit.program.loaded, fit.jdk.unknown, fit.jdk.loaded);
}

const AotPart aot_roster_part = {.gather = gather, .unload = enrol_doomed, .report = report};
