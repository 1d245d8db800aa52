/* runtime/interp/op_trace.h: samples the runs of ops that could be fused, for tools/choose_pairs.py.
 *
 * Only a build with -Dop_trace=true has it. That writes to the file that KILN_OP_TRACE names, one run to a
 * line, and looks at one stretch of ops in every KILN_OP_TRACE_PERIOD.
 */
#pragma once
#include "runtime/interp/cell.h"

/* The op at `cell` has run. `next` is where it went on, or NULL if no fusion could have followed it there. */
void op_trace_note(const char *name, const Cell *cell, const Cell *next);
