/* runtime/link/resolve.h: resolving symbolic references (JVMS 5.4.3). Nothing here initialises a class.
 *
 * A result is recorded for model/pool.h, and asking again is one hash lookup. A LinkageError is recorded too,
 * and is thrown anew at each later attempt. The exception is a field or method that fails to resolve in a
 * class that did: it is looked up again.
 */
#pragma once
#include "runtime/model/pool.h"
#include "runtime/thread/thread.h"

Class *resolve_class(Thread *thread, ClassVersion *from, uint32_t index);
/* Makes an unresolved Class entry mean `class`, whatever it names, and keeps that alive as long as
 * `written`, a class that the VM wrote. */
bool resolve_bind_class(Thread *thread, Class *written, uint32_t index, Class *class);
/* For `new`: InstantiationError if it is abstract. */
Class *resolve_instantiable_class(Thread *thread, ClassVersion *from, uint32_t index);
/* For a handler that the pending exception has reached. The exception stays pending, unless resolution fails:
 * then the error takes its place. */
Class *resolve_catch_type(Thread *thread, ClassVersion *from, uint32_t index);

/* With the linking checks of JVMS 6.5 for `opcode`. */
Field *resolve_field(Thread *thread, Method *from, uint32_t index, Opcode opcode);

/* Any of the five invoke instructions, in method_bytecode(from). The result lasts as long as `from`. */
const CallTarget *resolve_call(Thread *thread, Method *from, const Instruction *invoke);

/* What ldc pushes, and its computed type. An object is good until the next safepoint. */
bool resolve_constant(Thread *thread, ClassVersion *from, uint32_t index, BasicType *type, Slot *value);

/* The three below look a member up by name in `named` and its supertypes, and throw NoSuchFieldError,
 * NoSuchMethodError or IncompatibleClassChangeError. Unless `from` is NULL they also check its access to
 * the member, and the loader constraints. */

Field *resolve_field_by_name(Thread *thread, Class *from, Class *named, const Symbol *name,
                             const Symbol *descriptor);

/* JVMS 5.4.3.4 if `is_interface`, else 5.4.3.3; `named` must be of that kind. A signature-polymorphic
 * method comes out as it is declared: see method_is_signature_polymorphic. */
Method *resolve_method_by_name(Thread *thread, Class *from, Class *named, const Symbol *name,
                               const Symbol *descriptor, bool is_interface);

/* What an instruction `opcode` in `from` would call. Links `named`. Signature-polymorphic methods are left
 * as above. */
bool resolve_call_by_name(Thread *thread, Class *from, Opcode opcode, Class *named, const Symbol *name,
                          const Symbol *descriptor, bool is_interface, CallTarget *target);

/* The loader constraints alone, of `from`'s use of `field`. Throws LinkageError. */
bool resolve_constrain_field(Thread *thread, const Class *from, const Field *field);

/* A call of an adapter. `method` is static, and its holder is initialised or on its way. */
typedef struct Adapter {
    Method *method;
    Object *appendix; /* or NULL; good until the next safepoint */
} Adapter;
