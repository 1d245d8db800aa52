#include "classfile/bytecode.h"
#include "classfile/class_file.h"

const OpcodeInfo opcode_info[256] = {
#define X(name, code, ...) [code] = {#name, __VA_ARGS__},
    OPCODES(X)
#undef X
};

Mnemonic opcode_mnemonic(Opcode opcode)
{
    Mnemonic mnemonic;
    for (size_t i = 0; i < sizeof mnemonic.text; i++) {
        char letter = opcode_info[opcode].name[i];
        mnemonic.text[i] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    return mnemonic;
}

static int32_t read_s32(const uint8_t *at)
{
    return (int32_t)read_u32(at);
}

/* A switch's operands are aligned from the start of the code. They begin with its default. */
static const uint8_t *switch_operands(const Bytecode *code, uint32_t bci)
{
    return code->bytes + align_up(bci + 1, 4);
}

static uint32_t switch_case_count(const Bytecode *code, uint32_t bci)
{
    const uint8_t *operands = switch_operands(code, bci);
    if (code->bytes[bci] == OP_LOOKUPSWITCH)
        return read_u32(operands + 4);
    return read_u32(operands + 8) - read_u32(operands + 4) + 1;
}

uint32_t bytecode_length_at(const Bytecode *code, uint32_t bci)
{
    Opcode opcode = code->bytes[bci];
    if (LIKELY(opcode_info[opcode].length))
        return opcode_info[opcode].length;
    if (opcode == OP_WIDE)
        return code->bytes[bci + 1] == OP_IINC ? 6 : 4;
    uint32_t header = (uint32_t)(switch_operands(code, bci) - code->bytes) - bci;
    uint32_t count = switch_case_count(code, bci);
    return header + (opcode == OP_TABLESWITCH ? 12 + 4 * count : 8 + 8 * count);
}

/* A row of the table by which bytecode_read decodes the common instructions with masks alone. A switch on the
 * opcode would often be mispredicted. */
typedef struct Reading {
    Opcode opcode;     /* the plain form */
    uint8_t length;    /* 0 if the instruction is not one of them */
    uint8_t high, low; /* where its operand's bytes are */
    uint16_t index_mask;
    uint8_t index;
    int8_t value;
    uint32_t target_mask;
} Reading;

#define AMONG(code, first, last) ((code) >= OP_##first && (code) <= OP_##last)

/* The short forms of the five types come in runs of four. */
#define PLAIN_OPCODE(code)                                                      \
    (AMONG(code, ICONST_M1, ICONST_5)  ? OP_SIPUSH                              \
     : AMONG(code, LDC_W, LDC2_W)      ? OP_LDC                                 \
     : AMONG(code, ILOAD_0, ALOAD_3)   ? OP_ILOAD + ((code) - OP_ILOAD_0) / 4   \
     : AMONG(code, ISTORE_0, ASTORE_3) ? OP_ISTORE + ((code) - OP_ISTORE_0) / 4 \
                                       : (code))
#define IMPLIED_INDEX(code)                                         \
    (AMONG(code, ILOAD_0, ALOAD_3)     ? ((code) - OP_ILOAD_0) % 4  \
     : AMONG(code, ISTORE_0, ASTORE_3) ? ((code) - OP_ISTORE_0) % 4 \
                                       : 0)
#define IS_UNUSUAL(code)                                                                \
    (AMONG(code, BIPUSH, SIPUSH) || (code) == OP_IINC || (code) == OP_MULTIANEWARRAY || \
     AMONG(code, GOTO_W, JSR_W))

static const Reading readings[256] = {
#define X(name, code, size, pops, pushes, takes, gives, flags)                      \
    [code] = {.opcode = PLAIN_OPCODE(code),                                         \
              .length = IS_UNUSUAL(code) ? 0 : (size),                              \
              .high = (size) > 1,                                                   \
              .low = (size) > 2 ? 2 : (size) > 1,                                   \
              .index_mask = (size) == 2          ? UINT8_MAX                        \
                            : (flags) & OPF_POOL ? UINT16_MAX                       \
                                                 : 0,                               \
              .index = IMPLIED_INDEX(code),                                         \
              .value = AMONG(code, ICONST_M1, ICONST_5) ? (code) - OP_ICONST_0 : 0, \
              .target_mask = (flags) & OPF_BRANCHES ? UINT32_MAX : 0},
    OPCODES(X)
#undef X
};

static Instruction read_unusual(const Bytecode *code, uint32_t bci)
{
    const uint8_t *at = code->bytes + bci;
    Instruction read = {.opcode = at[0], .bci = bci, .next = bci + bytecode_length_at(code, bci)};
    switch (read.opcode) {
    case OP_BIPUSH:
        read.opcode = OP_SIPUSH;
        read.value = at[1] - (at[1] & 0x80) * 2;
        break;
    case OP_SIPUSH: read.value = (int16_t)read_u16(at + 1); break;
    case OP_MULTIANEWARRAY:
        read.index = read_u16(at + 1);
        read.value = at[3];
        break;
    case OP_IINC:
        read.index = at[1];
        read.value = at[2] - (at[2] & 0x80) * 2;
        break;
    case OP_WIDE:
        read.opcode = at[1];
        read.index = read_u16(at + 2);
        read.value = read.opcode == OP_IINC ? (int16_t)read_u16(at + 4) : 0;
        break;
    case OP_GOTO_W:
    case OP_JSR_W:
        read.opcode = read.opcode == OP_GOTO_W ? OP_GOTO : OP_JSR;
        read.target = bci + read_u32(at + 1);
        break;
    default:
        read.opcode = OP_LOOKUPSWITCH;
        read.target = bci + read_u32(switch_operands(code, bci));
        read.case_count = switch_case_count(code, bci);
        break;
    }
    return read;
}

Instruction bytecode_read(const Bytecode *code, uint32_t bci)
{
    const uint8_t *at = code->bytes + bci;
    Reading how = readings[*at];
    if (UNLIKELY(!how.length))
        return read_unusual(code, bci);
    uint32_t operand = (uint32_t)at[how.high] << 8 | at[how.low];
    return (Instruction){.opcode = how.opcode,
                         .bci = bci,
                         .next = bci + how.length,
                         .index = (operand & how.index_mask) + how.index,
                         .value = how.value,
                         .target = (bci + (uint32_t)(int16_t)operand) & how.target_mask};
}

SwitchCase bytecode_switch_case(const Bytecode *code, const Instruction *instruction, uint32_t index)
{
    ASSERT(index < instruction->case_count);
    uint32_t bci = instruction->bci;
    const uint8_t *operands = switch_operands(code, bci);
    if (code->bytes[bci] == OP_TABLESWITCH)
        return (SwitchCase){read_s32(operands + 4) + (int32_t)index,
                            bci + read_u32(operands + 12 + (size_t)4 * index)};
    const uint8_t *pair = operands + 8 + (size_t)8 * index;
    return (SwitchCase){read_s32(pair), bci + read_u32(pair + 4)};
}

static StackEffect effect_of(uint32_t pops, BasicType result)
{
    return (StackEffect){(uint16_t)pops, descriptor_basic_types[result].slots,
                         descriptor_basic_types[result].computed};
}

static BasicType loaded_type(const ClassFile *file, uint32_t index)
{
    switch (constant_tag(file, index)) {
    case CONSTANT_INTEGER: return TYPE_INT;
    case CONSTANT_FLOAT: return TYPE_FLOAT;
    case CONSTANT_LONG: return TYPE_LONG;
    case CONSTANT_DOUBLE: return TYPE_DOUBLE;
    case CONSTANT_DYNAMIC: return descriptor_type(constant_member_descriptor(file, index));
    default: return TYPE_OBJECT;
    }
}

static StackEffect member_effect(Opcode opcode, const char *descriptor)
{
    switch (opcode) {
    case OP_GETSTATIC:
    case OP_GETFIELD: return effect_of(opcode == OP_GETFIELD, descriptor_type(descriptor));
    case OP_PUTSTATIC:
    case OP_PUTFIELD:
        return effect_of(descriptor_basic_types[descriptor_type(descriptor)].slots + (opcode == OP_PUTFIELD),
                         TYPE_VOID);
    default:
        bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
        MethodShape shape = descriptor_shape(descriptor);
        return effect_of(shape.parameter_slots + has_receiver, descriptor_type(shape.result));
    }
}

StackEffect bytecode_stack_effect(const ClassFile *file, const Instruction *instruction)
{
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    if (info->pops != EFFECT_VARIES) {
        bool is_typed = info->pushes && !(info->flags & OPF_SHUFFLES);
        return (StackEffect){(uint16_t)info->pops, (uint8_t)info->pushes,
                             is_typed ? descriptor_type(info->gives) : TYPE_VOID};
    }
    if (instruction->opcode == OP_LDC)
        return effect_of(0, loaded_type(file, instruction->index));
    if (instruction->opcode == OP_MULTIANEWARRAY)
        return effect_of((uint32_t)instruction->value, TYPE_OBJECT);
    return member_effect(instruction->opcode, constant_member_descriptor(file, instruction->index));
}

BasicType bytecode_local_type(Opcode opcode)
{
    const OpcodeInfo *info = &opcode_info[opcode];
    if (info->flags & (OPF_LOADS | OPF_STORES))
        return descriptor_type(info->flags & OPF_LOADS ? info->gives : info->takes);
    return opcode == OP_IINC ? TYPE_INT : TYPE_VOID;
}
