/* runtime/object/call.h: calling Java from C. An object in a result is good until the next safepoint. */
#pragma once
#include "runtime/thread/upcalls.h"

#define ARGUMENTS(...) ((const Argument[]){__VA_ARGS__})

/* With slashes. */
const char *known_class_name(KnownClass known);

/* Loaded and initialised. */
Class *known_class(Thread *thread, KnownClass known);

/* By name, for methods that the library is known to have: a missing one is a NoSuchMethodError. */
Slot call_static(Thread *thread, const char *boot_class, const char *name, const char *descriptor,
                 const Argument *arguments);
/* Runs the instance method that `class` itself declares, a private one too. */
Slot call_declared(Thread *thread, Class *class, const char *name, const char *descriptor,
                   const Argument *arguments);
/* Dispatches on the receiver, which is the first argument and is not null. */
Slot call_virtual(Thread *thread, const char *name, const char *descriptor, const Argument *arguments);
/* Makes an instance of an initialised class. `arguments` leave out the receiver. */
Object *call_constructor(Thread *thread, Class *class, const char *descriptor, const Argument *arguments);
