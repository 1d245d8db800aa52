/* runtime/link/resolve_member.h: the part of resolving members by name that resolve.c shares. */
#pragma once
#include "runtime/link/resolve.h"

/* resolve_call_by_name, but it links only the class whose method is called. */
bool resolve_member_call(Thread *thread, Class *from, Opcode opcode, Class *named, const Symbol *name,
                         const Symbol *descriptor, bool is_interface, CallTarget *target);

/* The linking checks of JVMS 6.5 on a field that `from` has resolved in `named`. */
bool resolve_member_check_field(Thread *thread, const Method *from, const Class *named, const Field *field,
                                Opcode opcode);
