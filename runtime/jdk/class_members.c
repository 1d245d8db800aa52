/* runtime/jdk/class_members.c: a class's fields, methods and record components, and their parameters. */
#include "runtime/jni/entry.h"
#include "runtime/link/link.h"
#include "runtime/link/reflect.h"
#include "runtime/object/array.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/reflected.h"

/* A function, so that the handle is read after `element` has been made, which may have moved the array. */
static void set_element(Thread *thread, Handle array, uint32_t index, const Object *element)
{
    array_set(thread, handle_get(array), (int32_t)index, element);
}

/* `kind` is Field, Method or Constructor; `index` counts the class's fields or else its methods. */
static bool is_wanted(const Class *class, KnownClass kind, uint32_t index, bool public_only)
{
    if (kind == KNOWN_Field)
        return !public_only || (class->fields[index].access & ACC_PUBLIC);
    const Method *method = &class->methods[index];
    if (method->traits & METHOD_UNLISTED || (public_only && !(method->access & ACC_PUBLIC)))
        return false;
    return kind == KNOWN_Method ? method->name->text[0] != '<' : method->name == SYMBOL("<init>");
}

static jobjectArray declared_members(JNIEnv *env, jclass reference, KnownClass kind, bool public_only)
{
    JVM_ENTRY(env);
    Class *class = jni_class(reference);
    if (!link_class(thread, class))
        return NULL;
    uint32_t total = kind == KNOWN_Field ? class->field_count : class->method_count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < total; i++)
        count += is_wanted(class, kind, i, public_only);
    Handle members = handle_new(thread, reflect_new_array(thread, kind, count));
    for (uint32_t i = 0, next = 0; i < total && !thread->exception; i++) {
        if (is_wanted(class, kind, i, public_only))
            set_element(thread, members, next++,
                        kind == KNOWN_Field ? reflect_field(thread, &class->fields[i])
                                            : reflect_method(thread, &class->methods[i]));
    }
    return JVM_RESULT(handle_get(members));
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass class, jboolean public_only)
{
    return declared_members(env, class, KNOWN_Field, public_only);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass class, jboolean public_only)
{
    return declared_members(env, class, KNOWN_Method, public_only);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass class, jboolean public_only)
{
    return declared_members(env, class, KNOWN_Constructor, public_only);
}

JVM_EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass reference)
{
    JVM_ENTRY(env);
    Class *class = jni_class(reference);
    SCRATCH_ARENA(arena);
    uint32_t count = 0;
    const RecordComponentInfo *infos =
        class->file ? attribute_record_components(&arena, class->file, &count) : NULL;
    if (!infos)
        return NULL;
    Handle components = handle_new(thread, reflect_new_array(thread, KNOWN_RecordComponent, count));
    for (uint32_t i = 0; i < count && !thread->exception; i++)
        set_element(thread, components, i, reflect_record_component(thread, class, &infos[i]));
    return JVM_RESULT(handle_get(components));
}

JVM_EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject reflected)
{
    JVM_ENTRY(env);
    const Field *field = field_of_reflected(jni_object(reflected));
    const ClassVersion *version = reflect_version(thread, field->holder);
    Attributes attributes = version->file->fields[field - field->holder->fields].attributes;
    return JVM_RESULT(reflect_annotations(thread, version, attributes, ATTRIBUTE_TYPE_ANNOTATIONS));
}

JVM_EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable)
{
    JVM_ENTRY(env);
    const Method *method = reflect_described_method(thread, method_of_reflected(jni_object(executable)));
    return JVM_RESULT(
        reflect_annotations(thread, method->version, method->info->attributes, ATTRIBUTE_TYPE_ANNOTATIONS));
}

/* The library turns the IllegalArgumentException of a bad name into MalformedParametersException. */
static Object *new_parameter(Thread *thread, Handle executable, const ClassFile *file, IndexList table,
                             uint32_t position)
{
    HANDLE_SCOPE(thread);
    uint16_t name_index = index_list_at(table, 2 * position);
    if (name_index && constant_tag(file, name_index) != CONSTANT_UTF8) {
        exception_throw(thread, KNOWN_IllegalArgumentException, "%s",
                        name_index < file->constant_count ? "Wrong type at constant pool index"
                                                          : "Constant pool index out of bounds");
        return NULL;
    }
    Handle name = handle_new(thread, reflect_text(thread, file, name_index));
    if (thread->exception)
        return NULL;
    return call_library_constructor(thread, UPCALL_Parameter_new,
                                    ARGUMENTS({.handle = name}, {.i = index_list_at(table, 2 * position + 1)},
                                              {.handle = executable}, {.i = (int32_t)position}));
}

JVM_EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable)
{
    JVM_ENTRY(env);
    const Method *method = reflect_described_method(thread, method_of_reflected(jni_object(executable)));
    const ClassFile *file = method->version->file;
    IndexList table = attribute_method_parameters(file, method->info);
    if (!table.bytes)
        return NULL;
    uint32_t count = table.count / 2;
    Handle parameters = handle_new(thread, reflect_new_array(thread, KNOWN_Parameter, count));
    for (uint32_t i = 0; i < count && !thread->exception; i++)
        set_element(thread, parameters, i, new_parameter(thread, jni_handle(executable), file, table, i));
    return JVM_RESULT(handle_get(parameters));
}
