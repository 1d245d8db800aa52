/* classfile/bytecode.h: a method's code, and a reader that gives its instructions in one regular form. */
#pragma once
#include "base/basics.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

typedef struct ExceptionHandler {
    uint32_t start, end; /* covers [start, end) */
    uint32_t handler;
    uint16_t catch_type; /* constant-pool index; 0 catches all */
} ExceptionHandler;

typedef struct Bytecode {
    const uint8_t *bytes;
    uint32_t length;
    uint32_t max_locals;
    uint32_t max_stack;
    uint32_t handler_count;
    const ExceptionHandler *handlers;
    const uint16_t *original_bci; /* by bci, in a copy with its subroutines inlined; else NULL */
    /* Set in such a copy if several callers share one subroutine. Its ret then seems to lead back to them
     * all, so an analysis sees paths that never run, and on those a reference may have the wrong class. */
    bool has_false_paths;
} Bytecode;

/* Short and wide forms come out as the plain one: iload_2 as OP_ILOAD with index 2, iconst_m1, bipush and
 * sipush as OP_SIPUSH with a value, ldc_w and ldc2_w as OP_LDC, goto_w as OP_GOTO, jsr_w as OP_JSR, and
 * tableswitch as OP_LOOKUPSWITCH. */
typedef struct Instruction {
    Opcode opcode;
    uint32_t bci;
    uint32_t next;
    uint32_t index;      /* a local, a constant-pool entry, or newarray's BasicType */
    int32_t value;       /* an int constant, an increment, or a count of dimensions */
    uint32_t target;     /* of a branch, or a switch's default */
    uint32_t case_count; /* of a switch */
} Instruction;

typedef struct SwitchCase {
    int32_t key;
    uint32_t target;
} SwitchCase;

/* `code` is well formed, and an instruction starts at `bci`. */
Instruction bytecode_read(const Bytecode *code, uint32_t bci);

/* Cases come in the order of their keys. */
SwitchCase bytecode_switch_case(const Bytecode *code, const Instruction *instruction, uint32_t index);

/* The bytes that the instruction at `bci` takes. The same conditions hold. */
uint32_t bytecode_length_at(const Bytecode *code, uint32_t bci);

/* The type with which a plain load, store or iinc uses its local; TYPE_VOID for other opcodes. */
BasicType bytecode_local_type(Opcode opcode);

typedef struct ClassFile ClassFile;

/* The slots that an instruction pops, and the type of what it pushes: TYPE_VOID for nothing, and for a
 * shuffle. `pushes` counts slots. */
typedef struct StackEffect {
    uint16_t pops;
    uint8_t pushes;
    BasicType result; /* computed */
} StackEffect;

StackEffect bytecode_stack_effect(const ClassFile *file, const Instruction *instruction);
