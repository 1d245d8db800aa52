/* classfile/frame_size.h: how large a frame code really needs, for code that no verifier has seen.
 *
 * Every tier sizes its frames and tables by max_locals and max_stack. Generators that are run without
 * verification often understate them, and the stock JVM lets much of that pass.
 */
#pragma once
#include "classfile/bytecode.h"

/* Raises max_locals to cover every local that the code names. */
void frame_size_fit_locals(Bytecode *code);

/* Raises max_stack to the greatest depth that the code reaches. It has no subroutines, and its locals fit. */
void frame_size_fit_stack(Bytecode *code, const ClassFile *file);
