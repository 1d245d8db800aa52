/* Whatever can be wrong with a class is found while it is only a draft in an arena of its own, so that a
 * refused class leaves nothing behind in its loader's metaspace. */
#include "runtime/link/define.h"
#include "base/c_heap.h"
#include "base/log.h"
#include "base/options.h"
#include "base/text.h"
#include "classfile/class_file.h"
#include "gc/heap.h"
#include "runtime/aot/class_key.h"
#include "runtime/link/boot_path.h"
#include "runtime/link/derive.h"
#include "runtime/link/dictionary.h"
#include "runtime/link/event_class.h"
#include "runtime/link/kept.h"
#include "runtime/link/load.h"
#include "runtime/link/message.h"
#include "runtime/link/mirror.h"
#include "runtime/link/supertypes.h"
#include "runtime/link/transform.h"
#include "runtime/link/verdict.h"
#include "runtime/object/allocate.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/sync/lock.h"
#include "runtime/thread/tracepoint.h"

static bool is_unloaded_alone(const Definition *definition)
{
    return definition->redefined || (definition->is_hidden && !definition->is_strong);
}

static bool is_trusted(const Definition *definition)
{
    return definition->is_trusted && !flags.BytecodeVerificationLocal;
}

static bool skips_verification(const Definition *definition)
{
    bool is_local = loader_is_boot(definition->loader) || definition->is_trusted;
    return !(is_local ? flags.BytecodeVerificationLocal : flags.BytecodeVerificationRemote);
}

static uint16_t honoured_annotations(const Definition *definition)
{
    uint16_t unrestricted = (flags.RestrictContended ? 0 : ANNOTATION_CONTENDED) |
                            (flags.RestrictReservedStack ? 0 : ANNOTATION_RESERVED_STACK);
    bool is_privileged = definition->honours_annotations || loader_is_privileged(definition->loader);
    uint16_t honoured = is_privileged ? ALL_ANNOTATIONS : unrestricted;
    return flags.EnableContended ? honoured : honoured & ~ANNOTATION_CONTENDED;
}

static void throw_parse_error(Thread *thread, ParseError error)
{
    static const KnownClass classes[] = {
        [PARSE_CLASS_FORMAT_ERROR] = KNOWN_ClassFormatError,
        [PARSE_UNSUPPORTED_CLASS_VERSION_ERROR] = KNOWN_UnsupportedClassVersionError,
        [PARSE_NO_CLASS_DEF_FOUND_ERROR] = KNOWN_NoClassDefFoundError,
    };
    exception_throw(thread, classes[error.kind], "%s", error.message);
    free(error.message);
}

/* Sets `*key` if it has asked the AOT cache about the bytes. */
static const ClassFile *parse(Thread *thread, const Definition *definition, Arena *arena, const AotKey **key)
{
    Metaspace *space = definition->loader->space;
    ParseOptions how = {
        .name = definition->name,
        .is_trusted = is_trusted(definition),
        .is_permanent = space->is_permanent && !is_unloaded_alone(definition),
        .allows_preview = options.enable_preview,
        .relaxes_names = skips_verification(definition),
        .honoured_annotations = honoured_annotations(definition),
    };
    const uint8_t *bytes = definition->bytes;
    if (!definition->bytes_are_permanent)
        bytes = arena_copy(arena, bytes, definition->length);

    if (!how.is_trusted && !how.relaxes_names && !definition->is_hidden && verdict_may_exist()) {
        AotKey *made = ARENA_NEW(arena, AotKey);
        *made = aot_key_of_class_file(bytes, definition->length);
        *key = made;
        how.is_trusted = verdict_vouches_for_format(*made);
    }

    /* A class of the module image is not expected to be refused. So it is parsed straight into its loader's
     * metaspace, and needs no arena of its own. */
    bool is_sure = definition->bytes_are_permanent && is_trusted(definition) && how.is_permanent;
    Arena *home = is_sure ? metaspace_borrow(space) : arena;
    ParseError error;
    const ClassFile *file = class_file_parse(home, bytes, definition->length, &how, &error);
    if (is_sure)
        metaspace_give_back(space, home);
    if (!file)
        throw_parse_error(thread, error);
    return file;
}

const ClassFile *define_parse(Thread *thread, const Definition *definition, Arena *arena)
{
    const AotKey *key = NULL;
    return parse(thread, definition, arena, &key);
}

