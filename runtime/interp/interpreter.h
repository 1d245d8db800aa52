/* runtime/interp/interpreter.h: the bytecode interpreter. Others reach it through the tables that it fills.
 */
#pragma once

/* Fills in `interpreter` and upcalls.call. The flags are final; nothing else need have started. */
void interpreter_start(void);
