/* jit/front/front.h: from bytecode to IR, inlining and speculating on the way. */
#pragma once
#include "jit/ir/compilation.h"

/* Sets Compilation.graph to a clean graph of the method, which has bytecode; or, if that would take more than
 * the parser's budget, sets Compilation.failure. */
void front_build(Compilation *compilation);
