#include "runtime/object/call.h"

#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"
#include "runtime/thread/hooks.h"

enum { MOST_ARGUMENTS = 256 }; /* JVMS 4.3.3 */

Class *call_load_known_class(Thread *thread, KnownClass known)
{
    Class *class = known_classes[known];
    return class && class_is_initialized(class) ? class : hooks.boot_class(thread, known_class_names[known]);
}

static Slot throw_missing(Thread *thread, const Class *class, const char *name, const char *descriptor)
{
    exception_throw(thread, KNOWN_NoSuchMethodError, "%s.%s%s", class->name->text, name, descriptor);
    return (Slot){0};
}

/* The upcall's class has been defined, unless `receiver` is no instance of it. NULL on an exception. */
static Method *bound_method(Thread *thread, KnownUpcall upcall, const Class *receiver)
{
    Method *method = known_upcalls[upcall];
    if (method && class_is_subtype(receiver, method->holder))
        return method;
    KnownMember member = known_member(upcall);
    throw_missing(thread, receiver, member.name, member.descriptor);
    return NULL;
}

static Method *select_override(const Class *receiver, Method *method)
{
    return method->dispatch_index != NO_VTABLE_INDEX ? receiver->vtable[method->dispatch_index] : method;
}

Slot call_library(Thread *thread, KnownUpcall upcall, const Argument *arguments)
{
    KnownMember member = known_member(upcall);
    const Class *class = member.is_static ? call_load_known_class(thread, member.class)
                                          : object_class(handle_get(arguments[0].handle));
    Method *method = class ? bound_method(thread, upcall, class) : NULL;
    if (!method)
        return (Slot){0};
    return hooks.call_java(thread, member.is_static ? method : select_override(class, method), arguments);
}

/* Resolves the name to its declaration in the highest superclass, which is the library's, and then dispatches
 * on that. So a subclass's method of the same name is chosen only if it overrides that one. */
static Method *select_in_classes(const Class *receiver, const Symbol *name, const Symbol *descriptor)
{
    Method *eldest = NULL;
    for (const Class *class = receiver; class; class = class->super) {
        Method *method = class_find_method(class, name, descriptor);
        if (method && !method_is_static(method))
            eldest = method;
    }
    return eldest ? select_override(receiver, eldest) : NULL;
}

static Method *select_default(const Class *receiver, const Symbol *name, const Symbol *descriptor)
{
    Method *best = NULL;
    for (uint32_t i = 0; i < receiver->secondary_count; i++) {
        Method *method = class_find_method(receiver->secondary_supers[i], name, descriptor);
        if (method && !(method->access & (ACC_STATIC | ACC_PRIVATE | ACC_ABSTRACT)) &&
            (!best || class_is_subtype(method->holder, best->holder)))
            best = method;
    }
    return best;
}

Slot call_virtual(Thread *thread, const char *name, const char *descriptor, const Argument *arguments)
{
    const Class *receiver = object_class(handle_get(arguments[0].handle));
    const Symbol *name_symbol = symbol_permanent(name);
    const Symbol *descriptor_symbol = symbol_permanent(descriptor);
    Method *method = select_in_classes(receiver, name_symbol, descriptor_symbol);
    if (!method)
        method = select_default(receiver, name_symbol, descriptor_symbol);
    return method ? hooks.call_java(thread, method, arguments)
                  : throw_missing(thread, receiver, name, descriptor);
}

static Object *construct(Thread *thread, Method *constructor, const Argument *arguments)
{
    HANDLE_SCOPE(thread);
    Handle instance = handle_new(thread, allocate_instance(thread, constructor->holder));
    if (!handle_get(instance))
        return NULL;
    Argument all[MOST_ARGUMENTS];
    size_t count = 0;
    all[count++].handle = instance;
    for (const char *parameter = constructor->descriptor->text + 1; *parameter != ')';
         parameter = descriptor_skip(parameter))
        all[count++] = *arguments++;
    hooks.call_java(thread, constructor, all);
    return thread->exception ? NULL : handle_get(instance);
}

Object *call_library_constructor(Thread *thread, KnownUpcall upcall, const Argument *arguments)
{
    const Class *class = call_load_known_class(thread, known_member(upcall).class);
    Method *constructor = class ? bound_method(thread, upcall, class) : NULL;
    return constructor ? construct(thread, constructor, arguments) : NULL;
}

Object *call_constructor(Thread *thread, Class *class, const char *descriptor, const Argument *arguments)
{
    Method *constructor = class_find_method(class, SYMBOL("<init>"), symbol_permanent(descriptor));
    return constructor ? construct(thread, constructor, arguments)
                       : throw_missing(thread, class, "<init>", descriptor).object;
}
