/* runtime/jdk/class_queries.c: what java.lang.Class asks about one class. The hottest are builtins too. */
#include "base/text.h"
#include "runtime/jni/entry.h"
#include "runtime/link/reflect.h"
#include "runtime/model/builtin.h"
#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/object/reflected.h"

static int32_t access_flags(const Class *class)
{
    if (class_is_primitive(class))
        return ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    return class_is_array(class) ? 0 : class->access;
}

static bool is_hidden(const Class *class)
{
    return class->is_hidden && !class_is_array(class);
}

/* Defines an export and the builtin that the library's calls take instead. */
#define CLASS_QUERY(Type, Export, query)                                 \
    JVM_EXPORT Type Export(JNIEnv *env, jclass class)                    \
    {                                                                    \
        JVM_ENTRY(env);                                                  \
        return query(jni_class(class));                                  \
    }                                                                    \
    static Slot builtin_##query(Thread *, Slot *arguments)               \
    {                                                                    \
        return (Slot){.i = query(class_of_mirror(arguments[0].object))}; \
    }

CLASS_QUERY(jboolean, JVM_IsInterface, class_is_interface)
CLASS_QUERY(jboolean, JVM_IsArrayClass, class_is_array)
CLASS_QUERY(jboolean, JVM_IsPrimitiveClass, class_is_primitive)
CLASS_QUERY(jboolean, JVM_IsHiddenClass, is_hidden)
CLASS_QUERY(jboolean, JVM_IsRecord, reflected_is_record)
CLASS_QUERY(jint, JVM_GetClassModifiers, reflected_modifiers)
CLASS_QUERY(jint, JVM_GetClassAccessFlags, access_flags)

static Slot is_instance(Thread *, Slot *arguments)
{
    const Object *object = arguments[1].object;
    return (Slot){.i = object &&
                       class_is_assignable(object_class(object), class_of_mirror(arguments[0].object))};
}

static Slot is_assignable_from(Thread *thread, Slot *arguments)
{
    if (!arguments[1].object) {
        exception_throw_plain(thread, KNOWN_NullPointerException);
        return NO_RESULT;
    }
    return (Slot){
        .i = class_is_assignable(class_of_mirror(arguments[1].object), class_of_mirror(arguments[0].object))};
}

static Slot get_superclass(Thread *, Slot *arguments)
{
    return (Slot){.object = jni_mirror_or_null(class_reflected_super(class_of_mirror(arguments[0].object)))};
}

// clang-format off
BUILTINS(class_builtins, "java/lang/Class",
         {"isInstance", NULL, is_instance},
         {"isAssignableFrom", NULL, is_assignable_from},
         {"getSuperclass", NULL, get_superclass},
         {"isHidden", NULL, builtin_is_hidden},
         {"isRecord0", NULL, builtin_reflected_is_record});

/* Later releases answer these from the mirror's fields. */
BUILTINS_IN(RANGE(17, 21), class_kind_builtins, "java/lang/Class",
            {"isInterface", NULL, builtin_class_is_interface},
            {"isArray", NULL, builtin_class_is_array},
            {"isPrimitive", NULL, builtin_class_is_primitive},
            {"getModifiers", NULL, builtin_reflected_modifiers});

BUILTINS(reflection_builtins, "jdk/internal/reflect/Reflection",
         {"getClassAccessFlags", NULL, builtin_access_flags});
// clang-format on

JVM_EXPORT jstring JVM_InitClassName(JNIEnv *env, jclass reference)
{
    JVM_ENTRY(env);
    const Class *class = jni_class(reference);
    OWNED char *text = class_external_name(class);
    Handle fresh = handle_new(thread, java_string_from_utf8(thread, text));
    Object *name = thread->exception ? NULL : java_string_intern(thread, fresh);
    if (name)
        KNOWN_STORE(thread, class->mirror, Class_name, name);
    return JVM_RESULT(name);
}

/* The minor version is in the high half. A primitive type has the library's own version. */
JVM_EXPORT jint JVM_GetClassFileVersion(JNIEnv *env, jclass class)
{
    JVM_ENTRY(env);
    const ClassFile *file = jni_class(class)->file;
    enum { VERSION_OFFSET = 4 };
    return file ? (jint)read_u32(file->bytes + VERSION_OFFSET) : release_class_file_version();
}

JVM_EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass reference)
{
    JVM_ENTRY(env);
    const Class *class = jni_class(reference);
    return JVM_RESULT(reflect_class_array(thread, class->interfaces, class->interface_count));
}

JVM_EXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass class)
{
    JVM_ENTRY(env);
    return JVM_RESULT(KNOWN_REF(jni_object(class), Class_protectionDomain));
}

JVM_EXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass class)
{
    JVM_ENTRY(env);
    Handle signers = handle_new(thread, KNOWN_REF(jni_object(class), Class_signers));
    return handle_get(signers) ? JVM_RESULT(allocate_clone(thread, signers)) : NULL;
}

JVM_EXPORT void JVM_SetClassSigners(JNIEnv *env, jclass class, jobjectArray signers)
{
    JVM_ENTRY(env);
    if (jni_class(class)->file)
        KNOWN_STORE(thread, jni_object(class), Class_signers, jni_object(signers));
}

JVM_EXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass class)
{
    JVM_ENTRY(env);
    const ClassFile *file = jni_class(class)->file ? reflect_version(thread, jni_class(class))->file : NULL;
    return file ? JVM_RESULT(reflect_signature(thread, file, file->attributes)) : NULL;
}

static jbyteArray class_attribute(JNIEnv *env, jclass class, AttributeKind kind)
{
    JVM_ENTRY(env);
    const ClassVersion *version = jni_class(class)->file ? reflect_version(thread, jni_class(class)) : NULL;
    return version ? JVM_RESULT(reflect_annotations(thread, version, version->file->attributes, kind)) : NULL;
}

JVM_EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass class)
{
    return class_attribute(env, class, ATTRIBUTE_ANNOTATIONS);
}

JVM_EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass class)
{
    return class_attribute(env, class, ATTRIBUTE_TYPE_ANNOTATIONS);
}
