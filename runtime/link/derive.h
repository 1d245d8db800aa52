/* runtime/link/derive.h: building the structures of a class whose supertypes are loaded and checked. */
#pragma once
#include "runtime/model/known.h"

/* Returns the class, which has no mirror yet, or NULL if the class range is full. `draft` is as
 * supertypes_resolve leaves it, with its space. Never reaches a safepoint. */
Class *derive_class(Class *draft, KnownClass known);
