/* Calls, statepoints, and the exits to the interpreter. */
#include "jit/llvm/translator.h"

#include <stdio.h>
#include <string.h>

typedef VECTOR(Value) ValueList;

typedef struct Callee {
    Value address;
    LLVMTypeRef type;
    unsigned convention;
    ValueList arguments;
    bool takes_function; /* its first argument is the function that a stub calls, in the `nest` register */
} Callee;

/* The operands of a statepoint before the callee's own. */
enum { STATEPOINT_PREFIX = 5, STATEPOINT_CALLEE = 2 };

static Value declare_external(Translator *t, const char *name)
{
    Value symbol = llvm.GetNamedFunction(t->module, name);
    if (!symbol) {
        symbol = llvm.AddFunction(t->module, name, llvm.FunctionType(t->types[IR_VOID], NULL, 0, false));
        llvm.SetVisibility(symbol, LLVMHiddenVisibility);
    }
    return symbol;
}

static Value stub_symbol(Translator *t, Stub stub)
{
    if (!t->stubs[stub]) {
        char name[32];
        snprintf(name, sizeof name, STUB_SYMBOL "%d", stub);
        t->stubs[stub] = declare_external(t, name);
    }
    return t->stubs[stub];
}

static Value constant_pointer(Translator *t, const void *pointer)
{
    return llvm.BuildCast(t->builder, LLVMIntToPtr, translate_integer(t, IR_I64, (intptr_t)pointer),
                          t->pointer, "");
}

static Value java_entry(Translator *t, const Node *call)
{
    if (call->call.is_recursive)
        return declare_external(t, ENTRY_SYMBOL);
    static_assert(offsetof(Method, entry) == 0);
    Value cell =
        llvm.BuildCast(t->builder, LLVMIntToPtr, translate_operand(t, call->inputs[0]), t->pointer, "");
    Value entry = llvm.BuildLoad2(t->builder, t->pointer, cell, "");
    llvm.SetOrdering(entry, LLVMAtomicOrderingUnordered);
    return entry;
}

static Callee callee_of(Translator *t, const Node *node)
{
    Arena *arena = t->graph->arena;
    Callee callee = {.convention = PRESERVE_ALL};
    switch (node->op) {
    case IR_CALL:
        callee.address = java_entry(t, node);
        callee.convention = PRESERVE_NONE;
        break;
    case IR_CALL_C:
        callee.address = constant_pointer(t, node->call.function);
        callee.convention = LLVMCCallConv;
        break;
    case IR_CALL_RUNTIME:
    case IR_CALL_LEAF:
        callee.address = stub_symbol(t, call_stub(node));
        callee.takes_function = true;
        ARENA_PUSH(arena, callee.arguments, constant_pointer(t, node->call.function));
        ARENA_PUSH(arena, callee.arguments, llvm.GetUndef(t->pointer)); /* the stub puts the thread here */
        break;
    default: callee.address = stub_symbol(t, node->op == IR_THROW ? STUB_THROW : STUB_DEOPTIMIZE);
    }
    for (uint32_t i = 0; node->op != IR_GUARD && i < node->input_count; i++)
        ARENA_PUSH(arena, callee.arguments, translate_operand(t, node->inputs[i]));
    LLVMTypeRef *parameters = ARENA_ARRAY(arena, LLVMTypeRef, callee.arguments.count);
    for (uint32_t i = 0; i < callee.arguments.count; i++)
        parameters[i] = llvm.TypeOf(callee.arguments.at[i]);
    callee.type = llvm.FunctionType(t->types[node->type], parameters, callee.arguments.count, false);
    return callee;
}

/* `first` is the position of the callee's first argument among the call's operands. */
static void set_convention(Translator *t, Value call, const Callee *callee, unsigned first)
{
    llvm.SetInstructionCallConv(call, callee->convention);
    if (callee->takes_function)
        llvm.AddCallSiteAttribute(call, first + 1, named_attribute(t, "nest"));
}

