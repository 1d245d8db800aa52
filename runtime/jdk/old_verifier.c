/* What libverify asks about the class that it is verifying. It checks a pool entry's tag before it asks
 * about the entry. Texts are symbols that the class keeps alive, so releasing one has nothing to do. */
#include "classfile/attribute.h"
#include "runtime/jni/entry.h"
#include "runtime/link/verify.h"
#include "runtime/model/method.h"

#include <string.h>

/* The caller's reference keeps the class alive. */
static const Class *class_of(JNIEnv *env, jclass mirror)
{
    JVM_ENTRY(env);
    return jni_class(mirror);
}

static const ClassVersion *version_of(JNIEnv *env, jclass mirror)
{
    return verify_version_in_question(class_of(env, mirror));
}

static const Method *method_at(JNIEnv *env, jclass mirror, jint index)
{
    return &version_of(env, mirror)->methods[index];
}

/* As the class file has it, subroutines included. */
static Bytecode code_at(JNIEnv *env, jclass mirror, jint index)
{
    const Method *method = method_at(env, mirror, index);
    return method->info->code_offset ? attribute_bare_code(method->version->file, method->info)
                                     : (Bytecode){0};
}

static IndexList exceptions_at(JNIEnv *env, jclass mirror, jint index)
{
    const Method *method = method_at(env, mirror, index);
    return attribute_classes(method->version->file, method->info->attributes, ATTRIBUTE_EXCEPTIONS);
}

JVM_EXPORT void JVM_ReleaseUTF(const char *)
{
}

JVM_EXPORT const char *JVM_GetClassNameUTF(JNIEnv *env, jclass mirror)
{
    return class_of(env, mirror)->name->text;
}

JVM_EXPORT jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass one, jclass other)
{
    return class_same_package(class_of(env, one), class_of(env, other));
}

JVM_EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv *env, jclass mirror)
{
    const ClassFile *file = version_of(env, mirror)->file;
    return file ? file->constant_count : 0;
}

JVM_EXPORT void JVM_GetClassCPTypes(JNIEnv *env, jclass mirror, unsigned char *tags)
{
    const ClassFile *file = version_of(env, mirror)->file;
    for (uint32_t index = 0; file && index < file->constant_count; index++)
        tags[index] = constant_tag(file, index);
}

JVM_EXPORT jint JVM_GetClassFieldsCount(JNIEnv *env, jclass mirror)
{
    return class_of(env, mirror)->field_count;
}

JVM_EXPORT jint JVM_GetClassMethodsCount(JNIEnv *env, jclass mirror)
{
    return class_of(env, mirror)->method_count;
}

JVM_EXPORT jint JVM_GetFieldIxModifiers(JNIEnv *env, jclass mirror, jint index)
{
    return class_of(env, mirror)->fields[index].access;
}

JVM_EXPORT jint JVM_GetMethodIxModifiers(JNIEnv *env, jclass mirror, jint index)
{
    return method_at(env, mirror, index)->access;
}

JVM_EXPORT const char *JVM_GetMethodIxNameUTF(JNIEnv *env, jclass mirror, jint index)
{
    return method_at(env, mirror, index)->name->text;
}

JVM_EXPORT const char *JVM_GetMethodIxSignatureUTF(JNIEnv *env, jclass mirror, jint index)
{
    return method_at(env, mirror, index)->descriptor->text;
}

JVM_EXPORT jboolean JVM_IsConstructorIx(JNIEnv *env, jclass mirror, jint index)
{
    return method_at(env, mirror, index)->name == SYMBOL("<init>");
}

JVM_EXPORT jboolean JVM_IsVMGeneratedMethodIx(JNIEnv *env, jclass mirror, jint index)
{
    return !method_at(env, mirror, index)->info;
}

JVM_EXPORT jint JVM_GetMethodIxArgsSize(JNIEnv *env, jclass mirror, jint index)
{
    return method_at(env, mirror, index)->argument_slots;
}

JVM_EXPORT jint JVM_GetMethodIxLocalsCount(JNIEnv *env, jclass mirror, jint index)
{
    return (jint)code_at(env, mirror, index).max_locals;
}

JVM_EXPORT jint JVM_GetMethodIxMaxStack(JNIEnv *env, jclass mirror, jint index)
{
    return (jint)code_at(env, mirror, index).max_stack;
}

