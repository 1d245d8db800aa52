/* runtime/jdk/modules.c: the JVM_* functions by which java.lang.Module tells the VM of modules and packages.
 *
 * The library has checked the arguments' types, and that a module has the packages that it exports.
 */
#include "base/text.h"
#include "runtime/jni/entry.h"
#include "runtime/link/dictionary.h"
#include "runtime/link/load.h"
#include "runtime/link/message.h"
#include "runtime/link/mirror.h"
#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

/* Makes a definition's check and its additions one step. Never held across a safepoint. */
static pthread_mutex_t definition_lock = PTHREAD_MUTEX_INITIALIZER;

typedef VECTOR(const Symbol *) Names;

/* These two return counted references. */
static const Symbol *symbol_of(const Object *string)
{
    OWNED char *text = java_string_to_utf8(string);
    return symbol_intern(text, strlen(text));
}

static const Symbol *package_symbol(const Object *dotted)
{
    OWNED char *text = java_string_to_utf8(dotted);
    char *end = text;
    for (; *end; end++)
        if (*end == '.')
            *end = '/';
    return symbol_intern(text, (size_t)(end - text));
}

static const char *lasting_text(Metaspace *space, const Object *string)
{
    if (!string)
        return NULL;
    char *text = metaspace_alloc(space, java_string_utf8_length(string) + 1);
    java_string_write_utf8(string, 0, java_string_length(string), text);
    return text;
}

/* NULL, or why `loader` cannot have that module. */
static const char *find_clash(Arena *arena, const Loader *loader, const Symbol *name, const Names *packages)
{
    for (const Module *module = loader->modules; module; module = module->next)
        if (module->name == name)
            return message_format(arena, "Module %s is already defined", name->text);
    VECTOR_EACH (package_name, *packages) {
        const Package *package = module_find_package(loader, *package_name);
        if (!package)
            continue;
        const Symbol *owner = package->module->name;
        return message_format(arena, "Package %s for module %s is already in %s defined to the class loader",
                              (*package_name)->text, name->text,
                              owner ? message_format(arena, "another module, %s,", owner->text)
                                    : "the unnamed module");
    }
    return NULL;
}

static Module *add_module(Loader *loader, const Symbol *name)
{
    Module *module = METASPACE_ARRAY(loader->space, Module, 1);
    symbol_retain(name);
    module->loader = loader;
    module->name = name;
    module->next = loader->modules;
    loader->modules = module;
    return module;
}

typedef struct ModuleDefinition {
    Handle object;
    Loader *loader;
    const Symbol *name;
    bool is_open;
    Handle version, location;
    Names packages;
} ModuleDefinition;

static void fill_module(Module *module, const ModuleDefinition *definition)
{
    Metaspace *space = definition->loader->space;
    Object *object = handle_get(definition->object);
    module->is_open = definition->is_open;
    module->version = lasting_text(space, handle_get(definition->version));
    module->location = lasting_text(space, handle_get(definition->location));
    Handle handle = space->is_permanent ? handle_new_global(object) : handle_new_weak(object);
    if (module != &module_java_base)
        module->object = handle;
    VECTOR_EACH (name, definition->packages)
        module_add_package(module, *name);
    /* For java.base this starts the module system, which must find its packages in place. */
    __atomic_store_n(&module->object.root, handle.root, __ATOMIC_SEQ_CST);
    __atomic_store_n(&KNOWN_FIELD(Module *, object, Module_vmModule), module, __ATOMIC_RELEASE);
}

static void define_module(Thread *thread, const ModuleDefinition *definition)
{
    Loader *loader = definition->loader;
    if (loader_is_boot(loader) && definition->name == module_java_base.name && !module_system_has_started()) {
        fill_module(&module_java_base, definition);
        mirror_fix_early_modules(thread);
        return;
    }
    if (!loader->space->is_permanent && !dictionary_keep(thread, loader, definition->object))
        return;
    SCRATCH_ARENA(arena);
    pthread_mutex_lock(&definition_lock);
    const char *clash = find_clash(&arena, loader, definition->name, &definition->packages);
    if (!clash)
        fill_module(add_module(loader, definition->name), definition);
    pthread_mutex_unlock(&definition_lock);
    if (clash)
        exception_throw(thread, KNOWN_IllegalStateException, "%s", clash);
}

