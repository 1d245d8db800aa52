/* runtime/jni/tool_interface.c: JVMTI's environments, capabilities and events. */
#include "runtime/jni/tool_interface.h"

#include "base/c_heap.h"
#include "base/options.h"
#include "base/release.h"
#include "base/text.h"
#include "runtime/jni/tool_entry.h"
#include "runtime/link/define.h"
#include "runtime/link/transform.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/thread/border.h"

/* Never freed, so that events need no lock. DisposeEnvironment is therefore not available. */
typedef struct Environment {
    jvmtiEnv functions; /* first, so that a jvmtiEnv * is its environment */
    _Atomic(struct Environment *) next;
    jvmtiEventCallbacks callbacks;
    jvmtiCapabilities capabilities;
    _Atomic uint64_t enabled_events; /* see event_bit */
    _Atomic(const void *) storage;
    pthread_key_t thread_storage;
} Environment;

static struct jvmtiInterface_1_ table;
static _Atomic(Environment *) environments; /* oldest first */
static _Atomic jvmtiPhase phase = JVMTI_PHASE_ONLOAD;

/* Kiln never reorders methods. */
static const jvmtiCapabilities offered = {
    .can_maintain_original_method_order = 1,
    .can_redefine_classes = 1,
    .can_redefine_any_class = 1,
    .can_retransform_classes = 1,
    .can_retransform_any_class = 1,
};

jvmtiPhase tool_phase(void)
{
    return phase;
}

/* Since 11, JVMTI's major version is the release. */
static jint interface_version(void)
{
    return JVMTI_VERSION_INTERFACE_JVMTI | library_release << JVMTI_VERSION_SHIFT_MAJOR;
}

/* 21 adds the start and the end of a virtual thread, which the header of 17 lacks. */
static bool is_event(jvmtiEvent event)
{
    enum { EVENT_VIRTUAL_THREAD_END = 88 };
    int last = library_release >= 21 ? EVENT_VIRTUAL_THREAD_END : JVMTI_EVENT_SAMPLED_OBJECT_ALLOC;
    return event >= JVMTI_MIN_EVENT_TYPE_VAL && (int)event <= last;
}

static Environment *environment_of(jvmtiEnv *env)
{
    return (Environment *)env;
}

const jvmtiCapabilities *tool_capabilities(jvmtiEnv *env)
{
    return &environment_of(env)->capabilities;
}

static uint64_t event_bit(jvmtiEvent event)
{
    return (uint64_t)1 << (event - JVMTI_MIN_EVENT_TYPE_VAL);
}

static bool wants(const Environment *environment, jvmtiEvent event)
{
    return environment->enabled_events & event_bit(event);
}

/* What one environment makes of a class file: NULL, or other bytes on the C heap. */
static uint8_t *run_load_hook(Thread *thread, Environment *environment, const Definition *definition,
                              const uint8_t *bytes, size_t *length)
{
    jvmtiEventClassFileLoadHook hook = environment->callbacks.ClassFileLoadHook;
    if (!hook || !wants(environment, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK))
        return NULL;
    LOCAL_FRAME(thread);
    jobject loader = jni_local(thread, loader_object(definition->loader));
    jobject domain = jni_local(thread, handle_get(definition->protection_domain));
    jclass redefined = jni_local(thread, jni_mirror_or_null(definition->redefined));
    uint8_t *new_bytes = NULL;
    jint new_length = 0;
    border_before_native(thread, false);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    hook(&environment->functions, jni_env(thread), redefined, loader, definition->name, domain, (jint)*length,
         bytes, &new_length, &new_bytes);
    thread_enter_java(thread);
    border_after_native(thread);
    exception_take(thread);
    if (new_bytes)
        *length = (size_t)new_length;
    return new_bytes;
}

/* Instrumented code calls its agent, which lies in an unnamed module. */
static void let_module_read_agents(Thread *thread, const Module *module)
{
    HANDLE_SCOPE(thread);
    call_library(thread, UPCALL_Modules_transformedByAgent,
                 ARGUMENTS({.handle = handle_new(thread, module_object(module))}));
    exception_take(thread);
}

uint8_t *tool_transform_class(Thread *thread, const Definition *definition, Module *module,
                              bool can_retransform, size_t *length)
{
    uint8_t *latest = NULL;
    *length = definition->length;
    for (Environment *environment = environments; environment && phase == JVMTI_PHASE_LIVE;
         environment = environment->next) {
        if (environment->capabilities.can_retransform_classes != can_retransform)
            continue;
        uint8_t *newer =
            run_load_hook(thread, environment, definition, latest ? latest : definition->bytes, length);
        if (newer && newer != latest) {
            free(latest);
            latest = newer;
        }
    }
    if (latest && module && module->name)
        let_module_read_agents(thread, module);
    return latest;
}

