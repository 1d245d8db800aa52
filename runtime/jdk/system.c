/* What System, Runtime and jdk.internal.misc.VM ask about the process: time, properties and arguments. */
#include "runtime/jdk/system.h"

#include "base/c_heap.h"
#include "base/flags.h"
#include "base/options.h"
#include "base/os.h"
#include "base/text.h"
#include "runtime/jni/entry.h"
#include "runtime/link/load.h"
#include "runtime/model/builtin.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/call.h"
#include "runtime/object/java_string.h"
#include "runtime/routine/support.h"

#include <dlfcn.h>

static bool is_ascii(const char *text)
{
    while (*text && (uint8_t)*text < 0x80)
        text++;
    return !*text;
}

Object *system_string(Thread *thread, const char *text)
{
    if (is_ascii(text))
        return java_string_from_utf8(thread, text);
    OWNED char *path = text_format("%s/lib/libjava.so", options.java_home);
    LOCAL_FRAME(thread);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    jstring (*decode)(JNIEnv *, const char *) = dlsym(dlopen(path, RTLD_LAZY), "JNU_NewStringPlatform");
    REQUIRE(decode);
    jstring string = decode(jni_env(thread), text);
    thread_enter_java(thread);
    return jni_object(string);
}

Object *system_string_array(Thread *thread, const char *const *texts, size_t count)
{
    HANDLE_SCOPE(thread);
    Class *class = load_array_class(thread, known_classes[KNOWN_String]);
    Handle array = handle_new(thread, class ? allocate_array(thread, class, (int32_t)count) : NULL);
    for (size_t i = 0; i < count && !thread->exception; i++) {
        const Object *string = system_string(thread, texts[i]);
        array_set(thread, handle_get(array), (int32_t)i, string);
    }
    return thread->exception ? NULL : handle_get(array);
}

JVM_EXPORT jobjectArray JVM_GetProperties(JNIEnv *env)
{
    JVM_ENTRY(env);
    size_t count = 0;
    OWNED const char **texts = (const char **)c_heap_allocate(options.properties.count, 2 * sizeof *texts);
    VECTOR_EACH (property, options.properties) {
        texts[count++] = property->key;
        texts[count++] = property->value;
    }
    return JVM_RESULT(system_string_array(thread, texts, count));
}

JVM_EXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env)
{
    JVM_ENTRY(env);
    return JVM_RESULT(system_string_array(thread, options.arguments.at, options.arguments.count));
}

static bool put_property(Thread *thread, Handle properties, const char *key, const char *value)
{
    HANDLE_SCOPE(thread);
    Handle key_string = handle_new(thread, java_string_from_utf8(thread, key));
    Handle value_string = handle_new(thread, thread->exception ? NULL : system_string(thread, value));
    if (!thread->exception)
        call_library(thread, UPCALL_Properties_put,
                     ARGUMENTS({.handle = properties}, {.handle = key_string}, {.handle = value_string}));
    return !thread->exception;
}

bool system_name_vendor(Thread *thread)
{
    HANDLE_SCOPE(thread);
    const char *version = options_property("java.vendor.version");
    Handle properties = handle_new(thread, KNOWN_REF(known_classes[KNOWN_System]->mirror, System_props));
    if (!put_property(thread, properties, "java.vendor", options_property("java.vm.vendor")) ||
        !put_property(thread, properties, "java.vendor.version", version))
        return false;
    /* -version prints the field, and not the property. */
    const Class *class = known_classes[KNOWN_VersionProps];
    Object *string = class ? system_string(thread, version) : NULL;
    if (string)
        KNOWN_STORE(thread, class->mirror, VersionProps_VENDOR_VERSION, string);
    return !thread->exception;
}

JVM_EXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties)
{
    JVM_ENTRY(env);
    OWNED char *arguments = text_join(options.arguments.at, options.arguments.count, " ");
    Handle target = jni_handle(properties);
    bool filled =
        put_property(thread, target, "sun.java.command", options_property("sun.java.command") ?: "") &&
        put_property(thread, target, "sun.jvm.args", arguments) &&
        put_property(thread, target, "sun.jvm.flags", "");
    return filled ? properties : NULL;
}

JVM_EXPORT jlong JVM_CurrentTimeMillis(JNIEnv *, jclass)
{
    return os_wall_nanos() / NANOS_PER_MILLI;
}

JVM_EXPORT jlong JVM_NanoTime(JNIEnv *, jclass)
{
    return os_monotonic_nanos();
}

JVM_EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv *, jclass, jlong seconds)
{
    return routine_nanos_since(seconds);
}

static Slot current_time_millis(Thread *, Slot *)
{
    return (Slot){.j = JVM_CurrentTimeMillis(NULL, NULL)};
}

static Slot nano_time(Thread *, Slot *)
{
    return (Slot){.j = os_monotonic_nanos()};
}

BUILTINS(clock_builtins, "java/lang/System", {"currentTimeMillis", "()J", current_time_millis},
         {"nanoTime", "()J", nano_time});

JVM_EXPORT jint JVM_ActiveProcessorCount(void)
{
    return os_processor_count();
}

JVM_EXPORT jboolean JVM_IsUseContainerSupport(void)
{
    return flags.UseContainerSupport;
}

JVM_EXPORT jboolean JVM_IsContainerized(void)
{
    return os_is_containerized();
}

JVM_EXPORT jboolean JVM_IsPreviewEnabled(void)
{
    return options.enable_preview;
}

JVM_EXPORT jboolean JVM_IsFinalizationEnabled(JNIEnv *)
{
    return !options.disable_finalization;
}

/* It serves only jdk.FinalizerStatistics, an event that Kiln does not supply. */
JVM_EXPORT void JVM_ReportFinalizationComplete(JNIEnv *, jobject)
{
}

JVM_EXPORT jboolean JVM_SupportsCX8(void)
{
    return __atomic_always_lock_free(sizeof(int64_t), 0);
}