static bool check_name(Thread *thread, const Definition *definition, const Symbol *name)
{
    if (definition->name && !text_equals(definition->name, name->text)) {
        exception_throw(thread, KNOWN_NoClassDefFoundError, "%s (wrong name: %s)", definition->name,
                        name->text);
        return false;
    }
    if (loader_is_privileged(definition->loader) || !dictionary_name_is_global(name->text))
        return true;
    SCRATCH_ARENA(arena);
    const char *dotted = message_dotted(&arena, name->text);
    exception_throw(thread, KNOWN_SecurityException,
                    "Class loader (instance of): %s tried to load prohibited package name: %.*s",
                    message_loader(&arena, definition->loader), (int)(strrchr(dotted, '.') - dotted), dotted);
    return false;
}

static bool check_unique(Thread *thread, const Definition *definition, const Class *draft)
{
    if (definition->is_hidden || definition->yields_to_earlier)
        return true;
    const Class *earlier = loader_find_class(draft->loader, draft->name);
    if (earlier)
        dictionary_throw_conflict(thread, draft->loader, draft, earlier);
    return !earlier;
}

bool define_admit_metadata(Thread *thread, size_t size)
{
    if (heap_admit_metadata(&thread->mutator, size))
        return true;
    exception_throw_out_of_memory(thread, "Metaspace");
    return false;
}

static bool admit(Thread *thread, const Definition *definition, const Class *draft, const Arena *arena)
{
    const ClassFile *file = draft->file;
    size_t inherited_slots = draft->super ? draft->super->vtable_length : 0;
    size_t size = arena->reserved + sizeof(Class) + file->method_count * sizeof(Method) +
                  file->field_count * sizeof(Field) + inherited_slots * sizeof(Method *);
    /* The boot loader is never refused, or it could not load what reports the error. */
    return (loader_is_boot(definition->loader) && !definition->is_hidden) ||
           define_admit_metadata(thread, size);
}

/* From here on the class owns the file and `arena`. */
static Class *commit(Thread *thread, const Definition *definition, Class *draft, Arena *arena)
{
    Loader *loader = definition->loader;
    draft->space = is_unloaded_alone(definition) ? metaspace_new(loader, true) : loader->space;
    draft->interfaces = memcpy(METASPACE_ARRAY(draft->space, Class *, draft->interface_count),
                               (void *)draft->interfaces, draft->interface_count * sizeof(Class *));
    bool may_be_known = loader_is_boot(loader) && !draft->is_hidden;
    Class *class = derive_class(thread, draft, may_be_known ? known_find(draft->name) : KNOWN_CLASS_COUNT);
    if (!class)
        draft->space->is_unfinished = false;
    else if (arena->reserved)
        metaspace_adopt(draft->space, arena);
    return class;
}

static Class *derive(Thread *thread, Definition *definition, Arena *transformed);

static Class *derive_named(Thread *thread, Definition *definition, const ClassFile *file, const Symbol *name,
                           Arena *arena, Arena *transformed)
{
    OWNED Class **interfaces = (Class **)c_heap_allocate(file->interface_count + 1U, sizeof *interfaces);
    Class draft = {
        .primitive_type = TYPE_OBJECT,
        .access = file->access,
        .is_hidden = definition->is_hidden,
        .is_stock = definition->is_trusted && !boot_path_base_is_patched(),
        .skips_verification = skips_verification(definition),
        .name = name,
        .loader = definition->loader,
        .interfaces = interfaces,
        .interface_count = file->interface_count,
        .file = file,
        .package = module_package_of_class(definition->loader, name->text),
        .nest_host = definition->nest_host,
    };
    if (!supertypes_resolve(thread, &draft, definition->protection_domain, is_trusted(definition)))
        return NULL;
    /* Only now is it known to be an event class, so it starts over with its new bytes. */
    if (draft.super && event_class_is_one(draft.super) &&
        transform_event_class(definition, file, transformed))
        return derive(thread, definition, transformed);
    if (!check_unique(thread, definition, &draft) || !admit(thread, definition, &draft, arena))
        return NULL;
    return commit(thread, definition, &draft, arena);
}

static Class *derive(Thread *thread, Definition *definition, Arena *transformed)
{
    SCRATCH_ARENA(arena);
    const AotKey *key = NULL;
    const ClassFile *file = parse(thread, definition, &arena, &key);
    if (!file)
        return NULL;
    bool is_renamed = definition->is_hidden && definition->name;
    const Symbol *name =
        is_renamed ? symbol_intern(definition->name, strlen(definition->name)) : class_file_name(file);
    Class *class = check_name(thread, definition, name)
                       ? derive_named(thread, definition, file, name, &arena, transformed)
                       : NULL;
    if (is_renamed)
        symbol_release(name);
    if (!class || class->file != file)
        class_file_release(file);
    else if (key)
        aot_class_set_key(&class->first_version, *key);
    return class;
}

