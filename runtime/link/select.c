#include "runtime/link/select.h"
#include "base/vector.h"
#include "runtime/link/message.h"
#include "runtime/object/exception.h"

static Field *lookup_in_interfaces(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    /* The order of JVMS 5.4.3.2 is depth first, which can take exponential time among interfaces that share
     * superinterfaces. So first scan the flat list of all supertypes, and descend only if one declares the
     * field. */
    bool is_declared = false;
    for (uint32_t i = 0; i < class->secondary_count && !is_declared; i++)
        is_declared = class_is_interface(class->secondary_supers[i]) &&
                      class_find_field(class->secondary_supers[i], name, descriptor);
    for (uint32_t i = 0; is_declared && i < class->interface_count; i++) {
        Field *field = class_find_field(class->interfaces[i], name, descriptor);
        if (!field)
            field = lookup_in_interfaces(class->interfaces[i], name, descriptor);
        if (field)
            return field;
    }
    return NULL;
}

Field *select_lookup_field(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    for (; class; class = class->super) {
        Field *field = class_find_field(class, name, descriptor);
        if (!field && class->interface_count)
            field = lookup_in_interfaces(class, name, descriptor);
        if (field)
            return field;
    }
    return NULL;
}

static bool is_inherited_instance_method(const Method *method)
{
    return method && !(method->access & (ACC_PRIVATE | ACC_STATIC));
}

typedef VECTOR(Method *) Methods;

/* JVMS 5.4.3.3. The caller frees the result. */
static Methods maximally_specific(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    Methods found = {0};
    for (uint32_t i = 0; i < class->secondary_count; i++) {
        const Class *interface = class->secondary_supers[i];
        Method *method =
            class_is_interface(interface) ? class_find_method(interface, name, descriptor) : NULL;
        if (!is_inherited_instance_method(method))
            continue;
        bool is_overridden = false;
        uint32_t kept = 0;
        VECTOR_EACH (other, found) {
            is_overridden |= class_is_subtype((*other)->holder, interface);
            if (!class_is_subtype(interface, (*other)->holder))
                found.at[kept++] = *other;
        }
        found.count = kept;
        if (!is_overridden)
            VECTOR_PUSH(found, method);
    }
    return found;
}

/* What a class inherits from its interfaces. */
typedef struct Inherited {
    Method *method; /* the one default method if there is just one; else any, or NULL */
    uint32_t default_count;
} Inherited;

static Inherited inherited_from_interfaces(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    Methods found = maximally_specific(class, name, descriptor);
    Inherited inherited = {.method = found.count ? found.at[0] : NULL};
    VECTOR_EACH (method, found)
        if (!((*method)->access & ACC_ABSTRACT)) {
            inherited.method = *method;
            inherited.default_count++;
        }
    VECTOR_FREE(found);
    return inherited;
}

static Method *find_polymorphic(const Class *class, const Symbol *name)
{
    if (class != known_classes[KNOWN_MethodHandle] && class != known_classes[KNOWN_VarHandle])
        return NULL;
    for (uint32_t i = 0; i < class->method_count; i++)
        if (class->methods[i].name == name && method_is_signature_polymorphic(&class->methods[i]))
            return &class->methods[i];
    return NULL;
}

