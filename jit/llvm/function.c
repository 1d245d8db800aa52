/* The function, its blocks and the edges between them. */
#include "base/flags.h"
#include "base/text.h"
#include "jit/ir/cfg.h"
#include "jit/llvm/translator.h"

#include <string.h>

/* A block's incoming values are those of its phis, then its live references. */
typedef struct BlockEntry {
    LLVMBasicBlockRef block;
    NodeList incoming;
    uint32_t phi_count;
    uint32_t arrival_count;
    LLVMBasicBlockRef *sources;
    LlvmValue *arrivals; /* by arrival, then by incoming value */
    LlvmValue *phis;     /* once the block is emitted; NULL where none is needed */
} BlockEntry;

LLVMBasicBlockRef translate_new_block(Translator *t)
{
    return llvm_api.AppendBasicBlockInContext(t->context, t->function, "");
}

static void prepare_block(Translator *t, const Block *block)
{
    Arena *arena = t->graph->arena;
    BlockEntry *entry = &t->blocks[block->id];
    entry->block = translate_new_block(t);
    EACH_PHI (phi, block)
        ARENA_PUSH(arena, entry->incoming, phi);
    entry->phi_count = entry->incoming.count;
    VECTOR_EACH (reference, t->liveness.at_top[block->id])
        ARENA_PUSH(arena, entry->incoming, *reference);
    entry->sources = ARENA_ARRAY(arena, LLVMBasicBlockRef, block->predecessors.count);
    entry->arrivals = ARENA_ARRAY(arena, LlvmValue, block->predecessors.count * entry->incoming.count);
}

/* Notes what the present LLVM block brings to `to`, and returns where to jump. */
static LLVMBasicBlockRef arrive(Translator *t, const Block *from, const Block *to)
{
    BlockEntry *entry = &t->blocks[to->id];
    LLVMBasicBlockRef source = llvm_api.GetInsertBlock(t->builder);
    uint32_t index = entry->phi_count ? block_predecessor_index(to, from) : 0;
    LlvmValue *values = entry->arrivals + (size_t)entry->arrival_count * entry->incoming.count;
    entry->sources[entry->arrival_count++] = source;
    for (uint32_t i = 0; i < entry->incoming.count; i++) {
        const Node *node = entry->incoming.at[i];
        values[i] = translate_operand(t, i < entry->phi_count ? node->inputs[index] : node);
        if (entry->phis && entry->phis[i])
            llvm_api.AddIncoming(entry->phis[i], &values[i], &source, 1);
    }
    return entry->block;
}

void translate_jump(Translator *t, const Block *from, const Block *to)
{
    llvm_api.BuildBr(t->builder, arrive(t, from, to));
}

static bool renames_on_the_way_back(const Block *header)
{
    if (!block_is_loop_header(header))
        return cfg_has_back_edge(header);
    VECTOR_EACH (block, header->loop->blocks)
        EACH_NODE (node, *block)
            if (node_is(node, IS_SAFEPOINT))
                return true;
    return false;
}

static void enter_block(Translator *t, const Block *block)
{
    BlockEntry *entry = &t->blocks[block->id];
    llvm_api.PositionBuilderAtEnd(t->builder, entry->block);
    uint32_t count = entry->incoming.count;
    bool renames = renames_on_the_way_back(block);
    entry->phis = ARENA_ARRAY(t->graph->arena, LlvmValue, count);
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = entry->incoming.at[i];
        bool needs_phi = i < entry->phi_count || renames;
        for (uint32_t k = 1; k < entry->arrival_count; k++)
            needs_phi |= entry->arrivals[k * count + i] != entry->arrivals[i];
        if (needs_phi)
            entry->phis[i] = llvm_api.BuildPhi(t->builder, t->types[node->type], "");
        for (uint32_t k = 0; needs_phi && k < entry->arrival_count; k++)
            llvm_api.AddIncoming(entry->phis[i], &entry->arrivals[k * count + i], &entry->sources[k], 1);
        t->names[node->id] = needs_phi ? entry->phis[i] : entry->arrivals[i];
    }
}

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
    for (uint32_t i = 0; i <= last; i++)
        arrive(t, block, arms[i]);

    LlvmValue choice = llvm_api.BuildSwitch(t->builder, translate_operand(t, node->inputs[0]),
                                            t->blocks[arms[last]->id].block, table->count);
    LLVMMetadataRef *weights = ARENA_ARRAY(arena, LLVMMetadataRef, table->count + 2);
    float total = 1e-30F;
    for (uint32_t i = 0; i <= last; i++)
        total += arms[i]->frequency;
    weights[0] = weights_title(t);
    weights[1] = weight(t, arms[last]->frequency / total);
    for (uint32_t i = 0; i < table->count; i++) {
        const Block *arm = arms[table->successors[i]];
        llvm_api.AddCase(choice, translate_integer(t, IR_I32, table->keys[i]), t->blocks[arm->id].block);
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
    case IR_FENCE: translate_fence(t, node->access.order); break;
    case IR_CALL ... IR_CALL_C: translate_call(t, node); break;
    case IR_GUARD: translate_guard(t, node); break;
    case IR_KEEP_ALIVE: translate_use(t, node); break;
    case IR_BLACKHOLE: translate_blackhole(t, node); break;
    case IR_GOTO: translate_jump(t, block, successors[0]); break;
    case IR_BRANCH:
        translate_weighted_branch(t, translate_condition(t, node->inputs[0]), arrive(t, block, successors[0]),
                                  arrive(t, block, successors[1]), node->probability);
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
    t->liveness = translate_find_live_references(graph);
    t->names = ARENA_ARRAY(graph->arena, LlvmValue, graph->node_count);
    t->blocks = ARENA_ARRAY(graph->arena, BlockEntry, graph->block_count);

    declare_function(t);
    if (graph->compilation->remarks)
        translate_prepare_remarks(t);
    EACH_BLOCK (block, graph)
        prepare_block(t, block);
    EACH_BLOCK (block, graph) {
        if (t->scope)
            translate_mark_block(t, block);
        enter_block(t, block);
        EACH_NODE (node, block)
            translate_node(t, node);
    }
}
