#include "runtime/link/resolve_member.h"
#include "base/release.h"
#include "runtime/link/access.h"
#include "runtime/link/dictionary.h"
#include "runtime/link/link.h"
#include "runtime/link/message.h"
#include "runtime/link/select.h"
#include "runtime/model/pool_entry.h"
#include "runtime/object/exception.h"

static const char *visibility(uint16_t access)
{
    if (access & ACC_PRIVATE)
        return "private ";
    return access & ACC_PROTECTED ? "protected " : "";
}

static const char *explain_privacy(Thread *thread, Arena *arena, Class *from, Class *holder, uint16_t access)
{
    const char *own = access & ACC_PRIVATE ? access_explain_nest(thread, arena, from) : NULL;
    const char *other = access & ACC_PRIVATE ? access_explain_nest(thread, arena, holder) : NULL;
    if (own && other)
        return message_format(arena, ", (%s, %s)", own, other);
    return own || other ? message_format(arena, ", (%s)", own ?: other) : "";
}

static bool check_field_access(Thread *thread, Class *from, const Class *named, const Field *field)
{
    if (access_member_is_visible(thread, from, named, field->holder, field->access))
        return true;
    SCRATCH_ARENA(arena);
    if (!thread->exception)
        exception_throw(thread, KNOWN_IllegalAccessError, "class %s tried to access %sfield %s.%s (%s)%s",
                        message_class(&arena, from), visibility(field->access),
                        message_class(&arena, field->holder), field->name->text,
                        message_places(&arena, from, field->holder),
                        explain_privacy(thread, &arena, from, field->holder, field->access));
    return false;
}

bool resolve_constrain_field(Thread *thread, const Class *from, const Field *field)
{
    const Class *holder = field->holder;
    if (from->loader == holder->loader || from->is_magic_accessor)
        return true;
    SCRATCH_ARENA(arena);
    const char *type = dictionary_constrain(&arena, field->descriptor, from->loader, holder->loader);
    type = type ? message_dotted(&arena, type) : NULL;
    if (type)
        exception_throw(
            thread, KNOWN_LinkageError,
            "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the "
            "current class, %s, and the class loader %s for the field's defining %s, %s, have different "
            "Class "
            "objects for type %s (%s; %s)",
            field->name->text, type, message_loader(&arena, from->loader), message_class(&arena, from),
            message_loader(&arena, holder->loader), message_kind(holder), message_class(&arena, holder), type,
            message_place_with_parent(&arena, from), message_place_with_parent(&arena, holder));
    return !type;
}

static void throw_no_such_field(Thread *thread, const Class *named, const Symbol *name,
                                const Symbol *descriptor)
{
    SCRATCH_ARENA(arena);
    if (library_release < 21)
        exception_throw(thread, KNOWN_NoSuchFieldError, "%s", name->text);
    else
        exception_throw(thread, KNOWN_NoSuchFieldError, "Class %s does not have member field '%s %s'",
                        message_class(&arena, named), message_type(&arena, descriptor->text), name->text);
}

Field *resolve_field_by_name(Thread *thread, Class *from, Class *named, const Symbol *name,
                             const Symbol *descriptor)
{
    Field *field = select_lookup_field(named, name, descriptor);
    if (!field) {
        throw_no_such_field(thread, named, name, descriptor);
        return NULL;
    }
    return !from || (check_field_access(thread, from, named, field) &&
                     resolve_constrain_field(thread, from, field))
               ? field
               : NULL;
}

bool resolve_member_check_field(Thread *thread, const Method *from, const Class *named, const Field *field,
                                Opcode opcode)
{
    FieldMisuse misuse = pool_check_field(from, field, opcode);
    if (misuse == FIELD_FITS)
        return true;
    SCRATCH_ARENA(arena);
    bool wants_static = opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC;
    const char *kind = wants_static ? "static" : "non-static";
    const char *name = message_format(&arena, "%s.%s", message_class(&arena, named), field->name->text);
    if (misuse == FIELD_OF_WRONG_KIND)
        exception_throw(thread, KNOWN_IncompatibleClassChangeError, "Expected %s field %s", kind, name);
    else if (misuse == FIELD_FINAL_IN_OTHER_CLASS)
        exception_throw(thread, KNOWN_IllegalAccessError,
                        "Update to %s final field %s attempted from a different class (%s) than the field's "
                        "declaring class",
                        kind, name, message_class(&arena, from->holder));
    else
        exception_throw(
            thread, KNOWN_IllegalAccessError,
            "Update to %s final field %s attempted from a different method (%s) than the initializer "
            "method %s ",
            kind, name, from->name->text, wants_static ? "<clinit>" : "<init>");
    return false;
}

static bool check_method_access(Thread *thread, Class *from, const Class *named, const Method *method)
{
    /* An array's clone is public (JLS 10.7). */
    if (access_member_is_visible(thread, from, named, method->holder, method->access) ||
        (class_is_array(named) && method->name == SYMBOL("clone")))
        return true;
    SCRATCH_ARENA(arena);
    if (!thread->exception)
        exception_throw(thread, KNOWN_IllegalAccessError, "class %s tried to access %s%smethod '%s' (%s)%s",
                        message_class(&arena, from), method->access & ACC_ABSTRACT ? "abstract " : "",
                        visibility(method->access), message_method(&arena, method),
                        message_places(&arena, from, method->holder),
                        explain_privacy(thread, &arena, from, method->holder, method->access));
    return false;
}

