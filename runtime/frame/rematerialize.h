/* runtime/frame/rematerialize.h: making the objects that compiled code did without. */
#pragma once
#include "runtime/frame/compiled.h"

typedef struct Rematerialized {
    const CompiledFrame *frame; /* on the current thread's stack */
    const Site *site;
    Handle *objects; /* one for each of the site's virtuals */
} Rematerialized;

/* Allocates and fills in `objects`, with handles of the caller's scope. */
bool rematerialize(Thread *thread, const Rematerialized *state);

/* The value at any location, once that is done. Never reaches a safepoint. */
Slot rematerialize_read(const Rematerialized *state, Location location);
