#include "jit/quick/x86_64/machine.h"

#include "runtime/code/convention.h"

enum { FLOAT_ARGUMENT_COUNT = 8 };

/* See runtime/code/x86_64/convention.h. A stub puts the thread before the arguments of the function that it
 * calls. */
static const Register java_arguments[] = {R12, R13, R14, R15, RDI, RSI, RDX, RCX, R8, R9, R11, RAX};
static const Register c_arguments[] = {RDI, RSI, RDX, RCX, R8, R9};

Register machine_next_argument(ArgumentCursor *cursor, IrType type)
{
    if (type_is_float(type)) {
        if (cursor->floats < FLOAT_ARGUMENT_COUNT)
            return (Register)(XMM0 + cursor->floats++);
    } else if (cursor->op == IR_CALL_NATIVE || cursor->op == IR_CALL_C) {
        if (cursor->integers < COUNT_OF(c_arguments))
            return c_arguments[cursor->integers++];
    } else if (cursor->op != IR_CALL) {
        uint32_t index = ++cursor->integers;
        REQUIRE(index < COUNT_OF(c_arguments));
        return c_arguments[index];
    } else if (cursor->integers < COUNT_OF(java_arguments)) {
        return java_arguments[cursor->integers++];
    }
    cursor->stacked++;
    return NO_REGISTER;
}

RegisterSet machine_clobbered_by(const Node *call)
{
    if (call->op == IR_CALL || (call->next && call->next->op == IR_CATCH))
        return ALL_REGISTERS;
    if (call->op == IR_CALL_C || call->op == IR_CALL_NATIVE)
        return ALL_REGISTERS & ~(REGISTER_BIT(RBX) | REGISTER_BIT(R12) | REGISTER_BIT(R13) |
                                 REGISTER_BIT(R14) | REGISTER_BIT(R15));
    RegisterSet clobbered = REGISTER_BIT(R10) | (call->type == IR_VOID ? 0 : REGISTER_BIT(RAX));
    for (uint32_t i = 0; i < call->input_count; i++)
        clobbered |= REGISTER_BIT(c_arguments[i + 1]);
    return clobbered;
}

Location machine_location(Register reg)
{
    static const uint8_t dwarf_numbers[] = {[RAX] = 0, [RDX] = 1, [RCX] = 2, [RBX] = 3, [RSI] = 4, [RDI] = 5};
    int64_t number = reg >= XMM0 ? DWARF_XMM0 + reg - XMM0 : reg >= R8 ? reg : dwarf_numbers[reg];
    return (Location){.kind = LOCATION_REGISTER, .value = number};
}

Operand machine_literal(MachineCode *machine, uint64_t bits)
{
    /* A map's key cannot be zero, so the key is ~bits, and the literal of all ones is never shared. */
    Label label = ~bits ? (Label)(uintptr_t)map_get(&machine->literal_labels, ~bits) : 0;
    if (!label) {
        label = assembler_label(&machine->assembler);
        ARENA_PUSH(machine->assembler.arena, machine->literals, (Literal){bits, label});
        if (~bits)
            map_put(&machine->literal_labels, ~bits, (void *)(uintptr_t)label);
    }
    return data_at(label);
}

Operand machine_object(MachineCode *machine, const Node *object)
{
    Label *label = &machine->objects[object->index];
    if (!*label)
        *label = assembler_label(&machine->assembler);
    return data_at(*label);
}

static bool is_float_register(Operand operand)
{
    return operand.kind == OPERAND_REGISTER && operand.base >= XMM0;
}

static void move_to_register(Assembler *assembler, IrType type, Register to, Operand from)
{
    Encoding width = width_of(type);
    if (to < XMM0 && is_float_register(from))
        assemble(assembler, width | X86_MOVD_TO, from.base, in_register(to));
    else if (to < XMM0)
        assemble(assembler, width | X86_MOV, to, from);
    else if (from.kind == OPERAND_REGISTER)
        assemble(assembler, is_float_register(from) ? X86_MOVAPS : width | X86_MOVD, to, from);
    else
        assemble(assembler, (width ? PREFIX_F2 : PREFIX_F3) | SSE_MOV, to, from);
}

void machine_move(MachineCode *machine, IrType type, Operand to, Operand from)
{
    Assembler *assembler = &machine->assembler;
    if (to.kind == OPERAND_REGISTER) {
        if (!is_in_register(from, to.base))
            move_to_register(assembler, type, to.base, from);
    } else if (is_float_register(from)) {
        assemble(assembler, (width_of(type) ? PREFIX_F2 : PREFIX_F3) | SSE_MOV_TO, from.base, to);
    } else if (from.kind == OPERAND_REGISTER) {
        assemble(assembler, width_of(type) | X86_MOV_TO, from.base, to);
    } else {
        move_to_register(assembler, type, SCRATCH, from);
        assemble(assembler, width_of(type) | X86_MOV_TO, SCRATCH, to);
    }
}

void machine_move_constant(MachineCode *machine, Operand to, const Node *constant)
{
    Assembler *assembler = &machine->assembler;
    Encoding width = width_of(constant->type);
    if (constant->op == IR_OBJECT) {
        machine_move(machine, IR_REF, to, machine_object(machine, constant));
    } else if (to.kind == OPERAND_REGISTER && constant->bits == 0) {
        if (is_float_register(to))
            assemble(assembler, X86_XORPS, to.base, to);
        else
            assemble_alu(assembler, ALU_XOR, 0, to, to);
    } else if (is_float_register(to)) {
        machine_move(machine, constant->type, to, machine_literal(machine, (uint64_t)constant->bits));
    } else if (to.kind == OPERAND_REGISTER) {
        assemble_constant(assembler, to.base, width ? constant->bits : (uint32_t)constant->bits);
    } else if (!width || constant->bits == (int32_t)constant->bits) {
        assemble_with_immediate(assembler, width | X86_MOV_IMMEDIATE, 0, to, (int32_t)constant->bits, 4);
    } else {
        assemble_constant(assembler, SCRATCH, constant->bits);
        assemble(assembler, WIDE | X86_MOV_TO, SCRATCH, to);
    }
}

Label machine_place_data(MachineCode *machine, uint32_t object_count)
{
    Assembler *assembler = &machine->assembler;
    assemble_alignment(assembler, sizeof(uint64_t));
    VECTOR_EACH (literal, machine->literals) {
        assembler_bind(assembler, literal->label);
        assemble_bytes(assembler, literal->bits, sizeof literal->bits);
    }
    Label table = assembler_here(assembler);
    for (uint32_t i = 0; i < object_count; i++) {
        if (machine->objects[i])
            assembler_bind(assembler, machine->objects[i]);
        assemble_bytes(assembler, 0, sizeof(Object *));
    }
    return table;
}
