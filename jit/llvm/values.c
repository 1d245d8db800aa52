/* Constants and arithmetic. Nothing that is emitted here is undefined to LLVM. */
#include "jit/llvm/translator.h"

#include <string.h>

LlvmValue translate_integer(const Translator *t, IrType type, int64_t bits)
{
    return llvm_api.ConstInt(t->types[type], type == IR_I32 ? (uint32_t)bits : (uint64_t)bits, false);
}

LlvmValue translate_declaration(Translator *t, const char *name, LLVMTypeRef *overloads,
                                size_t overload_count)
{
    return llvm_api.GetIntrinsicDeclaration(t->module, llvm_api.LookupIntrinsicID(name, strlen(name)),
                                            overloads, overload_count);
}

LlvmValue translate_function_call(Translator *t, LlvmValue function, LlvmValue *arguments, size_t count)
{
    return llvm_api.BuildCall2(t->builder, llvm_api.GlobalGetValueType(function), function, arguments,
                               (unsigned)count, "");
}

LlvmValue translate_intrinsic(Translator *t, const char *name, LLVMTypeRef overload, LlvmValue *arguments,
                              size_t count)
{
    return translate_function_call(t, translate_declaration(t, name, &overload, 1), arguments, count);
}

void translate_set_metadata(Translator *t, LlvmValue instruction, const char *kind, LLVMMetadataRef *operands,
                            size_t count)
{
    llvm_api.SetMetadata(
        instruction, llvm_api.GetMDKindIDInContext(t->context, kind, (unsigned)strlen(kind)),
        llvm_api.MetadataAsValue(t->context, llvm_api.MDNodeInContext2(t->context, operands, count)));
}

LLVMAttributeRef translate_attribute(const Translator *t, const char *name)
{
    return llvm_api.CreateEnumAttribute(t->context, llvm_api.GetEnumAttributeKindForName(name, strlen(name)),
                                        0);
}

LlvmValue translate_operand(Translator *t, const Node *node)
{
    if (node->op == IR_OBJECT)
        return translate_object(t, node->index);
    if (node->op != IR_CONSTANT && !t->names[node->id])
        t->names[node->id] = translate_load_root(t, node);
    if (node->op != IR_CONSTANT)
        return op_is_comparison(node->op)
                   ? llvm_api.BuildCast(t->builder, LLVMZExt, t->names[node->id], t->types[IR_I32], "")
                   : t->names[node->id];
    /* The only IR_CONSTANT of a vector type is the zero that jam.c puts in an unused phi input. */
    if (node->type == IR_REF || type_is_simd(node->type))
        return llvm_api.ConstNull(t->types[node->type]);
    uint32_t symbol = symbols_number_constant(t->symbols, node);
    if (symbol != NO_SYMBOL)
        return llvm_api.BuildCast(t->builder, LLVMPtrToInt, translate_symbol(t, symbol), t->types[node->type],
                                  "");
    IrType integer = node->type == IR_I32 || node->type == IR_F32 ? IR_I32 : IR_I64;
    return llvm_api.ConstBitCast(translate_integer(t, integer, node->bits), t->types[node->type]);
}

LlvmValue translate_condition(Translator *t, const Node *node)
{
    return op_is_comparison(node->op) ? t->names[node->id]
                                      : llvm_api.BuildICmp(t->builder, LLVMIntNE, translate_operand(t, node),
                                                           translate_integer(t, IR_I32, 0), "");
}

static LlvmValue translate_recast(Translator *t, LlvmValue value, unsigned width, LLVMOpcode there,
                                  LLVMOpcode back, LLVMTypeRef type)
{
    return llvm_api.BuildCast(
        t->builder, back,
        llvm_api.BuildCast(t->builder, there, value, llvm_api.IntTypeInContext(t->context, width), ""), type,
        "");
}

static LlvmValue translate_multiply_high(Translator *t, LLVMOpcode extension, LlvmValue x, LlvmValue y)
{
    LLVMTypeRef wide = llvm_api.IntTypeInContext(t->context, 128);
    LlvmValue product =
        llvm_api.BuildBinOp(t->builder, LLVMMul, llvm_api.BuildCast(t->builder, extension, x, wide, ""),
                            llvm_api.BuildCast(t->builder, extension, y, wide, ""), "");
    return llvm_api.BuildCast(
        t->builder, LLVMTrunc,
        llvm_api.BuildBinOp(t->builder, LLVMLShr, product, llvm_api.ConstInt(wide, 64, false), ""),
        t->types[IR_I64], "");
}

static LlvmValue translate_bit_gathering(Translator *t, const Node *node, LlvmValue value, LlvmValue mask)
{
    static const char *const names[2][2] = {{TARGET_COMPRESS_BITS(32), TARGET_COMPRESS_BITS(64)},
                                            {TARGET_EXPAND_BITS(32), TARGET_EXPAND_BITS(64)}};
    const char *name = names[node->op == IR_EXPAND_BITS][node->type == IR_I64];
    return translate_function_call(t, translate_declaration(t, name, NULL, 0), VALUES(value, mask));
}

