/* The class file of a dynamic proxy, as java.lang.reflect.Proxy specifies it. The library then defines it as
 * it would its own. To reflection it looks just like the one that ProxyGenerator would have written. */
#include "base/release.h"
#include "base/text.h"
#include "runtime/invoke/conversion.h"
#include "runtime/invoke/stand_in.h"
#include "runtime/link/message.h"
#include "runtime/link/reflect.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/call.h"
#include "runtime/object/java_string.h"
#include "runtime/object/reflected.h"

#include <string.h>

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define CLASS "Ljava/lang/Class;"
#define METHOD "Ljava/lang/reflect/Method;"
#define PROXY "java/lang/reflect/Proxy"
#define HANDLER "java/lang/reflect/InvocationHandler"
#define LOOKUP "java/lang/invoke/MethodHandles$Lookup"
#define THROWABLE "java/lang/Throwable"

typedef VECTOR(Class *) Classes;

typedef struct ProxyMethod {
    const Method *declared;
    const Class *source; /* the interface in which the class's initialiser looks it up */
    const char *field;   /* that holds its Method */
    Classes parameters, thrown;
    Class *result;
    uint32_t family; /* the index of the first that differs from it in no more than its result */
} ProxyMethod;

typedef struct Proxy {
    Thread *thread;
    Arena *arena;
    VECTOR(ProxyMethod) methods;
    size_t weight; /* more than the pool's entries, and than the initialiser's bytes, that those need */
    ClassWriter writer;
} Proxy;

static Classes read_classes(Arena *arena, const Object *mirrors)
{
    Classes classes = {0};
    for (int32_t i = 0; i < array_length(mirrors); i++)
        ARENA_PUSH(arena, classes, class_of_mirror(array_get(mirrors, i)));
    return classes;
}

static bool contains(Classes classes, const Class *class)
{
    VECTOR_EACH (member, classes)
        if (*member == class)
            return true;
    return false;
}

static bool covers(Classes classes, const Class *class)
{
    VECTOR_EACH (member, classes)
        if (class_is_subtype(class, *member))
            return true;
    return false;
}

static void add_covered(Arena *arena, Classes *list, Classes candidates, Classes allowed)
{
    VECTOR_EACH (class, candidates)
        if (covers(allowed, *class) && !contains(*list, *class))
            ARENA_PUSH(arena, *list, *class);
}

static bool has_same_parameters(const Method *one, const Method *other)
{
    const char *descriptor = one->descriptor->text;
    return one->name == other->name && strncmp(descriptor, other->descriptor->text,
                                               (size_t)(descriptor_result(descriptor) - descriptor)) == 0;
}

/* A method that several interfaces declare may throw only what all of them allow. */
static void add_method(Proxy *proxy, const Object *reflected, const Class *source)
{
    Arena *arena = proxy->arena;
    ProxyMethod added = {
        .declared = method_of_reflected(reflected),
        .source = source,
        .field = message_format(arena, "m%u", proxy->methods.count),
        .parameters = read_classes(arena, KNOWN_REF(reflected, Method_parameterTypes)),
        .thrown = read_classes(arena, KNOWN_REF(reflected, Method_exceptionTypes)),
        .result = class_of_mirror(KNOWN_REF(reflected, Method_returnType)),
        .family = proxy->methods.count,
    };
    proxy->weight += 50 + (size_t)20 * (added.parameters.count + added.thrown.count);
    VECTOR_EACH (earlier, proxy->methods) {
        if (!has_same_parameters(earlier->declared, added.declared))
            continue;
        added.family = earlier->family;
        if (earlier->result == added.result) {
            Classes both = {0};
            add_covered(arena, &both, added.thrown, earlier->thrown);
            add_covered(arena, &both, earlier->thrown, added.thrown);
            earlier->thrown = both;
            return;
        }
    }
    ARENA_PUSH(arena, proxy->methods, added);
}

static bool is_too_large(const Proxy *proxy)
{
    return proxy->weight > UINT16_MAX - 1000;
}

static bool add_object_method(Proxy *proxy, const Symbol *name, const Symbol *descriptor)
{
    const Class *object = known_classes[KNOWN_Object];
    const Object *reflected = reflect_method(proxy->thread, class_find_method(object, name, descriptor));
    if (reflected)
        add_method(proxy, reflected, object);
    return reflected;
}

/* The order of getMethods decides the order of the proxy's own. */
static bool add_interface(Proxy *proxy, const Class *interface)
{
    Thread *thread = proxy->thread;
    HANDLE_SCOPE(thread);
    const Object *methods = call_virtual(thread, "getMethods", "()[" METHOD,
                                         ARGUMENTS({.handle = handle_new(thread, interface->mirror)}))
                                .object;
    if (thread->exception)
        return false;
    for (int32_t i = 0; i < array_length(methods) && !is_too_large(proxy); i++)
        if (!method_is_static(method_of_reflected(array_get(methods, i))))
            add_method(proxy, array_get(methods, i), interface);
    class_writer_add_interface(&proxy->writer, interface->name->text);
    proxy->weight += 2;
    return !is_too_large(proxy);
}

