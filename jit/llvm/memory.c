/* Loads, stores and atomic updates, and the encoding of references. */
#include "jit/llvm/translator.h"

#include <stdio.h>
#include <string.h>

enum { ALIAS_OBJECT_TABLE = ALIAS_COUNT };

static LLVMMetadataRef text_node(const Translator *t, const char *text)
{
    return llvm.MDStringInContext2(t->context, text, strlen(text));
}

/* A statepoint writes all memory whatever its tag, which is what keeps loads of references on their side. */
static void tag_alias(Translator *t, Value instruction, unsigned alias)
{
    if (alias == ALIAS_ANY)
        return;
    if (!t->alias_tags[alias]) {
        char name[16];
        snprintf(name, sizeof name, "alias%u", alias);
        LLVMMetadataRef zero = llvm.ValueAsMetadata(translate_integer(t, IR_I64, 0));
        LLVMMetadataRef root =
            llvm.MDNodeInContext2(t->context, (LLVMMetadataRef[]){text_node(t, "java")}, 1);
        LLVMMetadataRef type =
            llvm.MDNodeInContext2(t->context, (LLVMMetadataRef[]){text_node(t, name), root, zero}, 3);
        t->alias_tags[alias] = llvm.MetadataAsValue(
            t->context, llvm.MDNodeInContext2(t->context, (LLVMMetadataRef[]){type, type, zero}, 3));
    }
    llvm.SetMetadata(instruction, llvm.GetMDKindIDInContext(t->context, "tbaa", 4), t->alias_tags[alias]);
}

Value translate_object(Translator *t, uint32_t index)
{
    if (!t->objects) {
        t->objects = llvm.AddGlobal(t->module, t->i8, OBJECTS_SYMBOL);
        llvm.SetVisibility(t->objects, LLVMHiddenVisibility);
    }
    Value slot = llvm.BuildGEP2(t->builder, t->types[IR_REF], t->objects,
                                VALUES(translate_integer(t, IR_I64, index)), "");
    Value object = llvm.BuildLoad2(t->builder, t->types[IR_REF], slot, "");
    set_metadata(t, object, "nonnull", NULL, 0);
    tag_alias(t, object, ALIAS_OBJECT_TABLE);
    return object;
}

static Value translate_address(Translator *t, const Node *node)
{
    const Node *base = node->inputs[0];
    Value offset = translate_integer(t, IR_I64, node->access.offset);
    if (!base)
        return llvm.BuildCast(t->builder, LLVMIntToPtr, offset,
                              llvm.PointerTypeInContext(t->context, THREAD_ADDRESS_SPACE), "");
    /* Even a plain address is in the references' space, where LLVM does not take an access at 0 for dead
     * code. */
    Value address = translate_operand(t, base);
    if (base->type != IR_REF)
        address = llvm.BuildCast(t->builder, LLVMIntToPtr, address, t->types[IR_REF], "");
    auto step = node->access.is_unsafe || base->type != IR_REF ? llvm.BuildGEP2 : llvm.BuildInBoundsGEP2;
    if (node->access.offset)
        address = step(t->builder, t->i8, address, &offset, 1, "");
    if (node->inputs[1])
        address = step(t->builder, llvm.IntTypeInContext(t->context, 8U << node->access.scale), address,
                       VALUES(translate_operand(t, node->inputs[1])), "");
    return address;
}

static LLVMTypeRef stored_type(const Translator *t, MemoryType type)
{
    if (type == MEMORY_F32 || type == MEMORY_F64 || type == MEMORY_ROOT)
        return t->types[type_of_memory(type)];
    return llvm.IntTypeInContext(t->context, 8U << memory_size_shift(type));
}

static Value unless_null(Translator *t, Value tested, Value result)
{
    if (!ref_encoding.base)
        return result;
    Value is_null = llvm.BuildICmp(t->builder, LLVMIntEQ, tested, llvm.ConstNull(llvm.TypeOf(tested)), "");
    return llvm.BuildSelect(t->builder, is_null, llvm.ConstNull(llvm.TypeOf(result)), result, "");
}

static Value with_constant(Translator *t, LLVMOpcode opcode, Value value, uint64_t constant)
{
    return constant ? llvm.BuildBinOp(t->builder, opcode, value,
                                      translate_integer(t, IR_I64, (int64_t)constant), "")
                    : value;
}

