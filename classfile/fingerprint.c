#include "classfile/fingerprint.h"
#include "base/map.h"
#include "classfile/attribute.h"

static uint64_t mix_text(uint64_t hash, const ClassFile *file, uint32_t index)
{
    Utf8 utf8 = constant_utf8(file, index);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < utf8.length; i++)
        sum = sum * 257 + (uint8_t)utf8.text[i];
    return hash_mix(hash, sum);
}

static uint64_t mix_constant(uint64_t hash, const ClassFile *file, uint32_t index)
{
    ConstantTag tag = constant_tag(file, index);
    hash = hash_mix(hash, tag);
    switch (tag) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: return hash_mix(hash, constant_bits32(file, index));
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return hash_mix(hash, constant_bits64(file, index));
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: return mix_text(hash, file, constant_text_index(file, index));
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF: {
        MemberRef member = constant_member(file, index);
        hash = mix_text(hash, file, constant_text_index(file, member.class_index));
        return mix_text(mix_text(hash, file, member.name_index), file, member.descriptor_index);
    }
    /* What the others mean lies in bootstrap methods, so their place in the pool has to stand for it. */
    default: return hash_mix(hash, index);
    }
}

/* An ldc becomes the longer ldc_w when its constant's index passes 255, which shifts every later bci. So the
 * hash takes branch targets and handlers' ranges as numbers of instructions. */
static const uint16_t *number_instructions(Arena *arena, const Bytecode *code)
{
    uint16_t *numbers = ARENA_ARRAY(arena, uint16_t, code->length + 1);
    uint16_t count = 0;
    for (uint32_t bci = 0; bci < code->length; bci += bytecode_length_at(code, bci))
        numbers[bci] = count++;
    numbers[code->length] = count;
    return numbers;
}

uint32_t fingerprint_of(const ClassFile *file, const MethodInfo *method)
{
    SCRATCH_ARENA(arena);
    Bytecode code = attribute_code(&arena, file, method);
    const uint16_t *numbers = number_instructions(&arena, &code);
    uint64_t hash = method->access & (ACC_STATIC | ACC_SYNCHRONIZED);
    for (uint32_t bci = 0; bci < code.length;) {
        Instruction instruction = bytecode_read(&code, bci);
        hash = hash_mix(hash, (uint64_t)(uint32_t)instruction.value << 32 |
                                  (uint32_t)numbers[instruction.target] << 8 | instruction.opcode);
        hash = opcode_has(instruction.opcode, OPF_POOL) ? mix_constant(hash, file, instruction.index)
                                                        : hash_mix(hash, instruction.index);
        for (uint32_t i = 0; i < instruction.case_count; i++) {
            SwitchCase choice = bytecode_switch_case(&code, &instruction, i);
            hash = hash_mix(hash_mix(hash, (uint32_t)choice.key), numbers[choice.target]);
        }
        bci = instruction.next;
    }
    for (const ExceptionHandler *row = code.handlers; row < code.handlers + code.handler_count; row++) {
        hash =
            hash_mix(hash_mix(hash_mix(hash, numbers[row->start]), numbers[row->end]), numbers[row->handler]);
        hash = mix_constant(hash, file, row->catch_type);
    }
    return hash_word(hash);
}
