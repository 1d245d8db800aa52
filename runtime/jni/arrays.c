/* runtime/jni/arrays.c: JNI's arrays. */
#include "runtime/jni/critical.h"
#include "runtime/jni/functions.h"
#include "runtime/link/link.h"
#include "runtime/link/load.h"
#include "runtime/link/message.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/bulk.h"
#include "runtime/object/exception.h"

static Object *checked_array(Thread *thread, jarray reference, BasicType element)
{
    CHECKED(check_array(thread, reference, element));
    return jni_object(reference);
}

static jsize get_array_length(JNIEnv *env, jarray reference)
{
    JNI_ENTRY(env);
    return array_length(checked_array(thread, reference, TYPE_VOID));
}

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial)
{
    JNI_ENTRY(env);
    Class *class = load_array_class(thread, jni_checked_class(thread, component));
    if (!class || !link_and_initialize(thread, class_element(class)))
        return NULL;
    Handle array = handle_new(thread, allocate_array(thread, class, length));
    bool is_filled = handle_get(array) && jni_checked_object(thread, initial);
    for (jsize i = 0; is_filled && i < length; i++) {
        if (!array_store(thread, handle_get(array), i, jni_object(initial)))
            return NULL;
        thread_poll(thread);
    }
    return JVM_RESULT(handle_get(array));
}

static jobject get_object_array_element(JNIEnv *env, jobjectArray reference, jsize index)
{
    JNI_ENTRY(env);
    const Object *array = checked_array(thread, reference, TYPE_OBJECT);
    if (jni_region_fits(index, 1, array_length(array)))
        return JVM_RESULT(array_get(array, index));
    array_throw_index(thread, index, array_length(array));
    return NULL;
}

static void throw_mismatch(Thread *thread, const Class *array_class, jsize index, const Class *value_class)
{
    SCRATCH_ARENA(arena);
    const char *brackets = "";
    for (const Class *inner = array_class->component; class_is_array(inner); inner = inner->component)
        brackets = message_format(&arena, "%s[]", brackets);
    exception_throw(thread, KNOWN_ArrayStoreException, "type mismatch: can not store %s to %s[%d]%s",
                    message_class(&arena, value_class), message_class(&arena, class_element(array_class)),
                    index, brackets);
}

static void set_object_array_element(JNIEnv *env, jobjectArray reference, jsize index, jobject element)
{
    JNI_ENTRY(env);
    Object *array = checked_array(thread, reference, TYPE_OBJECT);
    const Object *value = jni_checked_object(thread, element);
    if (!jni_region_fits(index, 1, array_length(array)))
        array_throw_index(thread, index, array_length(array));
    else if (!array_accepts(array, value))
        throw_mismatch(thread, object_class(array), index, object_class(value));
    else
        array_set(thread, array, index, value);
}

static size_t bytes_of(const Object *array, jsize count)
{
    return (size_t)count << object_shape(array)->element_shift;
}

static jarray new_primitive_array(JNIEnv *env, BasicType type, jsize length)
{
    JNI_ENTRY(env);
    return JVM_RESULT(allocate_array(thread, known_primitive_arrays[type], length));
}

/* A copy, since native code may keep it for as long as it likes. */
static void *get_elements(JNIEnv *env, BasicType type, jarray reference, jboolean *is_copy)
{
    JNI_ENTRY(env);
    const Object *array = checked_array(thread, reference, type);
    size_t size = bytes_of(array, array_length(array));
    void *elements = check_lend(size);
    if (!elements)
        return NULL;
    jni_tell_copy(is_copy, true);
    bulk_copy(thread, bulk_outside_heap(elements), bulk_element(array, 0), size);
    return elements;
}

static void release_elements(JNIEnv *env, BasicType type, jarray reference, void *elements, jint mode)
{
    JNI_ENTRY_WITH(env, LEEWAY_EXCEPTION);
    Object *array = checked_array(thread, reference, type);
    if (mode != JNI_ABORT)
        bulk_copy(thread, bulk_element(array, 0), bulk_outside_heap(elements),
                  bytes_of(array, array_length(array)));
    if (mode != JNI_COMMIT)
        check_take_back(thread, elements);
}

