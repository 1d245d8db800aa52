/* jit/llvm/llvm.h: the back end for the hottest code. Several threads may use it at once. */
#pragma once
#include "jit/lower/backend.h"

/* Whether LLVM can be expected to finish this lowered graph in a few seconds. */
bool llvm_is_within_budget(const Graph *graph);

/* The first call loads LLVM. A transcript is given the graph's digest and the code's image. */
Backend llvm_compile;

/* For a replay, whose transcript has those two. It fails unless the digest is this graph's, and never
 * loads LLVM. */
Backend llvm_reuse;

/* Gives back the memory that LLVM holds between compilations. It may take some milliseconds. */
void llvm_rest(void);
