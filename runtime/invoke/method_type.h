/* runtime/invoke/method_type.h: between descriptors and the library's Class and MethodType objects. */
#pragma once
#include "runtime/model/class.h"
#include "runtime/thread/thread.h"

/* Both load the classes as `from` does, and check its access to them. */
Class *method_type_resolve_class(Thread *thread, Class *from, const char *field_descriptor);
Object *method_type_resolve(Thread *thread, Class *from, const char *descriptor);

/* The descriptor of a MethodType, Class or String, as a counted reference; NULL for anything else. Never
 * reaches a safepoint. */
const Symbol *method_type_descriptor(const Object *type);