/* Nothing moves before an exit's values are read, so as integers its references may stay in registers. */
static LLVMOperandBundleRef deopt_bundle(Translator *t, const Node *node, NodeList values)
{
    Value *operands = ARENA_ARRAY(t->graph->arena, Value, values.count);
    for (uint32_t i = 0; i < values.count; i++) {
        operands[i] = translate_operand(t, values.at[i]);
        if (values.at[i]->type == IR_REF && !node_is(node, IS_SAFEPOINT))
            operands[i] = llvm.BuildCast(t->builder, LLVMPtrToInt, operands[i], t->types[IR_I64], "");
    }
    return llvm.CreateOperandBundle("deopt", strlen("deopt"), operands, values.count);
}

static LLVMOperandBundleRef live_bundle(Translator *t, NodeList live)
{
    Value *operands = ARENA_ARRAY(t->graph->arena, Value, live.count);
    for (uint32_t i = 0; i < live.count; i++)
        operands[i] = t->names[live.at[i]->id];
    return llvm.CreateOperandBundle("gc-live", strlen("gc-live"), operands, live.count);
}

/* Returns the token. With a `landing`, it goes on in a new block. */
static Value translate_statepoint(Translator *t, const Node *node, LLVMBasicBlockRef landing)
{
    Arena *arena = t->graph->arena;
    Callee callee = callee_of(t, node);
    Value zero = translate_integer(t, IR_I32, 0);
    Value prefix[STATEPOINT_PREFIX] = {translate_integer(t, IR_I64, t->statepoints.count), zero,
                                       callee.address, translate_integer(t, IR_I32, callee.arguments.count),
                                       zero};
    ValueList operands = {0};
    for (size_t i = 0; i < STATEPOINT_PREFIX + callee.arguments.count + 2; i++)
        ARENA_PUSH(arena, operands,
                   i < STATEPOINT_PREFIX ? prefix[i]
                   : i - STATEPOINT_PREFIX < callee.arguments.count
                       ? callee.arguments.at[i - STATEPOINT_PREFIX]
                       : zero);

    NodeList values = site_values(t->graph, node);
    ARENA_PUSH(arena, t->statepoints, (Statepoint){node, values});
    LLVMOperandBundleRef bundles[] = {deopt_bundle(t, node, values),
                                      live_bundle(t, t->liveness.after_site[node->id])};
    Value intrinsic = translate_declaration(t, "llvm.experimental.gc.statepoint", &t->pointer, 1), token;
    LLVMTypeRef type = llvm.GlobalGetValueType(intrinsic);
    if (landing) {
        LLVMBasicBlockRef returned = translate_new_block(t);
        token = llvm.BuildInvokeWithOperandBundles(t->builder, type, intrinsic, operands.at, operands.count,
                                                   returned, landing, bundles, 2, "");
        llvm.PositionBuilderAtEnd(t->builder, returned);
    } else {
        token = llvm.BuildCallWithOperandBundles(t->builder, type, intrinsic, operands.at, operands.count,
                                                 bundles, 2, "");
    }
    set_convention(t, token, &callee, STATEPOINT_PREFIX);
    unsigned element_type = llvm.GetEnumAttributeKindForName("elementtype", strlen("elementtype"));
    llvm.AddCallSiteAttribute(token, STATEPOINT_CALLEE + 1,
                              llvm.CreateTypeAttribute(t->context, element_type, callee.type));
    for (size_t i = 0; i < COUNT_OF(bundles); i++)
        llvm.DisposeOperandBundle(bundles[i]);
    return token;
}

static void relocate_live_references(Translator *t, const Node *node, Value token)
{
    NodeList live = t->liveness.after_site[node->id];
    Value relocate =
        live.count ? translate_declaration(t, "llvm.experimental.gc.relocate", &t->types[IR_REF], 1) : NULL;
    for (uint32_t i = 0; i < live.count; i++) {
        Value index = translate_integer(t, IR_I32, i);
        t->names[live.at[i]->id] = llvm.BuildCall2(t->builder, llvm.GlobalGetValueType(relocate), relocate,
                                                   VALUES(token, index, index), "");
    }
}