static bool constrain_method(Thread *thread, const Class *from, const Class *named, const Method *method)
{
    const Class *holder = method->holder;
    if (from->loader == holder->loader || from->is_magic_accessor)
        return true;
    SCRATCH_ARENA(arena);
    const char *type = dictionary_constrain(&arena, method->descriptor, from->loader, holder->loader);
    if (type)
        exception_throw(
            thread, KNOWN_LinkageError,
            "loader constraint violation: when resolving %smethod '%s' the class loader %s of the current "
            "class, %s, and the class loader %s for the method's defining class, %s, have different Class "
            "objects for the type %s used in the signature (%s; %s)",
            class_is_interface(named) ? "interface " : "",
            message_signature(&arena, named, method->name, method->descriptor),
            message_loader(&arena, from->loader), from->name->text, message_loader(&arena, holder->loader),
            holder->name->text, type, message_place_with_parent(&arena, from),
            message_place_with_parent(&arena, holder));
    return !type;
}

/* `format` takes the signature. */
static bool refuse(Thread *thread, KnownClass error, const char *format, const Class *named,
                   const Symbol *name, const Symbol *descriptor)
{
    SCRATCH_ARENA(arena);
    exception_throw(thread, error, format, message_signature(&arena, named, name, descriptor));
    return false;
}

static bool check_class_kind(Thread *thread, const Class *named, bool is_interface)
{
    if (class_is_interface(named) == is_interface)
        return true;
    SCRATCH_ARENA(arena);
    exception_throw(thread, KNOWN_IncompatibleClassChangeError, "Found %s %s, but %s was expected",
                    is_interface ? "class" : "interface", message_class(&arena, named),
                    is_interface ? "interface" : "class");
    return false;
}

Method *resolve_method_by_name(Thread *thread, Class *from, Class *named, const Symbol *name,
                               const Symbol *descriptor, bool is_interface)
{
    if (!check_class_kind(thread, named, is_interface))
        return NULL;
    Method *method = select_lookup_method(named, name, descriptor);
    if (!method) {
        refuse(thread, KNOWN_NoSuchMethodError, "'%s'", named, name, descriptor);
        return NULL;
    }
    if (from &&
        !(check_method_access(thread, from, named, method) && constrain_method(thread, from, named, method)))
        return NULL;
    return method;
}

static bool check_static(Thread *thread, Opcode opcode, const Class *named, const Method *method)
{
    if (method_is_static(method) == (opcode == OP_INVOKESTATIC))
        return true;
    const char *format = opcode == OP_INVOKESTATIC    ? "Expected static method '%s'"
                         : !class_is_interface(named) ? "Expecting non-static method '%s'"
                                                      : "Expected instance not static method '%s'";
    return refuse(thread, KNOWN_IncompatibleClassChangeError, format,
                  opcode == OP_INVOKEINTERFACE ? named : method->holder, method->name, method->descriptor);
}

static bool is_direct_supertype(const Class *class, const Class *interface)
{
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (class->interfaces[i] == interface)
            return true;
    return class == interface;
}

static bool check_special(Thread *thread, const Class *from, const Class *named, const Method *method)
{
    SCRATCH_ARENA(arena);
    if (method->name == SYMBOL("<init>") && method->holder != named)
        exception_throw(thread, KNOWN_NoSuchMethodError, "%s: method '%s' not found",
                        message_class(&arena, named),
                        message_signature(&arena, NULL, method->name, method->descriptor));
    else if (from && class_is_interface(named) && !from->is_magic_accessor &&
             !is_direct_supertype(from, named))
        exception_throw(thread, KNOWN_IncompatibleClassChangeError,
                        "Interface method reference: '%s', is %s superinterface of %s",
                        message_signature(&arena, named, method->name, method->descriptor),
                        library_release < 25 ? "in an indirect" : "not in a direct",
                        message_class(&arena, from));
    return !thread->exception;
}

static bool bind_special(Thread *thread, Class *from, CallTarget *target)
{
    const Class *named = target->named_class;
    if (!check_special(thread, from, named, target->method))
        return false;
    target->kind = CALL_DIRECT;
    target->is_special = true;
    if (target->method->name == SYMBOL("<init>") || method_is_signature_polymorphic(target->method))
        return true;
    if (from && class_is_interface(from)) {
        target->checks_receiver = true;
        target->receiver_bound = from;
    }
    bool is_super_call = from && from != named && !class_is_interface(named) && class_is_subtype(from, named);
    target->method = select_special(thread, is_super_call ? from->super : named, target->method);
    return target->method;
}

bool resolve_member_call(Thread *thread, Class *from, Opcode opcode, Class *named, const Symbol *name,
                         const Symbol *descriptor, bool is_interface, CallTarget *target)
{
    if (class_is_interface(named) != is_interface &&
        (opcode == OP_INVOKESTATIC || opcode == OP_INVOKESPECIAL))
        return refuse(thread, KNOWN_IncompatibleClassChangeError,
                      is_interface ? "Method '%s' must be Methodref constant"
                                   : "Method '%s' must be InterfaceMethodref constant",
                      named, name, descriptor);
    Method *method = resolve_method_by_name(thread, from, named, name, descriptor, is_interface);
    if (!method || !check_static(thread, opcode, named, method))
        return false;
    *target = (CallTarget){.kind = method_call_kind(method), .method = method, .named_class = named};
    if (opcode == OP_INVOKESPECIAL && !bind_special(thread, from, target))
        return false;
    /* Finding the method in the receiver's interface table proves only that it implements the holder. */
    if (opcode == OP_INVOKEINTERFACE && (target->kind != CALL_INTERFACE || method->holder != named)) {
        target->checks_receiver = true;
        target->receiver_bound = named;
    }
    return link_class(thread, target->method->holder);
}

bool resolve_call_by_name(Thread *thread, Class *from, Opcode opcode, Class *named, const Symbol *name,
                          const Symbol *descriptor, bool is_interface, CallTarget *target)
{
    return link_class(thread, named) &&
           resolve_member_call(thread, from, opcode, named, name, descriptor, is_interface, target);
}
