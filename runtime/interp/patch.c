/* runtime/interp/patch.c: quickening, and turning profiling on. */
#include "runtime/interp/patch.h"

#include <pthread.h>

static pthread_mutex_t patch_lock = PTHREAD_MUTEX_INITIALIZER;

/* Pairs with the acquire in cell_op. */
static void patch_op(Op *op, Op replacement)
{
    __atomic_store_n(op, replacement, __ATOMIC_RELEASE);
}

static bool is_unresolved(Op op)
{
    return op == DO_UNRESOLVED || op == DO_CALL_UNRESOLVED || op == DO_NATIVE;
}

void patch_resolved(Decoded *decoded, const Cell *cell, Op op)
{
    size_t index = (size_t)(cell - decoded->cells);
    pthread_mutex_lock(&patch_lock);
    Op *place = cell->op == DO_PROFILE_TYPE ? &decoded->probes[index].op : &decoded->cells[index].op;
    if (is_unresolved(*place))
        patch_op(place, op);
    pthread_mutex_unlock(&patch_lock);
}

/* Of the cells that a bytecode with a profile may have, whether this is the one that does its work. */
static bool is_main_op(Op op)
{
    return op != DO_MOVE && op != DO_CONSTANT && op != DO_GOTO && op != DO_LOOP_COUNTED;
}

static Op profiling_op(Opcode opcode)
{
    if (opcode_has(opcode, OPF_BRANCHES))
        return DO_PROFILE_BRANCH;
    return opcode_has(opcode, OPF_SWITCHES) ? DO_PROFILE_SWITCH : DO_PROFILE_TYPE;
}

static bool lists_arguments(const Decoded *decoded, uint32_t bci)
{
    Instruction instruction = bytecode_read(decoded->code, bci);
    if (!opcode_has(instruction.opcode, OPF_INVOKES))
        return false;
    uint32_t slots = bytecode_stack_effect(decoded->header.method->holder->file, &instruction).pops;
    return call_shape(slots, decoded->frame_size) != ARGUMENT_BLOCK;
}

static void attach_probes(Decoded *decoded, Profile *profile, Probe *probes)
{
    atomic_store_explicit(&decoded->probes, probes, memory_order_release);
    for (uint32_t i = 0; i < decoded->cell_count; i++) {
        uint32_t bci = decoded_bcis(decoded)[i];
        Cell *cell = &decoded->cells[i];
        /* The prologue shares bci 0 with an instruction that cannot have a profile: the stack is empty. */
        const uint32_t *words = bci & DATA_CELL || !is_main_op(cell->op) ? NULL : profile_at(profile, bci);
        if (!words)
            continue;
        probes[i] = (Probe){(uint32_t)(words - profile->words), cell->op, lists_arguments(decoded, bci)};
        patch_op(&cell->op, profiling_op(decoded->code->bytes[bci]));
    }
    atomic_store_explicit(&decoded->entry, ENTRY_PROFILED, memory_order_release);
}

void patch_for_profile(Decoded *decoded)
{
    Method *method = decoded->header.method;
    Profile *profile = method->profile;
    if (!profile || decoded->probes)
        return;
    Probe *probes = class_alloc_metadata(method->holder, decoded->cell_count * sizeof(Probe));
    pthread_mutex_lock(&patch_lock);
    if (!decoded->probes)
        attach_probes(decoded, profile, probes);
    pthread_mutex_unlock(&patch_lock);
}
