/* runtime/code/tier_policy.h: how the runtime asks for compiled code. Start-up fills the table in. */
#pragma once
#include "runtime/code/code.h"

/* No function here throws. The table is empty under -Xint, and the interpreter then neither counts nor
 * profiles; it is also empty early in start-up. */
typedef struct TierPolicy {
    /* A method's countdown ran out at a call, with the new frame built but no instruction run and no lock
     * taken. The policy resets the countdown, and may give the method a profile, which the interpreter
     * fills from then on, or code, which the interpreter then runs in place of the frame. */
    void (*called)(Thread *thread, Method *method);

    /* The same at a back edge to `bci`, in a frame with `lock_count` holds. Returns the code to go on in,
     * or NULL; no safepoint may pass before it is entered. */
    Code *(*looped)(Thread *thread, Method *method, uint32_t bci, uint32_t lock_count);

    /* A frame of `code` is leaving for the interpreter of its own accord: by a failed speculation, or by an
     * exit that the compiler expected to be taken. The policy may retire the code. It must not reach a
     * safepoint. */
    void (*exited)(Code *code, bool is_expected);

    /* May be NULL. Hears of every deoptimization, with the place and cause that -Xlog:deoptimization gives.
     * It must not reach a safepoint. */
    void (*deoptimized)(const Code *code, Method *method, uint32_t bci, const char *cause);

    /* `code` stopped being in use, because other code has replaced it or for any other reason. Called with
     * the code cache's lock held, and perhaps at a safepoint, so it must not block. */
    void (*retired)(Code *code, bool is_replaced);

    /* Time spent compiling, over all threads. The compiler adds to it, and the management beans report it. */
    _Atomic int64_t compiling_nanos;
} TierPolicy;

extern TierPolicy tier_policy;
