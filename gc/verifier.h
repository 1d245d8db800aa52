/* gc/verifier.h: checks of the heap's invariants. The caller holds the collection lock and has stopped the
 * world. */
#pragma once
#include "gc/object.h"

/* Visits every object that may be read: all but fillers, and the dead that await scrubbing. */
void verifier_each_object(void (*visit)(Object *object, void *context), void *context);

/* Checks every header, reference and root, and the card tables. A fault is fatal, and names `when`
 * and `id`. */
void verifier_run(const char *when, uint32_t id);
