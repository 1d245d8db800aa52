/* runtime/thread/upcalls.h: what the lower rooms need of the higher ones. Start-up fills it in. */
#pragma once
#include "runtime/model/known.h"
#include "runtime/model/method.h"
#include "runtime/thread/thread.h"

/* One for each argument, a long or double too. The small integers are widened to `i`. */
typedef union Argument {
    int32_t i;
    int64_t j;
    float f;
    double d;
    Handle handle;
} Argument;

typedef struct Upcalls {
    /* Runs exactly `method`, whose holder is initialised or on its way. The receiver comes first. */
    Slot (*call)(Thread *thread, Method *method, const Argument *arguments);
    /* Loads and initialises a class of the boot loader. */
    Class *(*boot_class)(Thread *thread, const char *name);
    /* Binds a native method if need be, and calls it. `arguments` are as for a Builtin. */
    Slot (*call_native)(Thread *thread, Method *method, Slot *arguments);
    /* Throws the InternalError that POLL_FAULT stands for. */
    void (*throw_memory_fault)(Thread *thread);
    /* Does what the flags ask for when memory runs out, before the error is thrown. May be NULL. */
    void (*out_of_memory)(Thread *thread, const char *message);
    /* Writes the heap to HeapDumpPath. The caller has stopped the world. */
    void (*dump_heap)(void);
    /* An OutOfMemoryError with the current stack that takes no room, or NULL. May itself be NULL. */
    Object *(*reserved_error)(Thread *thread);
    /* For every new thread's JNIEnv. */
    const struct JNINativeInterface_ *jni_functions;
} Upcalls;

extern Upcalls upcalls;
