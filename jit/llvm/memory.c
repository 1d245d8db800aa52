/* Loads, stores and atomic updates, and the encoding of references. */
#include "jit/llvm/vectors.h"

#include <stdio.h>
#include <string.h>

static LLVMMetadataRef text_node(const Translator *t, const char *text)
{
    return llvm_api.MDStringInContext2(t->context, text, strlen(text));
}

void translate_tag_alias(Translator *t, LlvmValue instruction, unsigned alias)
{
    if (alias == ALIAS_ANY)
        return;
    if (!t->alias_tags[alias]) {
        char name[16];
        snprintf(name, sizeof name, "alias%u", alias);
        LLVMMetadataRef zero = llvm_api.ValueAsMetadata(translate_integer(t, IR_I64, 0));
        LLVMMetadataRef root =
            llvm_api.MDNodeInContext2(t->context, (LLVMMetadataRef[]){text_node(t, "java")}, 1);
        LLVMMetadataRef type =
            llvm_api.MDNodeInContext2(t->context, (LLVMMetadataRef[]){text_node(t, name), root, zero}, 3);
        t->alias_tags[alias] = llvm_api.MetadataAsValue(
            t->context, llvm_api.MDNodeInContext2(t->context, (LLVMMetadataRef[]){type, type, zero}, 3));
    }
    llvm_api.SetMetadata(instruction, llvm_api.GetMDKindIDInContext(t->context, "tbaa", 4),
                         t->alias_tags[alias]);
}

LlvmValue translate_object(Translator *t, uint32_t index)
{
    LlvmValue slot = llvm_api.BuildGEP2(t->builder, t->types[IR_REF], translate_symbol(t, SYMBOL_OF_OBJECTS),
                                        VALUES(translate_integer(t, IR_I64, index)), "");
    LlvmValue object = llvm_api.BuildLoad2(t->builder, t->types[IR_REF], slot, "");
    translate_set_metadata(t, object, "nonnull", NULL, 0);
    translate_tag_alias(t, object, ALIAS_OBJECT_TABLE);
    return object;
}

static LlvmValue translate_address(Translator *t, const Node *node)
{
    const Node *base = node->inputs[0];
    LlvmValue offset = translate_integer(t, IR_I64, node->access.offset);
    if (!base)
        return llvm_api.BuildCast(t->builder, LLVMIntToPtr, offset,
                                  llvm_api.PointerTypeInContext(t->context, THREAD_ADDRESS_SPACE), "");
    /* Even a plain address is in the references' space, where LLVM does not take an access at 0 for dead
     * code. */
    LlvmValue address = translate_operand(t, base);
    if (base->type != IR_REF)
        address = llvm_api.BuildCast(t->builder, LLVMIntToPtr, address, t->types[IR_REF], "");
    auto step =
        node->access.is_unsafe || base->type != IR_REF ? llvm_api.BuildGEP2 : llvm_api.BuildInBoundsGEP2;
    if (node->access.offset)
        address = step(t->builder, t->i8, address, &offset, 1, "");
    if (node->inputs[1])
        address = step(t->builder, llvm_api.IntTypeInContext(t->context, 8U << node->access.scale), address,
                       VALUES(translate_operand(t, node->inputs[1])), "");
    return address;
}

static bool is_compressed(MemoryType type)
{
    return type == MEMORY_REF && !REFS_ARE_WIDE;
}

static LLVMTypeRef stored_type(const Translator *t, MemoryType type)
{
    if (type == MEMORY_F32 || type == MEMORY_F64 || type == MEMORY_ROOT || type_is_simd(type) ||
        (type == MEMORY_REF && REFS_ARE_WIDE))
        return t->types[ir_type_of_memory(type)];
    return llvm_api.IntTypeInContext(t->context, 8U << ir_memory_size_shift(type));
}

static LlvmValue unless_null(Translator *t, LlvmValue tested, LlvmValue result)
{
    if (!object_ref_encoding.base)
        return result;
    LlvmValue is_null =
        llvm_api.BuildICmp(t->builder, LLVMIntEQ, tested, llvm_api.ConstNull(llvm_api.TypeOf(tested)), "");
    return llvm_api.BuildSelect(t->builder, is_null, llvm_api.ConstNull(llvm_api.TypeOf(result)), result, "");
}

static LlvmValue with_constant(Translator *t, LLVMOpcode opcode, LlvmValue value, uint64_t constant)
{
    return constant ? llvm_api.BuildBinOp(t->builder, opcode, value,
                                          translate_integer(t, IR_I64, (int64_t)constant), "")
                    : value;
}

