/* runtime/link/message.h: the wording that the stock JVM uses for classes and members in its errors.
 *
 * Programs and their tests match on these messages. Texts lie in `arena`; use SCRATCH_ARENA. The caller is
 * running. See also class_external_name.
 */
#pragma once
#include "base/arena.h"
#include "runtime/model/method.h"
#include "runtime/thread/thread.h"

const char *message_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* java.lang.String, for a name with slashes. */
const char *message_dotted(Arena *arena, const char *name);
/* As Class.getName gives it. */
const char *message_class(Arena *arena, const Class *class);
/* int, java.lang.String[]: of the field descriptor at `descriptor`. */
const char *message_type(Arena *arena, const char *descriptor);
/* void p.C.run(int, java.lang.String). With a NULL `class` it is: void run(int, java.lang.String). */
const char *message_signature(Arena *arena, const Class *class, const Symbol *name, const Symbol *descriptor);
const char *message_method(Arena *arena, const Method *method);
/* p.C.run(C.java:12), as in a stack trace. */
const char *message_frame(Arena *arena, Method *method, uint32_t bci);
/* interface, abstract class or class. */
const char *message_kind(const Class *class);
/* 'bootstrap', 'app', com.example.Loader @1b6d3586. */
const char *message_loader(Arena *arena, const Loader *loader);
/* p.C is in unnamed module of loader 'app'. */
const char *message_place(Arena *arena, const Class *class);
const char *message_place_with_parent(Arena *arena, const Class *class);
/* The same for two classes, as one sentence if they share their module. */
const char *message_places(Arena *arena, const Class *one, const Class *other);

/* java.lang.Error: its message, read from the field so that no Java code runs. */
const char *message_exception(Arena *arena, const Object *exception);

/* For a failed checkcast of an instance of `class`. */
void message_throw_class_cast(Thread *thread, const Class *class, const Class *target);
