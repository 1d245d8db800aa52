/* jit/ir/context_profile.h: what a method's profiling code has seen, for each place within what it inlined.
 *
 * The interpreter's profile mixes all of a method's callers, and dates from its first calls. This one is
 * taken just before it is optimised, and tells apart the copies of an inlined method. A place has the same
 * counts as in a Profile, and is named by a hash of the calls that lead to it.
 */
#pragma once
#include "runtime/model/shared_map.h"

typedef struct ContextProfile {
    SharedMap places;
} ContextProfile;