static LlvmValue translate_half(Translator *t, const Node *node, LlvmValue value)
{
    LLVMBuilderRef b = t->builder;
    LLVMTypeRef half = llvm_api.HalfTypeInContext(t->context),
                bits = llvm_api.IntTypeInContext(t->context, 16);
    bool narrows = node->op == IR_TO_HALF;
    value = llvm_api.BuildCast(b, narrows ? LLVMFPTrunc : LLVMTrunc, value, narrows ? half : bits, "");
    value = llvm_api.BuildCast(b, LLVMBitCast, value, narrows ? bits : half, "");
    return llvm_api.BuildCast(b, narrows ? LLVMSExt : LLVMFPExt, value, t->types[node->type], "");
}

/* An op is one instruction, by the kind of its operands, or one intrinsic. */
static const struct {
    LLVMOpcode of_integers, of_floats;
    const char *intrinsic, *intrinsic_of_floats;
} direct[IR_OP_COUNT] = {
    [IR_ADD] = {.of_integers = LLVMAdd, .of_floats = LLVMFAdd},
    [IR_SUBTRACT] = {.of_integers = LLVMSub, .of_floats = LLVMFSub},
    [IR_MULTIPLY] = {.of_integers = LLVMMul, .of_floats = LLVMFMul},
    [IR_DIVIDE] = {.of_integers = LLVMSDiv, .of_floats = LLVMFDiv},
    [IR_REMAINDER] = {.of_integers = LLVMSRem},
    [IR_DIVIDE_UNSIGNED] = {.of_integers = LLVMUDiv},
    [IR_REMAINDER_UNSIGNED] = {.of_integers = LLVMURem},
    [IR_AND] = {.of_integers = LLVMAnd},
    [IR_OR] = {.of_integers = LLVMOr},
    [IR_XOR] = {.of_integers = LLVMXor},
    [IR_SHIFT_LEFT] = {.of_integers = LLVMShl},
    [IR_SHIFT_RIGHT] = {.of_integers = LLVMAShr},
    [IR_SHIFT_RIGHT_UNSIGNED] = {.of_integers = LLVMLShr},
    [IR_MIN] = {.intrinsic = "llvm.smin", .intrinsic_of_floats = "llvm.minimum"},
    [IR_MAX] = {.intrinsic = "llvm.smax", .intrinsic_of_floats = "llvm.maximum"},
    [IR_ADD_OVERFLOWS] = {.intrinsic = "llvm.sadd.with.overflow"},
    [IR_SUBTRACT_OVERFLOWS] = {.intrinsic = "llvm.ssub.with.overflow"},
    [IR_MULTIPLY_OVERFLOWS] = {.intrinsic = "llvm.smul.with.overflow"},
    [IR_BYTE_SWAP] = {.intrinsic = "llvm.bswap"},
    [IR_ABS] = {.intrinsic_of_floats = "llvm.fabs"},
    [IR_SQRT] = {.intrinsic_of_floats = "llvm.sqrt"},
    [IR_BIT_COUNT] = {.intrinsic = "llvm.ctpop"},
    [IR_FMA] = {.intrinsic_of_floats = "llvm.fma"},
    [IR_FLOOR] = {.intrinsic_of_floats = "llvm.floor"},
    [IR_CEIL] = {.intrinsic_of_floats = "llvm.ceil"},
    [IR_RINT] = {.intrinsic_of_floats = "llvm.roundeven"},
};

static LlvmValue translate_direct(Translator *t, const Node *node, LlvmValue *in)
{
    const char *intrinsic =
        type_is_float(node->type) ? direct[node->op].intrinsic_of_floats : direct[node->op].intrinsic;
    if (intrinsic)
        return translate_intrinsic(t, intrinsic, t->types[node->inputs[0]->type], in, node->input_count);
    LLVMOpcode opcode = type_is_float(node->type) ? direct[node->op].of_floats : direct[node->op].of_integers;
    REQUIRE(opcode != 0);
    LlvmValue value = llvm_api.BuildBinOp(t->builder, opcode, in[0], in[1], "");
    if (node->never_wraps && llvm_api.IsAInstruction(value))
        llvm_api.SetNSW(value, true);
    return value;
}

/* Whether it compares a class from a header or a display with a symbol. LLVM would do that in 64 bits, and so
 * not in memory, though it knows the symbol's range. */
static bool compares_narrow_symbol(Translator *t, const Node *node)
{
    const Node *loaded = node->inputs[0];
    uint32_t symbol = symbols_number_constant(t->symbols, node->inputs[1]);
    return node->op == IR_EQUAL && loaded->op == IR_LOAD && loaded->access.type == MEMORY_U32 &&
           symbol != NO_SYMBOL && t->symbols->list.at[symbol].range != RANGE_64_BITS;
}

