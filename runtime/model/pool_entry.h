/* runtime/model/pool_entry.h: how ClassVersion.pool is keyed and what it holds, for pool.c and link/.
 *
 * The pool is a map and not an array, because a program resolves few of a class's entries, and some of them
 * once for each opcode or instruction.
 *
 *   key   | bci:24 | method:16 | opcode:8 | index:16 |
 *
 * A Class entry maps to its Class, a Fieldref to its Field, a call to its CallTarget and any other constant
 * to a PoolConstant. A value with POOL_FAILED set is link/'s record of the error.
 */
#pragma once
#include "runtime/model/pool.h"
#include "runtime/model/version.h"

enum : uintptr_t { POOL_FAILED = 1 };

typedef struct PoolConstant {
    uint32_t handle;
    BasicType type; /* computed */
    Slot value;     /* of a primitive */
} PoolConstant;

static inline uintptr_t pool_call_key(const Method *from, const Instruction *invoke)
{
    uintptr_t key = invoke->index | (uintptr_t)invoke->opcode << 16;
    if (invoke->opcode == OP_INVOKEDYNAMIC)
        key |= (uintptr_t)method_index(from) << 24 | (uintptr_t)invoke->bci << 40;
    return key;
}

/* Why an instruction may not use the field that it has resolved (JVMS 6.5). */
typedef enum FieldMisuse {
    FIELD_FITS,
    FIELD_OF_WRONG_KIND,
    FIELD_FINAL_IN_OTHER_CLASS,
    FIELD_FINAL_OUTSIDE_INITIALIZER,
} FieldMisuse;

FieldMisuse pool_check_field(const Method *from, const Field *field, Opcode opcode);
