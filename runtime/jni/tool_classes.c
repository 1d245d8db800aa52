/* runtime/jni/tool_classes.c: JVMTI's functions on classes, modules and class paths. */
#include "base/options.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/jni/tool_entry.h"
#include "runtime/link/boot_path.h"
#include "runtime/model/loader.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

typedef struct Listing {
    Thread *thread;
    const Loader *initiator; /* NULL for any */
    VECTOR(jclass) classes;
} Listing;

static bool is_listed(const Listing *listing, const Class *class)
{
    if (class_is_primitive(class))
        return false;
    const Class *element = class_element(class);
    return !listing->initiator || class_is_primitive(element) ||
           loader_find_class(listing->initiator, element->name) == element;
}

static void list_class(Class *class, void *context)
{
    Listing *listing = context;
    Thread *thread = listing->thread;
    if (is_listed(listing, class))
        VECTOR_PUSH(listing->classes, jni_local(thread, barrier_keep_alive(&thread->mutator, class->mirror)));
}

/* The references outlast the entry, as the caller's locals. */
static jvmtiError list_classes(JniEntry *entry, const Loader *initiator, jint *count, jclass **classes)
{
    Listing listing = {.thread = entry->thread, .initiator = initiator};
    loader_each_class(list_class, &listing);
    entry->top = entry->thread->handles.top;
    *count = (jint)listing.classes.count;
    *classes = listing.classes.at;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_loaded_classes(jvmtiEnv *, jint *count, jclass **classes)
{
    TOOL_ENTRY();
    return list_classes(&jni_entry, NULL, count, classes);
}

static jvmtiError get_class_loader_classes(jvmtiEnv *, jobject loader, jint *count, jclass **classes)
{
    TOOL_ENTRY();
    return list_classes(&jni_entry, loader_of_object(jni_object(loader)), count, classes);
}

static jvmtiError get_object_size(jvmtiEnv *, jobject object, jlong *size)
{
    TOOL_ENTRY();
    if (!jni_object(object))
        return JVMTI_ERROR_INVALID_OBJECT;
    *size = (jlong)heap_object_size(jni_object(object));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_named_module(jvmtiEnv *, jobject loader, const char *package_name, jobject *module)
{
    TOOL_ENTRY();
    const Symbol *name = symbol_intern(package_name, strlen(package_name));
    const Package *package = module_find_package(loader_of_object(jni_object(loader)), name);
    symbol_release(name);
    *module = package && package->module->name ? JVM_RESULT(module_object(package->module)) : NULL;
    return JVMTI_ERROR_NONE;
}

static const char *extend_path_property(const char *key, const char *segment)
{
    const char *old = options_property(key);
    const char *path = old && old[0] ? text_format("%s:%s", old, segment) : text_copy(segment);
    options_set_property(key, path);
    return path;
}

static jvmtiError add_to_boot_path(jvmtiEnv *, const char *segment)
{
    if (tool_phase() != JVMTI_PHASE_ONLOAD)
        return boot_path_append(segment) ? JVMTI_ERROR_NONE : JVMTI_ERROR_ILLEGAL_ARGUMENT;
    options.boot_append = extend_path_property("jdk.boot.class.path.append", segment);
    return JVMTI_ERROR_NONE;
}

static void append_to_system_loader(Thread *thread, const char *segment)
{
    Handle path = handle_new(thread, java_string_from_utf8(thread, segment));
    if (thread->exception)
        return;
    Slot loader = call_library(thread, UPCALL_ClassLoader_getSystemClassLoader, NULL);
    if (!thread->exception)
        call_virtual(thread, "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V",
                     ARGUMENTS({.handle = handle_new(thread, loader.object)}, {.handle = path}));
}

static jvmtiError add_to_class_path(jvmtiEnv *, const char *segment)
{
    if (tool_phase() == JVMTI_PHASE_ONLOAD) {
        extend_path_property("java.class.path", segment);
        return JVMTI_ERROR_NONE;
    }
    TOOL_ENTRY();
    append_to_system_loader(thread, segment);
    if (!thread->exception)
        return JVMTI_ERROR_NONE;
    bool lacks_method = exception_is(thread, KNOWN_NoSuchMethodError);
    exception_take(thread);
    return lacks_method ? JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED : JVMTI_ERROR_INTERNAL;
}

void tool_add_class_functions(struct jvmtiInterface_1_ *table)
{
    table->GetLoadedClasses = get_loaded_classes;
    table->GetClassLoaderClasses = get_class_loader_classes;
    table->GetObjectSize = get_object_size;
    table->GetNamedModule = get_named_module;
    table->AddToBootstrapClassLoaderSearch = add_to_boot_path;
    table->AddToSystemClassLoaderSearch = add_to_class_path;
}
