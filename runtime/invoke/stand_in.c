#include "runtime/invoke/stand_in.h"
#include "base/flags.h"
#include "base/release.h"
#include "classfile/attribute.h"
#include "runtime/frame/activation.h"
#include "runtime/frame/walk.h"
#include "runtime/link/define.h"
#include "runtime/link/load.h"

#include <string.h>

#define REFLECT(name) "Ljava/lang/reflect/" name ";"
#define ACCESSOR(kind) "Ljdk/internal/reflect/" kind "AccessorImpl;"
#define ACCESSOR_FACTORY "jdk/internal/reflect/MethodHandleAccessorFactory"

enum { MOST_PARAMETERS = 4 };

typedef struct StandIn {
    LibraryMethod factory;
    Object *(*function)(const FactoryCall *call);
} StandIn;

#define STAND_IN(class, name, descriptor, function) {{class, name, descriptor, CONSTANT_METHODREF}, function}
static const StandIn stand_ins[] = {
    STAND_IN(ACCESSOR_FACTORY, "newMethodAccessor", "(" REFLECT("Method") "Z)" ACCESSOR("Method"),
             stand_in_method_accessor),
    STAND_IN(ACCESSOR_FACTORY, "newConstructorAccessor",
             "(" REFLECT("Constructor") ")" ACCESSOR("Constructor"), stand_in_constructor_accessor),
    STAND_IN(ACCESSOR_FACTORY, "newSerializableConstructorAccessor",
             "(Ljava/lang/Class;" REFLECT("Constructor") ")" ACCESSOR("Constructor"),
             stand_in_serialization_accessor),
    STAND_IN(ACCESSOR_FACTORY, "newFieldAccessor", "(" REFLECT("Field") "Z)" ACCESSOR("Field"),
             stand_in_field_accessor),
    STAND_IN("java/lang/reflect/ProxyGenerator", "generateProxyClass",
             "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/util/List;I)[B", stand_in_proxy_class),
};

static bool may_call_factories(const Class *class)
{
    return class->name == SYMBOL("jdk/internal/reflect/ReflectionFactory") ||
           class->name == SYMBOL("java/lang/reflect/Proxy$ProxyBuilder");
}

/* What a stand-in's Method.native points to. */
typedef struct StandInBinding {
    NativeBinding base;
    const StandIn *stand_in;
} StandInBinding;

/* The factory's class is not loaded until it is needed, since that alone may start a bytecode library. */
static Method *load_factory(const FactoryCall *call)
{
    const LibraryMethod *factory = call->factory;
    Class *class = load_boot_class(call->thread, factory->class);
    return class ? resolve_method_by_name(call->thread, NULL, class, symbol_permanent(factory->name),
                                          symbol_permanent(factory->descriptor), false)
                 : NULL;
}

static Slot run_factory(const FactoryCall *call)
{
    Argument arguments[MOST_PARAMETERS];
    size_t slot = 0;
    for (const char *at = call->factory->descriptor + 1; *at != ')'; at = descriptor_skip(at), slot++)
        arguments[slot] = descriptor_type(at) == TYPE_OBJECT
                              ? (Argument){.handle = argument_handle(call->arguments, slot)}
                              : (Argument){.i = call->arguments[slot].i};
    Method *factory = load_factory(call);
    return factory ? hooks.call_java(call->thread, factory, arguments) : NO_RESULT;
}

static Slot run_stand_in(Thread *thread, Slot *arguments)
{
    StackWalk own_frame = walk_start(thread);
    walk_next(&own_frame);
    const StandIn *stand_in = ((const StandInBinding *)own_frame.method->native)->stand_in;
    SCRATCH_ARENA(arena);
    FactoryCall call = {thread, &arena, &stand_in->factory, arguments};
    Object *result = stand_in->function(&call);
    return result || thread->exception ? (Slot){.object = result} : run_factory(&call);
}

static Method *define_stand_in(Class *holder, const StandIn *stand_in)
{
    StandInBinding *binding = class_alloc_metadata(holder, sizeof *binding);
    *binding = (StandInBinding){.base.builtin = run_stand_in, .stand_in = stand_in};
    Method *method = define_vm_method(holder, symbol_permanent(stand_in->factory.name),
                                      symbol_permanent(stand_in->factory.descriptor), true, INTRINSIC_NONE);
    method->native = &binding->base;
    return method;
}

Method *stand_in_for(Thread *thread, Class *from, uint32_t index)
{
    if (library_release < 21 || !may_call_factories(from) || !flags.UseCallSiteShortcuts)
        return NULL;
    for (const StandIn *stand_in = stand_ins; stand_in < stand_ins + COUNT_OF(stand_ins); stand_in++)
        if (shortcut_entry_is(from->file, index, &stand_in->factory))
            return shortcut_is_stock(thread, stand_in->factory.class) ? define_stand_in(from, stand_in)
                                                                      : NULL;
    return NULL;
}

uint32_t stand_in_find_mention(const Method *method, const char *name)
{
    if (!method_has_bytecode(method))
        return NO_MENTION;
    const ClassFile *file = method->version->file;
    Bytecode code = attribute_bare_code(file, method->info);
    for (Instruction instruction = {0}; instruction.next < code.length;) {
        instruction = bytecode_read(&code, instruction.next);
        if (instruction.opcode >= OP_GETSTATIC && instruction.opcode <= OP_INVOKEINTERFACE &&
            utf8_is(constant_utf8(file, constant_member(file, instruction.index).name_index), name))
            return instruction.bci;
    }
    return NO_MENTION;
}

bool stand_in_repeat_call(const FactoryCall *call, const char *name, const char *descriptor,
                          const Argument *arguments, Slot *result)
{
    Thread *thread = call->thread;
    Method *factory = load_factory(call);
    if (!factory)
        return false;
    Method *callee = class_find_method(factory->holder, symbol_permanent(name), symbol_permanent(descriptor));
    uint32_t bci = stand_in_find_mention(factory, name);
    if (!callee || !method_is_static(callee) || bci == NO_MENTION)
        return false;

    /* The frame has its own copy of the arguments, since no root may be visited twice. */
    Slot locals[MOST_PARAMETERS];
    memcpy(locals, call->arguments, factory->argument_slots * sizeof(Slot));
    NativeActivation frame = {.method = factory, .arguments = locals, .bci = bci};
    activation_push(thread, &frame.base, ACTIVATION_NATIVE);
    *result = hooks.call_java(thread, callee, arguments);
    activation_pop(thread, &frame.base);
    return !thread->exception;
}
