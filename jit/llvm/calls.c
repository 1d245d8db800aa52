/* Calls, statepoints, and the exits to the interpreter. */
#include "jit/llvm/vectors.h"

#include <string.h>

typedef VECTOR(LlvmValue) ValueList;

typedef struct Callee {
    LlvmValue address;
    LLVMTypeRef type;
    unsigned convention;
    ValueList arguments;
    bool takes_function; /* its first argument is the function that a stub calls, in the `nest` register */
} Callee;

/* The operands of a statepoint before the callee's own. */
enum { STATEPOINT_PREFIX = 5, STATEPOINT_CALLEE = 2 };

static LlvmValue stub_symbol(Translator *t, Stub stub)
{
    return translate_symbol(t, SYMBOL_OF_FIRST_STUB + stub);
}

static Callee callee_of(Translator *t, const Node *node)
{
    Arena *arena = t->graph->arena;
    Callee callee = {.convention = PRESERVE_ALL};
    switch (node->op) {
    case IR_CALL:
        ASSERT(backend_links_call(t->graph, node));
        callee.address = llvm_api.ConstNull(t->pointer);
        callee.convention = PRESERVE_NONE;
        break;
    case IR_CALL_C:
        callee.address = translate_function_address(t, node->call.function);
        callee.convention = LLVMCCallConv;
        break;
    case IR_CALL_NATIVE:
        callee.address = stub_symbol(t, backend_call_stub(node));
        callee.convention = LLVMCCallConv;
        callee.takes_function = true;
        ARENA_PUSH(arena, callee.arguments, translate_function_address(t, node->call.function));
        break;
    case IR_CALL_RUNTIME:
    case IR_CALL_LEAF:
        callee.address = stub_symbol(t, backend_call_stub(node));
        callee.takes_function = true;
        ARENA_PUSH(arena, callee.arguments, translate_function_address(t, node->call.function));
        ARENA_PUSH(arena, callee.arguments,
                   llvm_api.GetUndef(t->pointer)); /* the stub puts the thread here */
        break;
    default: callee.address = stub_symbol(t, node->op == IR_THROW ? STUB_THROW : STUB_DEOPTIMIZE);
    }
    for (uint32_t i = 0; node->op != IR_GUARD && i < node->input_count; i++)
        ARENA_PUSH(arena, callee.arguments, translate_operand(t, node->inputs[i]));
    LLVMTypeRef *parameters = ARENA_ARRAY(arena, LLVMTypeRef, callee.arguments.count);
    for (uint32_t i = 0; i < callee.arguments.count; i++)
        parameters[i] = llvm_api.TypeOf(callee.arguments.at[i]);
    callee.type = llvm_api.FunctionType(t->types[node->type], parameters, callee.arguments.count, false);
    return callee;
}

/* `first` is the position of the callee's first argument among the call's operands. */
static void set_convention(Translator *t, LlvmValue call, const Callee *callee, unsigned first)
{
    llvm_api.SetInstructionCallConv(call, callee->convention);
    if (callee->takes_function)
        llvm_api.AddCallSiteAttribute(call, first + 1, translate_attribute(t, "nest"));
}

static Statepoint plan_statepoint(Translator *t, const Node *node)
{
    NodeList roots = t->liveness.roots[node->id];
    translate_store_roots(t, roots);
    Statepoint statepoint = {node, t->states_passed, backend_site_values(t->graph, node),
                             .has_slots = roots.count > 0};
    statepoint.operands = ARENA_ARRAY(t->graph->arena, LlvmValue, statepoint.values.count);
    for (uint32_t i = 0; i < statepoint.values.count; i++) {
        uint32_t id = statepoint.values.at[i]->id;
        statepoint.has_slots |= t->is_stored[id];
        statepoint.operands[i] = t->is_stored[id] ? NULL : t->names[id];
    }
    return statepoint;
}

