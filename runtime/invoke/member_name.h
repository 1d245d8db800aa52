/* runtime/invoke/member_name.h: java.lang.invoke.MemberName, the library's reference to a method or field.
 *
 * A resolved one holds its Method or Field in a hidden field. Its `clazz` is the member's holder, or a
 * subtype of that, and so keeps the member alive.
 */
#pragma once
#include "classfile/class_file.h"
#include "runtime/model/pool.h"
#include "runtime/thread/thread.h"

/* Its `flags`, above the member's modifiers. */
enum : uint32_t {
    MEMBER_IS_METHOD = 1 << 16,
    MEMBER_IS_CONSTRUCTOR = 1 << 17,
    MEMBER_IS_FIELD = 1 << 18,
    MEMBER_IS_TYPE = 1 << 19,
    MEMBER_CALLER_SENSITIVE = 1 << 20,
    MEMBER_TRUSTED_FINAL = 1 << 21,
    MEMBER_HIDDEN = 1 << 22,
    MEMBER_KIND_SHIFT = 24,
    MEMBER_KIND_MASK = 15,
};

static inline uint32_t member_name_flags(const Object *member)
{
    return KNOWN_FIELD(uint32_t, member, MemberName_flags);
}

static inline HandleKind member_name_kind(const Object *member)
{
    return member_name_flags(member) >> MEMBER_KIND_SHIFT & MEMBER_KIND_MASK;
}

static inline Field *field_of_member_name(const Object *member)
{
    return KNOWN_FIELD(Field *, member, MemberName_vmTarget);
}

/* The instruction that a method's handle of this kind behaves like. */
Opcode member_name_opcode(HandleKind kind);

/* These two leave `name` and `type` alone, and never reach a safepoint. The method's holder is linked. */
void member_name_set_method(Thread *thread, Object *member, Method *method);
void member_name_set_field(Thread *thread, Object *member, Field *field, bool is_setter);

/* Looks up what the `clazz`, `name`, `type` and kind describe, and initialises no class. Checks access to a
 * method unless `caller` is NULL. A speculative call that fails throws nothing. */
bool member_name_resolve(Thread *thread, Handle member, Class *caller, bool is_public_lookup,
                         bool is_speculative);

/* Fills in the `name` and `type` of a resolved one, where they are null. */
bool member_name_expand(Thread *thread, Handle member);