static Value from_memory(Translator *t, MemoryType type, Value stored)
{
    if (type == MEMORY_REF) {
        Value bits =
            with_constant(t, LLVMShl, llvm.BuildCast(t->builder, LLVMZExt, stored, t->types[IR_I64], ""),
                          ref_encoding.shift);
        return unless_null(t, stored,
                           llvm.BuildCast(t->builder, LLVMIntToPtr,
                                          with_constant(t, LLVMAdd, bits, ref_encoding.base),
                                          t->types[IR_REF], ""));
    }
    return llvm.BuildCast(t->builder, type == MEMORY_I8 || type == MEMORY_I16 ? LLVMSExt : LLVMZExt, stored,
                          t->types[type_of_memory(type)], "");
}

static Value to_memory(Translator *t, MemoryType type, const Node *node)
{
    Value value = translate_operand(t, node);
    if (type != MEMORY_REF)
        return llvm.BuildCast(t->builder, LLVMTrunc, value, stored_type(t, type), "");
    Value address = llvm.BuildCast(t->builder, LLVMPtrToInt, value, t->types[IR_I64], "");
    Value bits =
        with_constant(t, LLVMLShr, with_constant(t, LLVMSub, address, ref_encoding.base), ref_encoding.shift);
    return unless_null(t, value, llvm.BuildCast(t->builder, LLVMTrunc, bits, t->types[IR_I32], ""));
}

static LLVMAtomicOrdering ordering_of(const Node *node)
{
    Access access = node->access;
    switch (access.order) {
    case ORDER_OPAQUE: return LLVMAtomicOrderingMonotonic;
    case ORDER_ACQUIRE: return LLVMAtomicOrderingAcquire;
    case ORDER_RELEASE: return LLVMAtomicOrderingRelease;
    case ORDER_SEQUENTIAL: return LLVMAtomicOrderingSequentiallyConsistent;
    default: break;
    }
    /* Atomic accesses are not vectorised, so those of primitives are plain: see races.c. */
    return access.type == MEMORY_REF && !access.is_fresh ? LLVMAtomicOrderingUnordered
                                                         : LLVMAtomicOrderingNotAtomic;
}

static void qualify(Translator *t, const Node *node, Value instruction)
{
    LLVMAtomicOrdering ordering = ordering_of(node);
    llvm.SetOrdering(instruction, ordering);
    bool may_be_unaligned = node->access.is_unsafe && ordering == LLVMAtomicOrderingNotAtomic;
    llvm.SetAlignment(instruction, may_be_unaligned ? 1 : 1U << memory_size_shift(node->access.type));
    if (node->access.order == ORDER_OPAQUE)
        llvm.SetVolatile(instruction, true);
    tag_alias(t, instruction, node->access.alias);
}

static void bound_load(Translator *t, const Node *node, Value load)
{
    if (node->access.type != MEMORY_I32 || node->stamp.min < 0)
        return;
    LLVMMetadataRef bounds[] = {llvm.ValueAsMetadata(translate_integer(t, IR_I32, node->stamp.min)),
                                llvm.ValueAsMetadata(translate_integer(t, IR_I32, node->stamp.max + 1))};
    set_metadata(t, load, "range", bounds, 2);
}

Value translate_access(Translator *t, const Node *node)
{
    LLVMBuilderRef b = t->builder;
    MemoryType type = node->access.type;
    Value address = translate_address(t, node);
    if (node->op == IR_LOAD) {
        Value load = llvm.BuildLoad2(b, stored_type(t, type), address, "");
        qualify(t, node, load);
        bound_load(t, node, load);
        return from_memory(t, type, load);
    }
    Value value = to_memory(t, type, node->inputs[2]);
    if (node->op == IR_STORE) {
        qualify(t, node, llvm.BuildStore(b, value, address));
        return NULL;
    }
    LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
    if (node->op != IR_COMPARE_EXCHANGE)
        return from_memory(
            t, type,
            llvm.BuildAtomicRMW(b, node->op == IR_EXCHANGE ? LLVMAtomicRMWBinOpXchg : LLVMAtomicRMWBinOpAdd,
                                address, value, order, false));
    Value pair =
        llvm.BuildAtomicCmpXchg(b, address, to_memory(t, type, node->inputs[3]), value, order, order, false);
    return from_memory(t, type, llvm.BuildExtractValue(b, pair, 0, ""));
}

void translate_fence(Translator *t, MemoryOrder order)
{
    llvm.BuildFence(t->builder,
                    order == ORDER_SEQUENTIAL ? LLVMAtomicOrderingSequentiallyConsistent
                                              : LLVMAtomicOrderingAcquireRelease,
                    false, "");
}
