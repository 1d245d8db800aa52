/* runtime/link/link.h: linking and initialising classes (JVMS 5.4.1, 5.4.2, 5.5).
 *
 * The caller keeps the class alive. Arrays and primitives are born initialised.
 */
#pragma once
#include "runtime/model/class.h"
#include "runtime/thread/thread.h"

/* Verifies the class and its supertypes, and puts them into the hierarchy. */
bool link_class(Thread *thread, Class *class);

/* The part of that which each version of a class needs: verifies its methods, and readies them for every
 * tier. */
bool link_check_code(Thread *thread, const ClassVersion *version);

bool link_and_initialize_slowly(Thread *thread, Class *class);

/* Links it first. True also while this very thread is initialising it: so test class_is_initialized before
 * leaving this call out for good. */
static inline bool link_and_initialize(Thread *thread, Class *class)
{
    return LIKELY(class_is_initialized(class)) || link_and_initialize_slowly(thread, class);
}