static bool check_packages(Thread *thread, const ModuleDefinition *definition)
{
    VECTOR_EACH (name, definition->packages) {
        const char *text = (*name)->text;
        if (loader_is_privileged(definition->loader) ||
            !(dictionary_name_is_global(text) || text_equals(text, "java")))
            continue;
        SCRATCH_ARENA(arena);
        exception_throw(thread, KNOWN_IllegalArgumentException,
                        "Class loader (instance of): %s tried to define prohibited package name: %s",
                        message_loader(&arena, definition->loader), message_dotted(&arena, text));
        return false;
    }
    return true;
}

JVM_EXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version,
                                 jstring location, jobjectArray packages)
{
    JVM_ENTRY(env);
    const Object *object = jni_object(module), *names = jni_object(packages);
    ModuleDefinition definition = {.object = jni_handle(module),
                                   .loader = loader_of_object(KNOWN_REF(object, Module_loader)),
                                   .name = symbol_of(KNOWN_REF(object, Module_name)),
                                   .is_open = is_open,
                                   .version = jni_handle(version),
                                   .location = jni_handle(location)};
    for (int32_t i = 0; names && i < array_length(names); i++)
        VECTOR_PUSH(definition.packages, package_symbol(ref_load(&ARRAY_ELEMENTS(HeapRef, names)[i])));
    if (check_packages(thread, &definition))
        define_module(thread, &definition);
    VECTOR_EACH (name, definition.packages)
        symbol_release(*name);
    VECTOR_FREE(definition.packages);
    symbol_release(definition.name);
}

JVM_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module)
{
    JVM_ENTRY(env);
    loader_boot.unnamed_module.object = handle_new_global(jni_object(module));
}

/* NULL with no exception if the module exports everything anyway. */
static Package *exported_package(Thread *thread, jobject from, jstring dotted)
{
    const Module *module = module_of_object(jni_object(from));
    if (!module->name || module->is_open)
        return NULL;
    const Symbol *name = package_symbol(jni_object(dotted));
    Package *package = module_find_package(module->loader, name);
    if (!package || package->module != module) {
        exception_throw(thread, KNOWN_IllegalArgumentException, "Package %s not found in from_module %s",
                        name->text, module->name->text);
        package = NULL;
    }
    symbol_release(name);
    return package;
}

JVM_EXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring package_name, jobject to)
{
    JVM_ENTRY(env);
    Package *package = exported_package(thread, from, package_name);
    if (package)
        module_add_export(package, module_of_object(jni_object(to)));
}

JVM_EXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring package_name)
{
    JVM_ENTRY(env);
    Package *package = exported_package(thread, from, package_name);
    if (package)
        package->is_exported = true;
}

JVM_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring package_name)
{
    JVM_ENTRY(env);
    Package *package = exported_package(thread, from, package_name);
    if (package)
        package->is_exported_to_unnamed = true;
}

JVM_EXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to)
{
    JVM_ENTRY(env);
    Module *reader = module_of_object(jni_object(from));
    if (to)
        module_add_read(reader, module_of_object(jni_object(to)));
    else
        reader->reads_all_unnamed = true;
}

/* The library counts a package as the boot loader's once a class has been loaded from it. */
JVM_EXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring slashed)
{
    JVM_ENTRY(env);
    const Symbol *name = symbol_of(jni_object(slashed));
    const Package *package = module_find_package(&loader_boot, name);
    symbol_release(name);
    if (!package || !package->source)
        return NULL;
    const char *location = package->module->location;
    return JVM_RESULT(java_string_from_utf8(thread, location ? location : package->source));
}

static Object *strings_of(Thread *thread, const Names *names)
{
    Class *class = load_array_class(thread, known_classes[KNOWN_String]);
    Handle array = handle_new(thread, class ? allocate_array(thread, class, (int32_t)names->count) : NULL);
    for (uint32_t i = 0; i < names->count && !thread->exception; i++) {
        Object *string = java_string_from_utf8(thread, names->at[i]->text);
        ref_store(&thread->mutator, &ARRAY_ELEMENTS(HeapRef, handle_get(array))[i], string);
    }
    return handle_get(array);
}

JVM_EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env)
{
    JVM_ENTRY(env);
    Names names = {0};
    SHARED_MAP_EACH (entry, loader_boot.packages) {
        const Package *package = entry->value;
        if (package->source && package->name->length)
            VECTOR_PUSH(names, package->name);
    }
    Object *array = strings_of(thread, &names);
    VECTOR_FREE(names);
    return JVM_RESULT(array);
}
