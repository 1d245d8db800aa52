/* runtime/frame/x86_64/instruction.h: finding an instruction's opcode and its length.
 *
 * It knows the instructions that compute, move data and branch, from the general ones to AVX-512. It reads no
 * byte past the instruction, and is safe in a signal handler.
 */
#pragma once
#include "base/basics.h"

enum { LONGEST_INSTRUCTION = 15 };

typedef enum OpcodeMap : uint8_t { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A } OpcodeMap;

typedef struct MachineInstruction {
    const uint8_t *end; /* NULL if the instruction is not one that is known */
    bool is_jump;       /* a direct one, with or without a condition */
    int32_t distance;   /* of a jump, from its end */
    OpcodeMap map;
    uint8_t opcode;
    uint8_t modrm;     /* 0 if it has none */
    uint8_t extension; /* the middle field of that: a register, or more of the opcode */
} MachineInstruction;

MachineInstruction instruction_decode(const uint8_t *pc);
