/* tests/jit/evaluator.h: runs a graph, so that a test can see whether a pass kept its meaning.
 *
 * A call stands for unknown code: it sees all that it is handed, and adds one to the first field of every
 * object that has ever been within reach of such code. A volatile load lets another thread do the same.
 */
#pragma once
#include "tests/jit/reader.h"

/* How many sets of arguments there are to try. A number takes its samples, or else a few small values. A
 * reference takes null, unless it cannot be, and each of two objects that all the parameters share. */
uint32_t evaluator_input_count(const IrProgram *program);

/* Returns, as text that the caller frees, all that could be observed of a run of `program` on one of those:
 * its calls, its result or the frame state in which it deoptimizes, and what became of its arguments.
 *
 * `original` is the same program before any pass. It plays the interpreter: when a speculation made ahead of
 * a loop fails, it carries on from that loop's POLL.
 *
 * The text has "FAULT" in it if the run did what compiled code must not: an access out of bounds, a value
 * outside its stamp, or too long a run without a safepoint. */
char *evaluator_run(const IrProgram *program, const IrProgram *original, uint32_t input);
