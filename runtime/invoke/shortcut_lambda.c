/* Lambdas and method references. To reflection the class looks just like the one that LambdaMetafactory
 * would have made. */
#include "base/options.h"
#include "base/release.h"
#include "runtime/invoke/conversion.h"
#include "runtime/link/message.h"
#include "runtime/object/allocate.h"
#include "runtime/object/reflected.h"

#include <string.h>

enum { FLAG_SERIALIZABLE = 1, FLAG_MARKERS = 2, FLAG_BRIDGES = 4, MOST_SLOTS = 250 };

typedef struct Lambda {
    const DynamicSite *site;
    Prototype captured;         /* its result is the functional interface */
    Prototype instantiated;     /* the interface's method, with its type variables filled in */
    VECTOR(Prototype) erasures; /* that method as the class declares it, and then its bridges */
    VECTOR(Class *) interfaces;
    bool is_serializable;

    HandleKind kind; /* the rest describe the implementation */
    Class *named;
    Method *method;
    Prototype target; /* as its method handle's type would be: with a receiver, or a constructor's result */

    ClassWriter writer;
} Lambda;

static Opcode call_opcode(const Lambda *lambda)
{
    switch (lambda->kind) {
    case REF_INVOKE_STATIC: return OP_INVOKESTATIC;
    case REF_NEW_INVOKE_SPECIAL: return OP_INVOKESPECIAL;
    case REF_INVOKE_VIRTUAL: return OP_INVOKEVIRTUAL;
    case REF_INVOKE_INTERFACE: return OP_INVOKEINTERFACE;
    default: return class_is_interface(lambda->named) ? OP_INVOKEINTERFACE : OP_INVOKEVIRTUAL;
    }
}

static bool has_receiver(const Lambda *lambda)
{
    return lambda->kind != REF_INVOKE_STATIC && lambda->kind != REF_NEW_INVOKE_SPECIAL;
}

/* Whether a call from a nestmate does what the method handle would. */
static bool is_plain_call(const Lambda *lambda)
{
    const Class *from = lambda->site->from;
    const Method *method = lambda->method;
    if (lambda->kind == REF_INVOKE_SPECIAL)
        return lambda->named == from && method->holder == from && method->access & ACC_PRIVATE;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL && lambda->named->access & ACC_ABSTRACT)
        return false;
    return !(method->traits & (METHOD_CALLER_SENSITIVE | METHOD_SIGNATURE_POLYMORPHIC)) &&
           !(method->access & ACC_PROTECTED && !class_same_package(from, method->holder));
}

static bool resolve_implementation(Lambda *lambda, uint32_t handle_index)
{
    const DynamicSite *site = lambda->site;
    HandleRef handle = constant_method_handle(site->file, handle_index);
    MemberRef member = constant_member(site->file, handle.member_index);
    const Symbol *descriptor = constant_symbol(site->file, member.descriptor_index);
    lambda->kind = handle.kind;
    lambda->named = resolve_class(site->thread, site->version, member.class_index);
    CallTarget call;
    if (!lambda->named || class_is_array(lambda->named) ||
        !shortcut_resolve(site, descriptor, &lambda->target) ||
        !resolve_call_by_name(site->thread, site->from, call_opcode(lambda), lambda->named,
                              constant_symbol(site->file, member.name_index), descriptor,
                              constant_tag(site->file, handle.member_index) == CONSTANT_INTERFACE_METHODREF,
                              &call))
        return false;
    lambda->method = call.method;

    Prototype *target = &lambda->target;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL)
        target->result = lambda->named;
    if (has_receiver(lambda)) {
        Class **parameters = ARENA_ARRAY(site->arena, Class *, target->count + 1);
        parameters[0] = lambda->named;
        memcpy((void *)(parameters + 1), (void *)target->parameters, target->count++ * sizeof(Class *));
        target->parameters = parameters;
    }
    return target->slots <= MOST_SLOTS && is_plain_call(lambda);
}

static bool add_erasure(Lambda *lambda, uint32_t position)
{
    const DynamicSite *site = lambda->site;
    Prototype erasure;
    if (!shortcut_resolve(site, shortcut_text_argument(site, position, CONSTANT_METHOD_TYPE), &erasure))
        return false;
    VECTOR_EACH (earlier, lambda->erasures)
        if (earlier->descriptor == erasure.descriptor)
            return false;
    ARENA_PUSH(site->arena, lambda->erasures, erasure);
    return erasure.slots <= MOST_SLOTS;
}

static bool add_interface(Lambda *lambda, Class *interface)
{
    VECTOR_EACH (earlier, lambda->interfaces)
        if (*earlier == interface)
            return true;
    ARENA_PUSH(lambda->site->arena, lambda->interfaces, interface);
    return interface && class_is_interface(interface);
}

