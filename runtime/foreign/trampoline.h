/* runtime/foreign/trampoline.h: addresses that C can call as functions of any type.
 *
 * Any thread may call these. Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "runtime/thread/c_call.h"

typedef struct TrampolineTarget TrampolineTarget;

/* The start of whatever a trampoline leads to. `run` gets the places of the C call, and leaves the result in
 * `registers`, as c_call does. */
struct TrampolineTarget {
    void (*run)(const TrampolineTarget *target, Slot registers[REGISTER_PLACES], const Slot *stack);
};

/* NULL if there is no memory. */
void *trampoline_new(TrampolineTarget *target);

/* Returns its target. Calls that have reached that may go on. A later one ends the process with a report,
 * until the address is given out again. */
TrampolineTarget *trampoline_free(void *trampoline);
