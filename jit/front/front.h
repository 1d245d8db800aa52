/* jit/front/front.h: from bytecode to IR, inlining and speculating on the way. */
#pragma once
#include "jit/ir/compilation.h"

/* Sets Compilation.graph to a clean graph of the method, which has bytecode. Polls now and then. */
void front_build(Compilation *compilation);
