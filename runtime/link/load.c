#include "runtime/link/load.h"
#include "base/flags.h"
#include "base/options.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/link/array_class.h"
#include "runtime/link/boot_path.h"
#include "runtime/link/define.h"
#include "runtime/link/dictionary.h"
#include "runtime/link/link.h"
#include "runtime/link/message.h"
#include "runtime/link/mirror.h"
#include "runtime/model/intrinsic.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/sync/lock.h"

#include <stdio.h>

static Class *load_from_boot_path(Thread *thread, const Symbol *name)
{
    BootClass found = boot_path_find(name->text);
    if (!found.file.bytes)
        return NULL;
    Class *class = define_class(thread, &(Definition){.loader = &loader_boot,
                                                      .name = name->text,
                                                      .bytes = found.file.bytes,
                                                      .length = found.file.length,
                                                      .bytes_are_permanent = found.file.is_mapped,
                                                      .is_trusted = found.is_from_image,
                                                      .yields_to_earlier = true,
                                                      .source = found.source});
    if (!found.file.is_mapped)
        free((void *)found.file.bytes);
    if (class && !class->package->source)
        class->package->source = found.source;
    return class;
}

bool load_lock_loader(Thread *thread, const Loader *loader)
{
    Object *object = loader_object(loader);
    if (!object || (KNOWN_REF(object, ClassLoader_parallelLockMap) && !flags.AlwaysLockClassLoader))
        return false;
    lock_enter(thread, object, STAYS_MOUNTED);
    return true;
}

/* Whether `kept` already lives at least as long as the other loader: it is permanent, is recorded in that
 * loader's `kept`, or is that loader or one of its parents. */
static bool is_kept_by(const Loader *kept, const Loader *holder)
{
    if (kept->space->is_permanent || shared_map_get(&holder->kept, (uintptr_t)kept))
        return true;
    const Object *object = loader_object(holder);
    while (object && object != loader_object(kept))
        object = KNOWN_REF(object, ClassLoader_parent);
    return object;
}

/* A dictionary is not a root. So before `loader` records another loader's class, it gets an edge in the heap
 * that keeps that loader alive. */
static Class *record_initiated(Thread *thread, Loader *loader, Class *class)
{
    if (!is_kept_by(class->loader, loader)) {
        if (!dictionary_keep(thread, loader, class->loader->object))
            return NULL;
        shared_map_add(&loader->kept, loader->space, (uintptr_t)class->loader, class->loader);
    }
    Class *other = dictionary_add(loader, class);
    if (other)
        dictionary_throw_conflict(thread, loader, class, other);
    return other ? NULL : class;
}

static Class *ask_loader(Thread *thread, Loader *loader, const Symbol *name)
{
    HANDLE_SCOPE(thread);
    SCRATCH_ARENA(arena);
    Handle dotted = handle_new(thread, java_string_from_utf8(thread, message_dotted(&arena, name->text)));
    if (!handle_get(dotted))
        return NULL;
    Object *mirror = call_library(thread, UPCALL_ClassLoader_loadClass,
                                  ARGUMENTS({.handle = loader->object}, {.handle = dotted}))
                         .object;
    if (thread->exception || !mirror)
        return NULL;
    handle_new(thread, mirror);
    Class *class = class_of_mirror(mirror);
    if (class->name != name || !class->file || class->is_hidden)
        return NULL;
    return record_initiated(thread, loader, class);
}

static Class *load_through_java(Thread *thread, Loader *loader, const Symbol *name)
{
    /* Defining a class is what normally starts a collection of metadata. A loader that only delegates defines
     * none, but has metadata too, so its first request does that check. The result is ignored: past the
     * limit, it is the next definition that fails. */
    if (!loader->space->is_permanent && !loader->classes.table)
        heap_admit_metadata(&thread->mutator, 0);
    bool is_locked = load_lock_loader(thread, loader);
    Class *class = loader_find_class(loader, name);
    if (!class)
        class = ask_loader(thread, loader, name);
    if (is_locked)
        lock_exit_newest(thread);
    return class;
}

static Class *with_dimensions(Thread *thread, Class *class, size_t dimensions)
{
    while (class && dimensions--)
        class = load_array_class(thread, class);
    return class;
}

static Class *load_array(Thread *thread, Loader *loader, const Symbol *name)
{
    size_t dimensions = strspn(name->text, "[");
    const char *element = name->text + dimensions;
    size_t length = name->length - dimensions;
    if (dimensions > MOST_DIMENSIONS)
        return NULL;
    if (length == 1 && strchr("ZBCSIJFD", *element))
        return with_dimensions(thread, known_primitives[descriptor_type(element)], dimensions);
    if (length < 3 || element[0] != 'L' || element[1] == '[' || element[length - 1] != ';')
        return NULL;
    const Symbol *element_name = symbol_intern(element + 1, length - 2);
    Class *class = load_class_or_null(thread, loader, element_name);
    symbol_release(element_name);
    return with_dimensions(thread, class, dimensions);
}

