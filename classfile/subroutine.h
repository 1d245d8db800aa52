/* classfile/subroutine.h: removes jsr and ret, so that no tier has to know them. */
#pragma once
#include "base/arena.h"
#include "classfile/bytecode.h"

/* Only class files older than JAVA_7 can have any. */
bool subroutines_present(const Bytecode *code);

/* Replaces verified `code` with a copy in `arena` that has a copy of each subroutine for each way to reach
 * it, and `original_bci`. The copy may be longer than 65535 bytes. Returns false, with `code` unchanged, if
 * subroutines nest so deeply that it would exceed SUBROUTINE_COPY_LIMIT bytes. */
bool subroutines_inline(Arena *arena, const ClassFile *file, Bytecode *code);

enum { SUBROUTINE_COPY_LIMIT = 1 << 20 };
