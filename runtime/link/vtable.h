/* runtime/link/vtable.h: overriding (JVMS 5.4.5), and the vtables that follow from it.
 *
 * A method takes over every inherited slot that it overrides. Calls that name it can dispatch through one of
 * those slots only if every method that overrides it will take over that slot too. With package-private
 * methods that may not hold, and then it also gets a slot of its own.
 */
#pragma once
#include "base/vector.h"
#include "runtime/model/method.h"
#include "runtime/thread/thread.h"

typedef VECTOR(Method *) Vtable;

/* Sets the methods' dispatch_index, and returns the table, on the C heap. Never reaches a safepoint. */
Vtable vtable_build(Class *draft);
/* For a class that has been through that and is unloaded or refused: frees the selectors of an interface. */
void vtable_release(const Class *class);

/* Whether a method of `class` with the name and descriptor of `method` overrides it directly. */
bool vtable_can_override(const Class *class, const Method *method);

/* Imposes the loading constraints that overriding and implementing need (JVMS 5.4.2). */
bool vtable_constrain(Thread *thread, Class *class);
