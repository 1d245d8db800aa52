/* runtime/link/resolve_ahead.h: resolving a symbolic reference before the program first uses it.
 *
 * JVMS 5.4 allows that, provided that any error is thrown only where the program uses the reference. Kiln
 * goes further, and resolves ahead only what the program cannot notice:
 *
 * (1) No class is loaded, linked or initialised, no loader is asked or constrained, and no Java code runs.
 * (2) A failure is not remembered. The first real use tries again.
 */
#pragma once
#include "runtime/model/method.h"
#include "runtime/thread/thread.h"

/* Resolves what an instruction of `from` names, if it can. `thread` is a compiler's, and is running. They
 * may reach a safepoint, and never throw. */
void resolve_ahead(Thread *thread, Method *from, const Instruction *instruction);
Class *resolve_class_ahead(ClassVersion *from, uint32_t index);

/* Whether the instruction names an entry of the pool that those could resolve. */
static inline bool resolve_ahead_applies(Opcode opcode)
{
    return (opcode >= OP_GETSTATIC && opcode <= OP_INVOKEINTERFACE) || opcode == OP_LDC || opcode == OP_NEW ||
           opcode == OP_ANEWARRAY || opcode == OP_MULTIANEWARRAY || opcode == OP_CHECKCAST ||
           opcode == OP_INSTANCEOF;
}
