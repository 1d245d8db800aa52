/* The upcalls of JVMS 5.4.3.5 and 5.4.3.6, which are static methods of MethodHandleNatives. */
#include "runtime/invoke/invoke.h"
#include "classfile/class_file.h"
#include "runtime/invoke/basic_invoker.h"
#include "runtime/invoke/member_name.h"
#include "runtime/invoke/method_type.h"
#include "runtime/invoke/shortcut.h"
#include "runtime/link/link.h"
#include "runtime/link/load.h"
#include "runtime/link/message.h"
#include "runtime/link/resolve.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/box.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

/* Evaluates `object` unless an exception is pending, so that a run of these needs one check at its end. */
#define HANDLE_ARGUMENT(thread, object) \
    ((Argument){.handle = (thread)->exception ? NULL_HANDLE : handle_new(thread, object)})

static Object *upcall(Thread *thread, KnownUpcall method, const Argument *arguments)
{
    return thread->exception ? NULL : call_library(thread, method, arguments).object;
}

static Object *new_object_array(Thread *thread, uint32_t length)
{
    Class *array_class = load_array_class(thread, known_classes[KNOWN_Object]);
    return array_class ? allocate_array(thread, array_class, (int32_t)length) : NULL;
}

/* A MethodType for a method's descriptor, and a Class for a field's. */
static Object *resolve_type(Thread *thread, ClassVersion *from, uint32_t descriptor_index)
{
    const char *descriptor = constant_utf8(from->file, descriptor_index).text;
    if (*descriptor == '(')
        return method_type_resolve(thread, from->class, descriptor);
    const Class *class = method_type_resolve_class(thread, from->class, descriptor);
    return class ? class->mirror : NULL;
}

static Object *member_string(Thread *thread, const ClassVersion *from, MemberRef member)
{
    return java_string_intern_symbol(thread, constant_symbol(from->file, member.name_index));
}

static bool check_handle_tag(Thread *thread, const ClassVersion *from, uint32_t index, const Class *named)
{
    const ClassFile *file = from->file;
    uint32_t member_index = constant_method_handle(file, index).member_index;
    ConstantTag tag = constant_tag(file, member_index);
    bool says_interface = tag == CONSTANT_INTERFACE_METHODREF;
    if (tag == CONSTANT_FIELDREF || says_interface == class_is_interface(named))
        return true;
    static const char *const tag_names[] = {"CONSTANT_MethodRef", "CONSTANT_InterfaceMethodRef"};
    MemberRef member = constant_member(file, member_index);
    SCRATCH_ARENA(arena);
    const char *signature = message_signature(&arena, NULL, constant_symbol(file, member.name_index),
                                              constant_symbol(file, member.descriptor_index));
    exception_throw(
        thread, KNOWN_IncompatibleClassChangeError,
        "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %u is %s "
        "and should be %s",
        named->name->text, signature, index, tag_names[says_interface], tag_names[!says_interface]);
    return false;
}

/* The library would report each failure of a method as an IllegalAccessError, where the instruction's own
 * error is due. It checks access to a field well enough. */
static bool resolve_handle_member(Thread *thread, ClassVersion *from, HandleRef handle, Class *named)
{
    MemberRef member = constant_member(from->file, handle.member_index);
    const Symbol *name = constant_symbol(from->file, member.name_index);
    const Symbol *descriptor = constant_symbol(from->file, member.descriptor_index);
    if (handle.kind <= REF_PUT_STATIC)
        return resolve_field_by_name(thread, NULL, named, name, descriptor);
    CallTarget target;
    return resolve_call_by_name(thread, from->class, member_name_opcode(handle.kind), named, name, descriptor,
                                class_is_interface(named), &target);
}

static Object *link_method_handle(Thread *thread, ClassVersion *from, uint32_t index)
{
    HandleRef handle = constant_method_handle(from->file, index);
    MemberRef member = constant_member(from->file, handle.member_index);
    Class *named = resolve_class(thread, from, member.class_index);
    /* JVMS 5.4.3.5 resolves the member before the classes in its type. */
    if (!named || !check_handle_tag(thread, from, index, named) ||
        !resolve_handle_member(thread, from, handle, named))
        return NULL;
    Argument name = HANDLE_ARGUMENT(thread, member_string(thread, from, member));
    Argument type = HANDLE_ARGUMENT(thread, resolve_type(thread, from, member.descriptor_index));
    Argument caller = HANDLE_ARGUMENT(thread, from->class->mirror);
    return upcall(thread, UPCALL_MethodHandleNatives_linkMethodHandleConstant,
                  ARGUMENTS(caller, {.i = handle.kind}, HANDLE_ARGUMENT(thread, named->mirror), name, type));
}

static Object *boxed_constant(Thread *thread, ClassVersion *from, uint32_t index)
{
    BasicType type;
    Slot value;
    if (!resolve_constant(thread, from, index, &type, &value))
        return NULL;
    if (constant_tag(from->file, index) == CONSTANT_DYNAMIC)
        type = descriptor_type(constant_member_descriptor(from->file, index));
    return box_new(thread, type, value);
}

/* Packs the static arguments as the library expects: null for none, the argument itself for one, and
 * otherwise an Object[]. A lone argument that is null or an array would be misread, so it goes in an Object[]
 * too. */
