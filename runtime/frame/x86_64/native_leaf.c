#include "runtime/frame/native_leaf.h"

#include "base/map.h"
#include "base/vector.h"
#include "runtime/frame/x86_64/instruction.h"

#include <string.h>

/* This bounds the compiler's work. The largest of glibc's string functions have fewer. */
enum { MOST_INSTRUCTIONS = 2000 };

typedef enum LeafFlow : uint8_t { FLOW_GOES_ON, FLOW_ENDS, FLOW_REFUSED } LeafFlow;

/* A switch of coroutines loads the stack pointer, and then its return goes to other code. This ignores REX,
 * and so also refuses the same instructions on r12. */
static bool loads_stack_pointer(MachineInstruction instruction)
{
    enum {
        POP_RSP = 0x5c,
        EXCHANGE = 0x87,
        STORE = 0x89,
        LOAD = 0x8b,
        LOAD_ADDRESS = 0x8d,
        EXCHANGE_RSP = 0x94
    };
    enum { RSP = 4, OPERAND_MASK = 0xc7, OPERAND_RSP = 0xc0 | RSP };
    bool is_first = instruction.extension == RSP,
         is_second = (instruction.modrm & OPERAND_MASK) == OPERAND_RSP;
    switch (instruction.opcode) {
    case POP_RSP:
    case EXCHANGE_RSP: return true;
    case EXCHANGE: return is_first || is_second;
    case STORE: return is_second;
    case LOAD:
    case LOAD_ADDRESS: return is_first;
    default: return false;
    }
}

/* Any cycle has a jump that does not go forward. A string instruction is taken to have a REP prefix. */
static bool may_loop(MachineInstruction instruction)
{
    enum { MOVS = 0xa4, CMPS_END = 0xa8, STOS = 0xaa, SCAS_END = 0xb0 };
    uint8_t opcode = instruction.map == MAP_PLAIN ? instruction.opcode : 0;
    return instruction.distance < 0 || (opcode >= MOVS && opcode < CMPS_END) ||
           (opcode >= STOS && opcode < SCAS_END);
}

/* The decoder knows no call, system call or write of a segment register, so few are left to refuse. */
static LeafFlow flow_after(MachineInstruction instruction)
{
    enum { RETURN = 0xc3, JUMP = 0xe9, SHORT_JUMP = 0xeb, MOVE_BYTE = 0xc6, MOVE = 0xc7, GROUP_5 = 0xff };
    enum { UNDEFINED = 0x0b, GROUP_15 = 0xae, GROUP_9 = 0xc7 };
    enum { INCREMENT = 0, DECREMENT = 1, PUSH = 6 };
    unsigned extension = instruction.extension;
    if (!instruction.end || (instruction.map == MAP_PLAIN && loads_stack_pointer(instruction)))
        return FLOW_REFUSED;
    if (instruction.map == MAP_0F) {
        switch (instruction.opcode) {
        case UNDEFINED: return FLOW_ENDS;
        case GROUP_15:                     /* LDMXCSR, WRGSBASE, FXRSTOR and XRSTOR */
        case GROUP_9: return FLOW_REFUSED; /* XRSTORS */
        default: return FLOW_GOES_ON;
        }
    }
    switch (instruction.map == MAP_PLAIN ? instruction.opcode : 0) {
    case RETURN:
    case JUMP:
    case SHORT_JUMP: return FLOW_ENDS;
    case MOVE_BYTE:
    case MOVE: return extension ? FLOW_REFUSED : FLOW_GOES_ON; /* XABORT and XBEGIN */
    case GROUP_5:                                              /* the rest are indirect calls and jumps */
        return extension == INCREMENT || extension == DECREMENT || extension == PUSH ? FLOW_GOES_ON
                                                                                     : FLOW_REFUSED;
    default: return FLOW_GOES_ON;
    }
}

LeafKind native_leaf_kind_within(const uint8_t *function, const uint8_t *start, const uint8_t *end)
{
    SCRATCH_ARENA(arena);
    Map seen = {.arena = &arena};
    VECTOR(const uint8_t *) work = {0};
    ARENA_PUSH(&arena, work, function);
    bool has_loops = false;
    while (work.count) {
        const uint8_t *pc = VECTOR_POP(work);
        if (pc < start || pc >= end || seen.count == MOST_INSTRUCTIONS)
            return LEAF_NONE;
        if (map_get(&seen, (uintptr_t)pc))
            continue;
        map_put(&seen, (uintptr_t)pc, (void *)pc);
        /* From a copy, since what is not code may seem to go on past the end. */
        uint8_t bytes[2 * LONGEST_INSTRUCTION] = {0};
        memcpy(bytes, pc, MIN((size_t)(end - pc), (size_t)LONGEST_INSTRUCTION));
        MachineInstruction instruction = instruction_decode(bytes);
        LeafFlow flow = flow_after(instruction);
        if (flow == FLOW_REFUSED || instruction.end - bytes > MIN(end - pc, (ptrdiff_t)LONGEST_INSTRUCTION))
            return LEAF_NONE;
        has_loops |= may_loop(instruction);
        if (instruction.is_jump)
            ARENA_PUSH(&arena, work, pc + (instruction.end - bytes) + instruction.distance);
        if (flow == FLOW_GOES_ON)
            ARENA_PUSH(&arena, work, pc + (instruction.end - bytes));
    }
    return has_loops ? LEAF_WITH_LOOPS : LEAF_BOUNDED;
}
