/* runtime/frame/native_leaf.h: recognising native functions that cannot change the processor's settings.
 *
 * After a call of native code, Java must see whether that changed its settings (thread/border.h). On AMD's
 * processors no two such checks can be less than 20 cycles apart, which is longer than the whole call of a
 * small function. So the compiler reads the function's machine code, and leaves the check out for a leaf: a
 * function that calls nothing, not even the kernel, and has no instruction that writes a setting. A leaf
 * cannot use JNI either.
 */
#pragma once
#include "base/basics.h"

/* False if in doubt: for code that is large or not part of a loaded library, and for any other address. It
 * may wait for the dynamic linker, so the caller must not be running. */
bool native_leaf_is(const void *function);

/* The part of that which depends on the machine. It reads nothing outside `start` to `end`. */
bool native_leaf_is_within(const uint8_t *function, const uint8_t *start, const uint8_t *end);
