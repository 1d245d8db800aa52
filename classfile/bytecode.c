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

/* The short forms of the five types come in runs of four. */
static void expand_short_form(Instruction *instruction, Opcode first_short, Opcode first_plain)
{
    uint32_t position = instruction->opcode - first_short;
    instruction->opcode = (Opcode)(first_plain + position / 4);
    instruction->index = position % 4;
}

static void set_int_constant(Instruction *instruction, int32_t value)
{
    instruction->opcode = OP_SIPUSH;
    instruction->value = value;
}

Instruction bytecode_read(const Bytecode *code, uint32_t bci)
{
    const uint8_t *at = code->bytes + bci;
    Instruction read = {.opcode = at[0], .bci = bci, .next = bci + bytecode_length_at(code, bci)};
    switch (read.opcode) {
    case OP_ICONST_M1 ... OP_ICONST_5: set_int_constant(&read, read.opcode - OP_ICONST_0); break;
    case OP_BIPUSH: set_int_constant(&read, (int8_t)at[1]); break;
    case OP_SIPUSH: set_int_constant(&read, (int16_t)read_u16(at + 1)); break;
    case OP_ILOAD_0 ... OP_ALOAD_3: expand_short_form(&read, OP_ILOAD_0, OP_ILOAD); break;
    case OP_ISTORE_0 ... OP_ASTORE_3: expand_short_form(&read, OP_ISTORE_0, OP_ISTORE); break;
    case OP_LDC:
    case OP_ILOAD ... OP_ALOAD:
    case OP_ISTORE ... OP_ASTORE:
    case OP_RET:
    case OP_NEWARRAY: read.index = at[1]; break;
    case OP_LDC_W:
    case OP_LDC2_W: read.opcode = OP_LDC; [[fallthrough]];
    case OP_GETSTATIC ... OP_NEW:
    case OP_ANEWARRAY:
    case OP_CHECKCAST:
    case OP_INSTANCEOF: read.index = read_u16(at + 1); break;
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
    case OP_IFEQ ... OP_JSR:
    case OP_IFNULL:
    case OP_IFNONNULL: read.target = bci + (uint32_t)(int16_t)read_u16(at + 1); break;
    case OP_GOTO_W:
    case OP_JSR_W:
        read.opcode = read.opcode == OP_GOTO_W ? OP_GOTO : OP_JSR;
        read.target = bci + read_u32(at + 1);
        break;
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH:
        read.opcode = OP_LOOKUPSWITCH;
        read.target = bci + read_u32(switch_operands(code, bci));
        read.case_count = switch_case_count(code, bci);
        break;
    default: break;
    }
    return read;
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
    return (StackEffect){(uint16_t)pops, basic_types[result].slots, basic_types[result].computed};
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
        return effect_of(basic_types[descriptor_type(descriptor)].slots + (opcode == OP_PUTFIELD), TYPE_VOID);
    default:
        bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
        return effect_of(descriptor_parameter_slots(descriptor) + has_receiver,
                         descriptor_type(descriptor_result(descriptor)));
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