static void announce(Thread *thread, jvmtiEvent event)
{
    for (Environment *environment = environments; environment; environment = environment->next) {
        if (!wants(environment, event))
            continue;
        LOCAL_FRAME(thread);
        jthread current = jni_local(thread, thread->object);
        const jvmtiEventCallbacks *callbacks = &environment->callbacks;
        thread_leave_java(thread, THREAD_IN_NATIVE);
        if (event == JVMTI_EVENT_VM_INIT && callbacks->VMInit)
            callbacks->VMInit(&environment->functions, jni_env(thread), current);
        else if (event == JVMTI_EVENT_VM_DEATH && callbacks->VMDeath)
            callbacks->VMDeath(&environment->functions, jni_env(thread));
        thread_enter_java(thread);
        exception_take(thread);
    }
}

void tool_announce_init(Thread *thread)
{
    phase = JVMTI_PHASE_LIVE;
    announce(thread, JVMTI_EVENT_VM_INIT);
}

void tool_announce_death(Thread *thread)
{
    announce(thread, JVMTI_EVENT_VM_DEATH);
    phase = JVMTI_PHASE_DEAD;
}

static jvmtiError set_event_callbacks(jvmtiEnv *env, const jvmtiEventCallbacks *callbacks, jint size)
{
    if (size < 0)
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    jvmtiEventCallbacks complete = {0};
    if (callbacks)
        memcpy(&complete, callbacks, MIN((size_t)size, sizeof complete));
    environment_of(env)->callbacks = complete;
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_event_notification_mode(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event,
                                              jthread only_thread, ...)
{
    if (!is_event(event))
        return JVMTI_ERROR_INVALID_EVENT_TYPE;
    bool is_load_hook = event == JVMTI_EVENT_CLASS_FILE_LOAD_HOOK;
    if (only_thread || !(is_load_hook || event == JVMTI_EVENT_VM_INIT || event == JVMTI_EVENT_VM_DEATH))
        return JVMTI_ERROR_NOT_AVAILABLE;
    if (mode == JVMTI_DISABLE) {
        environment_of(env)->enabled_events &= ~event_bit(event);
    } else {
        environment_of(env)->enabled_events |= event_bit(event);
        if (is_load_hook)
            transform_has_agent = true;
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_potential_capabilities(jvmtiEnv *, jvmtiCapabilities *capabilities)
{
    *capabilities = offered;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_capabilities(jvmtiEnv *env, jvmtiCapabilities *capabilities)
{
    *capabilities = environment_of(env)->capabilities;
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_capabilities(jvmtiEnv *env, const jvmtiCapabilities *wanted)
{
    for (size_t i = 0; i < sizeof offered; i++) {
        if (((const uint8_t *)wanted)[i] & ~((const uint8_t *)&offered)[i])
            return JVMTI_ERROR_NOT_AVAILABLE;
    }
    for (size_t i = 0; i < sizeof offered; i++)
        ((uint8_t *)&environment_of(env)->capabilities)[i] |= ((const uint8_t *)wanted)[i];
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_environment_storage(jvmtiEnv *env, void **data)
{
    *data = (void *)environment_of(env)->storage;
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_environment_storage(jvmtiEnv *env, const void *data)
{
    environment_of(env)->storage = data;
    return JVMTI_ERROR_NONE;
}

static bool is_current(jthread given)
{
    if (!given)
        return true;
    JVM_ENTRY(jni_env(thread_current()));
    return jni_object(given) == thread->object;
}

static jvmtiError get_thread_storage(jvmtiEnv *env, jthread owner, void **data)
{
    if (!is_current(owner))
        return JVMTI_ERROR_NOT_AVAILABLE;
    *data = pthread_getspecific(environment_of(env)->thread_storage);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_thread_storage(jvmtiEnv *env, jthread owner, const void *data)
{
    if (!is_current(owner))
        return JVMTI_ERROR_NOT_AVAILABLE;
    bool failed = pthread_setspecific(environment_of(env)->thread_storage, data);
    return failed ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_NONE;
}

static jvmtiError allocate(jvmtiEnv *, jlong size, unsigned char **memory)
{
    if (size < 0)
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    *memory = size ? malloc((size_t)size) : NULL;
    return size && !*memory ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_NONE;
}

static jvmtiError deallocate(jvmtiEnv *, unsigned char *memory)
{
    free(memory);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_phase(jvmtiEnv *, jvmtiPhase *result)
{
    *result = phase;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_version_number(jvmtiEnv *, jint *version)
{
    *version = interface_version();
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_system_property(jvmtiEnv *, const char *key, char **result)
{
    const char *value = options_property(key);
    *result = value ? text_copy(value) : NULL;
    return value ? JVMTI_ERROR_NONE : JVMTI_ERROR_NOT_AVAILABLE;
}

/* Knows the errors that Kiln gives. */
static jvmtiError get_error_name(jvmtiEnv *, jvmtiError error, char **name)
{
    switch (error) {
#define NAME(error) \
    case error: *name = text_copy(#error); return JVMTI_ERROR_NONE;
        NAME(JVMTI_ERROR_NONE)
        NAME(JVMTI_ERROR_ILLEGAL_ARGUMENT)
        NAME(JVMTI_ERROR_INTERNAL)
        NAME(JVMTI_ERROR_INVALID_EVENT_TYPE)
        NAME(JVMTI_ERROR_INVALID_OBJECT)
        NAME(JVMTI_ERROR_NOT_AVAILABLE)
        NAME(JVMTI_ERROR_OUT_OF_MEMORY)
        NAME(JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED)
        NAME(JVMTI_ERROR_UNATTACHED_THREAD)
        NAME(JVMTI_ERROR_WRONG_PHASE)
        NAME(JVMTI_ERROR_MUST_POSSESS_CAPABILITY)
        NAME(JVMTI_ERROR_NULL_POINTER)
        NAME(JVMTI_ERROR_INVALID_CLASS)
        NAME(JVMTI_ERROR_UNMODIFIABLE_CLASS)
        NAME(JVMTI_ERROR_INVALID_CLASS_FORMAT)
        NAME(JVMTI_ERROR_UNSUPPORTED_VERSION)
        NAME(JVMTI_ERROR_FAILS_VERIFICATION)
        NAME(JVMTI_ERROR_NAMES_DONT_MATCH)
        NAME(JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED)
        NAME(JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED)
        NAME(JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED)
        NAME(JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED)
        NAME(JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED)
        NAME(JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED)
        NAME(JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED)
#undef NAME
    default: return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    }
}

static jvmtiError not_available(jvmtiEnv *)
{
    return JVMTI_ERROR_NOT_AVAILABLE;
}

static void fill_table(void)
{
    void **slots = (void **)&table;
    for (size_t i = 0; i < sizeof table / sizeof *slots; i++)
        slots[i] = not_available;
    table.SetEventCallbacks = set_event_callbacks;
    table.SetEventNotificationMode = set_event_notification_mode;
    table.GetPotentialCapabilities = get_potential_capabilities;
    table.GetCapabilities = get_capabilities;
    table.AddCapabilities = add_capabilities;
    table.GetEnvironmentLocalStorage = get_environment_storage;
    table.SetEnvironmentLocalStorage = set_environment_storage;
    table.GetThreadLocalStorage = get_thread_storage;
    table.SetThreadLocalStorage = set_thread_storage;
    table.Allocate = allocate;
    table.Deallocate = deallocate;
    table.GetPhase = get_phase;
    table.GetVersionNumber = get_version_number;
    table.GetSystemProperty = get_system_property;
    table.GetErrorName = get_error_name;
    tool_add_class_functions(&table);
    tool_add_redefinition_functions(&table);
}

static void append_environment(Environment *environment)
{
    _Atomic(Environment *) *link = &environments;
    for (Environment *next = NULL; !atomic_compare_exchange_strong(link, &next, environment); next = NULL)
        link = &next->next;
}

jint tool_get_env(void **env, jint version)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    bool is_known = (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI &&
                    (version & JVMTI_VERSION_MASK_MAJOR) <= (interface_version() & JVMTI_VERSION_MASK_MAJOR);
    if (!is_known)
        return JNI_EVERSION;
    pthread_key_t thread_storage;
    if (pthread_key_create(&thread_storage, NULL) != 0)
        return JNI_ENOMEM;
    pthread_once(&once, fill_table);
    Environment *environment = c_heap_allocate(1, sizeof *environment);
    environment->functions = &table;
    environment->thread_storage = thread_storage;
    append_environment(environment);
    *env = environment;
    return JNI_OK;
}
