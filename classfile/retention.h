/* classfile/retention.h: the locals that still hold a reference, whether or not it will be read.
 *
 * Java lets a VM collect what only a dead local refers to. But HotSpot's interpreter does not, and code that
 * runs once relies on that: it keeps a FileLock or a Logger in a local of main, and never names it again.
 */
#pragma once
#include "classfile/flow.h"

typedef struct Retention Retention;

/* `at_entry` has the type of each local as the method starts. `flow` must last as long as the result. */
const Retention *retention_analyse(Arena *arena, const Flow *flow, const BasicType *at_entry);

/* Sets TYPE_OBJECT in `types` for each local that was last given a reference on every path to `bci`, and
 * leaves the others alone. */
void retention_add_references(const Retention *retention, uint32_t bci, BasicType *types);
