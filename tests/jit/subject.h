/* tests/jit/subject.h: the classes and the method that the IR tests compile, with no VM behind them.
 *
 *     class Point { int x, y; Point next; }      class Cell extends Point {}      int[]
 */
#pragma once
#include "jit/ir/compilation.h"

/* Comes before the rest. */
void subject_start(void);

/* NULL if there is no class of that name. */
Class *subject_class(const char *name);

/* False if Point has no field of that name. */
bool subject_field(const char *name, IrAccess *access);

/* Of the subject's one method, with an empty graph. */
Compilation *subject_new_compilation(void);