static LlvmValue from_memory(Translator *t, MemoryType type, LlvmValue stored)
{
    if (is_compressed(type)) {
        LlvmValue bits =
            with_constant(t, LLVMShl, llvm_api.BuildCast(t->builder, LLVMZExt, stored, t->types[IR_I64], ""),
                          object_ref_encoding.shift);
        return unless_null(t, stored,
                           llvm_api.BuildCast(t->builder, LLVMIntToPtr,
                                              with_constant(t, LLVMAdd, bits, object_ref_encoding.base),
                                              t->types[IR_REF], ""));
    }
    return llvm_api.BuildCast(t->builder, type == MEMORY_I8 || type == MEMORY_I16 ? LLVMSExt : LLVMZExt,
                              stored, t->types[ir_type_of_memory(type)], "");
}

static LlvmValue to_memory(Translator *t, MemoryType type, const Node *node)
{
    LlvmValue value = translate_operand(t, node);
    if (!is_compressed(type))
        return llvm_api.BuildCast(t->builder, LLVMTrunc, value, stored_type(t, type), "");
    LlvmValue address = llvm_api.BuildCast(t->builder, LLVMPtrToInt, value, t->types[IR_I64], "");
    LlvmValue bits = with_constant(t, LLVMLShr, with_constant(t, LLVMSub, address, object_ref_encoding.base),
                                   object_ref_encoding.shift);
    return unless_null(t, value, llvm_api.BuildCast(t->builder, LLVMTrunc, bits, t->types[IR_I32], ""));
}

static LLVMAtomicOrdering ordering_of(const Node *node)
{
    IrAccess access = node->access;
    switch (access.order) {
    case ORDER_OPAQUE: /* for a poll, volatile is enough, and LLVM then compares in memory */
        return node->inputs[0] ? LLVMAtomicOrderingMonotonic : LLVMAtomicOrderingNotAtomic;
    case ORDER_ACQUIRE: return LLVMAtomicOrderingAcquire;
    case ORDER_RELEASE: return LLVMAtomicOrderingRelease;
    case ORDER_SEQUENTIAL: return LLVMAtomicOrderingSequentiallyConsistent;
    default: break;
    }
    /* Atomic accesses are not vectorised, so those of primitives are plain: see races.c. */
    return access.type == MEMORY_REF && !access.is_fresh ? LLVMAtomicOrderingUnordered
                                                         : LLVMAtomicOrderingNotAtomic;
}

static void qualify(Translator *t, const Node *node, LlvmValue instruction)
{
    LLVMAtomicOrdering ordering = ordering_of(node);
    llvm_api.SetOrdering(instruction, ordering);
    bool may_be_unaligned = node->access.is_unsafe && ordering == LLVMAtomicOrderingNotAtomic;
    llvm_api.SetAlignment(instruction, may_be_unaligned ? 1 : 1U << ir_memory_size_shift(node->access.type));
    if (node->access.order == ORDER_OPAQUE)
        llvm_api.SetVolatile(instruction, true);
    translate_tag_alias(t, instruction, node->access.alias);
    translate_advise_on_access(t, instruction, node->block);
}

static void bound_load(Translator *t, const Node *node, LlvmValue load)
{
    if (node->access.type != MEMORY_I32 || node->stamp.min < 0)
        return;
    LLVMMetadataRef bounds[] = {llvm_api.ValueAsMetadata(translate_integer(t, IR_I32, node->stamp.min)),
                                llvm_api.ValueAsMetadata(translate_integer(t, IR_I32, node->stamp.max + 1))};
    translate_set_metadata(t, load, "range", bounds, 2);
}

LlvmValue translate_access(Translator *t, const Node *node)
{
    LLVMBuilderRef b = t->builder;
    MemoryType type = node->access.type;
    LlvmValue address = translate_address(t, node);
    if (type_is_simd(type) && node->input_count > SIMD_MASK_INPUT)
        return translate_masked_access(t, node, address);
    if (node->op == IR_LOAD) {
        LlvmValue load = llvm_api.BuildLoad2(b, stored_type(t, type), address, "");
        qualify(t, node, load);
        bound_load(t, node, load);
        return from_memory(t, type, load);
    }
    LlvmValue value = to_memory(t, type, node->inputs[2]);
    if (node->op == IR_STORE) {
        qualify(t, node, llvm_api.BuildStore(b, value, address));
        return NULL;
    }
    LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
    if (node->op != IR_COMPARE_EXCHANGE)
        return from_memory(t, type,
                           llvm_api.BuildAtomicRMW(
                               b, node->op == IR_EXCHANGE ? LLVMAtomicRMWBinOpXchg : LLVMAtomicRMWBinOpAdd,
                               address, value, order, false));
    LlvmValue pair = llvm_api.BuildAtomicCmpXchg(b, address, to_memory(t, type, node->inputs[3]), value,
                                                 order, order, false);
    return from_memory(t, type, llvm_api.BuildExtractValue(b, pair, 0, ""));
}

void translate_fence(Translator *t, MemoryOrder order)
{
    llvm_api.BuildFence(t->builder,
                        order == ORDER_SEQUENTIAL ? LLVMAtomicOrderingSequentiallyConsistent
                                                  : LLVMAtomicOrderingAcquireRelease,
                        false, "");
}
