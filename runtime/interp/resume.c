/* runtime/interp/resume.c: puts each of a deoptimized frame's values where the decoded form expects it. */
#include "runtime/interp/resume.h"
#include "runtime/interp/decode.h"
#include "runtime/interp/patch.h"
#include "runtime/model/version.h"
#include "runtime/thread/stack.h"

#include <stdlib.h>
#include <string.h>

static void put_operand(InterpretedFrame *frame, const Placement *placement, uint32_t position, Slot value)
{
    if (position < placement->depth && placement->stack[position].kind == PLACE_SLOT)
        frame->slots[placement->stack[position].slot] = value;
}

/* A million parked threads may all leave the same code at the same place, so the decoder's answer is kept. */
static Placement placement_at(Decoded *decoded, uint32_t bci)
{
    const Placement *known = shared_map_get(&decoded->placements, bci + 1);
    if (known)
        return *known;
    SCRATCH_ARENA(arena);
    Method *method = decoded->header.method;
    Placement placement = decode_placement_at_bci(&arena, method, bci);
    Placement *kept = method_alloc_metadata(method, sizeof *kept + placement.depth * sizeof(Place));
    *kept = placement;
    kept->stack = (Place *)(kept + 1);
    for (uint32_t i = 0; i < placement.depth; i++)
        kept->stack[i] = placement.stack[i];
    return *(const Placement *)shared_map_add(&decoded->placements, method->version->space, bci + 1, kept);
}

static void fill_locals(InterpretedFrame *frame, const ResumedFrame *resumed)
{
    Decoded *decoded = decoded_form(resumed->method);
    patch_for_profile(decoded);
    frame->decoded = decoded;
    frame->lock_floor = resumed->lock_floor;
    /* Compiled code has dropped the dead locals, but the collector may read them here. */
    memset(frame->slots, 0, (decoded->frame_size - FRAME_HEADER_SLOTS) * sizeof(Slot));
    for (uint32_t i = 0; i < resumed->value_count; i++)
        if (resumed->values[i].slot < decoded->code->max_locals)
            frame->slots[resumed->values[i].slot] = resumed->values[i].value;
}

/* Must follow fill_locals, because the decoder may have placed an operand in a local. Either the operand is
 * that local's value, or it is a result that was written there ahead of its store. In both cases the
 * operand's value is the one that the slot needs. */
static void fill_operands(InterpretedFrame *frame, const ResumedFrame *resumed, const Placement *placement)
{
    uint32_t max_locals = frame->decoded->code->max_locals;
    for (uint32_t i = 0; i < resumed->value_count; i++)
        if (resumed->values[i].slot >= max_locals)
            put_operand(frame, placement, resumed->values[i].slot - max_locals, resumed->values[i].value);
}

static void resume_in_call(InterpretedFrame *frame, const ResumedFrame *resumed)
{
    Placement placement = placement_at(frame->decoded, resumed->bci);
    fill_operands(frame, resumed, &placement);
    /* Only moves of its arguments come before the call. */
    uint32_t data_cell = placement.cell;
    while (!(decoded_bcis(frame->decoded)[data_cell] & DATA_CELL))
        data_cell++;
    frame->at = &frame->decoded->cells[data_cell];
}

static void resume_innermost(Machine *m, const ResumedFrames *frames)
{
    const ResumedFrame *resumed = &frames->frames[frames->count - 1];
    Instruction instruction = bytecode_read(m->frame->decoded->code, resumed->bci);
    bool is_after = frames->resumption == RESUME_AFTER;
    Placement placement = placement_at(m->frame->decoded, is_after ? instruction.next : resumed->bci);
    fill_operands(m->frame, resumed, &placement);
    uint32_t pushes =
        is_after ? bytecode_stack_effect(resumed->method->version->file, &instruction).pushes : 0;
    if (pushes)
        put_operand(m->frame, &placement, placement.depth - pushes, frames->result);
    /* Compiled code that leaves a loop to change tier sets the countdown below zero. Such a frame resumes at
     * the loop's back edge, so that it asks at once for this loop's code, and not at an inner loop for that
     * one's. Any other frame resumes at the instruction itself: it must first get past whatever its code
     * could not do, or it would enter the same code and fail again. */
    const Cell *cell = &m->frame->decoded->cells[placement.cell];
    const Cell *back_edge =
        resumed->method->countdown < 0 ? patch_back_edge_to(m->frame->decoded, cell) : NULL;
    move_to(m, back_edge ? back_edge : cell);
    if (placement.accumulated != NO_SLOT)
        accumulate_as_any_type(m, slot_at(m, placement.accumulated)->bits);
}

/* The frames exist already, as compiled ones, so it is too late for a StackOverflowError. */
static void commit_stack(const Machine *m, const ResumedFrames *frames)
{
    const InterpretedFrame *end = m->frame;
    for (uint32_t i = 0; i < frames->count; i++)
        end = frame_after(end, decoded_form(frames->frames[i].method)->frame_size);
    if (!stack_commit_frames(m->thread, end))
        FATAL("no memory is left for the frames of a deoptimization");
}

Handler *resume_frames(Machine *m, const ResumedFrames *frames)
{
    commit_stack(m, frames);
    const ResumedFrame *innermost = &frames->frames[frames->count - 1];
    for (const ResumedFrame *resumed = frames->frames; resumed != innermost; resumed++) {
        fill_locals(m->frame, resumed);
        resume_in_call(m->frame, resumed);
        InterpretedFrame *callee = frame_after(m->frame, m->frame->decoded->frame_size);
        callee->caller = m->frame;
        callee->return_to = m->frame->at;
        m->frame = callee;
    }
    fill_locals(m->frame, innermost);
    if (m->thread->exception)
        publish_at(m, unwinding_at(innermost->bci));
    else
        resume_innermost(m, frames);
    free(frames->storage);
    return m->thread->exception ? slow_unwind : NULL;
}
