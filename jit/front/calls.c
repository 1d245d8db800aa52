/* The invoke instructions: finding the target from the hierarchy and the profile, and calling it. */
#include "classfile/class_file.h"
#include "jit/front/call.h"
#include "runtime/link/select.h"

/* A class that is rarer than this at a site is not worth a test of its own. */
#define LEAST_RECEIVER_SHARE 0.3F

void emit_call(Parser *p, Invocation *call, Node *target)
{
    const Compilation *compilation = p->front->compilation;
    Node *node = note_effect(p, build_node(p->b, IR_CALL, call->type, call->argument_count + 1, NULL));
    node->inputs[0] = target;
    for (uint32_t i = 0; i < call->argument_count; i++)
        node->inputs[i + 1] = call->arguments[i];
    node->state = state_after(p);
    node->call.method = call->method;
    /* Quick code goes by the cell, so that a deep recursion takes up better code as it comes. */
    node->call.is_recursive = node_is_constant(target, (intptr_t)compilation->method) &&
                              compilation->osr_bci == NOT_OSR && compilation->tier == TIER_LLVM;
    if (call->type != IR_VOID) {
        const char *result = descriptor_result(call->method->descriptor->text);
        node->stamp = stamp_declared(p, call->method->holder, result);
        call->result = node;
    }
    catch_exceptions(p);
}

void invoke_exactly(Parser *p, Invocation *call)
{
    if (intrinsify(p, call))
        return;
    const char *objection = inlining_objection(p, call);
    inlining_report(p, call->method, objection ? objection : "inlined");
    if (!objection) {
        inline_call(p, call);
        return;
    }
    compilation_hold_class(p->front->compilation, call->method->holder);
    emit_call(p, call, build_pointer(p->b, call->method));
}

static Node *look_up_interface_method(Parser *p, Node *class, Method *method, Class *named)
{
    Builder *b = p->b;
    Node *cached = build_node(b, IR_INTERFACE_TARGET, IR_I64, NODES(class));
    cached->call.method = method;
    Join found = {0};
    join_if(b, &found, build_not(b, build_with(b, IR_EQUAL, cached, 0)), 1 - RARELY, cached);
    Node *selected = call_before(p, IR_I64, select_method,
                                 NODES(class, build_pointer(b, method), build_pointer(b, named)));
    selected->call.is_silent = true;
    join_add(b, &found, selected);
    return finish_join(p, &found);
}

static void dispatch(Parser *p, Invocation *call, Class *named)
{
    Method *method = call->method;
    inlining_report(p, method, "has several receivers");
    compilation_hold_class(p->front->compilation, named);
    Node *class = build_unary(p->b, IR_CLASS_OF, IR_I64, call->arguments[0]);
    if (method_call_kind(method) == CALL_INTERFACE) {
        emit_call(p, call, look_up_interface_method(p, class, method, named));
        return;
    }
    size_t entry = offsetof(Class, vtable) + (size_t)method->dispatch_index * sizeof(Method *);
    Node *target = node_new(p->b->graph, IR_LOAD, IR_I64, NODES(class, NULL, NULL));
    target->access = immutable_access(MEMORY_I64, entry);
    /* It stays below the checks that show the receiver to have such an entry. */
    target->access.is_unsafe = true;
    emit_call(p, call, build_folded(p->b, target));
}

static Method *target_for(Class *receiver, Method *method, Class *named)
{
    return receiver->state >= CLASS_LINKED && class_is_subtype(receiver, named)
               ? select_method_or_null(receiver, method)
               : NULL;
}

/* The one method that the classes loaded so far can select, if the receiver is a `class`. */
static Method *target_by_hierarchy(Parser *p, Class *class, Method *method, Class *named)
{
    Compilation *compilation = p->front->compilation;
    if (class_is_interface(class) || class_is_array(class) || class->state < CLASS_LINKED)
        return NULL;
    if (method_call_kind(method) == CALL_INTERFACE) {
        method = target_for(class, method, named);
        if (!method || class_is_interface(method->holder))
            return method && compilation_is_leaf_class(compilation, class) ? method : NULL;
        if (method_call_kind(method) != CALL_VIRTUAL)
            return method;
    }
    if (!class->super) /* arrays are not in the hierarchy */
        return NULL;
    Method *target = dependency_unique_target(class, method);
    if (!target || target->access & ACC_ABSTRACT)
        return NULL;
    compilation_assume(
        compilation,
        (Assumption){.kind = ASSUME_UNIQUE_TARGET, .class = class, .method = method, .target = target});
    return target;
}

static void invoke_on(Parser *p, Invocation call, Method *target, Node *receiver, Join *done)
{
    call.method = target;
    call.arguments = arena_copy(p->b->graph->arena, call.arguments, call.argument_count * sizeof(Node *));
    call.arguments[0] = receiver;
    invoke_exactly(p, &call);
    join_add(p->b, done, call.result);
}

