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
#include "runtime/thread/mutex.h"

#include <errno.h>

AotRole aot_role;

static const AotPart *const *all_parts;

#define EACH_PART(function, ...)                                \
    for (const AotPart *const *part = all_parts; *part; part++) \
        if ((*part)->function)                                  \
    (*part)->function(__VA_ARGS__)

void aot_start(const AotPart *const *parts)
{
    all_parts = parts;
    aot_role.is_training = aot_options.output;
    if (aot_options.input) {
        AotOrigin here = aot_origin_here();
        OWNED char *fault = aot_input_open(aot_options.input, &here);
        if (fault)
            options_warn("The AOT cache %s is not used: %s.", aot_options.input, fault);
        aot_role.is_using = !fault;
    }
    if (aot_role.is_using || aot_role.is_training)
        EACH_PART(start);
}

void aot_unload_class(Class *class)
{
    if (aot_role.is_training)
        EACH_PART(unload, class);
}

char *aot_write(Thread *thread, const char *path)
{
    static Mutex writing;
    mutex_lock(thread, &writing);
    EACH_PART(gather, thread);
    thread_leave_java(thread, THREAD_BLOCKED);
    AotOrigin here = aot_origin_here();
    AotWriter file = aot_output_encode(&here);
    char *fault = !file.count                                    ? text_copy("it would be larger than 1 GB")
                  : atomic_file_write(path, file.at, file.count) ? NULL
                                                                 : text_copy(strerror(errno));
    if (!fault)
        log_line(LOG_AOT, LOG_INFO, "Wrote %s (%zu KB)", path, file.count / KB);
    VECTOR_FREE(file);
    mutex_unlock(&writing);
    thread_enter_java(thread);
    return fault;
}

void aot_finish(Thread *thread)
{
    if (aot_role.is_using && log_enabled(LOG_AOT, LOG_INFO)) {
        aot_input_report();
        EACH_PART(report);
    }
    OWNED char *fault = aot_options.output ? aot_write(thread, aot_options.output) : NULL;
    if (fault)
        options_warn("The AOT cache %s could not be written: %s.", aot_options.output, fault);
}