/* Makes the edges in the heap that keep the class, and what it needs, alive. */
static bool anchor(Thread *thread, const Definition *definition, Class *class, Handle mirror)
{
    KNOWN_STORE(thread, class->mirror, Class_protectionDomain, handle_get(definition->protection_domain));
    KNOWN_STORE(thread, class->mirror, Class_classData, handle_get(definition->class_data));
    const Class *host = definition->nest_host;
    if (host && host->space->is_single_class &&
        !kept_add(thread, &class->first_version, handle_new(thread, host->mirror)))
        return false;
    if (class->is_hidden)
        return class_is_permanent(class) || class->space->is_single_class ||
               dictionary_keep(thread, class->loader, mirror);
    if (!loader_is_boot(class->loader))
        call_library(thread, UPCALL_ClassLoader_addClass,
                     ARGUMENTS({.handle = class->loader->object}, {.handle = mirror}));
    return !thread->exception;
}

static bool give_mirror(Thread *thread, const Definition *definition, Class *class)
{
    /* The first few classes wait for java.lang.Class and String: see load_start. */
    if (!known_classes[KNOWN_Class])
        return true;
    Handle mirror = handle_new(thread, mirror_create(thread, class));
    class->space->is_unfinished = false;
    return handle_get(mirror) && anchor(thread, definition, class, mirror) &&
           (!known_classes[KNOWN_String] || mirror_set_constants(thread, class));
}

/* Adds a class to the boot loader's dictionary. A known class's rows are bound first, so that no thread can
 * find the class without them. The lock ensures that of two racing definitions, only the winner binds them.
 * Returns what dictionary_add does, or throws. */
static Class *add_boot_class(Thread *thread, Class *class)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    KnownClass known = known_find(class->name);
    if (known == KNOWN_CLASS_COUNT)
        return dictionary_add(&loader_boot, class);
    pthread_mutex_lock(&lock);
    bool is_first_known = !loader_find_class(&loader_boot, class->name);
    OWNED char *missing = is_first_known ? known_register(known, class) : NULL;
    Class *other = missing ? NULL : dictionary_add(&loader_boot, class);
    pthread_mutex_unlock(&lock);
    if (missing) {
        /* Too little of the library works yet to throw. */
        if (!module_system_has_started())
            options_abort_start("%s", missing);
        exception_throw(thread, KNOWN_LinkageError, "%s", missing);
    }
    return other;
}

/* Enters the class in its loader's dictionary. One that loses a race or a constraint stays in the metaspace,
 * but has its mirror cleared, so that nothing lists it. */
static Class *publish(Thread *thread, const Definition *definition, Class *class)
{
    Class *other = NULL;
    if (!class->is_hidden)
        other = loader_is_boot(class->loader) ? add_boot_class(thread, class)
                                              : dictionary_add(class->loader, class);
    if (thread->exception) {
        mirror_disown(class);
        return NULL;
    }
    if (other) {
        mirror_disown(class);
        if (definition->yields_to_earlier && other->loader == class->loader)
            return other;
        dictionary_throw_conflict(thread, class->loader, class, other);
        return NULL;
    }
    loader_class_counts.loaded++;
    loader_class_counts.loaded_bytes += class->file->length;
    if (loader_is_boot(class->loader)) {
        loader_class_counts.boot_loaded++;
        loader_class_counts.boot_bytes += class->file->length;
    }
    if (log_enabled(LOG_CLASS_LOAD, LOG_INFO)) {
        OWNED char *name = class_external_name(class);
        log_line(LOG_CLASS_LOAD, LOG_INFO, "%s source: %s", name,
                 definition->source ? definition->source : "__JVM_DefineClass__");
    }
    return class;
}

Class *define_class(Thread *thread, const Definition *original)
{
    int64_t began = tracepoint_clock(TRACE_CLASS_LOADED);
    loader_work_begin(CLASS_WORK_DEFINING);
    HANDLE_SCOPE(thread);
    Definition definition = *original;
    bool is_locked = !definition.is_hidden && load_lock_loader(thread, definition.loader);
    SCRATCH_ARENA(transformed);
    transform_apply(thread, &definition, &transformed);
    Class *class = derive(thread, &definition, &transformed);
    if (class)
        transform_save_basis(&class->first_version, &definition);
    if (class && !give_mirror(thread, &definition, class)) {
        mirror_disown(class);
        class = NULL;
    }
    Class *published = class ? publish(thread, &definition, class) : NULL;
    if (class && published == class) {
        allocate_announce(thread, class->mirror);
        TRACE(thread, TRACE_CLASS_LOADED, .class = class, .began = began);
    }
    if (is_locked)
        lock_exit_newest(thread);
    loader_work_end(CLASS_WORK_DEFINING);
    return published;
}
