/* runtime/link/subtyping.h: filling in what class_is_subtype reads. */
#pragma once
#include "runtime/model/class.h"

/* `class` has its name and its final address. It is a subtype of `parent`, whose display it extends, and of
 * `others`. `parent` is NULL for Object and the primitives. Never reaches a safepoint. */
void subtyping_set_up(Class *class, const Class *parent, Class *const *others, uint32_t other_count);
