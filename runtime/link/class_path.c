#include "runtime/link/class_path.h"
#include "base/flags.h"
#include "base/log.h"
#include "classfile/jar.h"
#include "runtime/code/debugging.h"
#include "runtime/link/boot_path.h"
#include "runtime/link/transform.h"
#include "runtime/model/builtin.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/thread/tracepoint.h"

#include <errno.h>

/* Whether the library has the class with the fields that are read here, and no agent has changed it. */
static bool is_stock(KnownClass known)
{
    return known_classes[known] && known_classes[known]->is_stock;
}

/* A program's own subclass, such as a JarFile for nested jars, may give its fields another meaning. */
static bool is_a(const Object *object, KnownClass known)
{
    const Class *class = object ? object_class(object) : NULL;
    return class && class->is_stock && is_stock(known) && class_is_subtype(class, known_classes[known]);
}

/* A reference field of an object that should be of the field's class. NULL if it is not. */
#define FOLLOW(object, Class, field)                                             \
    ({                                                                           \
        const Object *holder = object;                                           \
        is_a(holder, KNOWN_##Class) ? KNOWN_REF(holder, Class##_##field) : NULL; \
    })

/* Invariant 4. */
static bool is_observed(void)
{
    enum { WATCHERS = 1 << TRACER_AGENTS | 1 << TRACER_RECORDER | 1 << TRACER_RECORDER_CONSTANTS };
    return transform_has_agent || tracepoint_tracers[TRACE_CLASS_LOADED] & WATCHERS ||
           !is_stock(KNOWN_ClassLoader) ||
           (library_release <= 21 && KNOWN_REF(known_classes[KNOWN_System]->mirror, System_security));
}

static bool is_ascii(const char *text)
{
    while (*text > 0 && *text < 0x7f)
        text++;
    return !*text;
}

/* The library's reader of the jar or folder at `position` of the class path. NULL if it has opened none. */
static const Object *element_at(const Loader *loader, int32_t position)
{
    const Object *path = FOLLOW(loader_object(loader), BuiltinClassLoader, ucp);
    const Object *list = FOLLOW(path, URLClassPath, loaders);
    const Object *elements = FOLLOW(list, ArrayList, elementData);
    if (!elements || position >= array_length(elements) || KNOWN_FIELD(bool, path, URLClassPath_closed) ||
        KNOWN_FIELD(bool, object_class(path)->mirror, URLClassPath_DEBUG))
        return NULL;
    return ref_load(&ARRAY_ELEMENTS(HeapRef, elements)[position]);
}

/* What a search of one element of the class path gives. If it has the class but is not the one that the
 * precedent came from, or is unusual, the search ends with no bytes. */
typedef struct Finding {
    bool goes_on;
    ClassBytes file;
} Finding;

/* The application's jars stay open, so an index is never freed. */
static const JarIndex *index_of(const Object *source, JarDirectory directory)
{
    _Atomic(JarIndex *) *field = &KNOWN_FIELD(_Atomic(JarIndex *), source, ZipSource_vmIndex);
    JarIndex *index = *field;
    if (index)
        return index;
    JarIndex *made = jar_index(directory);
    if (atomic_compare_exchange_strong(field, &index, made))
        return made;
    free(made);
    return index;
}

static Finding search_jar(Thread *thread, const Object *element, const char *name, const Object *location)
{
    const Object *jar = KNOWN_REF(element, JarLoader_jar);
    const Object *resource = FOLLOW(jar, ZipFile, res);
    const Object *source = FOLLOW(resource, ZipResource, zsrc);
    const Object *records = FOLLOW(source, ZipSource, cen);
    if (!records)
        return (Finding){0};
    JarDirectory directory = {ARRAY_ELEMENTS(uint8_t, records), (size_t)array_length(records)};
    const JarIndex *index = index_of(source, directory);
    JarEntry entry;
    JarSearch search = jar_find(index, directory, name, &entry);
    if (search == JAR_ABSENT)
        return (Finding){.goes_on = library_release > 17 || !jar_lists_other_jars(index)};

    const Object *file = KNOWN_REF(source, ZipSource_zfile);
    const Object *descriptor = FOLLOW(file, RandomAccessFile, fd);
    if (search == JAR_UNUSUAL || KNOWN_REF(element, JarLoader_csu) != location ||
        KNOWN_REF(source, ZipSource_signatureMetaNames) || !is_a(descriptor, KNOWN_FileDescriptor))
        return (Finding){0};
    int number = KNOWN_FIELD(int32_t, descriptor, FileDescriptor_fd);
    int64_t start = KNOWN_FIELD(int64_t, source, ZipSource_locpos);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    Finding finding = {.file = jar_read(number, start, &entry)};
    thread_enter_java(thread);
    return finding;
}

static Finding search_folder(Thread *thread, const Object *element, const char *name, const Object *location)
{
    const Object *file = KNOWN_REF(element, FileLoader_dir);
    const Object *string = FOLLOW(file, File, path);
    OWNED char *folder = string ? java_string_to_utf8(string) : NULL;
    if (!folder || !is_ascii(folder))
        return (Finding){0};
    bool has_precedent = FOLLOW(element, PathLoader, base) == location;
    OWNED char *path = text_format("%s/%s.class", folder, name);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    ClassBytes found = boot_path_read_file(path);
    bool is_absent = !found.bytes && errno == ENOENT;
    thread_enter_java(thread);
    if (has_precedent)
        return (Finding){is_absent, found};
    free((void *)found.bytes);
    return (Finding){.goes_on = is_absent};
}

static ClassBytes search(Thread *thread, const Class *precedent, const char *name)
{
    Finding finding = {.goes_on = true};
    for (int32_t position = 0; finding.goes_on; position++) {
        /* Each step may have reached a safepoint, so it starts from the roots. */
        const Object *element = element_at(precedent->loader, position);
        const Object *domain = KNOWN_REF(precedent->mirror, Class_protectionDomain);
        const Object *source = FOLLOW(domain, ProtectionDomain, codesource);
        const Object *location = FOLLOW(source, CodeSource, location);
        finding = !location                         ? (Finding){0}
                  : is_a(element, KNOWN_JarLoader)  ? search_jar(thread, element, name, location)
                  : is_a(element, KNOWN_FileLoader) ? search_folder(thread, element, name, location)
                                                    : (Finding){0};
    }
    return finding.file;
}

/* The source that the library would give for the log. The caller frees it. */
static char *describe_source(Thread *thread, const Loader *loader, Handle domain)
{
    const Object *text = call_library(thread, UPCALL_ClassLoader_sourceLocation,
                                      ARGUMENTS({.handle = loader->object}, {.handle = domain}))
                             .object;
    return text && !thread->exception ? java_string_to_utf8(text) : NULL;
}

/* NULL if it declines, or throws. */
static Class *follow_precedent(Thread *thread, Loader *loader, const Object *dotted)
{
    OWNED char *name = java_string_to_utf8(dotted);
    /* The library resolves the name as a URL, in which a colon may end a scheme. */
    if (!is_ascii(name) || strpbrk(name, "/:"))
        return NULL;
    text_replace_char(name, '.', '/');
    const Package *package = module_find_package_of_class(loader, name);
    const Class *precedent = package ? package->precedent : NULL;
    ClassBytes file = precedent ? search(thread, precedent, name) : (ClassBytes){0};
    OWNED uint8_t *bytes = (uint8_t *)file.bytes;
    if (!bytes)
        return NULL;

    Handle domain = handle_new(thread, KNOWN_REF(precedent->mirror, Class_protectionDomain));
    OWNED char *source =
        log_enabled(LOG_CLASS_LOAD, LOG_INFO) ? describe_source(thread, loader, domain) : NULL;
    if (thread->exception)
        return NULL;
    Class *class = define_class(thread, &(Definition){.loader = loader,
                                                      .name = name,
                                                      .bytes = bytes,
                                                      .length = file.length,
                                                      .source = source,
                                                      .protection_domain = domain});
    if (class && log_enabled(LOG_CLASS_LOAD, LOG_DEBUG))
        log_line(LOG_CLASS_LOAD, LOG_DEBUG, " %s was read by the VM, after %s", name, precedent->name->text);
    return class;
}

static Slot find_on_class_path(Thread *thread, Slot *arguments)
{
    /* While the library repeats a failed definition, it loads the supertypes too. Otherwise each level of a
     * hierarchy would double the attempts. This frame keeps a virtual thread on its carrier. */
    static thread_local bool is_repeating;
    bool was_repeating = is_repeating;

    Loader *loader = loader_of_object_or_null(arguments[0].object);
    if (loader && loader->kind == LOADER_APPLICATION && arguments[1].object && !is_repeating &&
        !is_observed()) {
        const Class *class = follow_precedent(thread, loader, arguments[1].object);
        if (class)
            return (Slot){.object = class->mirror};
        if (exception_is(thread, KNOWN_LinkageError) || exception_is(thread, KNOWN_SecurityException)) {
            exception_take(thread);
            is_repeating = true;
        }
        if (thread->exception)
            return NO_RESULT;
    }

    Slot result = call_library(
        thread, UPCALL_BuiltinClassLoader_findOnClassPath,
        ARGUMENTS({.handle = argument_handle(arguments, 0)}, {.handle = argument_handle(arguments, 1)}));
    is_repeating = was_repeating;
    if (!thread->exception && result.object) {
        Class *class = class_of_mirror(result.object);
        class->package->precedent = class;
    }
    return result;
}

Method *class_path_stand_in_for(Method *method)
{
    if (LIKELY(method != known_upcalls[UPCALL_BuiltinClassLoader_findOnClassPath]) ||
        !flags.UseLoadingShortcuts || debugging_is_on || !is_stock(KNOWN_BuiltinClassLoader))
        return method;
    static NativeBinding binding = {.builtin = find_on_class_path};
    Method *stand_in =
        define_vm_method(method->holder, method->name, method->descriptor, false, INTRINSIC_NONE);
    stand_in->native = &binding;
    return stand_in;
}