static void translate_landing_pad(Translator *t, const Node *call, LLVMBasicBlockRef landing)
{
    /* Kiln's own unwinder reads the table of landing pads, and never calls this. */
    llvm.SetPersonalityFn(t->function, declare_external(t, "kiln.personality"));
    llvm.PositionBuilderAtEnd(t->builder, landing);
    Value pad = llvm.BuildLandingPad(t->builder, llvm.TokenTypeInContext(t->context), NULL, 0, "");
    llvm.SetCleanup(pad, true);
    relocate_live_references(t, call, pad);
    translate_jump(t, call->block, call->block->successors.at[1]);
}

void translate_call(Translator *t, const Node *node)
{
    if (!node->state) {
        Callee callee = callee_of(t, node);
        Value call = t->names[node->id] = llvm.BuildCall2(t->builder, callee.type, callee.address,
                                                          callee.arguments.at, callee.arguments.count, "");
        set_convention(t, call, &callee, 0);
        llvm.AddCallSiteAttribute(call, LLVMAttributeFunctionIndex, named_attribute(t, "nounwind"));
        return;
    }
    LLVMBasicBlockRef landing = node->next->op == IR_CATCH ? translate_new_block(t) : NULL;
    Value token = translate_statepoint(t, node, landing);
    if (node->type != IR_VOID)
        t->names[node->id] =
            translate_intrinsic(t, "llvm.experimental.gc.result", t->types[node->type], VALUES(token));
    relocate_live_references(t, node, token);
    if (landing) {
        translate_jump(t, node->block, node->block->successors.at[0]);
        translate_landing_pad(t, node, landing);
    }
}

void translate_exit(Translator *t, const Node *node)
{
    translate_statepoint(t, node, NULL);
    llvm.BuildUnreachable(t->builder);
}

static bool can_share_exit(const Translator *t, const Node *guard)
{
    if (!t->exit_guard || !site_can_share_exit(t->exit_guard, guard))
        return false;
    for (uint32_t i = 0; i < t->exit_values.count; i++)
        if (t->names[t->exit_values.at[i]->id] != t->exit_names[i])
            return false;
    return true;
}

static void translate_guard_exit(Translator *t, const Node *guard)
{
    LLVMBasicBlockRef here = llvm.GetInsertBlock(t->builder);
    t->exit_guard = guard;
    t->exit_block = translate_new_block(t);
    llvm.PositionBuilderAtEnd(t->builder, t->exit_block);
    translate_exit(t, guard);
    llvm.PositionBuilderAtEnd(t->builder, here);
    t->exit_values = VECTOR_LAST(t->statepoints).values;
    t->exit_names = ARENA_ARRAY(t->graph->arena, Value, t->exit_values.count);
    for (uint32_t i = 0; i < t->exit_values.count; i++)
        t->exit_names[i] = t->names[t->exit_values.at[i]->id];
}

void translate_guard(Translator *t, const Node *guard)
{
    if (!can_share_exit(t, guard))
        translate_guard_exit(t, guard);
    const Node *condition = guard->inputs[0];
    LLVMBasicBlockRef passed = translate_new_block(t);
    llvm.MoveBasicBlockAfter(passed, llvm.GetInsertBlock(t->builder));
    bool negated = guard->exit.negated;
    Value branch =
        translate_weighted_branch(t, translate_condition(t, condition), negated ? t->exit_block : passed,
                                  negated ? passed : t->exit_block, negated ? 0 : 1);
    if (negated && condition->op == IR_EQUAL && condition->inputs[0]->type == IR_REF &&
        condition->inputs[1]->op == IR_CONSTANT)
        set_metadata(t, branch, "make.implicit", NULL, 0);
    llvm.PositionBuilderAtEnd(t->builder, passed);
}