static bool result_suits_family(const Proxy *proxy, const ProxyMethod *method)
{
    VECTOR_EACH (other, proxy->methods)
        if (other->family == method->family && !class_is_assignable(method->result, other->result))
            return false;
    return true;
}

/* In each family, one method's result must do for all. */
static bool results_agree(const Proxy *proxy)
{
    bool *agrees = ARENA_ARRAY(proxy->arena, bool, proxy->methods.count);
    VECTOR_EACH (method, proxy->methods)
        agrees[method->family] |= result_suits_family(proxy, method);
    VECTOR_EACH (method, proxy->methods)
        if (!agrees[method->family])
            return false;
    return true;
}

/* The StackMapTable of a method whose two handlers come last: `first`, and one at the next instruction. Each
 * has a same_locals_1_stack_item_frame_extended (247), whose item is an Object_variable_info (7). */
static void map_handlers(ClassWriter *writer, uint32_t first)
{
    uint32_t deltas[] = {first, writer->code.count - first - 1};
    class_writer_put(writer, &writer->stack_map, COUNT_OF(deltas), 2);
    for (size_t i = 0; i < COUNT_OF(deltas); i++) {
        class_writer_put(writer, &writer->stack_map, 247, 1);
        class_writer_put(writer, &writer->stack_map, deltas[i], 2);
        class_writer_put(writer, &writer->stack_map, 7, 1);
        class_writer_put(writer, &writer->stack_map, class_writer_class(writer, THROWABLE), 2);
    }
}

/* Throws a new `class`, whose constructor takes the value on the stack. */
static void emit_throw_with(ClassWriter *writer, const char *class, const char *descriptor)
{
    class_writer_emit_class(writer, OP_NEW, class);
    class_writer_emit(writer, OP_DUP_X1);
    class_writer_emit(writer, OP_SWAP);
    class_writer_emit_member(writer, OP_INVOKESPECIAL, class, "<init>", descriptor);
    class_writer_emit(writer, OP_ATHROW);
}

static void declare_thrown(ClassWriter *writer, const char *class)
{
    class_writer_put(writer, &writer->thrown, class_writer_class(writer, class), 2);
}

/* Whether another of the method's handlers would catch it too. */
static bool is_redundant(const ProxyMethod *method, const Class *thrown)
{
    const Class *super = thrown->super;
    while (super && super->name != SYMBOL("java/lang/Error") &&
           super->name != SYMBOL("java/lang/RuntimeException"))
        super = super->super;
    return super || (thrown->super && covers(method->thrown, thrown->super));
}

/* What is unchecked or declared passes, and anything else is wrapped. */
static void emit_handlers(ClassWriter *writer, const ProxyMethod *method)
{
    const Class *throwable = known_classes[KNOWN_Throwable];
    if (covers(method->thrown, throwable))
        return;
    uint32_t end = writer->code.count;
    class_writer_land_handler(writer, 0, end, "java/lang/Error");
    class_writer_land_handler(writer, 0, end, "java/lang/RuntimeException");
    VECTOR_EACH (class, method->thrown)
        if (class_is_subtype(*class, throwable) && !is_redundant(method, *class))
            class_writer_land_handler(writer, 0, end, (*class)->name->text);
    class_writer_emit(writer, OP_ATHROW);
    class_writer_land_handler(writer, 0, end, THROWABLE);
    map_handlers(writer, end);
    emit_throw_with(writer, "java/lang/reflect/UndeclaredThrowableException", "(L" THROWABLE ";)V");
}

static void emit_boxed_arguments(ClassWriter *writer, Classes parameters)
{
    if (parameters.count == 0) {
        class_writer_emit(writer, OP_ACONST_NULL);
        return;
    }
    class_writer_emit_int(writer, (int32_t)parameters.count);
    class_writer_emit_class(writer, OP_ANEWARRAY, "java/lang/Object");
    for (uint32_t i = 0, slot = 1; i < parameters.count; i++) {
        BasicType type = parameters.at[i]->primitive_type;
        class_writer_emit(writer, OP_DUP);
        class_writer_emit_int(writer, (int32_t)i);
        class_writer_emit_load(writer, type, slot);
        if (type != TYPE_OBJECT)
            conversion_emit_boxing(writer, type);
        class_writer_emit(writer, OP_AASTORE);
        slot += descriptor_basic_types[type].slots;
    }
}

