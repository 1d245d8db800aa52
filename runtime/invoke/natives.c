/* The native methods of MethodHandleNatives, and the declared forms of MethodHandle's polymorphic ones. */
#include "runtime/code/dependency.h"
#include "runtime/invoke/field_offset.h"
#include "runtime/invoke/member_name.h"
#include "runtime/link/link.h"
#include "runtime/link/load.h"
#include "runtime/model/builtin.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/box.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/object/reflected.h"

/* A signature-polymorphic method is left unresolved, which the library expects. */
static Slot init(Thread *thread, Slot *arguments)
{
    const Object *reflected = arguments[1].object;
    if (object_class(reflected) == known_classes[KNOWN_Field]) {
        member_name_set_field(thread, arguments[0].object, field_of_reflected(reflected), false);
        return NO_RESULT;
    }
    Method *method = method_of_reflected(reflected);
    if (!method_is_signature_polymorphic(method) && link_class(thread, method->holder))
        member_name_set_method(thread, arguments[0].object, method);
    return NO_RESULT;
}

static Slot expand(Thread *thread, Slot *arguments)
{
    member_name_expand(thread, argument_handle(arguments, 0));
    return NO_RESULT;
}

static Slot resolve(Thread *thread, Slot *arguments)
{
    enum { LOOKUP_UNCONDITIONAL = 0x20 };
    Class *caller = arguments[1].object ? class_of_mirror(arguments[1].object) : NULL;
    bool is_public_lookup = arguments[2].i & LOOKUP_UNCONDITIONAL;
    bool is_speculative = arguments[3].i;
    bool is_found =
        member_name_resolve(thread, argument_handle(arguments, 0), caller, is_public_lookup, is_speculative);
    return is_found ? arguments[0] : NO_RESULT;
}

static const Field *required_field(Thread *thread, const Object *member)
{
    if (member_name_flags(member) & MEMBER_IS_FIELD && field_of_member_name(member))
        return field_of_member_name(member);
    exception_throw(thread, KNOWN_InternalError, "resolved field required");
    return NULL;
}

static Slot field_offset(Thread *thread, Slot *arguments)
{
    const Object *member = arguments[0].object;
    return (Slot){.j = required_field(thread, member) ? field_offset_for_handle(thread, member) : 0};
}

static Slot static_field_base(Thread *thread, Slot *arguments)
{
    const Field *field = required_field(thread, arguments[0].object);
    return (Slot){.object = field ? field->holder->mirror : NULL};
}

/* For the library's assertions: an offset or dispatch index, and the field's class or the member itself. */
static Slot get_member_vm_info(Thread *thread, Slot *arguments)
{
    const Object *member = arguments[0].object;
    bool is_field = member_name_flags(member) & MEMBER_IS_FIELD;
    HandleKind kind = member_name_kind(member);
    int64_t index = NO_VTABLE_INDEX;
    if (is_field)
        index = field_of_member_name(member)->offset;
    else if (kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE)
        index = method_of_member_name(member)->dispatch_index;

    Handle box = handle_new(thread, box_new(thread, TYPE_LONG, (Slot){.j = index}));
    Class *array_class = thread->exception ? NULL : load_array_class(thread, known_classes[KNOWN_Object]);
    Object *info = array_class ? allocate_array(thread, array_class, 2) : NULL;
    if (!info)
        return NO_RESULT;
    member = arguments[0].object;
    array_set(thread, info, 0, handle_get(box));
    array_set(thread, info, 1, is_field ? KNOWN_REF(member, MemberName_clazz) : member);
    return (Slot){.object = info};
}

/* The library's assertions compare these with its own constants. */
static Slot get_named_constant(Thread *thread, Slot *arguments)
{
    static const struct {
        char name[24];
        int32_t value;
    } constants[] = {
        {"MN_IS_METHOD", MEMBER_IS_METHOD},
        {"MN_IS_CONSTRUCTOR", MEMBER_IS_CONSTRUCTOR},
        {"MN_IS_FIELD", MEMBER_IS_FIELD},
        {"MN_IS_TYPE", MEMBER_IS_TYPE},
        {"MN_CALLER_SENSITIVE", MEMBER_CALLER_SENSITIVE},
        {"MN_TRUSTED_FINAL", MEMBER_TRUSTED_FINAL},
        {"MN_REFERENCE_KIND_SHIFT", MEMBER_KIND_SHIFT},
        {"MN_REFERENCE_KIND_MASK", MEMBER_KIND_MASK},
    };
    uint32_t which = (uint32_t)arguments[0].i;
    const Object *name =
        which < COUNT_OF(constants) ? java_string_from_utf8(thread, constants[which].name) : NULL;
    if (!name)
        return NO_RESULT;
    array_set(thread, arguments[1].object, 0, name);
    return (Slot){.i = constants[which].value};
}

static Slot set_call_site_target(Thread *thread, Slot *arguments)
{
    dependency_set_call_site_target(thread, argument_handle(arguments, 0), argument_handle(arguments, 1));
    atomic_thread_fence(memory_order_seq_cst);
    return NO_RESULT;
}

/* What depends on a call site is recorded in the site itself, so its context owns nothing. */
static Slot clear_call_site_context(Thread *, Slot *)
{
    return NO_RESULT;
}

static Slot get_members(Thread *thread, Slot *)
{
    exception_throw(thread, KNOWN_UnsupportedOperationException,
                    "Kiln lacks getMembers, which the library never calls");
    return NO_RESULT;
}

static Slot copy_out_bootstrap_arguments(Thread *thread, Slot *)
{
    exception_throw(thread, KNOWN_InternalError,
                    "Kiln resolves all of a bootstrap method's arguments beforehand");
    return NO_RESULT;
}

// clang-format off
BUILTINS(method_handle_natives, "java/lang/invoke/MethodHandleNatives",
         {"init", NULL, init},
         {"expand", NULL, expand},
         {"resolve", NULL, resolve},
         {"objectFieldOffset", NULL, field_offset},
         {"staticFieldOffset", NULL, field_offset},
         {"staticFieldBase", NULL, static_field_base},
         {"getMemberVMInfo", NULL, get_member_vm_info},
         {"getNamedCon", NULL, get_named_constant},
         {"setCallSiteTargetNormal", NULL, set_call_site_target},
         {"setCallSiteTargetVolatile", NULL, set_call_site_target},
         {"copyOutBootstrapArguments", NULL, copy_out_bootstrap_arguments});

BUILTINS_IN(RANGE(17, 17), dropped_builtins, "java/lang/invoke/MethodHandleNatives",
            {"clearCallSiteContext", NULL, clear_call_site_context},
            {"getMembers", NULL, get_members});
// clang-format on

static Slot refuse_invoke(Thread *thread, Slot *)
{
    exception_throw(thread, KNOWN_UnsupportedOperationException,
                    "MethodHandle.invoke cannot be invoked reflectively");
    return NO_RESULT;
}

static Slot refuse_invoke_exact(Thread *thread, Slot *)
{
    exception_throw(thread, KNOWN_UnsupportedOperationException,
                    "MethodHandle.invokeExact cannot be invoked reflectively");
    return NO_RESULT;
}

BUILTINS(method_handle, "java/lang/invoke/MethodHandle", {"invoke", NULL, refuse_invoke},
         {"invokeExact", NULL, refuse_invoke_exact});
