/* runtime/jdk/constant_pool.c: jdk.internal.reflect.ConstantPool, through which annotations are read.
 *
 * Its constantPoolOop, which each function gets as `pool`, is the class's mirror.
 */
#include "runtime/jni/entry.h"
#include "runtime/link/annotation_pool.h"
#include "runtime/link/reflect.h"
#include "runtime/link/resolve.h"
#include "runtime/link/select.h"
#include "runtime/model/loader.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

/* Sets of tags. */
#define TAG(name) (1U << CONSTANT_##name)
enum : uint32_t {
    METHOD_TAGS = TAG(METHODREF) | TAG(INTERFACE_METHODREF),
    MEMBER_TAGS = METHOD_TAGS | TAG(FIELDREF),
    ANY_TAG = UINT32_MAX,
};

/* NULL after throwing, unless entry `index` has one of the tags. */
static const ClassFile *file_with(Thread *thread, jclass pool, jint index, uint32_t tags)
{
    const ClassFile *file = jni_class(pool)->file;
    if (index < 0 || index >= file->constant_count)
        exception_throw(thread, KNOWN_IllegalArgumentException, "Constant pool index out of bounds");
    else if (!(tags >> constant_tag(file, index) & 1))
        exception_throw(thread, KNOWN_IllegalArgumentException, "Wrong type at constant pool index");
    else
        return file;
    return NULL;
}

/* The body of a constant that an annotation of a later version has appended, or NULL. */
static const uint8_t *appended_with(jclass pool, jint index, uint32_t tags)
{
    const uint8_t *entry = annotation_pool_entry(jni_class(pool), (uint32_t)index);
    return entry && tags >> *entry & 1 ? entry + 1 : NULL;
}

JVM_EXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass class)
{
    JVM_ENTRY(env);
    Class *pool_class = jni_class(class)->file ? call_load_known_class(thread, KNOWN_ConstantPool) : NULL;
    Object *pool = pool_class ? allocate_instance(thread, pool_class) : NULL;
    if (pool)
        KNOWN_STORE(thread, pool, ConstantPool_constantPoolOop, jni_object(class));
    return JVM_RESULT(pool);
}

JVM_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, jobject, jobject pool)
{
    JVM_ENTRY(env);
    return jni_class(pool)->file->constant_count;
}

JVM_EXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    JVM_ENTRY(env);
    const ClassFile *file = file_with(thread, pool, index, ANY_TAG);
    return (jbyte)(file ? constant_tag(file, index) : CONSTANT_INVALID);
}

static Slot number_at(JNIEnv *env, jobject pool, jint index, uint32_t tag)
{
    JVM_ENTRY(env);
    const uint8_t *body = appended_with(pool, index, tag);
    if (!body && file_with(thread, pool, index, tag))
        body = constant_body(jni_class(pool)->file, index);
    bool is_wide = tag & (TAG(LONG) | TAG(DOUBLE));
    return (Slot){.bits = !body ? 0 : is_wide ? read_u64(body) : read_u32(body)};
}

JVM_EXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    return number_at(env, pool, index, TAG(INTEGER)).i;
}

JVM_EXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    return number_at(env, pool, index, TAG(LONG)).j;
}

JVM_EXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    return number_at(env, pool, index, TAG(FLOAT)).f;
}

JVM_EXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    return number_at(env, pool, index, TAG(DOUBLE)).d;
}

JVM_EXPORT jstring JVM_ConstantPoolGetUTF8At(JNIEnv *env, jobject, jobject pool, jint index)
{
    JVM_ENTRY(env);
    const uint8_t *appended = appended_with(pool, index, TAG(UTF8));
    if (appended)
        return JVM_RESULT(java_string_from_utf8(thread, (const char *)appended + sizeof(uint16_t)));
    const ClassFile *file = file_with(thread, pool, index, TAG(UTF8));
    return file ? JVM_RESULT(java_string_from_utf8(thread, constant_symbol(file, index)->text)) : NULL;
}

JVM_EXPORT jstring JVM_ConstantPoolGetStringAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    JVM_ENTRY(env);
    const ClassFile *file = file_with(thread, pool, index, TAG(STRING));
    return file ? JVM_RESULT(reflect_text(thread, file, constant_text_index(file, index))) : NULL;
}