static void write_method(ClassWriter *writer, const ProxyMethod *method)
{
    class_writer_add_field(writer, ACC_PRIVATE | ACC_STATIC | ACC_FINAL, method->field, METHOD);
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_member(writer, OP_GETFIELD, PROXY, "h", "L" HANDLER ";");
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_member(writer, OP_GETSTATIC, NULL, method->field, METHOD);
    emit_boxed_arguments(writer, method->parameters);
    class_writer_emit_member(writer, OP_INVOKEINTERFACE, HANDLER, "invoke",
                             "(" OBJECT METHOD "[" OBJECT ")" OBJECT);
    BasicType type = method->result->primitive_type;
    if (type == TYPE_VOID) {
        class_writer_emit(writer, OP_POP);
    } else if (type == TYPE_OBJECT) {
        class_writer_emit_class(writer, OP_CHECKCAST, method->result->name->text);
    } else {
        class_writer_emit_class(writer, OP_CHECKCAST, shortcut_box_name(type));
        conversion_emit_unboxing(writer, shortcut_box_name(type), type);
    }
    class_writer_emit_return(writer, type);
    emit_handlers(writer, method);
    VECTOR_EACH (class, method->thrown)
        declare_thrown(writer, (*class)->name->text);
    const Method *declared = method->declared;
    class_writer_end_method(writer, ACC_PUBLIC | ACC_FINAL | (declared->access & ACC_VARARGS),
                            declared->name->text, declared->descriptor->text, 8, declared->argument_slots);
}

/* The proxy may have no access to the class, and so asks its own loader for it by name. */
static void emit_mirror(ClassWriter *writer, const Class *class)
{
    if (class_is_primitive(class)) {
        class_writer_emit_member(writer, OP_GETSTATIC, shortcut_box_name(class->primitive_type), "TYPE",
                                 CLASS);
        return;
    }
    class_writer_emit_string(writer, message_dotted(writer->arena, class->name->text));
    class_writer_emit(writer, OP_ICONST_0);
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_member(writer, OP_INVOKESTATIC, "java/lang/Class", "forName",
                             "(" STRING "ZLjava/lang/ClassLoader;)" CLASS);
}

static void emit_method_lookup(ClassWriter *writer, const ProxyMethod *method)
{
    emit_mirror(writer, method->source);
    class_writer_emit_string(writer, method->declared->name->text);
    class_writer_emit_int(writer, (int32_t)method->parameters.count);
    class_writer_emit_class(writer, OP_ANEWARRAY, "java/lang/Class");
    for (uint32_t i = 0; i < method->parameters.count; i++) {
        class_writer_emit(writer, OP_DUP);
        class_writer_emit_int(writer, (int32_t)i);
        emit_mirror(writer, method->parameters.at[i]);
        class_writer_emit(writer, OP_AASTORE);
    }
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, "java/lang/Class", "getMethod",
                             "(" STRING "[" CLASS ")" METHOD);
    class_writer_emit_member(writer, OP_PUTSTATIC, NULL, method->field, METHOD);
}

static void emit_rethrow_as(ClassWriter *writer, const char *error)
{
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, THROWABLE, "getMessage", "()" STRING);
    emit_throw_with(writer, error, "(" STRING ")V");
}

static void write_initializer(Proxy *proxy)
{
    ClassWriter *writer = &proxy->writer;
    class_writer_emit_with(writer, OP_LDC_W, writer->this_class);
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, "java/lang/Class", "getClassLoader",
                             "()Ljava/lang/ClassLoader;");
    class_writer_emit(writer, OP_ASTORE_0);
    VECTOR_EACH (method, proxy->methods)
        emit_method_lookup(writer, method);
    class_writer_emit(writer, OP_RETURN);
    uint32_t end = writer->code.count;
    class_writer_land_handler(writer, 0, end, "java/lang/NoSuchMethodException");
    emit_rethrow_as(writer, "java/lang/NoSuchMethodError");
    class_writer_land_handler(writer, 0, end, "java/lang/ClassNotFoundException");
    map_handlers(writer, end);
    emit_rethrow_as(writer, "java/lang/NoClassDefFoundError");
    class_writer_end_method(writer, ACC_STATIC, "<clinit>", "()V", 8, 1);
}

static void write_constructor(ClassWriter *writer)
{
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit(writer, OP_ALOAD_1);
    class_writer_emit_member(writer, OP_INVOKESPECIAL, PROXY, "<init>", "(L" HANDLER ";)V");
    class_writer_emit(writer, OP_RETURN);
    class_writer_end_method(writer, ACC_PUBLIC, "<init>", "(L" HANDLER ";)V", 2, 2);
}