/* Only an exit to the interpreter has references that are not stored, and no collection can come before it
 * reads them. They are passed as integers, which LLVM may leave in registers. */
static LLVMOperandBundleRef deopt_bundle(Translator *t, const Statepoint *statepoint)
{
    ValueList operands = {0};
    if (statepoint->has_slots)
        ARENA_PUSH(t->graph->arena, operands, t->roots);
    for (uint32_t i = 0; i < statepoint->values.count; i++) {
        const Node *value = statepoint->values.at[i];
        if (!statepoint->operands[i])
            continue;
        LlvmValue operand =
            type_is_simd(value->type) ? translate_lanes_for_state(t, value) : translate_operand(t, value);
        if (value->type == IR_REF)
            operand = llvm_api.BuildCast(t->builder, LLVMPtrToInt, operand, t->types[IR_I64], "");
        ARENA_PUSH(t->graph->arena, operands, operand);
    }
    return llvm_api.CreateOperandBundle("deopt", strlen("deopt"), operands.at, operands.count);
}

/* Tells LLVM that the call may write the root slots. It takes deopt operands to be only read, and drops
 * those of "gc-live" that are not relocated. This bundle makes no code, as the statepoint's flags are 0. */
static LLVMOperandBundleRef writing_bundle(Translator *t, const Node *node)
{
    return llvm_api.CreateOperandBundle("gc-transition", strlen("gc-transition"), &t->roots,
                                        t->liveness.roots[node->id].count > 0);
}

/* Returns the token. With a `landing`, it goes on in a new block. */
static LlvmValue translate_statepoint(Translator *t, const Node *node, LLVMBasicBlockRef landing)
{
    Arena *arena = t->graph->arena;
    Callee callee = callee_of(t, node);
    LlvmValue zero = translate_integer(t, IR_I32, 0);
    LlvmValue prefix[STATEPOINT_PREFIX] = {
        translate_integer(t, IR_I64, t->statepoints.count),
        translate_integer(t, IR_I32, node->op == IR_CALL ? LINKED_CALL_ROOM : 0), callee.address,
        translate_integer(t, IR_I32, callee.arguments.count), zero};
    ValueList operands = {0};
    for (size_t i = 0; i < STATEPOINT_PREFIX + callee.arguments.count + 2; i++)
        ARENA_PUSH(arena, operands,
                   i < STATEPOINT_PREFIX ? prefix[i]
                   : i - STATEPOINT_PREFIX < callee.arguments.count
                       ? callee.arguments.at[i - STATEPOINT_PREFIX]
                       : zero);

    Statepoint statepoint = plan_statepoint(t, node);
    ARENA_PUSH(arena, t->statepoints, statepoint);
    LLVMOperandBundleRef bundles[] = {deopt_bundle(t, &statepoint), writing_bundle(t, node)};
    LlvmValue intrinsic = translate_declaration(t, "llvm.experimental.gc.statepoint", &t->pointer, 1), token;
    LLVMTypeRef type = llvm_api.GlobalGetValueType(intrinsic);
    if (landing) {
        LLVMBasicBlockRef returned = translate_new_block(t);
        token = llvm_api.BuildInvokeWithOperandBundles(t->builder, type, intrinsic, operands.at,
                                                       operands.count, returned, landing, bundles, 2, "");
        llvm_api.PositionBuilderAtEnd(t->builder, returned);
    } else {
        token = llvm_api.BuildCallWithOperandBundles(t->builder, type, intrinsic, operands.at, operands.count,
                                                     bundles, 2, "");
    }
    set_convention(t, token, &callee, STATEPOINT_PREFIX);
    unsigned element_type = llvm_api.GetEnumAttributeKindForName("elementtype", strlen("elementtype"));
    llvm_api.AddCallSiteAttribute(token, STATEPOINT_CALLEE + 1,
                                  llvm_api.CreateTypeAttribute(t->context, element_type, callee.type));
    for (size_t i = 0; i < COUNT_OF(bundles); i++)
        llvm_api.DisposeOperandBundle(bundles[i]);
    return token;
}

