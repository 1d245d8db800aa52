/* classfile/null_message.h: says what was null, in the words of JEP 358. */
#pragma once
#include "classfile/bytecode.h"
#include "classfile/class_file.h"

/* For a NullPointerException that was made at `bci` of `code`, which is verified and has no subroutines.
 * NULL if the instruction there cannot have thrown it itself. The caller frees the result. */
char *null_message_build(const ClassFile *file, const MethodInfo *method, const Bytecode *code, uint32_t bci);
