/* runtime/frame/rematerialize.h: making the objects that compiled code did without. */
#pragma once
#include "runtime/frame/compiled.h"

typedef struct Rematerialized {
    const CompiledFrame *frame; /* on the current thread's stack */
    Site *site;
    Object **objects; /* adjacent handles: the site's virtuals, then the other references that it names */
} Rematerialized;

/* Sets `objects`, in the caller's handle scope. Before it allocates, it copies the site's references to
 * handles and changes their locations to say so: at a guard they need not be roots. */
bool rematerialize_objects(Thread *thread, Rematerialized *state);

/* The value at any location, once that is done. Never reaches a safepoint. */
Slot rematerialize_read(const Rematerialized *state, Location location);