static LlvmValue translate_comparison(Translator *t, const Node *node, LlvmValue x, LlvmValue y)
{
    static const LLVMIntPredicate of_integers[] = {LLVMIntEQ, LLVMIntSLT, LLVMIntULT, LLVMIntSLE};
    static const LLVMRealPredicate of_floats[] = {LLVMRealOEQ, LLVMRealOLT, LLVMRealOLT, LLVMRealOLE};
    if (compares_narrow_symbol(t, node)) {
        x = llvm_api.BuildCast(t->builder, LLVMTrunc, x, t->types[IR_I32], "");
        y = llvm_api.BuildCast(t->builder, LLVMTrunc, y, t->types[IR_I32], "");
    }
    return type_is_float(node->inputs[0]->type)
               ? llvm_api.BuildFCmp(t->builder, of_floats[node->op - IR_EQUAL], x, y, "")
               : llvm_api.BuildICmp(t->builder, of_integers[node->op - IR_EQUAL], x, y, "");
}

/* Unless it is told that a select is unpredictable, LLVM may make a branch of it. */
static LlvmValue translate_select(Translator *t, const LlvmValue *in)
{
    LlvmValue select = llvm_api.BuildSelect(t->builder, in[0], in[1], in[2], "");
    if (llvm_api.IsAInstruction(select))
        translate_set_metadata(t, select, "unpredictable", NULL, 0);
    return select;
}

/* LLVM counts in 64 bits, and so saves an extension on each trip, only if it knows that the sign is clear. */
static LlvmValue translate_zero_extension(Translator *t, const Node *node, LlvmValue value)
{
    LlvmValue wide = llvm_api.BuildCast(t->builder, LLVMZExt, value, t->types[IR_I64], "");
    if (node->inputs[0]->stamp.min >= 0 && llvm_api.IsAInstruction(wide))
        llvm_api.SetNNeg(wide, true);
    return wide;
}

LlvmValue translate_computation(Translator *t, const Node *node)
{
    LLVMBuilderRef b = t->builder;
    LLVMTypeRef type = t->types[node->type];
    LlvmValue in[3] = {0};
    for (uint32_t i = 0; i < node->input_count; i++)
        in[i] = i == 0 && node->op == IR_SELECT ? translate_condition(t, node->inputs[i])
                                                : translate_operand(t, node->inputs[i]);
    if (op_is_shift(node->op)) {
        in[1] = llvm_api.BuildBinOp(b, LLVMAnd, in[1],
                                    translate_integer(t, IR_I32, node->type == IR_I32 ? 31 : 63), "");
        in[1] = llvm_api.BuildCast(b, LLVMZExt, in[1], type, "");
    }
    switch (node->op) {
    case IR_ROTATE_LEFT: return translate_intrinsic(t, "llvm.fshl", type, VALUES(in[0], in[0], in[1]));
    case IR_MULTIPLY_HIGH: return translate_multiply_high(t, LLVMSExt, in[0], in[1]);
    case IR_MULTIPLY_HIGH_UNSIGNED: return translate_multiply_high(t, LLVMZExt, in[0], in[1]);
    case IR_COMPRESS_BITS:
    case IR_EXPAND_BITS: return translate_bit_gathering(t, node, in[0], in[1]);
    case IR_TO_HALF:
    case IR_FROM_HALF: return translate_half(t, node, in[0]);
    case IR_ADD_OVERFLOWS ... IR_MULTIPLY_OVERFLOWS:
        return llvm_api.BuildCast(
            b, LLVMZExt, llvm_api.BuildExtractValue(b, translate_direct(t, node, in), 1, ""), type, "");
    case IR_NEGATE: return llvm_api.BuildFNeg(b, in[0], "");
    case IR_LEADING_ZEROS:
        return translate_intrinsic(t, "llvm.ctlz", type, VALUES(in[0], llvm_api.ConstNull(t->i1)));
    case IR_TRAILING_ZEROS:
        return translate_intrinsic(t, "llvm.cttz", type, VALUES(in[0], llvm_api.ConstNull(t->i1)));
    case IR_EQUAL ... IR_LESS_EQUAL: return translate_comparison(t, node, in[0], in[1]);
    case IR_SELECT: return translate_select(t, in);
    case IR_CONVERT: return translate_cast(t, node, in[0]);
    case IR_EXTEND_BYTE: return translate_recast(t, in[0], 8, LLVMTrunc, LLVMSExt, type);
    case IR_EXTEND_SHORT: return translate_recast(t, in[0], 16, LLVMTrunc, LLVMSExt, type);
    case IR_ZERO_EXTEND: return translate_zero_extension(t, node, in[0]);
    case IR_REINTERPRET: return llvm_api.BuildCast(b, LLVMBitCast, in[0], type, "");
    case IR_ADDRESS_OF: return llvm_api.BuildCast(b, LLVMPtrToInt, in[0], type, "");
    case IR_OBJECT_AT: return llvm_api.BuildCast(b, LLVMIntToPtr, in[0], type, "");
    default: return translate_direct(t, node, in);
    }
}