static bool add_marker(Lambda *lambda, uint32_t position)
{
    const DynamicSite *site = lambda->site;
    uint16_t index = shortcut_argument(site, position, CONSTANT_CLASS);
    return index && add_interface(lambda, resolve_class(site->thread, site->version, index));
}

/* The three static arguments that both bootstrap methods start with. */
static bool read_arguments(Lambda *lambda)
{
    const DynamicSite *site = lambda->site;
    /* A hidden class cannot be named from another, and the properties change what the library does. */
    if (site->from->is_hidden || options_property("jdk.internal.lambda.dumpProxyClasses") ||
        options_property("jdk.invoke.LambdaMetafactory.dumpProxyClassFiles") ||
        options_property("jdk.internal.lambda.disableEagerInitialization"))
        return false;
    uint16_t handle = shortcut_argument(site, 1, CONSTANT_METHOD_HANDLE);
    return handle && constant_method_handle(site->file, handle).kind > REF_PUT_STATIC &&
           !strpbrk(site->name, ".;[/<>") && shortcut_resolve(site, site->descriptor, &lambda->captured) &&
           add_interface(lambda, lambda->captured.result) && add_erasure(lambda, 0) &&
           resolve_implementation(lambda, handle) &&
           shortcut_resolve(site, shortcut_text_argument(site, 2, CONSTANT_METHOD_TYPE),
                            &lambda->instantiated);
}

/* Reads a count, and that many arguments after it. */
static bool read_list(Lambda *lambda, uint32_t *position, bool (*add)(Lambda *, uint32_t))
{
    uint16_t index = shortcut_argument(lambda->site, (*position)++, CONSTANT_INTEGER);
    if (!index)
        return false;
    for (uint32_t count = constant_bits32(lambda->site->file, index); count > 0; count--)
        if (!add(lambda, (*position)++))
            return false;
    return true;
}

static bool implements_serializable(const Lambda *lambda)
{
    VECTOR_EACH (interface, lambda->interfaces)
        if (class_is_subtype(*interface, known_classes[KNOWN_Serializable]))
            return true;
    return false;
}

static bool has_initializer_to_run(const Class *interface)
{
    return interface->has_default_methods && !class_is_initialized(interface) &&
           class_find_method(interface, SYMBOL("<clinit>"), SYMBOL("()V"));
}

/* Initialising the lambda's class initialises its interfaces that have default methods. That can run the
 * program's code, which sees the library's frames below it, and whose failure the library wraps. */
static bool would_run_initializer(const Lambda *lambda)
{
    VECTOR_EACH (interface, lambda->interfaces) {
        if (has_initializer_to_run(*interface))
            return true;
        for (uint32_t i = 0; i < (*interface)->secondary_count; i++)
            if (has_initializer_to_run((*interface)->secondary_supers[i]))
                return true;
    }
    return false;
}

static bool is_void(const Class *class)
{
    return class->primitive_type == TYPE_VOID;
}

static bool erasure_fits(const Prototype *instantiated, const Prototype *erasure)
{
    if (erasure->count != instantiated->count)
        return false;
    for (uint32_t i = 0; i < erasure->count; i++)
        if (!class_is_assignable(instantiated->parameters[i], erasure->parameters[i]))
            return false;
    return class_is_assignable(instantiated->result, erasure->result);
}

static bool types_fit(const Lambda *lambda)
{
    const Prototype *captured = &lambda->captured;
    const Prototype *instantiated = &lambda->instantiated;
    const Prototype *target = &lambda->target;
    if (target->count != captured->count + instantiated->count)
        return false;
    for (uint32_t i = 0; i < target->count; i++) {
        bool is_captured = i < captured->count;
        const Class *given =
            is_captured ? captured->parameters[i] : instantiated->parameters[i - captured->count];
        bool fits = i == 0 && has_receiver(lambda) ? class_is_assignable(given, target->parameters[i])
                    : is_captured                  ? given == target->parameters[i]
                                                   : conversion_exists(given, target->parameters[i], true);
        if (!fits)
            return false;
    }
    VECTOR_EACH (erasure, lambda->erasures)
        if (!erasure_fits(instantiated, erasure))
            return false;
    return is_void(instantiated->result) ||
           (!is_void(target->result) && conversion_exists(target->result, instantiated->result, false));
}

static const char *field_name(const Lambda *lambda, uint32_t index)
{
    return message_format(lambda->site->arena, "arg$%u", index + 1);
}

