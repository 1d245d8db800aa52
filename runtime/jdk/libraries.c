/* Loading native libraries, and the small services that the JDK's own take from the VM. */
#include "runtime/jni/entry.h"
#include "runtime/jni/invocation.h"
#include "runtime/link/boot_path.h"
#include "runtime/object/exception.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

/* The thread stays in native code while the library's constructors run: they may block for any time. */
JVM_EXPORT void *JVM_LoadLibrary(const char *path, jboolean throws)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (!library && throws) {
        const char *cause = dlerror();
        JVM_ENTRY(jni_env(thread_current()));
        exception_throw(thread, KNOWN_UnsatisfiedLinkError, "%s: %s", path, cause);
    }
    return library;
}

JVM_EXPORT void *JVM_LoadZipLibrary(void)
{
    return boot_path_zip_library();
}

JVM_EXPORT jboolean JVM_IsStaticallyLinked(void)
{
    return false;
}

JVM_EXPORT void JVM_UnloadLibrary(void *library)
{
    dlclose(library);
}

JVM_EXPORT void *JVM_FindLibraryEntry(void *library, const char *name)
{
    return dlsym(library, name);
}

JVM_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version)
{
    return jni_supports_version(version);
}

JVM_EXPORT char *JVM_NativePath(char *path)
{
    return path;
}

JVM_EXPORT void *JVM_RawMonitorCreate(void)
{
    pthread_mutex_t *mutex = malloc(sizeof(pthread_mutex_t));
    if (mutex)
        pthread_mutex_init(mutex, NULL);
    return mutex;
}

JVM_EXPORT void JVM_RawMonitorDestroy(void *mutex)
{
    pthread_mutex_destroy(mutex);
    free(mutex);
}

JVM_EXPORT jint JVM_RawMonitorEnter(void *mutex)
{
    return pthread_mutex_lock(mutex);
}

JVM_EXPORT void JVM_RawMonitorExit(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

/* Unlike libc's, these two answer -1 when the text does not fit. */
JVM_EXPORT int jio_vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    int length = (ssize_t)size > 0 ? vsnprintf(text, size, format, arguments) : -1;
    return (size_t)length < size ? length : -1;
}

JVM_EXPORT int jio_snprintf(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

JVM_EXPORT int jio_vfprintf(FILE *file, const char *format, va_list arguments)
{
    return vfprintf(file, format, arguments);
}

JVM_EXPORT int jio_fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