static Object *static_arguments(Thread *thread, ClassVersion *from, IndexList indexes)
{
    if (indexes.count == 0)
        return NULL;
    Handle array = handle_new(thread, new_object_array(thread, indexes.count));
    for (uint32_t i = 0; i < indexes.count && !thread->exception; i++) {
        const Object *value = boxed_constant(thread, from, index_list_at(indexes, i));
        array_set(thread, handle_get(array), (int32_t)i, value);
    }
    if (thread->exception)
        return NULL;
    Object *first = array_get(handle_get(array), 0);
    return indexes.count == 1 && first && !class_is_array(object_class(first)) ? first : handle_get(array);
}

/* JVMS 5.4.3.6: whatever fails in linking a dynamic entry comes out as an Error. */
static void wrap_bootstrap_failure(Thread *thread)
{
    if (thread->exception && !exception_is(thread, KNOWN_Error))
        exception_throw_wrapping(thread, KNOWN_BootstrapMethodError,
                                 "bootstrap method initialization exception");
}

/* Runs the bootstrap method of a Dynamic or InvokeDynamic entry. Only the second's upcall takes
 * `appendix`. */
static Object *bootstrap(Thread *thread, ClassVersion *from, uint32_t index, Argument appendix)
{
    bool is_call_site = constant_tag(from->file, index) == CONSTANT_INVOKE_DYNAMIC;
    MemberRef member = constant_member(from->file, index);
    BootstrapMethod method = class_file_bootstrap(from->file, member.bootstrap_index);
    Argument handle = HANDLE_ARGUMENT(thread, boxed_constant(thread, from, method.handle_index));
    Argument name = HANDLE_ARGUMENT(thread, member_string(thread, from, member));
    Argument type = HANDLE_ARGUMENT(thread, resolve_type(thread, from, member.descriptor_index));
    Argument arguments = HANDLE_ARGUMENT(thread, static_arguments(thread, from, method.arguments));
    Argument caller = HANDLE_ARGUMENT(thread, from->class->mirror);
    Object *result;
    if (library_release >= 21)
        result = upcall(thread,
                        is_call_site ? UPCALL_MethodHandleNatives_linkCallSite
                                     : UPCALL_MethodHandleNatives_linkDynamicConstant,
                        ARGUMENTS(caller, handle, name, type, arguments, appendix));
    else
        result = upcall(thread,
                        is_call_site ? UPCALL_MethodHandleNatives_linkCallSiteAtIndex
                                     : UPCALL_MethodHandleNatives_linkDynamicConstantAtIndex,
                        ARGUMENTS(caller, {.i = (int32_t)index}, handle, name, type, arguments, appendix));
    wrap_bootstrap_failure(thread);
    return result;
}

Object *invoke_link_constant(Thread *thread, ClassVersion *from, uint32_t index)
{
    HANDLE_SCOPE(thread);
    switch (constant_tag(from->file, index)) {
    case CONSTANT_METHOD_TYPE: return resolve_type(thread, from, constant_text_index(from->file, index));
    case CONSTANT_METHOD_HANDLE: return link_method_handle(thread, from, index);
    default: return bootstrap(thread, from, index, (Argument){0});
    }
}

/* `member` is the MemberName that an upcall returned, and `appendix` the array that it filled. */
static Adapter adapter_of(Thread *thread, Object *member, Handle appendix)
{
    if (thread->exception)
        return (Adapter){0};
    Method *method = method_of_member_name(handle_get(handle_new(thread, member)));
    if (!link_and_initialize(thread, method->holder))
        return (Adapter){0};
    return (Adapter){method, array_get(handle_get(appendix), 0)};
}

Adapter invoke_link_call_site(Thread *thread, ClassVersion *from, uint32_t index)
{
    Adapter shortcut = shortcut_link(thread, from, index);
    wrap_bootstrap_failure(thread);
    if (shortcut.method || thread->exception)
        return shortcut;
    HANDLE_SCOPE(thread);
    Argument appendix = HANDLE_ARGUMENT(thread, new_object_array(thread, 1));
    Object *member = bootstrap(thread, from, index, appendix);
    return adapter_of(thread, member, appendix.handle);
}

Adapter invoke_link_polymorphic_call(Thread *thread, Class *from, Method *declared, const Symbol *descriptor)
{
    if (basic_invoker_is(declared))
        return (Adapter){.method = basic_invoker_for(declared, descriptor->text)};
    HANDLE_SCOPE(thread);
    Argument appendix = HANDLE_ARGUMENT(thread, new_object_array(thread, 1));
    Argument name = HANDLE_ARGUMENT(thread, java_string_intern_symbol(thread, declared->name));
    Argument type = HANDLE_ARGUMENT(thread, method_type_resolve(thread, from, descriptor->text));
    Argument caller = HANDLE_ARGUMENT(thread, from->mirror);
    Argument holder = HANDLE_ARGUMENT(thread, declared->holder->mirror);
    Object *member = upcall(thread, UPCALL_MethodHandleNatives_linkMethod,
                            ARGUMENTS(caller, {.i = REF_INVOKE_VIRTUAL}, holder, name, type, appendix));
    return adapter_of(thread, member, appendix.handle);
}
