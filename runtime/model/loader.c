#include "runtime/model/loader.h"
#include "base/os.h"
#include "base/text.h"
#include "base/vector.h"
#include "runtime/model/model_roots.h"

Loader boot_loader = {
    .kind = LOADER_BOOT, .unnamed_module.loader = &boot_loader, .modules = &java_base_module};
ClassCounts class_counts;

static thread_local struct {
    uint32_t depth;
    int64_t start;
} stopwatches[CLASS_WORK_COUNT];

void class_work_begin(ClassWork work)
{
    if (stopwatches[work].depth++ == 0)
        stopwatches[work].start = os_monotonic_nanos();
}

void class_work_end(ClassWork work)
{
    if (--stopwatches[work].depth == 0)
        class_counts.nanos[work] += os_monotonic_nanos() - stopwatches[work].start;
}

void loader_start(void)
{
    boot_loader.space = metaspace_new(&boot_loader, false);
    java_base_module.name = SYMBOL("java.base");
}

static LoaderKind kind_of(const Class *class)
{
    if (class->loader != &boot_loader)
        return LOADER_CUSTOM;
    if (class->name == SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
        return LOADER_PLATFORM;
    if (class->name == SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader"))
        return LOADER_APPLICATION;
    return class == known_classes[KNOWN_DelegatingClassLoader] ? LOADER_REFLECTION : LOADER_CUSTOM;
}

static Loader *new_loader(Object *object)
{
    Loader *loader = allocate_zeroed(1, sizeof *loader);
    loader->kind = kind_of(object_class(object));
    loader->object = loader_is_permanent(loader) ? handle_new_global(object) : handle_new_weak(object);
    loader->unnamed_module.loader = loader;
    loader->space = metaspace_new(loader, false);
    return loader;
}

Loader *loader_of_object_or_null(Object *object)
{
    return object ? __atomic_load_n(&KNOWN_FIELD(Loader *, object, ClassLoader_vmLoader), __ATOMIC_ACQUIRE)
                  : &boot_loader;
}

Loader *loader_of_object(Object *object)
{
    static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
    if (!object)
        return &boot_loader;
    Loader **slot = &KNOWN_FIELD(Loader *, object, ClassLoader_vmLoader);
    if (UNLIKELY(!__atomic_load_n(slot, __ATOMIC_ACQUIRE))) {
        pthread_mutex_lock(&creation_lock);
        if (!*slot)
            __atomic_store_n(slot, new_loader(object), __ATOMIC_RELEASE);
        pthread_mutex_unlock(&creation_lock);
    }
    return *slot;
}

static Class *find_element(const Loader *loader, const char *descriptor, size_t length)
{
    if (length > 2 && descriptor[0] == 'L' && descriptor[length - 1] == ';' && descriptor[1] != '[') {
        const Symbol *name = symbol_intern(descriptor + 1, length - 2);
        Class *class = shared_map_get(&loader->classes, (uintptr_t)name);
        symbol_release(name);
        return class;
    }
    return length == 1 && strchr("ZBCSIJFD", *descriptor) ? primitive_classes[descriptor_type(descriptor)]
                                                          : NULL;
}

Class *loader_find_class(const Loader *loader, const Symbol *name)
{
    if (name->text[0] != '[')
        return shared_map_get(&loader->classes, (uintptr_t)name);
    size_t dimensions = strspn(name->text, "[");
    Class *class = find_element(loader, name->text + dimensions, name->length - dimensions);
    while (class && dimensions--)
        class = atomic_load_explicit(&class->array_class, memory_order_acquire);
    return class;
}

void loader_each_class(void (*visit)(Class *class, void *context), void *context)
{
    for (Metaspace *space = metaspaces; space; space = space->next)
        for (Class *class = space->classes; class; class = class->next_in_space)
            if (__atomic_load_n(&class->mirror, __ATOMIC_ACQUIRE))
                visit(class, context);
}

/* Holds every class whose mirror is young, and none that has been freed. */
static VECTOR(Class *) unsettled;
static pthread_mutex_t unsettled_lock = PTHREAD_MUTEX_INITIALIZER;

void class_add_young_mirror(Class *class)
{
    pthread_mutex_lock(&unsettled_lock);
    VECTOR_PUSH(unsettled, class);
    pthread_mutex_unlock(&unsettled_lock);
}

static void prune_unsettled(const RootVisitor *visitor)
{
    uint32_t kept = 0;
    VECTOR_EACH (class, unsettled)
        if ((*class)->mirror && !(visitor->is_settled && visitor->is_settled((*class)->mirror)))
            unsettled.at[kept++] = *class;
    unsettled.count = kept;
}

void class_visit_permanent_roots(RootVisitor *visitor)
{
    if (visitor->is_settled) {
        VECTOR_EACH (class, unsettled)
            root_visit(visitor, &(*class)->mirror);
        prune_unsettled(visitor);
        return;
    }
    for (Metaspace *space = metaspaces; space; space = space->next)
        for (Class *class = space->classes; class && space->is_permanent; class = class->next_in_space)
            root_visit(visitor, &class->mirror);
}

void class_visit_unloadable_mirrors(RootVisitor *visitor)
{
    if (visitor->is_settled)
        return;
    for (Metaspace *space = metaspaces; space; space = space->next)
        for (Class *class = space->classes; class && !space->is_permanent; class = class->next_in_space)
            root_visit_weak(visitor, &class->mirror);
    prune_unsettled(visitor);
}
