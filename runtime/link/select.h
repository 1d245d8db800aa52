/* runtime/link/select.h: looking members up, and selecting the method that a call runs (JVMS 5.4.6).
 *
 * How a method dispatches depends on that method alone: see method_call_kind. A vtable holds only methods
 * of classes. A default method, or an interface's method that an abstract class leaves open, is always
 * reached through the interface table, even by invokevirtual.
 */
#pragma once
#include "runtime/model/pool.h"
#include "runtime/thread/thread.h"

/* The lookups of JVMS 5.4.3.2 to 5.4.3.4 with no check: NULL if there is none. They never throw. */
Field *select_lookup_field(const Class *class, const Symbol *name, const Symbol *descriptor);
Method *select_lookup_method(const Class *class, const Symbol *name, const Symbol *descriptor);

/* What an instance of `receiver` runs for a call of `method`, of any CallKind; never an abstract method.
 * For an interface's method this fills the interface table, so try class_cached_interface_target first.
 * Throws AbstractMethodError, IncompatibleClassChangeError or IllegalAccessError, and reaches a safepoint
 * only then. `named` is the class that the call names, or NULL for the method's holder. */
Method *select_method(Thread *thread, Class *receiver, Method *method, const Class *named);

/* The same for a compiler: NULL where that would throw. Any thread may call. `receiver` is linked. */
Method *select_method_or_null(Class *receiver, Method *method);

/* JVMS 5.4.6 alone, for an interface's method: the result may be abstract or not public, and is not cached.
 * NULL if there is none, or no single one. Any thread may call. */
Method *select_interface_target(const Class *receiver, const Method *method);

/* What invokespecial runs for `method` if its lookup starts at `class` (JVMS 6.5). Throws as
 * select_method. */
Method *select_special(Thread *thread, const Class *class, Method *method);

/* For a receiver that fails a CallTarget's `receiver_bound`. */
void select_throw_bad_receiver(Thread *thread, const CallTarget *target, const Class *receiver);

/* For entering an abstract method. `receiver` may be NULL. */
void select_throw_abstract(Thread *thread, const Method *method, const Class *receiver);