static bool check_region(Thread *thread, const Object *array, jsize start, jsize count)
{
    if (jni_region_fits(start, count, array_length(array)))
        return true;
    if (count < 0)
        exception_throw(thread, KNOWN_ArrayIndexOutOfBoundsException, "Length %d is negative", count);
    else
        exception_throw(thread, KNOWN_ArrayIndexOutOfBoundsException,
                        "Array region %d..%ld out of bounds for length %d", start, (long)start + count,
                        array_length(array));
    return false;
}

static void get_region(JNIEnv *env, BasicType type, jarray reference, jsize start, jsize count, void *values)
{
    JNI_ENTRY(env);
    Object *array = checked_array(thread, reference, type);
    if (check_region(thread, array, start, count))
        bulk_copy(thread, bulk_outside_heap(values), bulk_element(array, start), bytes_of(array, count));
}

static void set_region(JNIEnv *env, BasicType type, jarray reference, jsize start, jsize count,
                       const void *values)
{
    JNI_ENTRY(env);
    Object *array = checked_array(thread, reference, type);
    if (check_region(thread, array, start, count))
        bulk_copy(thread, bulk_element(array, start), bulk_outside_heap(values), bytes_of(array, count));
}

// NOLINTBEGIN(bugprone-macro-parentheses): Type is a type.
#define X(Name, Type, type, ...)                                                                             \
    static jarray new_##Name##_array(JNIEnv *env, jsize length)                                              \
    {                                                                                                        \
        return new_primitive_array(env, type, length);                                                       \
    }                                                                                                        \
    static Type *get_##Name##_elements(JNIEnv *env, jarray array, jboolean *is_copy)                         \
    {                                                                                                        \
        return get_elements(env, type, array, is_copy);                                                      \
    }                                                                                                        \
    static void release_##Name##_elements(JNIEnv *env, jarray array, Type *elements, jint mode)              \
    {                                                                                                        \
        release_elements(env, type, array, elements, mode);                                                  \
    }                                                                                                        \
    static void get_##Name##_region(JNIEnv *env, jarray array, jsize start, jsize count, Type *values)       \
    {                                                                                                        \
        get_region(env, type, array, start, count, values);                                                  \
    }                                                                                                        \
    static void set_##Name##_region(JNIEnv *env, jarray array, jsize start, jsize count, const Type *values) \
    {                                                                                                        \
        set_region(env, type, array, start, count, values);                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)
JNI_PRIMITIVES(X)
#undef X

static void *get_primitive_array_critical(JNIEnv *env, jarray reference, jboolean *is_copy)
{
    JNI_ENTRY_WITH(env, LEEWAY_CRITICAL);
    jni_tell_copy(is_copy, false);
    return critical_lend_elements(thread, checked_array(thread, reference, TYPE_LIMIT));
}

/* The mode says what becomes of a copy, and there is none. */
static void release_primitive_array_critical(JNIEnv *env, jarray reference, void *elements, jint)
{
    JNI_ENTRY_WITH(env, LEEWAY_CRITICAL | LEEWAY_EXCEPTION);
    CHECKED(check_array(thread, reference, TYPE_LIMIT));
    critical_release(thread, elements);
}

void jni_add_array_functions(JniTable *table)
{
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_array_element;
    table->SetObjectArrayElement = set_object_array_element;
    table->GetPrimitiveArrayCritical = get_primitive_array_critical;
    table->ReleasePrimitiveArrayCritical = release_primitive_array_critical;
#define X(Name, ...)                                                 \
    table->New##Name##Array = new_##Name##_array;                    \
    table->Get##Name##ArrayElements = get_##Name##_elements;         \
    table->Release##Name##ArrayElements = release_##Name##_elements; \
    table->Get##Name##ArrayRegion = get_##Name##_region;             \
    table->Set##Name##ArrayRegion = set_##Name##_region;
    JNI_PRIMITIVES(X)
#undef X
}
