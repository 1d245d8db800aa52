#include "runtime/invoke/method_type.h"
#include "base/c_heap.h"
#include "base/text.h"
#include "runtime/link/access.h"
#include "runtime/link/load.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/call.h"
#include "runtime/object/java_string.h"

Class *method_type_resolve_class(Thread *thread, Class *from, const char *field_descriptor)
{
    Class *class = load_descriptor_class(thread, from, field_descriptor);
    if (!class || class_is_primitive(class_element(class)))
        return class;
    return access_check_class(thread, from, class_element(class)) ? class : NULL;
}

Object *method_type_resolve(Thread *thread, Class *from, const char *descriptor)
{
    HANDLE_SCOPE(thread);
    int32_t count = 0;
    for (const char *at = descriptor + 1; *at != ')'; at = descriptor_skip(at))
        count++;
    Class *array_class = load_array_class(thread, known_classes[KNOWN_Class]);
    Handle parameters = handle_new(thread, array_class ? allocate_array(thread, array_class, count) : NULL);
    if (thread->exception)
        return NULL;

    const char *at = descriptor + 1;
    for (int32_t i = 0; i < count; i++, at = descriptor_skip(at)) {
        const Class *parameter = method_type_resolve_class(thread, from, at);
        if (!parameter)
            return NULL;
        array_set(thread, handle_get(parameters), i, parameter->mirror);
    }
    const Class *result = method_type_resolve_class(thread, from, at + 1);
    if (!result)
        return NULL;
    return call_library(thread, UPCALL_MethodHandleNatives_findMethodHandleType,
                        ARGUMENTS({.handle = handle_new(thread, result->mirror)}, {.handle = parameters}))
        .object;
}

static size_t descriptor_room(const Object *mirror)
{
    return class_of_mirror(mirror)->name->length + 2;
}

static char *write_descriptor(char *at, const Object *mirror)
{
    const Class *class = class_of_mirror(mirror);
    if (class_is_array(class))
        return mempcpy(at, class->name->text, class->name->length);
    *at++ = descriptor_basic_types[class->primitive_type].letter;
    if (!class_is_primitive(class)) {
        at = mempcpy(at, class->name->text, class->name->length);
        *at++ = ';';
    }
    return at;
}

static const Symbol *describe_method_type(const Object *type)
{
    const Object *parameters = KNOWN_REF(type, MethodType_ptypes);
    const Object *result = KNOWN_REF(type, MethodType_rtype);
    size_t room = 2 + descriptor_room(result);
    for (int32_t i = 0; i < array_length(parameters); i++)
        room += descriptor_room(array_get(parameters, i));

    OWNED char *text = c_heap_allocate(room, 1);
    char *at = text;
    *at++ = '(';
    for (int32_t i = 0; i < array_length(parameters); i++)
        at = write_descriptor(at, array_get(parameters, i));
    *at++ = ')';
    return symbol_intern(text, (size_t)(write_descriptor(at, result) - text));
}

const Symbol *method_type_descriptor(const Object *type)
{
    const Class *class = object_class(type);
    if (class == known_classes[KNOWN_MethodType])
        return describe_method_type(type);
    if (class == known_classes[KNOWN_Class]) {
        OWNED char *text = c_heap_allocate(descriptor_room(type), 1);
        return symbol_intern(text, (size_t)(write_descriptor(text, type) - text));
    }
    if (class == known_classes[KNOWN_String]) {
        OWNED char *text = java_string_to_utf8(type);
        return symbol_intern(text, strlen(text));
    }
    return NULL;
}
