#include "runtime/link/message.h"
#include "base/text.h"
#include "classfile/attribute.h"
#include "runtime/model/loader.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

#include <stdarg.h>
#include <stdio.h>

/* Moves text from the C heap. */
static char *adopt(Arena *arena, char *text)
{
    char *copy = arena_copy(arena, text, strlen(text) + 1);
    free(text);
    return copy;
}

const char *message_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return adopt(arena, text);
}

static char *write_dotted(char *out, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        *out++ = name[i] == '/' ? '.' : name[i];
    return out;
}

const char *message_dotted(Arena *arena, const char *name)
{
    size_t length = strlen(name);
    char *dotted = arena_alloc(arena, length + 1);
    write_dotted(dotted, name, length);
    return dotted;
}

const char *message_class(Arena *arena, const Class *class)
{
    return adopt(arena, class_external_name(class));
}

/* The most that one byte of a descriptor becomes, in a list of parameters. */
enum { WIDEST_LETTER = sizeof "boolean, " };

static char *write_type(char *out, const char *descriptor)
{
    size_t dimensions = 0;
    while (descriptor[dimensions] == '[')
        dimensions++;
    const char *element = descriptor + dimensions;
    if (*element == 'L')
        out = write_dotted(out, element + 1, (size_t)(descriptor_skip(element) - element) - 2);
    else
        out = stpcpy(out, descriptor_basic_types[descriptor_type(element)].name);
    while (dimensions--)
        out = stpcpy(out, "[]");
    return out;
}

const char *message_type(Arena *arena, const char *descriptor)
{
    size_t length = *descriptor == 'V' ? 1 : (size_t)(descriptor_skip(descriptor) - descriptor);
    char *text = arena_alloc(arena, length * WIDEST_LETTER);
    write_type(text, descriptor);
    return text;
}

const char *message_signature(Arena *arena, const Class *class, const Symbol *name, const Symbol *descriptor)
{
    char *parameters = arena_alloc(arena, (size_t)descriptor->length * WIDEST_LETTER);
    char *out = parameters;
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        out = write_type(out == parameters ? out : stpcpy(out, ", "), type);
    return message_format(arena, "%s %s%s%s(%s)", message_type(arena, descriptor_result(descriptor->text)),
                          class ? message_class(arena, class) : "", class ? "." : "", name->text, parameters);
}

const char *message_method(Arena *arena, const Method *method)
{
    return message_signature(arena, method->holder, method->name, method->descriptor);
}

const char *message_frame(Arena *arena, Method *method, uint32_t bci)
{
    const Symbol *source = attribute_source_file(method->version->file);
    const char *place = method_has_bytecode(method) ? "Unknown Source" : "Native Method";
    if (source && method_has_bytecode(method))
        place = message_format(arena, "%s:%d", source->text, method_line_number(method, bci));
    return message_format(arena, "%s.%s(%s)", message_class(arena, method->holder), method->name->text,
                          place);
}

const char *message_kind(const Class *class)
{
    if (class_is_interface(class))
        return "interface";
    return class->access & ACC_ABSTRACT ? "abstract class" : "class";
}

static const char *describe_loader(Arena *arena, const Object *loader)
{
    if (!loader)
        return "'bootstrap'";
    const Object *name = KNOWN_REF(loader, ClassLoader_nameAndId);
    return name ? adopt(arena, java_string_to_utf8(name)) : message_class(arena, object_class(loader));
}

const char *message_loader(Arena *arena, const Loader *loader)
{
    return describe_loader(arena, loader_object(loader));
}

/* The JDK's own modules all have its version, which is left out. */
static bool shows_version(const Module *module)
{
    const char *location = module->location ? module->location : "";
    return module->version && !text_after(location, "jrt:/java.") &&
           !(loader_is_permanent(module->loader) && text_after(location, "jrt:/jdk."));
}

static const char *describe_home(Arena *arena, const Class *class)
{
    const Module *module = class->package->module;
    const char *loader = message_loader(arena, class->loader);
    if (!module->name)
        return message_format(arena, "unnamed module of loader %s", loader);
    if (shows_version(module))
        return message_format(arena, "module %s@%s of loader %s", module->name->text, module->version,
                              loader);
    return message_format(arena, "module %s of loader %s", module->name->text, loader);
}

const char *message_place(Arena *arena, const Class *class)
{
    return message_format(arena, "%s is in %s", message_class(arena, class), describe_home(arena, class));
}

const char *message_place_with_parent(Arena *arena, const Class *class)
{
    if (loader_is_permanent(class->loader))
        return message_place(arena, class);
    const Object *parent = KNOWN_REF(loader_object(class->loader), ClassLoader_parent);
    return message_format(arena, "%s, parent loader %s", message_place(arena, class),
                          describe_loader(arena, parent));
}

const char *message_places(Arena *arena, const Class *one, const Class *other)
{
    if (one->package->module != other->package->module)
        return message_format(arena, "%s; %s", message_place(arena, one), message_place(arena, other));
    return message_format(arena, "%s and %s are in %s", message_class(arena, one),
                          message_class(arena, other), describe_home(arena, one));
}

const char *message_exception(Arena *arena, const Object *exception)
{
    const char *class = message_class(arena, object_class(exception));
    const Object *detail = KNOWN_REF(exception, Throwable_detailMessage);
    return detail ? message_format(arena, "%s: %s", class, adopt(arena, java_string_to_utf8(detail))) : class;
}

void message_throw_class_cast(Thread *thread, const Class *class, const Class *target)
{
    SCRATCH_ARENA(arena);
    exception_throw(thread, KNOWN_ClassCastException, "class %s cannot be cast to class %s (%s)",
                    message_class(&arena, class), message_class(&arena, target),
                    message_places(&arena, class, target));
}
