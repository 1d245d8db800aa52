/* runtime/aot/part.h: when the AOT cache is opened and written, and what it then asks of the parts of the VM
 * that own its sections. tools/aot_parts.c lists those. */
#pragma once
#include "runtime/model/class.h"
#include "runtime/thread/thread.h"

/* Any of these may be NULL. */
typedef struct AotPart {
    /* In a run that uses or trains a cache, once aot_role is set. There is a heap, but no thread or class. */
    void (*start)(void);

    /* Puts what it has not put yet, since the cache is about to be written: at exit, or for jcmd, which may
     * ask again and again, and in a run that is not training too. `thread` is running and may reach
     * safepoints. So do the program's threads and the compiler's. Calls never overlap. */
    void (*gather)(Thread *thread);

    /* In training, the last chance to put what is known of a doomed class. It and the other doomed classes
     * are intact but for their mirrors. The caller is the collector, perhaps in a pause: see link/unload.h.
     */
    void (*unload)(Class *class);

    /* At the exit of a run that used a cache, if -Xlog:aot is on: logs what was used and what was not. The
     * caller is running. */
    void (*report)(void);
} AotPart;

/* Obeys the options, and may end the process. `parts` ends with NULL. */
void aot_start(const AotPart *const *parts);

void aot_unload_class(Class *class);

/* Both write all that the run has learned so far: to `path`, or for the last time to the output that the
 * options name. They return NULL, or a sentence on what went wrong, which the caller frees. `thread` is
 * running, and reaches safepoints. */
char *aot_write(Thread *thread, const char *path);
char *aot_end_training(Thread *thread);

/* That output, or NULL if there is none or it has been written. */
const char *aot_training_output(void);

/* Whether nothing would be lost by writing a cache there, although the user has not asked for that file. */
bool aot_may_replace(const char *path);

/* At the VM's exit. */
void aot_finish(Thread *thread);
