#include "runtime/object/call.h"

#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"

enum { MOST_ARGUMENTS = 256 }; /* JVMS 4.3.3 */

static const char *const known_names[KNOWN_CLASS_COUNT] = {
#define X(name, path) path,
    KNOWN_CLASSES(X)
#undef X
};

const char *known_class_name(KnownClass known)
{
    return known_names[known];
}

Class *known_class(Thread *thread, KnownClass known)
{
    Class *class = known_classes[known];
    return class && class_is_initialized(class) ? class : upcalls.boot_class(thread, known_names[known]);
}

static Slot throw_missing(Thread *thread, const Class *class, const char *name, const char *descriptor)
{
    throw_new(thread, KNOWN_NoSuchMethodError, "%s.%s%s", class->name->text, name, descriptor);
    return (Slot){0};
}

Slot call_declared(Thread *thread, Class *class, const char *name, const char *descriptor,
                   const Argument *arguments)
{
    Method *method = class_find_method(class, symbol_permanent(name), symbol_permanent(descriptor));
    return method ? upcalls.call(thread, method, arguments) : throw_missing(thread, class, name, descriptor);
}

Slot call_static(Thread *thread, const char *boot_class, const char *name, const char *descriptor,
                 const Argument *arguments)
{
    Class *class = upcalls.boot_class(thread, boot_class);
    return class ? call_declared(thread, class, name, descriptor, arguments) : (Slot){0};
}

/* The eldest declaration is the library's. A subclass's namesake counts only if it overrides that. */
static Method *select_in_classes(const Class *receiver, const Symbol *name, const Symbol *descriptor)
{
    Method *eldest = NULL;
    for (const Class *class = receiver; class; class = class->super) {
        Method *method = class_find_method(class, name, descriptor);
        if (method && !method_is_static(method))
            eldest = method;
    }
    return eldest && eldest->dispatch_index != NO_VTABLE_INDEX ? receiver->vtable[eldest->dispatch_index]
                                                               : eldest;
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
    return method ? upcalls.call(thread, method, arguments)
                  : throw_missing(thread, receiver, name, descriptor);
}

Object *call_constructor(Thread *thread, Class *class, const char *descriptor, const Argument *arguments)
{
    HANDLE_SCOPE(thread);
    Handle instance = handle_new(thread, allocate_instance(thread, class));
    if (!handle_get(instance))
        return NULL;
    Argument all[MOST_ARGUMENTS];
    size_t count = 0;
    all[count++].handle = instance;
    for (const char *parameter = descriptor + 1; *parameter != ')'; parameter = descriptor_skip(parameter))
        all[count++] = *arguments++;
    call_declared(thread, class, "<init>", descriptor, all);
    return thread->exception ? NULL : handle_get(instance);
}
