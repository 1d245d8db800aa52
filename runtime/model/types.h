/* runtime/model/types.h: the names that all of the runtime shares. */
#pragma once
#include "classfile/descriptor.h"
#include "classfile/symbol.h"
#include "gc/object.h"

typedef struct Class Class;
typedef struct ClassVersion ClassVersion;
typedef struct Code Code;
typedef struct Field Field;
typedef struct Loader Loader;
typedef struct Metaspace Metaspace;
typedef struct Method Method;
typedef struct Module Module;
typedef struct Package Package;
typedef struct Thread Thread;

/* A Java value. Booleans, bytes, chars and shorts are widened to `i`; the upper half of an `i` or `f` is
 * garbage. Among locals and operands a long or double takes two slots and lies in the first. */
typedef union Slot {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    Object *object;
} Slot;
