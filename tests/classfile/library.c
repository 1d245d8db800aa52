#include "tests/classfile/library.h"
#include "base/map.h"
#include "base/text.h"
#include "classfile/jimage.h"

#include <check.h>

WrittenBytes library_read(Arena *arena, const char *name)
{
    static bool is_open;
    is_open = is_open || jimage_open(STOCK_HOME "/lib/modules");
    REQUIRE(is_open);
    ClassBytes found = jimage_find_class("java.base", name);
    if (!found.bytes)
        return (WrittenBytes){0};
    WrittenBytes bytes = {.at = arena_copy(arena, found.bytes, found.length),
                          .count = (uint32_t)found.length};
    if (!found.is_mapped)
        free((void *)found.bytes);
    return bytes;
}

const ClassFile *library_parse(Arena *arena, WrittenBytes bytes)
{
    ParseError error = {0};
    const ClassFile *file = class_file_parse(arena, bytes.at, bytes.count, &(ParseOptions){0}, &error);
    if (!file)
        ck_abort_msg("%s", error.message);
    return file;
}

const ClassFile *library_finish(ClassWriter *writer, const char *descriptor, uint32_t max_stack,
                                uint32_t max_locals)
{
    class_writer_end_method(writer, ACC_STATIC, "m", descriptor, max_stack, max_locals);
    return library_parse(writer->arena, class_writer_finish(writer));
}

const MethodInfo *library_method(const ClassFile *file, const char *name, const char *descriptor)
{
    for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++)
        if (utf8_is(constant_utf8(file, method->name_index), name) &&
            utf8_is(constant_utf8(file, method->descriptor_index), descriptor))
            return method;
    return NULL;
}

struct Class {
    const ClassFile *file;
    Class *super;
};

static Class *load(void *context, const Symbol *name)
{
    static Arena arena;
    static Map classes;
    Class *class = map_get(&classes, (uintptr_t)name);
    WrittenBytes bytes = class ? (WrittenBytes){0} : library_read(&arena, name->text);
    if (!bytes.at)
        return class;
    class = ARENA_NEW(&arena, Class);
    class->file = library_parse(&arena, bytes);
    if (class->file->super_class)
        class->super = load(context, constant_class_name(class->file, class->file->super_class));
    map_put(&classes, (uintptr_t)class_file_name(class->file), class);
    return class;
}

static Class *super_of(const Class *class)
{
    return class->super;
}

static const Symbol *name_of(const Class *class)
{
    return class_file_name(class->file);
}

static bool is_interface(const Class *class)
{
    return class->file->access & ACC_INTERFACE;
}

static bool is_protected_from(const Class *accessor, const Class *named, const Symbol *name,
                              const Symbol *descriptor)
{
    if (text_after(name_of(accessor)->text, "java/"))
        return false;
    for (; named; named = named->super) {
        const MethodInfo *method = library_method(named->file, name->text, descriptor->text);
        if (method)
            return method->access & ACC_PROTECTED;
    }
    return false;
}

Verdict library_verify(const ClassFile *file, char **message)
{
    Class class = {file, file->super_class ? load(NULL, constant_class_name(file, file->super_class)) : NULL};
    VerifierHost host = {NULL, &class, load, super_of, name_of, is_interface, is_protected_from, NULL};
    return verifier_check(file, &host, message);
}
