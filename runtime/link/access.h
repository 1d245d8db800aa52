/* runtime/link/access.h: access control and nests (JVMS 5.4.4). */
#pragma once
#include "runtime/model/class.h"
#include "runtime/thread/thread.h"

/* Takes modules into account. Never throws. */
bool access_class_is_visible(const Class *from, const Class *class);
/* Throws IllegalAccessError if it is not. */
bool access_check_class(Thread *thread, const Class *from, const Class *class);
/* How the modules hide a public class that is not visible; NULL if it is not public. Never throws. */
const char *access_explain_modules(Thread *thread, Arena *arena, const Class *from, const Class *class);

/* Whether `from` may use a member of `holder` with these flags, named through `named`. It throws only what
 * access_nest_host does. */
bool access_member_is_visible(Thread *thread, Class *from, const Class *named, Class *holder,
                              uint16_t access);

/* A class whose claim to a nest is not valid is its own host. Throws only a VirtualMachineError. */
Class *access_nest_host(Thread *thread, Class *class);
bool access_are_nestmates(Thread *thread, Class *one, Class *other);
/* Why a class's claim to a nest was refused; NULL if it was not. Never throws. */
const char *access_explain_nest(Thread *thread, Arena *arena, Class *class);
