/* The invocation API's entry points, and the one place that knows both the runtime and the compiler. */
#include "base/flags.h"
#include "base/options.h"
#include "base/os_thread.h"
#include "base/text.h"
#include "jit/broker/broker.h"
#include "jit/explain/explain.h"
#include "runtime/jdk/boot.h"
#include "runtime/jni/entry.h"
#include "runtime/jni/invocation.h"
#include "runtime/service/service.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* A process gets one attempt: neither the options nor the heap can be taken back. */
static _Atomic enum { VM_UNBORN, VM_REFUSED, VM_STARTED } vm_state;

/* The folder `levels` above `file`, if a module image shows it to be a JDK; else NULL. */
static char *jdk_above(const char *file, int levels)
{
    char *home = text_copy(file);
    for (char *slash; levels > 0 && (slash = strrchr(home, '/')); levels--)
        *slash = '\0';
    OWNED char *image = format_text("%s/lib/modules", home);
    if (levels == 0 && access(image, R_OK) == 0)
        return home;
    free(home);
    return NULL;
}

/* This library is normally java.home/lib/server/libjvm.so, perhaps as a link, which must not be followed.
 * Under -XXaltjvm it is anywhere, and the launcher is java.home/bin/java. */
static const char *find_java_home(void)
{
    Dl_info library;
    char launcher[PATH_MAX];
    OWNED char *home = dladdr((void *)find_java_home, &library) ? jdk_above(library.dli_fname, 3) : NULL;
    if (!home && realpath("/proc/self/exe", launcher))
        home = jdk_above(launcher, 2);
    const char *resolved = home ? realpath(home, NULL) : NULL;
    if (!resolved)
        options_abort_start("Could not find the JDK: Kiln's libjvm.so belongs in lib/server of a JDK 17");
    return resolved;
}

static bool read_options(const JavaVMInitArgs *arguments)
{
    VECTOR(const char *) texts = {0};
    for (jint i = 0; i < arguments->nOptions; i++) {
        const JavaVMOption *option = &arguments->options[i];
        if (text_equals(option->optionString, "exit"))
            boot_exit_hook = (void (*)(int))option->extraInfo;
        else if (text_lists("abort vfprintf", ' ', option->optionString))
            fprintf(stderr, VM_NAME " warning: The %s hook has no effect in Kiln\n", option->optionString);
        else
            VECTOR_PUSH(texts, option->optionString);
    }
    bool valid = options_parse(find_java_home(), texts.at, texts.count, arguments->ignoreUnrecognized);
    VECTOR_FREE(texts);
    return valid;
}

static bool is_usable(jint version)
{
    return version != JNI_VERSION_1_1 && jni_supports_version(version);
}

JNIEXPORT jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *arguments)
{
    *vm = NULL;
    *env = NULL;
    if (!is_usable(((const JavaVMInitArgs *)arguments)->version))
        return JNI_EVERSION;
    typeof_unqual(vm_state) state = VM_UNBORN;
    if (!atomic_compare_exchange_strong(&vm_state, &state, VM_REFUSED))
        return state == VM_STARTED && !jni_vm_is_destroyed() ? JNI_EEXIST : JNI_ERR;
    if (!read_options(arguments))
        return JNI_EINVAL;

    /* Native code that runs during the boot may already ask for the VM. */
    vm_state = VM_STARTED;
    os_thread_adopt_process();
    os_thread_unblock_faults();
    service_prepare();
    Thread *thread = boot_vm();
    service_start_counters();
    boot_application(thread);
    explain_start();
    boot_at_exit(explain_stop);
    jit_start(thread);
    boot_at_exit(jit_stop);
    service_start(thread);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    *vm = &jni_vm;
    *env = (void *)jni_env(thread);
    return JNI_OK;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count)
{
    bool exists = vm_state == VM_STARTED && !jni_vm_is_destroyed();
    if (count)
        *count = exists;
    if (exists && vms && capacity > 0)
        *vms = &jni_vm;
    return JNI_OK;
}

/* JNI 1.1's arguments, as far as the launcher reads them: it asks this way for the main thread's stack size.
 */
typedef struct OldInitArgs {
    jint version;
    char **properties;
    jint check_source, native_stack_size, java_stack_size;
} OldInitArgs;

JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void *arguments)
{
    jint *version = arguments;
    if (*version != JNI_VERSION_1_1)
        return is_usable(*version) ? JNI_OK : JNI_ERR;
    *version = JNI_VERSION_1_2;
    ((OldInitArgs *)arguments)->java_stack_size = (jint)((size_t)flags.ThreadStackSize * KB);
    return JNI_ERR;
}