static void emit_field(Lambda *lambda, Opcode opcode, uint32_t index)
{
    class_writer_emit_member(&lambda->writer, opcode, NULL, field_name(lambda, index),
                             shortcut_descriptor(lambda->site, lambda->captured.parameters[index]));
}

/* Returns the slot after it. */
static uint32_t emit_parameter(ClassWriter *writer, const Class *class, uint32_t slot)
{
    class_writer_emit_load(writer, class->primitive_type, slot);
    return slot + descriptor_basic_types[class->primitive_type].slots;
}

static const char *constructor_descriptor(const Lambda *lambda)
{
    const char *descriptor = lambda->captured.descriptor;
    return message_format(lambda->site->arena, "%.*sV", (int)(descriptor_result(descriptor) - descriptor),
                          descriptor);
}

static void write_fields_and_constructor(Lambda *lambda)
{
    ClassWriter *writer = &lambda->writer;
    const Prototype *captured = &lambda->captured;
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_member(writer, OP_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
    for (uint32_t i = 0, slot = 1; i < captured->count; i++) {
        class_writer_add_field(writer, ACC_PRIVATE | ACC_FINAL, field_name(lambda, i),
                               shortcut_descriptor(lambda->site, captured->parameters[i]));
        class_writer_emit(writer, OP_ALOAD_0);
        slot = emit_parameter(writer, captured->parameters[i], slot);
        emit_field(lambda, OP_PUTFIELD, i);
    }
    class_writer_emit(writer, OP_RETURN);
    class_writer_end_method(writer, ACC_PRIVATE, "<init>", constructor_descriptor(lambda), 3,
                            1 + captured->slots);
}

static void emit_call(Lambda *lambda)
{
    ClassWriter *writer = &lambda->writer;
    class_writer_emit_call(writer, call_opcode(lambda), class_writer_class(writer, lambda->named->name->text),
                           class_is_interface(lambda->named), lambda->method->name->text,
                           lambda->target.descriptor);
}

static void write_forwarder(Lambda *lambda, const Prototype *erasure)
{
    ClassWriter *writer = &lambda->writer;
    const Prototype *target = &lambda->target;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) {
        class_writer_emit_with(writer, OP_NEW, class_writer_class(writer, lambda->named->name->text));
        class_writer_emit(writer, OP_DUP);
    }
    for (uint32_t i = 0; i < lambda->captured.count; i++) {
        class_writer_emit(writer, OP_ALOAD_0);
        emit_field(lambda, OP_GETFIELD, i);
    }
    for (uint32_t i = 0, slot = 1; i < erasure->count; i++) {
        slot = emit_parameter(writer, erasure->parameters[i], slot);
        conversion_emit(writer, erasure->parameters[i], lambda->instantiated.parameters[i]);
        conversion_emit(writer, lambda->instantiated.parameters[i],
                        target->parameters[lambda->captured.count + i]);
    }
    emit_call(lambda);
    if (!is_void(erasure->result))
        conversion_emit(writer, target->result, erasure->result);
    else if (!is_void(target->result))
        class_writer_emit(writer, descriptor_basic_types[target->result->primitive_type].slots == 2 ? OP_POP2
                                                                                                    : OP_POP);
    class_writer_emit_return(writer, erasure->result->primitive_type);
    bool is_bridge = erasure != lambda->erasures.at && library_release >= 25;
    class_writer_end_method(writer, ACC_PUBLIC | (is_bridge ? ACC_BRIDGE : 0), lambda->site->name,
                            erasure->descriptor, target->slots + 4, 1 + erasure->slots);
}

