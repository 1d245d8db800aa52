/* What -ea, -da, -esa and -dsa mean for a class. */
#include "base/options.h"
#include "runtime/jdk/system.h"
#include "runtime/jni/entry.h"
#include "runtime/model/loader.h"
#include "runtime/object/allocate.h"
#include "runtime/object/call.h"

#include <string.h>

/* How closely a directive fits the class `name`: a class best, then the longest package. Zero if it does
 * not. */
static size_t closeness(const AssertionDirective *directive, const char *name)
{
    size_t length = 0;
    for (; directive->name[length]; length++)
        if (name[length] != (directive->name[length] == '.' ? '/' : directive->name[length]))
            return 0;
    if (!directive->is_package)
        return name[length] ? 0 : SIZE_MAX;
    bool inside = length ? name[length] == '/' : !strchr(name, '/');
    return inside ? length + 1 : 0;
}

JVM_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, jclass, jclass mirror)
{
    JVM_ENTRY(env);
    const Class *class = jni_class(mirror);
    if (class_is_primitive(class) || class_is_array(class))
        return false;
    bool enabled = loader_is_boot(class->loader) ? options.system_assertions : options.user_assertions;
    size_t closest = 1;
    VECTOR_EACH (directive, options.assertions) {
        size_t fit = closeness(directive, class->name->text);
        if (fit >= closest) {
            closest = fit;
            enabled = directive->enabled;
        }
    }
    return enabled;
}

/* Fills in the names and settings of either the packages or the classes. */
static bool list_directives(Thread *thread, Handle result, bool packages)
{
    SCRATCH_ARENA(scratch);
    const char **names = ARENA_ARRAY(&scratch, const char *, options.assertions.count);
    bool *settings = ARENA_ARRAY(&scratch, bool, options.assertions.count);
    size_t count = 0;
    VECTOR_EACH (directive, options.assertions) {
        if (directive->is_package == packages) {
            names[count] = directive->name;
            settings[count++] = directive->enabled;
        }
    }
    Object *array = system_string_array(thread, names, count);
    if (!array)
        return false;
    if (packages)
        KNOWN_STORE(thread, handle_get(result), AssertionStatusDirectives_packages, array);
    else
        KNOWN_STORE(thread, handle_get(result), AssertionStatusDirectives_classes, array);
    array = allocate_array(thread, known_primitive_arrays[TYPE_BOOLEAN], (int32_t)count);
    if (!array)
        return false;
    memcpy(ARRAY_ELEMENTS(bool, array), settings, count);
    if (packages)
        KNOWN_STORE(thread, handle_get(result), AssertionStatusDirectives_packageEnabled, array);
    else
        KNOWN_STORE(thread, handle_get(result), AssertionStatusDirectives_classEnabled, array);
    return true;
}

JVM_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, jclass)
{
    JVM_ENTRY(env);
    Class *class = call_load_known_class(thread, KNOWN_AssertionStatusDirectives);
    Handle result = handle_new(thread, class ? allocate_instance(thread, class) : NULL);
    if (thread->exception || !list_directives(thread, result, false) ||
        !list_directives(thread, result, true))
        return NULL;
    KNOWN_FIELD(bool, handle_get(result), AssertionStatusDirectives_deflt) = options.user_assertions;
    return JVM_RESULT(handle_get(result));
}
