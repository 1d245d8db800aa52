/* invokeBasic and linkTo*. With a constant handle or member they are ordinary calls, which may be inlined. */
#include "jit/front/invoke.h"

static Node *load_known_reference(Builder *b, Node *object, uint32_t offset)
{
    return build_load(
        b, object, NULL,
        (IrAccess){.offset = (int32_t)offset, .type = MEMORY_REF, .alias = ALIAS_ANY, .is_unsafe = true});
}

static Node *load_member_target(Builder *b, Node *member)
{
    return build_load(b, member, NULL,
                      (IrAccess){.offset = (int32_t)known_offsets.MemberName_vmTarget,
                                 .type = MEMORY_I64,
                                 .alias = ALIAS_ANY,
                                 .is_unsafe = true});
}

Object *invoke_constant_instance(Parser *p, Node *node, KnownClass class)
{
    node = unrefined(node);
    return node->op == IR_OBJECT && known_classes[class] &&
                   class_is_subtype(node->stamp.class, known_classes[class])
               ? compilation_object_of(p->front->compilation, node)
               : NULL;
}

/* The library never pairs a call with a target of other basic types, but code that has broken into it can.
 * The interpreter then passes the bits on as they are, so such a call is left to it. */
static bool fits_target(const ParsedCall *call, uint32_t argument_count, const Method *target)
{
    uint32_t next = !method_is_static(target);
    if (next && (argument_count == 0 || call->arguments[0]->type != IR_REF))
        return false;
    for (const char *type = target->descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        if (next == argument_count || call->arguments[next]->type != ir_type_of_basic(descriptor_type(type)))
            return false;
        next++;
    }
    return next == argument_count &&
           (call->type == IR_VOID || call->type == ir_type_of_basic(target->result_type));
}

/* Makes `target` the call's method. A lambda form's types are erased, but the library has checked the
 * arguments, so they are refined to the types that the target declares. */
static void aim_at(Parser *p, ParsedCall *call, Method *target)
{
    compilation_hold_class(p->front->compilation, target->holder);
    call->method = target;
    Node **argument = call->arguments;
    if (!method_is_static(target)) {
        if (!class_is_interface(target->holder))
            *argument = parser_refine(p, *argument, NULL, (Stamp){.class = target->holder});
        argument++;
    }
    for (const char *type = target->descriptor->text + 1; *type != ')';
         type = descriptor_skip(type), argument++)
        if ((*argument)->type == IR_REF && !(target->traits & METHOD_LAMBDA_FORM))
            *argument = parser_refine(p, *argument, NULL, parser_declared_stamp(p, target->holder, type));
}

bool invoke_as_invoke_basic(Parser *p, ParsedCall *call)
{
    const Object *handle = invoke_constant_instance(p, call->arguments[0], KNOWN_MethodHandle);
    const Object *entry = handle ? KNOWN_REF(KNOWN_REF(handle, MethodHandle_form), LambdaForm_vmentry) : NULL;
    if (entry) {
        if (!fits_target(call, call->argument_count, method_of_member_name(entry)))
            return false;
        aim_at(p, call, method_of_member_name(entry));
        invoke_exactly(p, call);
        return true;
    }
    Node *form = load_known_reference(p->b, call->arguments[0], known_offsets.MethodHandle_form);
    invoke_emit(p, call,
                load_member_target(p->b, load_known_reference(p->b, form, known_offsets.LambdaForm_vmentry)));
    return true;
}

bool invoke_as_link_to(Parser *p, ParsedCall *call)
{
    Intrinsic kind = call->method->intrinsic;
    Node *member = call->arguments[call->argument_count - 1];
    const Object *constant = invoke_constant_instance(p, member, KNOWN_MemberName);
    bool dispatches = kind == INTRINSIC_LINK_TO_VIRTUAL || kind == INTRINSIC_LINK_TO_INTERFACE;
    bool needs_receiver = kind != INTRINSIC_LINK_TO_STATIC && !call->arguments[0]->stamp.is_non_null;
    if ((!constant && dispatches) || (needs_receiver && !invoke_may_speculate(p)))
        return false;
    Method *target = constant ? method_of_member_name(constant) : NULL;
    if (target && !fits_target(call, call->argument_count - 1, target))
        return false;
    if (needs_receiver)
        call->arguments[0] = invoke_speculate_not_null(p, call->arguments[0]);
    call->argument_count--;
    if (!target) {
        invoke_emit(p, call, load_member_target(p->b, member));
        return true;
    }
    aim_at(p, call, target);
    if (dispatches && method_call_kind(target) != CALL_DIRECT)
        invoke_selected(p, call, target->holder, false);
    else
        invoke_exactly(p, call);
    return true;
}
