/* runtime/thread/preemption.h: the rest of a runtime function that unmounts its virtual thread instead of
 * blocking. See Hooks.preempt. */
#pragma once
#include "runtime/thread/thread.h"

typedef struct Preemption {
    /* The frames are frozen and the locks saved, and the carrier is about to go on. It must not reach a
     * safepoint. */
    void (*unmounted)(Thread *thread, struct Preemption *preemption);

    /* A carrier is about to mount the virtual thread. If this returns false, it stays as it is. It must not
     * reach a safepoint. */
    bool (*may_resume)(Thread *thread, struct Preemption *preemption);

    /* The thread has its locks again, and its frames can be walked, but none has run. When this returns, the
     * frames go on as if the preempted function had. It may throw only if that was a builtin. */
    void (*resumed)(Thread *thread, struct Preemption *preemption);
} Preemption;
