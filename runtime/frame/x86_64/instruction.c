#include "runtime/frame/x86_64/instruction.h"

#include <string.h>

/* What follows each opcode, from the maps in volume 2, appendix A of Intel's manual:
 *
 *   .  nothing            m  ModRM                        j  a distance of 8 bits
 *   b  8 bits             B  ModRM and 8 bits             J  a distance of 32 bits
 *   z  16 or 32 bits      Z  ModRM and 16 or 32 bits      t  as B, but as m unless it is TEST
 *   v  16, 32 or 64 bits  ?  not known                    T  as Z, likewise
 */
// clang-format off
static const char plain_operands[] =
    "mmmmbz??mmmmbz??" "mmmmbz??mmmmbz??" "mmmmbz??mmmmbz??" "mmmmbz??mmmmbz??"  /* 00 */
    "????????????????" "................" "???m????zZbB????" "jjjjjjjjjjjjjjjj"  /* 40 */
    "BZ?Bmmmmmmmm?m??" "..........????.." "????....bz......" "bbbbbbbbvvvvvvvv"  /* 80 */
    "BB?.??BZ?.??????" "mmmm????mmmmmmmm" "?????????J?j????" "?????.tT..??.?mm"; /* c0 */
static const char escaped_operands[] =
    "???????????.?m??" "mmmmmmmmmmmmmmmm" "????????mmmmmmmm" "?.??????????????"  /* 00 */
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.??mmmmmm"  /* 40 */
    "JJJJJJJJJJJJJJJJ" "mmmmmmmmmmmmmmmm" "???mBm?????mBmmm" "mm?m??mmm?Bmmmmm"  /* 80 */
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmm?"; /* c0 */
// clang-format on

static_assert(sizeof plain_operands == 256 + 1 && sizeof escaped_operands == 256 + 1);

static bool is_among(uint8_t byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* Passes the escape or the VEX or EVEX prefix, if there is one. */
static OpcodeMap read_map(const uint8_t **cursor)
{
    const uint8_t *at = *cursor;
    switch (at[0]) {
    case 0xc5: *cursor += 2; return MAP_0F;
    case 0xc4: *cursor += 3; return at[1] & 7;
    case 0x62: *cursor += 4; return at[1] & 7;
    case 0x0f: {
        OpcodeMap map = at[1] == 0x38 ? MAP_0F38 : at[1] == 0x3a ? MAP_0F3A : MAP_0F;
        *cursor += map == MAP_0F ? 1 : 2;
        return map;
    }
    default: return MAP_PLAIN;
    }
}

static char operands_of(OpcodeMap map, uint8_t opcode, bool is_vector)
{
    enum { MAP_HALF_FLOATS = 5, MAP_MORE_HALF_FLOATS = 6 };
    switch ((unsigned)map) {
    case MAP_PLAIN: return is_vector ? '?' : plain_operands[opcode];
    case MAP_0F: return is_vector && (opcode == 0x78 || opcode == 0x79) ? 'm' : escaped_operands[opcode];
    case MAP_0F3A: return 'B';
    case MAP_0F38:
    case MAP_HALF_FLOATS:
    case MAP_MORE_HALF_FLOATS: return 'm';
    default: return '?';
    }
}

/* With the SIB byte and the displacement. */
static size_t modrm_size(const uint8_t *modrm)
{
    unsigned mode = modrm[0] >> 6;
    if (mode == 3)
        return 1;
    bool has_sib = (modrm[0] & 7) == 4;
    unsigned base = modrm[has_sib] & 7;
    size_t displacement = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    return 1 + has_sib + displacement;
}

MachineInstruction instruction_decode(const uint8_t *pc)
{
    const uint8_t *start = pc;
    size_t operand_size = 4;
    for (; pc - start < LONGEST_INSTRUCTION && is_among(*pc, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3");
         pc++)
        operand_size = *pc == 0x66 ? 2 : operand_size;
    if ((*pc & 0xf0) == 0x40) /* REX */
        operand_size = *pc++ & 8 ? 8 : operand_size;
    bool is_vector = is_among(*pc, "\x62\xc4\xc5");
    MachineInstruction instruction = {.map = read_map(&pc)};
    instruction.opcode = *pc++;
    char operands = operands_of(instruction.map, instruction.opcode, is_vector);
    if (is_among((uint8_t)operands, "mBZtT")) {
        instruction.modrm = *pc;
        instruction.extension = *pc >> 3 & 7;
        pc += modrm_size(pc);
    }
    bool is_test = instruction.extension <= 1;
    instruction.is_jump = operands == 'j' || operands == 'J';
    switch (operands) {
    case '?': return instruction;
    case 'b':
    case 'B': pc++; break;
    case 't': pc += is_test; break;
    case 'z':
    case 'Z': pc += MIN(operand_size, sizeof(int32_t)); break;
    case 'T': pc += is_test ? MIN(operand_size, sizeof(int32_t)) : 0; break;
    case 'v': pc += operand_size; break;
    case 'j': instruction.distance = (int32_t)(int8_t)*pc++; break;
    case 'J':
        memcpy(&instruction.distance, pc, sizeof instruction.distance);
        pc += sizeof instruction.distance;
        break;
    default: break;
    }
    instruction.end = pc;
    return instruction;
}
