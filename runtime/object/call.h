/* runtime/object/call.h: calling Java from C. An object in a result is good until the next safepoint. */
#pragma once
#include "runtime/thread/hooks.h"

#define ARGUMENTS(...) ((const Argument[]){__VA_ARGS__})

/* Loaded and initialised. */
Class *call_load_known_class(Thread *thread, KnownClass known);

/* Calls a method of known_table.h. For a static one it initialises the class first. An instance method is
 * dispatched on the receiver, which is the first argument and is not null. One that is missing is a
 * NoSuchMethodError. */
Slot call_library(Thread *thread, KnownUpcall upcall, const Argument *arguments);
/* Initialises the constructor's class and makes an instance. `arguments` leave out the receiver. */
Object *call_library_constructor(Thread *thread, KnownUpcall upcall, const Argument *arguments);

/* The same two by name, where the class is known only at run time and may be the program's own: a system
 * class loader, or an exception. `class` is initialised. */
Slot call_virtual(Thread *thread, const char *name, const char *descriptor, const Argument *arguments);
Object *call_constructor(Thread *thread, Class *class, const char *descriptor, const Argument *arguments);
