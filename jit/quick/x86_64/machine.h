/* jit/quick/x86_64/machine.h: what the allocator needs of the machine: its registers, and moving values. */
#pragma once
#include "base/map.h"
#include "jit/ir/graph.h"
#include "jit/quick/x86_64/assembler.h"

typedef uint32_t RegisterSet;

#define REGISTER_BIT(reg) ((RegisterSet)1 << (reg))
#define EACH_REGISTER(reg, set)               \
    for (RegisterSet reg##_rest = (set), reg; \
         reg##_rest && (reg = (Register)__builtin_ctz(reg##_rest), true); reg##_rest &= reg##_rest - 1)

/* These are never allocated. Any move to memory, and any node's own instructions, may use them. */
#define SCRATCH R11
#define FLOAT_SCRATCH XMM15
#define FRAME_POINTER RBP

enum : RegisterSet {
    INTEGER_REGISTERS = 0xffff & ~(REGISTER_BIT(RSP) | REGISTER_BIT(FRAME_POINTER) | REGISTER_BIT(SCRATCH)),
    FLOAT_REGISTERS = 0xffff0000 & ~REGISTER_BIT(FLOAT_SCRATCH),
    ALL_REGISTERS = INTEGER_REGISTERS | FLOAT_REGISTERS,
};

static inline RegisterSet registers_for(IrType type)
{
    return type_is_float(type) ? FLOAT_REGISTERS : INTEGER_REGISTERS;
}

static inline Register result_register(IrType type)
{
    return type_is_float(type) ? XMM0 : RAX;
}

/* Of an integer instruction, and of a scalar SSE one. */
static inline Encoding width_of(IrType type)
{
    return type == IR_I32 || type == IR_F32 ? 0 : WIDE;
}

static inline Encoding precision_of(IrType type)
{
    return type == IR_F32 ? PREFIX_F3 : PREFIX_F2;
}

static inline bool fits_immediate(const Node *node)
{
    return node->op == IR_CONSTANT && !type_is_float(node->type) && node->bits == (int32_t)node->bits;
}

/* Hands out the places of a call's arguments, in order. {.op = IR_CALL} starts those of a Java method. */
typedef struct ArgumentCursor {
    IrOp op;
    uint32_t integers, floats, stacked;
} ArgumentCursor;

/* NO_REGISTER if it is on the stack, where it is then the last of `stacked`. */
Register machine_next_argument(ArgumentCursor *cursor, IrType type);

/* The registers that a call may change, those of its arguments included. */
RegisterSet machine_clobbered_by(const Node *call);

Location machine_location(Register reg);

typedef struct Literal {
    uint64_t bits;
    Label label;
} Literal;

/* Code, and the data that will follow it. */
typedef struct MachineCode {
    Assembler assembler;
    Label *objects; /* by index; 0 until one is used */
    VECTOR(Literal) literals;
    Map literal_labels;
} MachineCode;

/* Memory that holds a number, or an IR_OBJECT. */
Operand machine_literal(MachineCode *machine, uint64_t bits);
Operand machine_object(MachineCode *machine, const Node *object);

/* Between registers of either kind and memory. An IR_I32 that lands in a register has its upper half zero.
 * It leaves the flags alone. */
void machine_move(MachineCode *machine, IrType type, Operand to, Operand from);

/* Of a floating node. It may change the flags. */
void machine_move_constant(MachineCode *machine, Operand to, const Node *constant);

/* Ends the code with its data, and returns the label of the table of objects. */
Label machine_place_data(MachineCode *machine, uint32_t object_count);
