/* runtime/jni/critical.h: a thread's critical sections, in which native code reaches an array's or a string's
 * elements.
 *
 * HotSpot only counts them, so libraries get away with releasing under the wrong name: another array, null,
 * or a pointer that they have moved. Therefore the thread remembers what it was lent. A release ends the loan
 * of the elements that it names, if there is one, and the last release ends them all.
 *
 * The thread is running. Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "runtime/thread/thread.h"

/* Pins `array`, and returns its elements. */
void *critical_lend_elements(Thread *thread, Object *array);

/* Takes over `copy`, which came from check_lend, and returns it. NULL begins no section. */
void *critical_lend_copy(Thread *thread, void *copy);

void critical_release(Thread *thread, const void *elements);