JVM_EXPORT jint JVM_GetMethodIxByteCodeLength(JNIEnv *env, jclass mirror, jint index)
{
    return (jint)code_at(env, mirror, index).length;
}

JVM_EXPORT void JVM_GetMethodIxByteCode(JNIEnv *env, jclass mirror, jint index, unsigned char *bytes)
{
    Bytecode code = code_at(env, mirror, index);
    if (code.bytes)
        memcpy(bytes, code.bytes, code.length);
}

JVM_EXPORT jint JVM_GetMethodIxExceptionsCount(JNIEnv *env, jclass mirror, jint index)
{
    return (jint)exceptions_at(env, mirror, index).count;
}

JVM_EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass mirror, jint index,
                                                unsigned short *indexes)
{
    IndexList exceptions = exceptions_at(env, mirror, index);
    for (uint32_t i = 0; i < exceptions.count; i++)
        indexes[i] = index_list_at(exceptions, i);
}

/* The exception table follows the code. */
JVM_EXPORT jint JVM_GetMethodIxExceptionTableLength(JNIEnv *env, jclass mirror, jint index)
{
    Bytecode code = code_at(env, mirror, index);
    return code.bytes ? read_u16(code.bytes + code.length) : 0;
}

/* `entry` takes the start, end, handler and catch type. */
JVM_EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass mirror, jint index, jint row,
                                                   jint entry[4])
{
    Bytecode code = code_at(env, mirror, index);
    REQUIRE(code.bytes);
    IndexList fields = {code.bytes + code.length + 2 + (ptrdiff_t)HANDLER_SIZE * row, 4};
    for (uint32_t i = 0; i < fields.count; i++)
        entry[i] = index_list_at(fields, i);
}

static const char *class_entry_name(const ClassVersion *version, uint32_t index)
{
    return (index == version->file->this_class ? version->class->name
                                               : constant_class_name(version->file, index))
        ->text;
}

JVM_EXPORT const char *JVM_GetCPClassNameUTF(JNIEnv *env, jclass mirror, jint index)
{
    return class_entry_name(version_of(env, mirror), (uint32_t)index);
}

typedef struct NamedMember {
    const char *class_name;
    const Symbol *name, *descriptor;
} NamedMember;

static NamedMember member_at(JNIEnv *env, jclass mirror, jint index)
{
    const ClassVersion *version = version_of(env, mirror);
    MemberRef member = constant_member(version->file, (uint32_t)index);
    return (NamedMember){class_entry_name(version, member.class_index),
                         constant_symbol(version->file, member.name_index),
                         constant_symbol(version->file, member.descriptor_index)};
}

JVM_EXPORT const char *JVM_GetCPFieldClassNameUTF(JNIEnv *env, jclass mirror, jint index)
{
    return member_at(env, mirror, index).class_name;
}

JVM_EXPORT const char *JVM_GetCPMethodClassNameUTF(JNIEnv *env, jclass mirror, jint index)
{
    return member_at(env, mirror, index).class_name;
}

JVM_EXPORT const char *JVM_GetCPMethodNameUTF(JNIEnv *env, jclass mirror, jint index)
{
    return member_at(env, mirror, index).name->text;
}

JVM_EXPORT const char *JVM_GetCPFieldSignatureUTF(JNIEnv *env, jclass mirror, jint index)
{
    return member_at(env, mirror, index).descriptor->text;
}

JVM_EXPORT const char *JVM_GetCPMethodSignatureUTF(JNIEnv *env, jclass mirror, jint index)
{
    return member_at(env, mirror, index).descriptor->text;
}

/* These two give -1 unless `holder` itself declares the member. */

JVM_EXPORT jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass mirror, jint index, jclass holder)
{
    NamedMember member = member_at(env, mirror, index);
    const Field *field = class_find_field(class_of(env, holder), member.name, member.descriptor);
    return field ? field->access : -1;
}

JVM_EXPORT jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass mirror, jint index, jclass holder)
{
    NamedMember member = member_at(env, mirror, index);
    const Method *method = class_find_method(class_of(env, holder), member.name, member.descriptor);
    return method ? method->access : -1;
}
