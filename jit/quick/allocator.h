/* jit/quick/allocator.h: a linear scan that gives out registers as the code is emitted.
 *
 * A value is spilled only where it has to be, and comes back to any register at its next use. The first
 * predecessor to reach a block decides where its values are, and the others move theirs to match. Cold blocks
 * come last, so it is they that pay for their calls.
 *
 * (1) Every live value is in a register, or is spilled, or both; no other value is either.
 * (2) A value has one slot for all its life.
 * (3) A register that a step has been given is its own until the step ends.
 *
 * Any of these functions may emit moves. Only those that load a constant can change the flags.
 */
#pragma once
#include "jit/quick/schedule.h"

typedef struct RegisterPlacement {
    Value *holders[REGISTER_COUNT]; /* of the occupied registers */
    RegisterSet occupied;
    Bitset spilled;
} RegisterPlacement;

/* One of several that happen at once. */
typedef struct Move {
    Operand to;
    Operand from;
    const Node *node; /* whose value it is. If that is floating, there is no `from` */
} Move;

/* The moves that are yet to be made to and from one register or slot. */
typedef struct Traffic {
    Move *writer;
    uint32_t readers;
} Traffic;

typedef struct Allocator {
    Schedule *schedule;
    MachineCode *machine;
    RegisterPlacement now;
    RegisterPlacement **entries; /* by Block.order, for a block with several predecessors */
    RegisterPlacement **exits;   /* and for one with several successors */
    const Block *block;
    Bitset live_out;
    uint32_t position;
    RegisterSet locked;
    VECTOR(Bitset) slots; /* the positions at which each is taken */
    uint32_t next_probe;  /* the slot at which a large frame is searched next */
    VECTOR(Move) moves;
    VECTOR(Traffic) traffic; /* by register, then by slot */
} Allocator;

Allocator allocator_new(Schedule *schedule, MachineCode *machine);

/* ---- Blocks and steps ---- */

/* One of its predecessors has been emitted. */
void allocator_begin_block(Allocator *allocator, const Block *block);
/* Before the jump that ends the block: sets the phis of its one successor, and puts all where that has it. */
void allocator_leave_for(Allocator *allocator, const Block *successor);
void allocator_end_block(Allocator *allocator);

void allocator_begin_step(Allocator *allocator, uint32_t index);
void allocator_end_step(Allocator *allocator);

/* ---- Operands and results. A node may be floating ---- */

Register allocator_use(Allocator *allocator, const Node *node);
/* Where a node that is not floating is: its register, or else its slot. */
Operand allocator_use_in_place(Allocator *allocator, const Node *node);
/* Copies it to a register that the step has been given. */
void allocator_copy(Allocator *allocator, Register to, const Node *node);
Register allocator_temporary(Allocator *allocator, IrType type);
/* Empties particular registers and gives them to the step, before it has asked for any other. */
void allocator_reserve(Allocator *allocator, RegisterSet registers);

/* A register for the result, which may be that of an operand that dies here. Ask for the operands first. */
Register allocator_define(Allocator *allocator, const Node *node);
/* One that starts out holding `source`, and is no other operand's. */
Register allocator_define_from(Allocator *allocator, const Node *node, const Node *source);
/* The result is in a register that holds no live value. */
void allocator_define_in(Allocator *allocator, const Node *node, Register reg);
/* Or it is in a slot that is its own, at `offset` from the frame pointer. */
void allocator_define_spilled(Allocator *allocator, const Node *node, int32_t offset);

/* Whether the node is in a register that the result may take. */
bool allocator_can_overwrite(const Allocator *allocator, const Node *node);

/* ---- Calls ---- */

/* Makes what outlives the call safe from it, but leaves the arguments to be read. If the heap may move, no
 * register is safe for a reference. */
void allocator_save(Allocator *allocator, RegisterSet clobbered, bool heap_may_move);
/* Once the arguments are in place: forgets them, and the registers that were not safe. */
void allocator_clobber(Allocator *allocator, RegisterSet clobbered, bool heap_may_move);

/* Notes a move, and makes all that have been noted. */
void allocator_add_move(Allocator *allocator, Operand to, const Node *node);
void allocator_make_moves(Allocator *allocator);

/* ---- For the allocator's own files ---- */

static inline bool allocator_is_spilled(const Allocator *allocator, const Value *value)
{
    return bitset_has(allocator->now.spilled, value->number);
}

/* Gives it one, if it has none yet. */
Operand allocator_slot(Allocator *allocator, Value *value);
void allocator_spill(Allocator *allocator, Value *value);
void allocator_assign(Allocator *allocator, Value *value, Register reg);
void allocator_vacate(Allocator *allocator, Register reg);
/* Of `choices`, which is not empty, the one that suits `value` best. */
Register allocator_prefer(const Value *value, RegisterSet choices);
