/* runtime/link/redefine.h: giving loaded classes new class files, for agents. See model/version.h for the
 * result. */
#pragma once
#include "classfile/revision.h"
#include "runtime/thread/thread.h"

typedef struct Redefinition {
    Class *class; /* the caller keeps it alive */
    /* NULL for a retransformation, which starts from what the retransforming agents were last given. */
    const uint8_t *bytes;
    size_t length;
} Redefinition;

/* Neither an array, a primitive type nor a hidden class is. */
bool redefine_is_possible(const Class *class);

/* Redefines all of the classes at one instant, or none. A change of shape is returned, and any other fault is
 * thrown, as when a class is defined and linked. Runs agents and class loaders. */
ShapeChange redefine_classes(Thread *thread, const Redefinition *batch, size_t count);
