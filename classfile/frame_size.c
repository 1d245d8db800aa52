#include "classfile/frame_size.h"
#include "classfile/flow.h"

void frame_size_fit_locals(Bytecode *code)
{
    for (uint32_t bci = 0; bci < code->length;) {
        Instruction instruction = bytecode_read(code, bci);
        BasicType type = bytecode_local_type(instruction.opcode);
        if (type != TYPE_VOID)
            code->max_locals = MAX(code->max_locals, instruction.index + descriptor_basic_types[type].slots);
        bci = instruction.next;
    }
}

void frame_size_fit_stack(Bytecode *code, const ClassFile *file)
{
    SCRATCH_ARENA(arena);
    const Flow *flow = flow_analyse(&arena, file, code);
    for (const FlowBlock *block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        uint32_t depth = block->stack_depth;
        for (uint32_t bci = block->start; block->is_reachable && bci < block->end;) {
            code->max_stack = MAX(code->max_stack, depth);
            Instruction instruction = bytecode_read(code, bci);
            StackEffect effect = bytecode_stack_effect(file, &instruction);
            depth += effect.pushes - effect.pops;
            bci = instruction.next;
        }
    }
}
