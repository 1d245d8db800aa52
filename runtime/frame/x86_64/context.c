#include "runtime/frame/context.h"

#include <string.h>

void context_print(const ucontext_t *context, void print(const char *format, ...))
{
    static const char *const names[] = {
        [REG_R8] = "r8",   [REG_R9] = "r9",   [REG_R10] = "r10", [REG_R11] = "r11",
        [REG_R12] = "r12", [REG_R13] = "r13", [REG_R14] = "r14", [REG_R15] = "r15",
        [REG_RDI] = "rdi", [REG_RSI] = "rsi", [REG_RBP] = "rbp", [REG_RBX] = "rbx",
        [REG_RDX] = "rdx", [REG_RAX] = "rax", [REG_RCX] = "rcx", [REG_RSP] = "rsp",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        print("  %3s=%016llx%s", names[i], context->uc_mcontext.gregs[i], i % 4 == 3 ? "\n" : "");
}

typedef enum OpcodeMap : uint8_t { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A } OpcodeMap;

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

static size_t operand_size(const uint8_t *modrm)
{
    unsigned mode = modrm[0] >> 6;
    bool has_sib = (modrm[0] & 7) == 4;
    unsigned base = modrm[has_sib] & 7;
    size_t displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    return 1 + has_sib + displacement;
}

static size_t immediate_size(OpcodeMap map, uint8_t opcode, uint8_t modrm, bool is_16_bit)
{
    if (map != MAP_PLAIN)
        return map == MAP_0F3A ||
               (map == MAP_0F && is_among(opcode, "\x70\x71\x72\x73\xa4\xac\xba\xc2\xc4\xc6"));
    bool is_test = (modrm >> 3 & 7) == 0;
    if (is_among(opcode, "\x69\x81\xc7") || (opcode == 0xf7 && is_test))
        return is_16_bit ? 2 : 4;
    return is_among(opcode, "\x6b\x80\x83\xc0\xc1\xc6") || (opcode == 0xf6 && is_test);
}

/* Decodes only the instruction's length: prefixes, opcode, ModRM, SIB, displacement and immediate. It knows
 * only instructions whose memory operand is in ModRM form. */
const uint8_t *context_instruction_end(const uint8_t *pc)
{
    bool is_16_bit = false;
    for (; is_among(*pc, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"); pc++)
        is_16_bit |= *pc == 0x66;
    if ((*pc & 0xf0) == 0x40) /* REX */
        pc++;
    OpcodeMap map = read_map(&pc);
    return pc + 1 + operand_size(pc + 1) + immediate_size(map, pc[0], pc[1], is_16_bit);
}
