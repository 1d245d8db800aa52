/* The function, and the nodes that end its blocks. */
#include "base/flags.h"
#include "base/text.h"
#include "jit/llvm/vectors.h"

#include <string.h>

static LLVMMetadataRef weight(const Translator *t, float share)
{
    return llvm_api.ValueAsMetadata(
        translate_integer(t, IR_I32, (int64_t)(MIN(MAX(share, 0.0F), 1.0F) * 1e7F) + 1));
}

static LLVMMetadataRef weights_title(const Translator *t)
{
    return llvm_api.MDStringInContext2(t->context, "branch_weights", strlen("branch_weights"));
}

LlvmValue translate_weighted_branch(Translator *t, LlvmValue condition, LLVMBasicBlockRef if_true,
                                    LLVMBasicBlockRef if_false, float probability)
{
    LlvmValue branch = llvm_api.BuildCondBr(t->builder, condition, if_true, if_false);
    translate_set_metadata(
        t, branch, "prof",
        (LLVMMetadataRef[]){weights_title(t), weight(t, probability), weight(t, 1 - probability)}, 3);
    return branch;
}

static void translate_switch(Translator *t, const Node *node)
{
    const Block *block = node->block;
    const SwitchTable *table = node->table;
    Arena *arena = t->graph->arena;
    Block *const *arms = block->successors.at;
    uint32_t last = block->successors.count - 1;
    uint32_t *case_counts = ARENA_ARRAY(arena, uint32_t, last + 1);
    for (uint32_t i = 0; i < table->count; i++)
        case_counts[table->successors[i]]++;
    LLVMBasicBlockRef *targets = ARENA_ARRAY(arena, LLVMBasicBlockRef, last + 1);
    for (uint32_t i = 0; i <= last; i++)
        targets[i] = translate_arrive(t, block, arms[i]);

    LlvmValue choice =
        llvm_api.BuildSwitch(t->builder, translate_operand(t, node->inputs[0]), targets[last], table->count);
    LLVMMetadataRef *weights = ARENA_ARRAY(arena, LLVMMetadataRef, table->count + 2);
    float total = 1e-30F;
    for (uint32_t i = 0; i <= last; i++)
        total += arms[i]->frequency;
    weights[0] = weights_title(t);
    weights[1] = weight(t, arms[last]->frequency / total);
    for (uint32_t i = 0; i < table->count; i++) {
        const Block *arm = arms[table->successors[i]];
        llvm_api.AddCase(choice, translate_integer(t, IR_I32, table->keys[i]), targets[table->successors[i]]);
        weights[i + 2] = weight(t, arm->frequency / total / (float)case_counts[table->successors[i]]);
    }
    translate_set_metadata(t, choice, "prof", weights, table->count + 2);
}

/* An empty piece of assembly that takes the node's input in a register of whatever kind suits it. */
static LlvmValue translate_use(Translator *t, const Node *node)
{
    LLVMTypeRef type = llvm_api.FunctionType(t->types[IR_VOID], &t->types[node->inputs[0]->type], 1, false);
    const char *constraint = type_is_float(node->inputs[0]->type) ? "X" : "r";
    LlvmValue nothing =
        llvm_api.GetInlineAsm(type, "", 0, constraint, 1, true, false, LLVMInlineAsmDialectATT, false);
    return llvm_api.BuildCall2(t->builder, type, nothing, VALUES(translate_operand(t, node->inputs[0])), "");
}

/* An effect on memory that nothing else can reach keeps the use, and lets loads and stores move past it. */
static void translate_blackhole(Translator *t, const Node *node)
{
    enum { INACCESSIBLE_READ_WRITE = 3 << 2 }; /* llvm/Support/ModRef.h */
    if (node_is(node->inputs[0], IS_FLOATING))
        return;
    LlvmValue use = translate_use(t, node);
    unsigned memory = llvm_api.GetEnumAttributeKindForName("memory", strlen("memory"));
    llvm_api.AddCallSiteAttribute(use, LLVMAttributeFunctionIndex,
                                  llvm_api.CreateEnumAttribute(t->context, memory, INACCESSIBLE_READ_WRITE));
    llvm_api.AddCallSiteAttribute(use, LLVMAttributeFunctionIndex, translate_attribute(t, "nounwind"));
    llvm_api.AddCallSiteAttribute(use, LLVMAttributeFunctionIndex, translate_attribute(t, "willreturn"));
}