/* InvocationHandler.invokeDefault gets the class's own Lookup here, in exchange for Proxy's. */
static void write_lookup_accessor(ClassWriter *writer)
{
    static const char refusal[] = "java/lang/IllegalAccessException";
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, LOOKUP, "lookupClass", "()" CLASS);
    class_writer_emit_with(writer, OP_LDC_W, writer->super_class);
    uint32_t if_other_class = class_writer_emit_branch(writer, OP_IF_ACMPNE);
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, LOOKUP, "hasFullPrivilegeAccess", "()Z");
    uint32_t if_weak = class_writer_emit_branch(writer, OP_IFEQ);
    class_writer_emit_member(writer, OP_INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup",
                             "()L" LOOKUP ";");
    class_writer_emit(writer, OP_ARETURN);

    /* The StackMapTable has one frame, a same_frame, whose type is its offset. */
    class_writer_put(writer, &writer->stack_map, 1, 2);
    class_writer_put(writer, &writer->stack_map, writer->code.count, 1);
    class_writer_land_branch(writer, if_other_class);
    class_writer_land_branch(writer, if_weak);
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, LOOKUP, "toString", "()" STRING);
    emit_throw_with(writer, refusal, "(" STRING ")V");
    declare_thrown(writer, refusal);
    class_writer_end_method(writer, ACC_PRIVATE | ACC_STATIC, "proxyClassLookup",
                            "(L" LOOKUP ";)L" LOOKUP ";", 3, 1);
}

static WrittenBytes write_class(Proxy *proxy)
{
    ClassWriter *writer = &proxy->writer;
    writer->major_version = release_class_file_version();
    writer->super_class = class_writer_class(writer, PROXY);
    write_constructor(writer);
    for (uint32_t family = 0; family < proxy->methods.count; family++)
        VECTOR_EACH (method, proxy->methods)
            if (method->family == family)
                write_method(writer, method);
    write_initializer(proxy);
    write_lookup_accessor(writer);
    return class_writer_finish(writer);
}

static bool read_methods(Proxy *proxy, Handle interface_list)
{
    Thread *thread = proxy->thread;
    const Object *mirrors =
        call_virtual(thread, "toArray", "()[" OBJECT, ARGUMENTS({.handle = interface_list})).object;
    if (thread->exception)
        return false;
    Classes interfaces = read_classes(proxy->arena, mirrors);
    if (!add_object_method(proxy, SYMBOL("hashCode"), SYMBOL("()I")) ||
        !add_object_method(proxy, SYMBOL("equals"), SYMBOL("(" OBJECT ")Z")) ||
        !add_object_method(proxy, SYMBOL("toString"), SYMBOL("()" STRING)))
        return false;
    VECTOR_EACH (interface, interfaces)
        if (!add_interface(proxy, *interface))
            return false;
    return results_agree(proxy);
}

/* Whether the library would write its class files to disk, or an exception is pending. Programs set the
 * property themselves, just before their first proxy, which is when the library reads it. Going straight to
 * the table asks no security manager. */
static bool may_save_files(Thread *thread)
{
    static _Atomic enum { UNREAD, UNSET, SET } property;
    if (property != UNREAD)
        return property == SET;
    const Class *system = known_classes[KNOWN_System];
    const Field *field = class_find_field(system, SYMBOL("props"), SYMBOL("Ljava/util/Properties;"));
    if (!field)
        return true;
    Handle table = handle_new(thread, ref_load(&OBJECT_FIELD(HeapRef, system->mirror, field->offset)));
    Handle key =
        handle_new(thread, java_string_from_utf8(thread, "jdk.proxy.ProxyGenerator.saveGeneratedFiles"));
    if (thread->exception)
        return true;
    bool is_set = call_virtual(thread, "getProperty", "(" STRING ")" STRING,
                               ARGUMENTS({.handle = table}, {.handle = key}))
                      .object;
    if (thread->exception)
        return true;
    property = is_set ? SET : UNSET;
    return is_set;
}

/* (ClassLoader, String name, List<Class<?>> interfaces, int accessFlags) */
Object *stand_in_proxy_class(const FactoryCall *call)
{
    Thread *thread = call->thread;
    OWNED char *name = java_string_to_utf8(call->arguments[1].object);
    if (may_save_files(thread) || strlen(name) > UINT16_MAX)
        return NULL;
    text_replace_char(name, '.', '/');
    Proxy proxy = {.thread = thread,
                   .arena = call->arena,
                   .writer = class_writer_start(call->arena, (uint16_t)call->arguments[3].i, name)};
    if (!read_methods(&proxy, argument_handle(call->arguments, 2)))
        return NULL;
    WrittenBytes bytes = write_class(&proxy);
    Object *array = allocate_array(thread, known_primitive_arrays[TYPE_BYTE], (int32_t)bytes.count);
    if (array)
        memcpy(ARRAY_ELEMENTS(uint8_t, array), bytes.at, bytes.count);
    return array;
}