static bool invoke_as_profiled(Parser *p, Invocation *call, Class *named)
{
    Builder *b = p->b;
    Node *receiver = call->arguments[0];
    TypeProfile profile = type_profile(p, receiver->stamp);
    float total = (float)profile.others;
    for (int i = 0; i < PROFILE_TYPE_WIDTH; i++)
        total += (float)profile.counts[i];
    bool is_complete = !profile.others && !has_failed(p, FAILURE_RECEIVER);

    Method *targets[PROFILE_TYPE_WIDTH];
    int count = 0;
    for (; count < PROFILE_TYPE_WIDTH && profile.classes[count]; count++) {
        targets[count] = target_for((Class *)(uintptr_t)profile.classes[count], call->method, named);
        if (!targets[count] ||
            (!is_complete && (float)profile.counts[count] < LEAST_RECEIVER_SHARE * total)) {
            is_complete = false;
            break;
        }
    }
    if (count == 0)
        return false;
    if (count == 1 && is_complete) {
        call->method = targets[0];
        call->arguments[0] = speculate_class(p, receiver, (Class *)(uintptr_t)profile.classes[0]);
        invoke_exactly(p, call);
        return true;
    }

    Join done = {0};
    Values values = p->values;
    FrameState *checkpoint = p->front->checkpoint;
    Node *class = build_unary(b, IR_CLASS_OF, IR_I64, receiver);
    for (int i = 0; i < count && b->block; i++) {
        Node *is_it = build_with(b, IR_EQUAL, class, profile.classes[i]), *anchor = NULL;
        Block *others = NULL;
        p->values = values_copy(p, values);
        if (i == count - 1 && is_complete)
            anchor = speculate(p, is_it, FAILURE_RECEIVER);
        else
            others = build_branch(b, is_it, MIN((float)profile.counts[i] / total, 0.99F));
        total -= (float)profile.counts[i];
        if (b->block)
            invoke_on(p, *call, targets[i],
                      refine(p, receiver, anchor,
                             (Stamp){.class = (Class *)(uintptr_t)profile.classes[i], .is_exact = true}),
                      &done);
        b->block = others;
        p->front->checkpoint = checkpoint;
    }
    p->values = values;
    if (b->block) {
        dispatch(p, call, named);
        join_add(b, &done, call->result);
    }
    call->result = finish_join(p, &done);
    return true;
}

void invoke_selected(Parser *p, Invocation *call, Class *named, bool uses_profile)
{
    Method *method = call->method;
    Stamp stamp = call->arguments[0]->stamp;
    Class *bound = stamp.class && class_is_subtype(stamp.class, named) ? stamp.class : named;
    Method *target = stamp.is_exact ? target_for(stamp.class, method, named)
                                    : target_by_hierarchy(p, bound, method, named);
    if (target) {
        call->method = target;
        if (!stamp.is_exact && !class_is_interface(target->holder))
            call->arguments[0] =
                refine(p, call->arguments[0], p->b->graph->entry_anchor, (Stamp){.class = target->holder});
        invoke_exactly(p, call);
    } else if (!uses_profile || stamp.is_exact || !invoke_as_profiled(p, call, named)) {
        if (!intrinsify_virtual(p, call))
            dispatch(p, call, named);
    }
}

static Invocation pop_arguments(Parser *p, const CallTarget *target)
{
    const Instruction *instruction = &p->instruction;
    const char *descriptor = constant_member_descriptor(p->method->holder->file, instruction->index);
    uint32_t slots = descriptor_parameter_slots(descriptor) +
                     (instruction->opcode != OP_INVOKESTATIC && instruction->opcode != OP_INVOKEDYNAMIC);
    p->values.depth -= slots;
    Node **operands = p->values.slots + p->code->max_locals + p->values.depth;

    Invocation call = {.method = target->method,
                       .arguments = ARENA_ARRAY(p->b->graph->arena, Node *, slots + 1),
                       .type = type_of_basic(descriptor_type(descriptor_result(descriptor)))};
    for (uint32_t i = 0; i < slots; i++)
        if (operands[i])
            call.arguments[call.argument_count++] = operands[i];
    if (target->appendix)
        call.arguments[call.argument_count++] =
            compilation_object(p->front->compilation, pool_object(p->method->holder, target->appendix));
    return call;
}

static void check_receiver(Parser *p, const CallTarget *target, Invocation *call)
{
    Node *receiver = call->arguments[0] = check_not_null(p, call->arguments[0]);
    if (target->checks_receiver) {
        Node *guard =
            speculate(p, build_instance_of(p->b, receiver, target->receiver_bound), FAILURE_INTRINSIC);
        if (guard->op == IR_GUARD)
            guard->exit.is_expected = true;
    }
}

void parse_invoke(Parser *p)
{
    const CallTarget *target = pool_call(p->method, &p->instruction);
    if (!target) {
        deoptimize(p, FAILURE_UNRESOLVED);
        return;
    }
    Invocation call = pop_arguments(p, target);
    Opcode opcode = p->instruction.opcode;
    if (opcode == OP_INVOKESTATIC)
        check_initialized(p, call.method->holder);
    else if (opcode != OP_INVOKEDYNAMIC)
        check_receiver(p, target, &call);
    if (target->kind == CALL_STATIC || target->kind == CALL_DIRECT)
        invoke_exactly(p, &call);
    else
        invoke_selected(p, &call, target->named_class, true);
    if (p->b->block && call.type != IR_VOID)
        push(p, call.result);
}