static Class *class_at(Thread *thread, Class *from, uint32_t index, bool loads)
{
    if (loads)
        return resolve_class(thread, &from->first_version, index);
    Class *class = pool_class(&from->first_version, index);
    return class ? class : loader_find_class(from->loader, constant_class_name(from->file, index));
}

static jclass mirror_at(JNIEnv *env, jobject pool, jint index, bool loads)
{
    JVM_ENTRY(env);
    if (!file_with(thread, pool, index, TAG(CLASS)))
        return NULL;
    return JVM_CLASS_RESULT(class_at(thread, jni_class(pool), index, loads));
}

JVM_EXPORT jclass JVM_ConstantPoolGetClassAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    return mirror_at(env, pool, index, true);
}

JVM_EXPORT jclass JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv *env, jobject, jobject pool, jint index)
{
    return mirror_at(env, pool, index, false);
}

static jobject member_at(JNIEnv *env, jobject pool, jint index, uint32_t tags, bool loads)
{
    JVM_ENTRY(env);
    const ClassFile *file = file_with(thread, pool, index, tags);
    if (!file)
        return NULL;
    MemberRef member = constant_member(file, index);
    const Class *class = class_at(thread, jni_class(pool), member.class_index, loads);
    if (!class)
        return NULL;
    const Symbol *name = constant_symbol(file, member.name_index);
    const Symbol *descriptor = constant_symbol(file, member.descriptor_index);
    bool is_method = tags == METHOD_TAGS;
    Method *method = is_method ? select_lookup_method(class, name, descriptor) : NULL;
    Field *field = is_method ? NULL : select_lookup_field(class, name, descriptor);
    if (method || field)
        return JVM_RESULT(method ? reflect_method(thread, method) : reflect_field(thread, field));
    exception_throw(thread, KNOWN_RuntimeException, "Unable to look up %s in target class",
                    is_method ? "method" : "field");
    return NULL;
}

JVM_EXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    return member_at(env, pool, index, METHOD_TAGS, true);
}

JVM_EXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv *env, jobject, jobject pool, jint index)
{
    return member_at(env, pool, index, METHOD_TAGS, false);
}

JVM_EXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    return member_at(env, pool, index, TAG(FIELDREF), true);
}

JVM_EXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv *env, jobject, jobject pool, jint index)
{
    return member_at(env, pool, index, TAG(FIELDREF), false);
}

JVM_EXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    JVM_ENTRY(env);
    const ClassFile *file = file_with(thread, pool, index, MEMBER_TAGS);
    return file ? constant_member(file, index).class_index : 0;
}

JVM_EXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    JVM_ENTRY(env);
    const ClassFile *file = file_with(thread, pool, index, MEMBER_TAGS | TAG(INVOKE_DYNAMIC));
    return file ? constant_member(file, index).name_and_type_index : 0;
}

/* A String[] of Utf8 entries. */
static Object *texts_at(Thread *thread, const ClassFile *file, const uint16_t *indexes, size_t count)
{
    Handle texts = handle_new(thread, reflect_new_array(thread, KNOWN_String, count));
    for (size_t i = 0; i < count && !thread->exception; i++) {
        const Object *text = reflect_text(thread, file, indexes[i]);
        array_set(thread, handle_get(texts), (int32_t)i, text);
    }
    return handle_get(texts);
}

JVM_EXPORT jobjectArray JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv *env, jobject, jobject pool, jint index)
{
    JVM_ENTRY(env);
    const ClassFile *file = file_with(thread, pool, index, MEMBER_TAGS);
    if (!file)
        return NULL;
    MemberRef member = constant_member(file, index);
    const uint16_t indexes[] = {constant_text_index(file, member.class_index), member.name_index,
                                member.descriptor_index};
    return JVM_RESULT(texts_at(thread, file, indexes, COUNT_OF(indexes)));
}

JVM_EXPORT jobjectArray JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv *env, jobject, jobject pool,
                                                                jint index)
{
    JVM_ENTRY(env);
    const ClassFile *file = file_with(thread, pool, index, TAG(NAME_AND_TYPE));
    if (!file)
        return NULL;
    const uint8_t *body = constant_body(file, index);
    const uint16_t indexes[] = {read_u16(body), read_u16(body + 2)};
    return JVM_RESULT(texts_at(thread, file, indexes, COUNT_OF(indexes)));
}