static void write_serialization(Lambda *lambda)
{
    static const char serialized[] = "java/lang/invoke/SerializedLambda";
    ClassWriter *writer = &lambda->writer;
    const Prototype *captured = &lambda->captured;
    class_writer_emit_with(writer, OP_NEW, class_writer_class(writer, serialized));
    class_writer_emit(writer, OP_DUP);
    class_writer_emit_with(writer, OP_LDC_W, class_writer_class(writer, lambda->site->from->name->text));
    class_writer_emit_string(writer, captured->result->name->text);
    class_writer_emit_string(writer, lambda->site->name);
    class_writer_emit_string(writer, lambda->erasures.at[0].descriptor);
    class_writer_emit_with(writer, OP_SIPUSH, lambda->kind);
    class_writer_emit_string(writer, lambda->named->name->text);
    class_writer_emit_string(writer, lambda->method->name->text);
    class_writer_emit_string(writer, lambda->target.descriptor);
    class_writer_emit_string(writer, lambda->instantiated.descriptor);

    class_writer_emit_with(writer, OP_SIPUSH, captured->count);
    class_writer_emit_with(writer, OP_ANEWARRAY, writer->super_class);
    for (uint32_t i = 0; i < captured->count; i++) {
        class_writer_emit(writer, OP_DUP);
        class_writer_emit_with(writer, OP_SIPUSH, i);
        class_writer_emit(writer, OP_ALOAD_0);
        emit_field(lambda, OP_GETFIELD, i);
        conversion_emit(writer, captured->parameters[i], known_classes[KNOWN_Object]);
        class_writer_emit(writer, OP_AASTORE);
    }
#define STRINGS "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;"
    class_writer_emit_member(writer, OP_INVOKESPECIAL, serialized, "<init>",
                             "(Ljava/lang/Class;" STRINGS "I" STRINGS
                             "Ljava/lang/String;[Ljava/lang/Object;)V");
    class_writer_emit(writer, OP_ARETURN);
    class_writer_end_method(writer, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()Ljava/lang/Object;", 16, 1);
}

/* A lambda that captures nothing is one object, which reaches the adapter as its appendix. */
static void write_adapter(Lambda *lambda)
{
    ClassWriter *writer = &lambda->writer;
    const Prototype *captured = &lambda->captured;
    const char *descriptor = captured->descriptor;
    if (captured->count == 0) {
        descriptor = message_format(writer->arena, "(%s)%s", descriptor + 2, descriptor + 2);
        class_writer_emit(writer, OP_ALOAD_0);
    } else {
        class_writer_emit_with(writer, OP_NEW, writer->this_class);
        class_writer_emit(writer, OP_DUP);
        for (uint32_t i = 0, slot = 0; i < captured->count; i++)
            slot = emit_parameter(writer, captured->parameters[i], slot);
        class_writer_emit_member(writer, OP_INVOKESPECIAL, NULL, "<init>", constructor_descriptor(lambda));
    }
    class_writer_emit(writer, OP_ARETURN);
    class_writer_end_method(writer, ACC_PRIVATE | ACC_STATIC, "get$Lambda", descriptor, captured->slots + 2,
                            MAX(captured->slots, 1U));
}

static const char *class_name(const DynamicSite *site)
{
    static _Atomic uint32_t count;
    const char *name = message_format(site->arena, "%s$$Lambda", site->from->name->text);
    return library_release == 17 ? message_format(site->arena, "%s$%u", name, ++count) : name;
}

static Adapter build(Lambda *lambda)
{
    /* Two serializable cases are left to the library. If a lambda is Serializable only because an interface
     * is, the library adds methods that refuse serialization. And it has rules of its own for how a
     * SerializedLambda names an inherited method. */
    if (!types_fit(lambda) || lambda->is_serializable != implements_serializable(lambda) ||
        (lambda->is_serializable && lambda->method->holder != lambda->named) || would_run_initializer(lambda))
        return (Adapter){0};

    const DynamicSite *site = lambda->site;
    lambda->writer = class_writer_start(site->arena, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC, class_name(site));
    VECTOR_EACH (interface, lambda->interfaces)
        class_writer_add_interface(&lambda->writer, (*interface)->name->text);
    write_fields_and_constructor(lambda);
    VECTOR_EACH (erasure, lambda->erasures)
        write_forwarder(lambda, erasure);
    if (lambda->is_serializable)
        write_serialization(lambda);
    write_adapter(lambda);

    Adapter adapter = {.method = shortcut_define(site, &lambda->writer, true)};
    if (adapter.method && lambda->captured.count == 0)
        adapter.appendix = allocate_instance(site->thread, adapter.method->holder);
    return adapter;
}

Adapter shortcut_lambda(const DynamicSite *site)
{
    Lambda lambda = {.site = site};
    return site->arguments.count == 3 && read_arguments(&lambda) ? build(&lambda) : (Adapter){0};
}

Adapter shortcut_general_lambda(const DynamicSite *site)
{
    Lambda lambda = {.site = site};
    uint32_t position = 3;
    uint16_t index = shortcut_argument(site, position++, CONSTANT_INTEGER);
    if (!index || !read_arguments(&lambda))
        return (Adapter){0};
    uint32_t wishes = constant_bits32(site->file, index);
    if ((wishes & FLAG_MARKERS && !read_list(&lambda, &position, add_marker)) ||
        (wishes & FLAG_BRIDGES && !read_list(&lambda, &position, add_erasure)) ||
        position != site->arguments.count)
        return (Adapter){0};
    lambda.is_serializable = wishes & FLAG_SERIALIZABLE;
    if (lambda.is_serializable && !implements_serializable(&lambda))
        add_interface(&lambda, known_classes[KNOWN_Serializable]);
    return build(&lambda);
}
