#include "runtime/link/access.h"
#include "classfile/attribute.h"
#include "runtime/link/message.h"
#include "runtime/link/relation.h"
#include "runtime/link/resolve.h"
#include "runtime/model/loader.h"
#include "runtime/object/exception.h"
#include "runtime/sync/lock.h"

/* Compilers before Java 5 made accesses that the rules forbid, and the stock JVM lets those pass between
 * classes of one jar on the class path. */
static bool is_old_and_local(const Class *from, const Class *class)
{
    return from->file && class->file && from->file->major_version < JAVA_5 &&
           class->file->major_version < JAVA_5 && from->loader == class->loader &&
           loader_is_permanent(from->loader) && from->mirror &&
           KNOWN_REF(from->mirror, Class_protectionDomain) ==
               KNOWN_REF(class->mirror, Class_protectionDomain);
}

bool access_class_is_visible(const Class *from, const Class *class)
{
    class = class_element(class);
    if (class_same_package(from, class) || from->is_magic_accessor || class_is_primitive(class))
        return true;
    if (!(class->access & ACC_PUBLIC))
        return is_old_and_local(from, class);
    const Module *module = from->package->module;
    return module_reads(module, class->package->module) &&
           module_package_is_exported_to(class->package, module);
}

static const char *describe_module(Thread *thread, Arena *arena, const Module *module)
{
    if (module->name)
        return message_format(arena, "module %s", module->name->text);
    Object *object = module_object(module);
    return message_format(arena, "unnamed module @0x%x", object ? lock_identity_hash(thread, object) : 0);
}

const char *access_explain_modules(Thread *thread, Arena *arena, const Class *from, const Class *class)
{
    if (!(class->access & ACC_PUBLIC))
        return NULL;
    const Module *reader = from->package->module, *exporter = class->package->module;
    const char *reader_name = describe_module(thread, arena, reader);
    const char *exporter_name = describe_module(thread, arena, exporter);
    const char *reason = module_reads(reader, exporter)
                             ? message_format(arena, "%s does not export %s to %s", exporter_name,
                                              message_dotted(arena, class->package->name->text), reader_name)
                             : message_format(arena, "%s does not read %s", reader_name, exporter_name);
    return message_format(arena, "class %s (in %s) cannot access class %s (in %s) because %s",
                          message_class(arena, from), reader_name, message_class(arena, class), exporter_name,
                          reason);
}

bool access_check_class(Thread *thread, const Class *from, const Class *class)
{
    if (access_class_is_visible(from, class))
        return true;
    SCRATCH_ARENA(arena);
    class = class_element(class);
    const char *reason = access_explain_modules(thread, &arena, from, class);
    if (!reason)
        reason = message_format(&arena, "failed to access class %s from class %s (%s)",
                                message_class(&arena, class), message_class(&arena, from),
                                message_places(&arena, class, from));
    exception_throw(thread, KNOWN_IllegalAccessError, "%s", reason);
    return false;
}

static bool is_subclass(const Class *class, const Class *super)
{
    return class == super || (!class_is_interface(super) && class_is_subtype(class, super));
}

/* JVMS 5.4.4. A protected instance member must also be named through a subclass or a superclass of `from`. */
bool access_member_is_visible(Thread *thread, Class *from, const Class *named, Class *holder, uint16_t access)
{
    if (access & ACC_PUBLIC || from == holder || from->is_magic_accessor)
        return true;
    if (access & ACC_PROTECTED && is_subclass(from, holder) &&
        (access & ACC_STATIC || named == holder || is_subclass(from, named) || is_subclass(named, from)))
        return true;
    if (access & ACC_PRIVATE ? access_are_nestmates(thread, from, holder) : class_same_package(from, holder))
        return true;
    return !thread->exception && is_old_and_local(from, holder);
}

static bool lists_member(Class *host, const Class *member)
{
    return class_same_package(host, member) && relation_find(host, RELATION_NEST_MEMBER, member->name);
}

static bool is_virtual_machine_error(const Object *exception)
{
    const Class *class = object_class(exception);
    while (class && class->name != SYMBOL("java/lang/VirtualMachineError"))
        class = class->super;
    return class;
}

static uint32_t claimed_host_index(const Class *class)
{
    return class->file ? attribute_index(class->file, class->file->attributes, ATTRIBUTE_NEST_HOST) : 0;
}

Class *access_nest_host(Thread *thread, Class *class)
{
    Class *host = atomic_load_explicit(&class->nest_host, memory_order_acquire);
    if (host)
        return host;
    uint32_t index = claimed_host_index(class);
    host = index ? resolve_class(thread, &class->first_version, index) : NULL;
    if (index && !host) {
        if (is_virtual_machine_error(thread->exception))
            return NULL;
        exception_take(thread);
    }
    Class *earlier = NULL;
    atomic_compare_exchange_strong(&class->nest_host, &earlier,
                                   host && lists_member(host, class) ? host : class);
    return class->nest_host;
}

bool access_are_nestmates(Thread *thread, Class *one, Class *other)
{
    const Class *host = access_nest_host(thread, one);
    return host && host == access_nest_host(thread, other);
}

const char *access_explain_nest(Thread *thread, Arena *arena, Class *class)
{
    uint32_t index = claimed_host_index(class);
    if (!index || class->nest_host != class || class->is_hidden)
        return NULL;
    const Class *host = resolve_class(thread, &class->first_version, index);
    if (!host)
        return message_format(arena, "Nest host resolution of %s with host %s failed: %s",
                              message_class(arena, class), constant_class_name(class->file, index)->text,
                              message_exception(arena, exception_take(thread)));
    return message_format(arena, "Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                          message_class(arena, class), message_loader(arena, class->loader),
                          message_class(arena, host), message_loader(arena, host->loader),
                          class_same_package(host, class) ? "current type is not listed as a nest member"
                                                          : "types are in different packages");
}
