#include "runtime/link/resolve.h"
#include "base/text.h"
#include "classfile/class_file.h"
#include "runtime/link/access.h"
#include "runtime/link/class_path.h"
#include "runtime/link/dictionary.h"
#include "runtime/link/kept.h"
#include "runtime/link/load.h"
#include "runtime/link/remembered_error.h"
#include "runtime/link/resolve_member.h"
#include "runtime/link/unsafe_stores.h"
#include "runtime/model/pool_entry.h"
#include "runtime/object/box.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/thread/hooks.h"

/* What a value in the pool means: a result, or its error thrown again. */
static void *outcome(Thread *thread, void *value)
{
    if (LIKELY(!((uintptr_t)value & POOL_FAILED)))
        return value;
    remembered_error_throw(thread, (RememberedError *)((char *)value - POOL_FAILED));
    return NULL;
}

/* Records `result`, or else the pending exception if that is a LinkageError. The first thread to finish
 * decides for all. */
static void *record_outcome(Thread *thread, ClassVersion *from, uintptr_t key, void *result)
{
    if (!result && !exception_is(thread, KNOWN_LinkageError))
        return NULL;
    void *value =
        result ? result : (char *)remembered_error_new(from->space, thread->exception) + POOL_FAILED;
    void *first = shared_map_add(&from->pool, from->space, key, value);
    if (first == value)
        return result;
    exception_take(thread);
    return outcome(thread, first);
}

Class *resolve_class(Thread *thread, ClassVersion *from, uint32_t index)
{
    if (index == from->file->this_class)
        return from->class;
    void *value = shared_map_get(&from->pool, index);
    if (value)
        return outcome(thread, value);
    Class *class = load_class_from(thread, from->class, constant_class_name(from->file, index));
    return record_outcome(thread, from, index,
                          class && access_check_class(thread, from->class, class) ? class : NULL);
}

bool resolve_bind_class(Thread *thread, Class *written, uint32_t index, Class *class)
{
    ClassVersion *from = &written->first_version;
    HANDLE_SCOPE(thread);
    return (class_is_permanent(class) || kept_add(thread, from, handle_new(thread, class->mirror))) &&
           record_outcome(thread, from, index, class);
}

Class *resolve_instantiable_class(Thread *thread, ClassVersion *from, uint32_t index)
{
    Class *class = resolve_class(thread, from, index);
    if (!class || (!(class->access & (ACC_ABSTRACT | ACC_INTERFACE)) && class->shape.kind != SHAPE_MIRROR))
        return class;
    OWNED char *name = class_external_name(class);
    exception_throw(thread,
                    class->shape.kind == SHAPE_MIRROR ? KNOWN_IllegalAccessError : KNOWN_InstantiationError,
                    "%s", name);
    return NULL;
}

Class *resolve_catch_type(Thread *thread, ClassVersion *from, uint32_t index)
{
    Class *class = pool_class(from, index);
    if (LIKELY(class))
        return class;

    /* Asking a loader takes heap and stack, and the exception may be saying that there is none. A name in
     * java.* means the same to every loader, so if one of the exception's own classes has it, that is the
     * answer. */
    const Symbol *name = constant_class_name(from->file, index);
    for (class = object_class(thread->exception); class && class->name != name;)
        class = class->super;
    if (class && dictionary_name_is_global(name->text) && access_class_is_visible(from->class, class))
        return record_outcome(thread, from, index, class);

    HANDLE_SCOPE(thread);
    Handle exception = handle_new(thread, exception_take(thread));
    class = resolve_class(thread, from, index);
    if (class)
        thread->exception = handle_get(exception);
    return class;
}

/* Only a failure to resolve the class is remembered. Once the class is fixed, looking the member up fails in
 * the same way each time. */
Field *resolve_field(Thread *thread, Method *from, uint32_t index, Opcode opcode)
{
    Field *field = pool_field(from, index, opcode);
    if (field)
        return field;
    ClassVersion *version = from->version;
    MemberRef member = constant_member(version->file, index);
    Class *named = resolve_class(thread, version, member.class_index);
    if (!named)
        return NULL;
    field =
        resolve_field_by_name(thread, from->holder, named, constant_symbol(version->file, member.name_index),
                              constant_symbol(version->file, member.descriptor_index));
    if (!field || !resolve_member_check_field(thread, from, named, field, opcode))
        return NULL;
    return record_outcome(thread, version, index, field);
}

static CallTarget *store_target(ClassVersion *from, const CallTarget *target)
{
    return memcpy(METASPACE_ARRAY(from->space, CallTarget, 1), target, sizeof *target);
}

