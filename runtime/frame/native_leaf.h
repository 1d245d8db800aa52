/* runtime/frame/native_leaf.h: recognising native functions that need less than a whole call of native code.
 *
 * Such a call changes the thread's state twice, and then reads the processor's settings (thread/border.h).
 * For a small function that is nearly all of its time. So the compiler reads the function's machine code.
 *
 * A leaf calls nothing, not even the kernel, and has no instruction that writes a setting. It can neither use
 * JNI nor make an upcall. If it has no loop either, it cannot hold up a safepoint for longer than an access
 * by Unsafe can, and the thread may stay running.
 */
#pragma once
#include "base/basics.h"

typedef enum LeafKind : uint8_t {
    LEAF_NONE, /* also if in doubt: for code that is large or not part of a loaded library */
    LEAF_WITH_LOOPS,
    LEAF_BOUNDED,
} LeafKind;

/* Takes any address. It may wait for the dynamic linker, so the caller must not be running. */
LeafKind native_leaf_kind(const void *function);

/* The part of that which depends on the machine. It reads nothing outside `start` to `end`. */
LeafKind native_leaf_kind_within(const uint8_t *function, const uint8_t *start, const uint8_t *end);
