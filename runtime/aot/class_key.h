/* runtime/aot/class_key.h: how a class is known from one run to the next. Any thread may call, in any run.
 * Nothing here throws or reaches a safepoint.
 *
 * (1) A key is of a class file's bytes as they were defined, after every agent. It says nothing of the
 * loader, the supertypes or a hidden class's data, so several classes of one run may share it.
 */
#pragma once
#include "runtime/aot/key.h"
#include "runtime/model/class.h"

/* Made when it is first asked for, and freed with its version. */
typedef struct AotClass {
    AotKey key;
    _Atomic uint64_t name; /* see names.h; 0 until it is asked for */
} AotClass;

/* Bytes that lie in the module image need no digest. */
AotKey aot_key_of_class_file(const uint8_t *bytes, size_t size);

AotClass *aot_class_of(ClassVersion *version);

/* Saves making the key again, for a caller that has it from aot_key_of_class_file. */
void aot_class_set_key(ClassVersion *version, AotKey key);

static inline AotKey aot_class_key(ClassVersion *version)
{
    return aot_class_of(version)->key;
}
