/* gc/snapshot.h: the references that mutators overwrite while marking runs, on their way to the marker. */
#pragma once
#include "gc/mutator.h"
#include "gc/roots.h"

/* Hands over a mutator's partly filled buffer. The caller is that mutator, or has stopped the world. */
void snapshot_flush(Mutator *mutator);

/* Visits and frees one buffer that was handed over. False if there was none. With no visitor it only frees.
 */
bool snapshot_drain_one(RootVisitor *visitor);
