/* gc/satb.h: the references that mutators overwrite while marking runs, on their way to the marker. */
#pragma once
#include "gc/mutator.h"
#include "gc/work.h"

/* Hands over a mutator's partly filled buffer. The caller is that mutator, or has stopped the world. */
void satb_flush(Mutator *mutator);

/* Moves some of what was handed over to a marker's stack. False if there was nothing. */
bool satb_take_some(WorkStack *stack);

/* Forgets all that was handed over. */
void satb_drop(void);
