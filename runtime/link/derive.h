/* runtime/link/derive.h: building the structures of a class whose supertypes are loaded and checked. */
#pragma once
#include "runtime/model/known.h"
#include "runtime/thread/thread.h"

/* Returns the class, which has no mirror yet. `draft` is as supertypes_resolve leaves it, with its space. */
Class *derive_class(Thread *thread, Class *draft, KnownClass known);

/* metaspace_add_class, but if the class range is full it unloads what it can, and then throws. */
Class *derive_place_class(Thread *thread, const Class *draft);