/* An interface has only the public instance methods of Object. */
static Method *lookup_in_classes(const Class *start, const Symbol *name, const Symbol *descriptor)
{
    for (const Class *class = start; class; class = class->super) {
        Method *method = class_find_method(class, name, descriptor);
        if (!method)
            method = find_polymorphic(class, name);
        if (method && (class == start || !class_is_interface(start) ||
                       (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC))
            return method;
    }
    return NULL;
}

Method *select_lookup_method(const Class *class, const Symbol *name, const Symbol *descriptor)
{
    Method *method = lookup_in_classes(class, name, descriptor);
    return method ? method : inherited_from_interfaces(class, name, descriptor).method;
}

Method *select_interface_target(const Class *receiver, const Method *method)
{
    for (const Class *class = receiver; class; class = class->super) {
        Method *declared = class_find_method(class, method->name, method->descriptor);
        if (is_inherited_instance_method(declared))
            return declared;
    }
    Inherited inherited = inherited_from_interfaces(receiver, method->name, method->descriptor);
    return inherited.default_count > 1 ? NULL : inherited.method;
}

static Method *select_and_cache(Class *receiver, Method *method)
{
    Method *selected = class_cached_interface_target(receiver, method);
    if (selected || !class_is_subtype(receiver, method->holder))
        return selected;
    selected = select_interface_target(receiver, method);
    if (!selected || (selected->access & (ACC_PUBLIC | ACC_ABSTRACT)) != ACC_PUBLIC)
        return NULL;
    class_cache_interface_target(receiver, method, selected);
    return selected;
}

Method *select_method_or_null(Class *receiver, Method *method)
{
    CallKind kind = method_call_kind(method);
    if (kind == CALL_INTERFACE)
        return select_and_cache(receiver, method);
    if (kind == CALL_VIRTUAL) {
        /* An interface has no vtable; it could be asked about one of Object's methods. */
        if ((uint32_t)method->dispatch_index >= receiver->vtable_length)
            return NULL;
        method = receiver->vtable[method->dispatch_index];
    }
    return method->access & ACC_ABSTRACT ? NULL : method;
}

static void throw_abstract(Thread *thread, const Method *resolved, const Method *selected,
                           const Class *receiver)
{
    SCRATCH_ARENA(arena);
    const char *start = "Missing implementation of";
    if (receiver)
        start =
            message_format(&arena, "Receiver class %s does not define or inherit an implementation of the",
                           message_class(&arena, receiver));
    const char *end = "";
    if (selected && selected != resolved && !class_is_interface(selected->holder))
        end = message_format(&arena, " Selected method is 'abstract %s'.", message_method(&arena, selected));
    exception_throw(thread, KNOWN_AbstractMethodError, "%s resolved method '%s%s' of %s %s.%s", start,
                    resolved->access & ACC_ABSTRACT ? "abstract " : "",
                    message_signature(&arena, NULL, resolved->name, resolved->descriptor),
                    message_kind(resolved->holder), message_class(&arena, resolved->holder), end);
}

void select_throw_abstract(Thread *thread, const Method *method, const Class *receiver)
{
    throw_abstract(thread, method, NULL, receiver);
}

static void throw_conflict(Thread *thread, const Class *class, const Method *method)
{
    SCRATCH_ARENA(arena);
    const char *text = "Conflicting default methods:";
    Methods found = maximally_specific(class, method->name, method->descriptor);
    VECTOR_EACH (candidate, found)
        text = message_format(&arena, "%s %s.%s", text, (*candidate)->holder->name->text, method->name->text);
    VECTOR_FREE(found);
    exception_throw(thread, KNOWN_IncompatibleClassChangeError, "%s", text);
}

static void throw_unimplemented(Thread *thread, const Class *receiver, const Class *interface)
{
    SCRATCH_ARENA(arena);
    exception_throw(thread, KNOWN_IncompatibleClassChangeError,
                    "Class %s does not implement the requested interface %s", message_class(&arena, receiver),
                    message_class(&arena, interface));
}

/* A call whose target the interface table may not hold. It throws, except for an invokevirtual that selects a
 * method which is not public. */
static Method *select_uncached(Thread *thread, const Class *receiver, const Method *method,
                               const Class *named)
{
    if (!class_is_subtype(receiver, method->holder)) {
        throw_unimplemented(thread, receiver, named);
        return NULL;
    }
    Method *selected = select_interface_target(receiver, method);
    if (!selected) {
        throw_conflict(thread, receiver, method);
    } else if (!(selected->access & ACC_PUBLIC) && class_is_interface(named)) {
        SCRATCH_ARENA(arena);
        exception_throw(thread, KNOWN_IllegalAccessError, "'%s'",
                        message_signature(&arena, receiver, method->name, method->descriptor));
    } else if (selected->access & ACC_ABSTRACT) {
        throw_abstract(thread, method, selected, receiver);
    } else {
        return selected;
    }
    return NULL;
}

Method *select_method(Thread *thread, Class *receiver, Method *method, const Class *named)
{
    Method *selected = select_method_or_null(receiver, method);
    if (LIKELY(selected))
        return selected;
    CallKind kind = method_call_kind(method);
    if (kind == CALL_INTERFACE)
        return select_uncached(thread, receiver, method, named ? named : method->holder);
    throw_abstract(thread, method, kind == CALL_VIRTUAL ? receiver->vtable[method->dispatch_index] : NULL,
                   receiver);
    return NULL;
}

Method *select_special(Thread *thread, const Class *class, Method *method)
{
    Method *selected = lookup_in_classes(class, method->name, method->descriptor);
    while (selected && method_is_static(selected))
        selected = lookup_in_classes(selected->holder->super, method->name, method->descriptor);
    if (!selected) {
        Inherited inherited = inherited_from_interfaces(class, method->name, method->descriptor);
        if (inherited.default_count > 1) {
            throw_conflict(thread, class, method);
            return NULL;
        }
        selected = inherited.method ? inherited.method : method;
    }
    if (!(selected->access & ACC_ABSTRACT))
        return selected;
    SCRATCH_ARENA(arena);
    exception_throw(thread, KNOWN_AbstractMethodError, "'%s'", message_method(&arena, method));
    return NULL;
}

void select_throw_bad_receiver(Thread *thread, const CallTarget *target, const Class *receiver)
{
    if (!target->is_special) {
        throw_unimplemented(thread, receiver, target->receiver_bound);
        return;
    }
    SCRATCH_ARENA(arena);
    exception_throw(thread, KNOWN_IllegalAccessError,
                    "Receiver class %s must be the current class or a subtype of interface %s",
                    message_class(&arena, receiver), message_class(&arena, target->receiver_bound));
}
