/* runtime/link/kept.h: the objects that a class keeps alive, in an array that its mirror holds.
 *
 * Each has a number, for pool_object. No number is 0.
 */
#pragma once
#include "runtime/thread/thread.h"

/* Keeps `object` alive as long as `version`. Returns its number, or 0 after throwing. */
uint32_t kept_add(Thread *thread, ClassVersion *version, Handle object);

/* Lets go of what a dead version kept, and frees its numbers for other versions. The world is stopped,
 * marking is over, and the class is alive. */
void kept_release(const ClassVersion *version);