Class *load_class_or_null(Thread *thread, Loader *loader, const Symbol *name)
{
    if (name->text[0] == '[')
        return load_array(thread, loader, name);
    Class *class = loader_find_class(loader, name);
    if (class)
        return class;
    if (loader_is_boot(loader))
        return load_from_boot_path(thread, name);
    if (loader->kind != LOADER_REFLECTION)
        return load_through_java(thread, loader, name);
    /* This loader holds a generated reflection accessor, which must resolve names exactly as the class that
     * it serves does. So ask that class's loader, which is the parent, directly. */
    return load_class_or_null(thread, loader_of_object(KNOWN_REF(loader_object(loader), ClassLoader_parent)),
                              name);
}

Class *load_class(Thread *thread, Loader *loader, const Symbol *name)
{
    Class *class = load_class_or_null(thread, loader, name);
    if (class)
        return class;
    if (!thread->exception)
        exception_throw(thread, KNOWN_NoClassDefFoundError, "%s", name->text);
    else if (exception_is(thread, KNOWN_ClassNotFoundException))
        exception_throw_wrapping(thread, KNOWN_NoClassDefFoundError, "%s", name->text);
    return NULL;
}

Class *load_class_named(Thread *thread, Loader *loader, const char *name)
{
    const Symbol *symbol = symbol_intern(name, strlen(name));
    Class *class = load_class(thread, loader, symbol);
    symbol_release(symbol);
    return class;
}

bool load_check_package_access(Thread *thread, Loader *loader, Class *class, Handle protection_domain)
{
    /* A security manager's own classes are not checked while it checks, which would never end. Java 25
     * has no security manager. */
    static thread_local bool is_checking;
    if (library_release > 21 || !handle_get(protection_domain) || loader_is_boot(loader) ||
        !KNOWN_REF(known_classes[KNOWN_System]->mirror, System_security) || is_checking ||
        class_is_primitive(class_element(class)))
        return true;
    HANDLE_SCOPE(thread);
    Handle mirror = handle_new(thread, class_element(class)->mirror);
    is_checking = true;
    call_library(thread, UPCALL_ClassLoader_checkPackageAccess,
                 ARGUMENTS({.handle = loader->object}, {.handle = mirror}, {.handle = protection_domain}));
    is_checking = false;
    return !thread->exception;
}

Class *load_class_in_domain(Thread *thread, Loader *loader, const Symbol *name, Handle protection_domain)
{
    Class *class = load_class(thread, loader, name);
    return class && load_check_package_access(thread, loader, class, protection_domain) ? class : NULL;
}

Class *load_class_from(Thread *thread, const Class *from, const Symbol *name)
{
    HANDLE_SCOPE(thread);
    Handle domain = handle_new(thread, KNOWN_REF(from->mirror, Class_protectionDomain));
    return load_class_in_domain(thread, from->loader, name, domain);
}

Class *load_descriptor_class(Thread *thread, const Class *from, const char *descriptor)
{
    BasicType type = descriptor_type(descriptor);
    if (type != TYPE_OBJECT)
        return known_primitives[type];
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    const Symbol *name =
        *descriptor == '[' ? symbol_intern(descriptor, length) : symbol_intern(descriptor + 1, length - 2);
    Class *class = load_class_from(thread, from, name);
    symbol_release(name);
    return class;
}

Class *load_boot_class(Thread *thread, const char *name)
{
    Class *class = load_class_named(thread, &loader_boot, name);
    return class && link_and_initialize(thread, class) ? class : NULL;
}

static Class *load_core_class(Thread *thread, KnownClass known)
{
    Class *class = load_class_or_null(thread, &loader_boot, symbol_permanent(known_class_names[known]));
    if (!class)
        options_abort_start("%s: %s", "java/lang/NoClassDefFoundError", known_class_names[known]);
    return class;
}

void load_start(Thread *thread)
{
    loader_start();
    known_start();
    intrinsic_start();
    boot_path_start();

    load_core_class(thread, KNOWN_Object);
    load_core_class(thread, KNOWN_Class);
    for (Class *class = loader_boot.space->classes; class; class = class->next_in_space)
        REQUIRE(mirror_create(thread, class));
    load_core_class(thread, KNOWN_Cloneable);
    load_core_class(thread, KNOWN_Serializable);
    REQUIRE(array_class_start(thread));
    REQUIRE(link_class(thread, load_core_class(thread, KNOWN_String)));
    REQUIRE(link_class(thread, known_classes[KNOWN_Class]));
    for (Class *class = loader_boot.space->classes; class; class = class->next_in_space)
        REQUIRE(!class->file || mirror_set_constants(thread, class));
}