static void translate_node(Translator *t, const Node *node)
{
    const Block *block = node->block;
    Block *const *successors = block->successors.at;
    switch (node->op) {
    case IR_PHI:
    case IR_CATCH: break;
    case IR_PARAMETER: t->names[node->id] = llvm_api.GetParam(t->function, node->index); break;
    case IR_LOAD ... IR_COMPARE_EXCHANGE: t->names[node->id] = translate_access(t, node); break;
    case IR_SIMD ... IR_SIMD_CONSTANT: t->names[node->id] = translate_vector(t, node); break;
    case IR_FENCE: translate_fence(t, node->access.order); break;
    case IR_CALL ... IR_CALL_C: translate_call(t, node); break;
    case IR_GUARD: translate_guard(t, node); break;
    case IR_KEEP_ALIVE: translate_use(t, node); break;
    case IR_BLACKHOLE: translate_blackhole(t, node); break;
    case IR_GOTO: translate_jump(t, block, successors[0]); break;
    case IR_BRANCH:
        translate_weighted_branch(t, translate_condition(t, node->inputs[0]),
                                  translate_arrive(t, block, successors[0]),
                                  translate_arrive(t, block, successors[1]), node->probability);
        break;
    case IR_SWITCH: translate_switch(t, node); break;
    case IR_RETURN:
        llvm_api.BuildRet(t->builder, node->input_count ? translate_operand(t, node->inputs[0]) : NULL);
        break;
    case IR_THROW:
    case IR_DEOPTIMIZE: translate_exit(t, node); break;
    case IR_UNREACHABLE: llvm_api.BuildUnreachable(t->builder); break;
    default: t->names[node->id] = translate_computation(t, node);
    }
}

static void add_string_attribute(Translator *t, const char *key, const char *value)
{
    llvm_api.AddAttributeAtIndex(t->function, LLVMAttributeFunctionIndex,
                                 llvm_api.CreateStringAttribute(t->context, key, (unsigned)strlen(key), value,
                                                                (unsigned)strlen(value)));
}

static void declare_function(Translator *t)
{
    VECTOR(LLVMTypeRef) parameters = {0};
    EACH_NODE (node, t->graph->entry)
        if (node->op == IR_PARAMETER)
            ARENA_PUSH(t->graph->arena, parameters, t->types[node->type]);
    LLVMTypeRef result = t->types[ir_type_of_basic(t->graph->compilation->method->result_type)];
    t->function = llvm_api.AddFunction(t->module, "method",
                                       llvm_api.FunctionType(result, parameters.at, parameters.count, false));
    llvm_api.SetFunctionCallConv(t->function, PRESERVE_NONE);
    llvm_api.SetVisibility(t->function, LLVMHiddenVisibility);
    llvm_api.SetGC(t->function, "statepoint-example");
    add_string_attribute(t, "frame-pointer", "all");
    add_string_attribute(t, "no-realign-stack", ""); /* so that the frame has one size */
    add_string_attribute(t, "no-builtins", "");      /* libc must never copy references */
    if (flag_was_given(FLAG_MaxVectorSize)) {
        OWNED char *bits = text_format("%d", 8 * (int)flags.MaxVectorSize);
        add_string_attribute(t, "prefer-vector-width", bits);
    }
}

void translate_function(Translator *t)
{
    Graph *graph = t->graph;
    t->i1 = llvm_api.IntTypeInContext(t->context, 1);
    t->i8 = llvm_api.IntTypeInContext(t->context, 8);
    t->pointer = llvm_api.PointerTypeInContext(t->context, 0);
    t->types[IR_VOID] = llvm_api.VoidTypeInContext(t->context);
    t->types[IR_I32] = llvm_api.IntTypeInContext(t->context, 32);
    t->types[IR_I64] = llvm_api.IntTypeInContext(t->context, 64);
    t->types[IR_F32] = llvm_api.FloatTypeInContext(t->context);
    t->types[IR_F64] = llvm_api.DoubleTypeInContext(t->context);
    t->types[IR_REF] = llvm_api.PointerTypeInContext(t->context, 1);
    if (graph->compilation->has_vectors)
        translate_vector_types(t);
    t->symbol_names.arena = graph->arena;
    t->liveness = translate_find_live_references(graph);
    t->names = ARENA_ARRAY(graph->arena, LlvmValue, graph->node_count);

    declare_function(t);
    if (graph->compilation->remarks || t->keeps_lines)
        translate_prepare_lines(t);
    translate_prepare_blocks(t);
    EACH_BLOCK (block, graph) {
        translate_enter_block(t, block);
        if (t->scope)
            translate_mark_block(t, block);
        if (block == graph->entry)
            translate_declare_roots(t);
        EACH_NODE (node, block) {
            translate_node(t, node);
            t->states_passed += node->state != NULL;
        }
    }
}
