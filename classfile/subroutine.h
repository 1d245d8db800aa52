/* classfile/subroutine.h: removes jsr and ret, so that no tier has to know them. */
#pragma once
#include "base/arena.h"
#include "classfile/bytecode.h"
#include "classfile/class_file.h"

/* Only class files older than JAVA_7 can have any. */
bool subroutines_present(const Bytecode *code);

/* Replaces the verified `code` of `method` with one in `arena` that has copies of the subroutines, and
 * `original_bci`. It may be longer than 65535 bytes. Returns false, with `code` unchanged, if even one copy
 * for each chain of subroutines that call each other would exceed SUBROUTINE_COPY_LIMIT bytes. */
bool subroutines_inline(Arena *arena, const ClassFile *file, const MethodInfo *method, Bytecode *code);

enum { SUBROUTINE_COPY_LIMIT = 1 << 20 };
