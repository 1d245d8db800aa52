#include "runtime/aot/part.h"

#include "base/aot_options.h"
#include "base/atomic_file.h"
#include "base/log.h"
#include "base/options.h"
#include "base/text.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/input.h"
#include "runtime/aot/origin.h"
#include "runtime/aot/output.h"
#include "runtime/aot/roster.h"
#include "runtime/thread/mutex.h"

#include <errno.h>
#include <unistd.h>

AotRole aot_role;

static struct {
    const AotPart *const *parts;
    bool uses_input; /* and not its base */
    /* These are absolute, since native code may change the working folder. The first is NULL once the
     * training has ended. */
    _Atomic(const char *) output;
    const char *configuration;
    Mutex writing;
} run;

#define EACH_PART(function, ...)                                \
    for (const AotPart *const *part = run.parts; *part; part++) \
        if ((*part)->function)                                  \
    (*part)->function(__VA_ARGS__)

/* ---- Writing ---- */

bool aot_may_replace(const char *path)
{
    AotFormat format = aot_file_format_at(path);
    return format == AOT_FORMAT_KILN || format == AOT_FORMAT_EMPTY;
}

static char *write_file(const char *path)
{
    AotOrigin here = aot_origin_here();
    AotWriter file = aot_output_encode(&here);
    char *fault = NULL;
    if (file.count && atomic_file_write(path, file.at, file.count))
        log_line(LOG_AOT, LOG_INFO, "Wrote %s (%zu KB)", path, file.count / KB);
    else
        fault = text_format("The AOT cache %s could not be written: %s.", path,
                            strerror(file.count ? errno : EFBIG));
    VECTOR_FREE(file);
    return fault;
}

/* The caller has the lock. `copy_path` may be NULL. */
static char *gather_and_write(Thread *thread, const char *path, const char *copy_path)
{
    EACH_PART(gather, thread);
    thread_leave_java(thread, THREAD_BLOCKED);
    char *fault = write_file(path) ?: copy_path ? write_file(copy_path) : NULL;
    thread_enter_java(thread);
    return fault;
}

char *aot_write(Thread *thread, const char *path)
{
    mutex_lock(thread, &run.writing);
    char *fault = gather_and_write(thread, path, NULL);
    mutex_unlock(&run.writing);
    return fault;
}

const char *aot_training_output(void)
{
    return run.output;
}

char *aot_end_training(Thread *thread)
{
    mutex_lock(thread, &run.writing);
    const char *path = run.output;
    char *fault = NULL;
    if (path && aot_options.refreshes_input && !aot_may_replace(path))
        fault = text_format("%s is no longer a cache of Kiln's, and is left alone.", path);
    else if (path)
        fault = gather_and_write(thread, path, run.configuration);
    if (!fault)
        run.output = NULL;
    mutex_unlock(&run.writing);
    return fault;
}

/* ---- Starting ---- */

static bool insists_on(const char *path)
{
    return aot_options.strictness == AOT_INSIST ||
           (aot_options.strictness == AOT_INSIST_IF_KILNS && aot_file_format_at(path) == AOT_FORMAT_KILN);
}

static void open_input(const char *path)
{
    AotOrigin here = aot_origin_here();
    /* A cache that is about to be made anew is no cause for a warning. */
    bool is_replaced = aot_options.refreshes_input && aot_may_replace(path);
    aot_input_keep_quiet(is_replaced || aot_options.strictness == AOT_INSIST);
    OWNED char *fault = aot_input_open(path, &here);
    aot_role.is_using = run.uses_input = !fault;
    if (!fault)
        return;
    if (insists_on(path))
        options_abort_start("The AOT cache %s cannot be used: %s.", path, fault);
    OWNED char *line = text_format("The AOT cache %s is not used: %s.%s", path, fault,
                                   aot_options.refreshes_input && !is_replaced
                                       ? " Kiln makes its own there once that file is gone."
                                       : "");
    aot_input_complain(line, is_replaced);
    if (aot_options.base_input) {
        OWNED char *base_fault = aot_input_open(aot_options.base_input, &here);
        aot_role.is_using = !base_fault;
    }
}

static void insist_on_whole_input(void)
{
    aot_input_check_all();
    if (aot_input_loss())
        options_abort_start("%s", aot_input_loss());
    aot_input_keep_quiet(false);
}

/* NULL if it could not be written. */
static const char *prepare_output(const char *path)
{
    if (!path || (aot_options.refreshes_input && !aot_may_replace(path)))
        return NULL;
    if (atomic_file_can_write(path)) {
        OWNED char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
        return folder ? text_format("%s/%s", folder, path) : path;
    }
    OWNED char *line = text_format("The AOT cache %s cannot be written: %s.", path, strerror(errno));
    if (aot_options.needs_output)
        options_abort_start("%s", line);
    /* A good cache on a file system that is read-only is as it should be. */
    aot_input_complain(line, aot_options.refreshes_input && run.uses_input && !aot_input_loss());
    return NULL;
}

[[noreturn]] static void write_and_exit(void)
{
    char *fault = run.output ? write_file(run.output) : NULL;
    if (fault)
        options_abort_start("%s", fault);
    exit(EXIT_SUCCESS);
}

void aot_start(const AotPart *const *parts)
{
    run.parts = parts;
    if (aot_options.input)
        open_input(aot_options.input);
    run.output = prepare_output(aot_options.output);
    run.configuration = prepare_output(aot_options.configuration);
    aot_role.is_training = run.output || aot_options.trains_on_demand;
    if ((aot_role.is_using || aot_role.is_training) && !aot_options.skips_program)
        EACH_PART(start);
    if (aot_role.is_using && aot_options.strictness == AOT_INSIST)
        insist_on_whole_input();
    if (aot_options.skips_program)
        write_and_exit();
}

/* ---- Running and ending ---- */

void aot_unload_class(Class *class)
{
    if (aot_role.is_training)
        EACH_PART(unload, class);
}

void aot_finish(Thread *thread)
{
    if (aot_role.is_using && log_enabled(LOG_AOT, LOG_INFO)) {
        aot_input_report();
        EACH_PART(report);
    }
    if (!run.output)
        return;
    if (aot_options.refreshes_input && run.uses_input && !aot_input_loss() && !aot_roster_is_outdated()) {
        log_line(LOG_AOT, LOG_INFO, "%s is up to date", aot_options.input);
        return;
    }
    OWNED char *fault = aot_end_training(thread);
    if (fault)
        options_warn("%s", fault);
}