static CallTarget *adapter_target(Thread *thread, ClassVersion *from, Class *named, Adapter adapter)
{
    if (!adapter.method)
        return NULL;
    HANDLE_SCOPE(thread);
    Handle appendix = handle_new(thread, adapter.appendix);
    Handle holder = handle_new(thread, adapter.method->holder->mirror);
    CallTarget target = {.kind = method_is_static(adapter.method) ? CALL_STATIC : CALL_DIRECT,
                         .method = adapter.method,
                         .named_class = named ? named : adapter.method->holder};
    if (!class_is_permanent(adapter.method->holder) && !kept_add(thread, from, holder))
        return NULL;
    if (adapter.appendix) {
        target.appendix = kept_add(thread, from, appendix);
        if (!target.appendix)
            return NULL;
    }
    return store_target(from, &target);
}

static CallTarget *link_named_call(Thread *thread, ClassVersion *from, const Instruction *invoke)
{
    if (invoke->opcode == OP_INVOKESTATIC && version_is_first(from) && from->class->is_stock) {
        Method *stand_in = hooks.dynamic_linker.stand_in(thread, from->class, invoke->index);
        if (stand_in || thread->exception)
            return adapter_target(thread, from, NULL, (Adapter){.method = stand_in});
    }
    const ClassFile *file = from->file;
    MemberRef member = constant_member(file, invoke->index);
    const Symbol *descriptor = constant_symbol(file, member.descriptor_index);
    bool is_interface = constant_tag(file, invoke->index) == CONSTANT_INTERFACE_METHODREF;
    Class *named = resolve_class(thread, from, member.class_index);
    CallTarget target;
    if (!named ||
        !resolve_member_call(thread, from->class, invoke->opcode, named,
                             constant_symbol(file, member.name_index), descriptor, is_interface, &target))
        return NULL;
    unsafe_stores_note_call(thread, from->class, target.method);
    target.method = class_path_stand_in_for(target.method);
    if (!method_is_signature_polymorphic(target.method))
        return store_target(from, &target);
    return adapter_target(
        thread, from, named,
        hooks.dynamic_linker.polymorphic_call(thread, from->class, target.method, descriptor));
}

const CallTarget *resolve_call(Thread *thread, Method *from, const Instruction *invoke)
{
    ClassVersion *version = from->version;
    uintptr_t key = pool_call_key(from, invoke);
    void *value = shared_map_get(&version->pool, key);
    if (value)
        return outcome(thread, value);
    if (invoke->opcode == OP_INVOKEDYNAMIC) {
        Adapter adapter = hooks.dynamic_linker.call_site(thread, version, invoke->index);
        return record_outcome(thread, version, key, adapter_target(thread, version, NULL, adapter));
    }
    CallTarget *target = link_named_call(thread, version, invoke);
    return target ? record_outcome(thread, version, key, target) : NULL;
}

static Object *compute_constant(Thread *thread, ClassVersion *from, uint32_t index)
{
    const ClassFile *file = from->file;
    if (constant_tag(file, index) == CONSTANT_STRING)
        return java_string_intern_symbol(thread, constant_symbol(file, constant_text_index(file, index)));
    if (thread_has_stack(thread))
        return hooks.dynamic_linker.constant(thread, from, index);
    /* A dynamic constant may be its own argument (JVMS 5.4.3.6). */
    exception_throw_stack_overflow(thread);
    return NULL;
}

static PoolConstant *link_constant(Thread *thread, ClassVersion *from, uint32_t index)
{
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, compute_constant(thread, from, index));
    uint32_t number = thread->exception ? 0 : kept_add(thread, from, object);
    if (!number)
        return NULL;
    PoolConstant *constant = METASPACE_ARRAY(from->space, PoolConstant, 1);
    *constant = (PoolConstant){.handle = number, .type = TYPE_OBJECT};
    if (constant_tag(from->file, index) == CONSTANT_DYNAMIC)
        constant->type =
            descriptor_basic_types[descriptor_type(constant_member_descriptor(from->file, index))].computed;
    if (constant->type != TYPE_OBJECT)
        box_read(handle_get(object), &constant->value);
    return constant;
}

bool resolve_constant(Thread *thread, ClassVersion *from, uint32_t index, BasicType *type, Slot *value)
{
    if (pool_constant(from, index, type, value))
        return true;
    void *recorded = shared_map_get(&from->pool, index);
    if (recorded)
        outcome(thread, recorded);
    else if (constant_tag(from->file, index) == CONSTANT_CLASS)
        resolve_class(thread, from, index);
    else
        record_outcome(thread, from, index, link_constant(thread, from, index));
    return !thread->exception && pool_constant(from, index, type, value);
}