static void translate_landing_pad(Translator *t, const Node *call, LLVMBasicBlockRef landing)
{
    /* Kiln's own unwinder reads the table of landing pads, and never calls this. */
    llvm_api.SetPersonalityFn(t->function, translate_external_function(t, "kiln.personality"));
    llvm_api.PositionBuilderAtEnd(t->builder, landing);
    LlvmValue pad =
        llvm_api.BuildLandingPad(t->builder, llvm_api.TokenTypeInContext(t->context), NULL, 0, "");
    llvm_api.SetCleanup(pad, true);
    translate_jump(t, call->block, call->block->successors.at[1]);
}

void translate_call(Translator *t, const Node *node)
{
    if (!node->state) {
        Callee callee = callee_of(t, node);
        LlvmValue call = t->names[node->id] = llvm_api.BuildCall2(
            t->builder, callee.type, callee.address, callee.arguments.at, callee.arguments.count, "");
        set_convention(t, call, &callee, 0);
        llvm_api.AddCallSiteAttribute(call, LLVMAttributeFunctionIndex, translate_attribute(t, "nounwind"));
        return;
    }
    LLVMBasicBlockRef landing = node->next->op == IR_CATCH ? translate_new_block(t) : NULL;
    LlvmValue token = translate_statepoint(t, node, landing);
    if (node->type != IR_VOID)
        t->names[node->id] =
            translate_intrinsic(t, "llvm.experimental.gc.result", t->types[node->type], VALUES(token));
    if (landing) {
        translate_jump(t, node->block, node->block->successors.at[0]);
        translate_landing_pad(t, node, landing);
    }
}

void translate_exit(Translator *t, const Node *node)
{
    translate_statepoint(t, node, NULL);
    llvm_api.BuildUnreachable(t->builder);
}

static bool can_share_exit(const Translator *t, const Node *guard)
{
    if (!t->exit.node || !backend_can_share_exit(t->exit.node, guard))
        return false;
    for (uint32_t i = 0; i < t->exit.values.count; i++) {
        uint32_t id = t->exit.values.at[i]->id;
        if (t->exit.operands[i] ? t->names[id] != t->exit.operands[i] : !t->is_stored[id])
            return false;
    }
    return true;
}

static void translate_guard_exit(Translator *t, const Node *guard)
{
    LLVMBasicBlockRef here = llvm_api.GetInsertBlock(t->builder);
    t->exit_block = translate_new_block(t);
    llvm_api.PositionBuilderAtEnd(t->builder, t->exit_block);
    translate_exit(t, guard);
    llvm_api.PositionBuilderAtEnd(t->builder, here);
    t->exit = VECTOR_LAST(t->statepoints);
}

void translate_guard(Translator *t, const Node *guard)
{
    if (!can_share_exit(t, guard))
        translate_guard_exit(t, guard);
    const Node *condition = guard->inputs[0];
    LLVMBasicBlockRef passed = translate_new_block(t);
    llvm_api.MoveBasicBlockAfter(passed, llvm_api.GetInsertBlock(t->builder));
    bool negated = guard->exit.negated;
    LlvmValue branch =
        translate_weighted_branch(t, translate_condition(t, condition), negated ? t->exit_block : passed,
                                  negated ? passed : t->exit_block, negated ? 0 : 1);
    /* A fault costs microseconds, which is too much for an exit that may be taken often. */
    if (negated && !guard->exit.is_expected && condition->op == IR_EQUAL &&
        condition->inputs[0]->type == IR_REF && condition->inputs[1]->op == IR_CONSTANT)
        translate_set_metadata(t, branch, "make.implicit", NULL, 0);
    llvm_api.PositionBuilderAtEnd(t->builder, passed);
}
