/* runtime/aot/roster.h: which classes a cache was trained on, and so how well it fits this run. Its section
 * has an empty entry for each. Starting from a cache does not read it. */
#pragma once
#include "runtime/aot/part.h"

/* Whether so many loaded classes are new to the cache in use that it is worth writing again. The caller is
 * running. */
bool aot_roster_is_outdated(void);

extern const AotPart aot_roster_part;
