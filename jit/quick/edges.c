/* The allocator between blocks: where values are as a block begins, and the moves that put them there. */
#include "jit/ir/cfg.h"
#include "jit/quick/allocator.h"

/* A loop keeps this many registers of each kind for the values that it computes. Chosen, not measured. */
enum { SPARE_REGISTERS = 3 };

/* A loop that makes a call in more than this share of its trips starts with nothing but phis in registers,
 * since the calls would have the rest reloaded anyway. Chosen, not measured. */
#define CALLING_SHARE 0.4F

static bool is_same_place(Operand a, Operand b)
{
    return a.kind == b.kind && a.base == b.base && a.value == b.value;
}

void allocator_add_move(Allocator *allocator, Operand to, const Node *node)
{
    Move move = {to, node_is(node, IS_FLOATING) ? immediate(0) : allocator_use_in_place(allocator, node),
                 node};
    if (!is_same_place(move.to, move.from))
        ARENA_PUSH(allocator->schedule->graph->arena, allocator->moves, move);
}

/* Of a register or a spill slot. NULL for anything else, which no move writes. */
static Traffic *traffic_at(const Allocator *allocator, Operand place)
{
    if (place.kind == OPERAND_REGISTER)
        return &allocator->traffic.at[place.base];
    bool is_slot = place.kind == OPERAND_MEMORY && place.value < 0;
    return is_slot ? &allocator->traffic.at[REGISTER_COUNT - 1 + (uint32_t)-place.value / sizeof(Slot)]
                   : NULL;
}

/* Makes the move unless its destination is still to be read, and then any that was waiting only for it. */
static void make_chain(Allocator *allocator, Move *move)
{
    while (move) {
        Traffic *to = traffic_at(allocator, move->to), *from = traffic_at(allocator, move->from);
        if (to->writer != move || to->readers)
            return;
        if (move->from.kind == OPERAND_IMMEDIATE)
            machine_move_constant(allocator->machine, move->to, move->node);
        else
            machine_move(allocator->machine, move->node->type, move->to, move->from);
        to->writer = NULL;
        move = from && --from->readers == 0 ? from->writer : NULL;
    }
}

/* Setting one value aside frees the moves of its cycle. */
static void break_cycle(Allocator *allocator, Move *move, bool scratch_is_taken)
{
    Operand aside =
        in_register(scratch_is_taken || type_is_float(move->node->type) ? FLOAT_SCRATCH : SCRATCH);
    machine_move(allocator->machine, move->node->type, aside, move->from);
    Traffic *from = traffic_at(allocator, move->from);
    from->readers--;
    move->from = aside;
    traffic_at(allocator, aside)->readers++;
    make_chain(allocator, from->writer);
}

void allocator_make_moves(Allocator *allocator)
{
    while (allocator->traffic.count < REGISTER_COUNT + allocator->slots.count)
        ARENA_PUSH(allocator->schedule->graph->arena, allocator->traffic, (Traffic){0});
    bool scratch_is_taken = false;
    VECTOR_EACH (move, allocator->moves) {
        scratch_is_taken |= is_in_register(move->to, SCRATCH) ||
                            (move->to.kind != OPERAND_REGISTER && move->from.kind != OPERAND_REGISTER);
        ASSERT(!traffic_at(allocator, move->to)->writer);
        traffic_at(allocator, move->to)->writer = move;
        Traffic *from = traffic_at(allocator, move->from);
        if (from)
            from->readers++;
    }
    VECTOR_EACH (move, allocator->moves)
        make_chain(allocator, move);
    /* All that are left form cycles. */
    VECTOR_EACH (move, allocator->moves)
        if (traffic_at(allocator, move->to)->writer)
            break_cycle(allocator, move, scratch_is_taken);
    allocator->moves.count = 0;
}

static RegisterPlacement *copy_of_now(const Allocator *allocator)
{
    Arena *arena = allocator->schedule->graph->arena;
    RegisterPlacement *copy = arena_copy(arena, &allocator->now, sizeof *copy);
    copy->spilled.words = arena_copy(arena, copy->spilled.words, copy->spilled.word_count * sizeof(uint64_t));
    return copy;
}

static void keep_only(RegisterPlacement *placement, Bitset live)
{
    EACH_REGISTER(reg, placement->occupied)
    if (!bitset_has(live, placement->holders[reg]->number))
        placement->occupied &= ~REGISTER_BIT(reg);
    for (uint32_t i = 0; i < live.word_count; i++)
        placement->spilled.words[i] &= live.words[i];
}

static void place(RegisterPlacement *placement, Value *value, RegisterSet choices)
{
    Register reg = allocator_prefer(value, choices);
    placement->holders[reg] = value;
    placement->occupied |= REGISTER_BIT(reg);
}

static RegisterSet empty_for(const RegisterPlacement *placement, const Value *value)
{
    return registers_for(value->node->type) & ~placement->occupied;
}

/* A phi takes the register of its input if that dies, and else any that is empty. */
static void place_phis(Allocator *allocator, RegisterPlacement *entry, const Block *block, uint32_t edge)
{
    EACH_PHI (phi, block) {
        Value *value = value_of(allocator->schedule, phi);
        const Value *input = value_of(allocator->schedule, phi->inputs[edge]);
        bool inherits = input && input->reg != NO_REGISTER && !(entry->occupied & REGISTER_BIT(input->reg));
        if (inherits)
            place(entry, value, REGISTER_BIT(input->reg));
        else
            bitset_add(entry->spilled, value->number);
    }
    EACH_PHI (phi, block) {
        Value *value = value_of(allocator->schedule, phi);
        if (bitset_has(entry->spilled, value->number) && value->next_use &&
            __builtin_popcount(empty_for(entry, value)) > 1) {
            place(entry, value, empty_for(entry, value));
            bitset_remove(entry->spilled, value->number);
        }
    }
    EACH_REGISTER(reg, entry->occupied)
    entry->holders[reg]->hint = (Register)reg;
}

/* If a merge takes a value to be both in a register and spilled, every predecessor must store it. So it
 * counts as spilled only if it already was at the fork that dominates the merge. */
static void place_for_merge(const Allocator *allocator, RegisterPlacement *entry, const Block *block)
{
    const RegisterPlacement *fork = allocator->exits[block->dominator->order];
    EACH_REGISTER(reg, fork ? entry->occupied : 0)
    if (!bitset_has(fork->spilled, entry->holders[reg]->number))
        bitset_remove(entry->spilled, entry->holders[reg]->number);
}

/* How many calls that lose the registers the loop makes in each trip, outside its cold blocks. */
static float calls_per_trip(const Schedule *schedule, const Loop *loop)
{
    float calls = 0;
    VECTOR_EACH (block, loop->blocks) {
        const ScheduledBlock *plan = plan_of(schedule, *block);
        if (plan->is_cold != plan_of(schedule, loop->header)->is_cold)
            continue;
        for (uint32_t i = plan->first; i < plan->end; i++)
            if (op_is_call(schedule->steps[i].node->op) && schedule->steps[i].node->op != IR_CALL_LEAF)
                calls += (*block)->frequency;
    }
    return calls > 0 ? calls / loop->header->frequency : 0;
}

static bool is_used_in(const Value *value, Span loop)
{
    const ValueUse *use = value->next_use;
    while (use && use->position < loop.start)
        use = use->next;
    return use && use->position <= loop.end;
}

static bool has_spare(const RegisterPlacement *placement, const Value *value)
{
    return __builtin_popcount(empty_for(placement, value)) > SPARE_REGISTERS;
}

/* Decides where values are at a loop's header, so that spills and reloads happen before the loop and not on
 * every trip. Values that it does not use give up their registers, and those that it does use get spare
 * ones. */
static void place_for_loop(Allocator *allocator, RegisterPlacement *entry, const Loop *loop, uint32_t edge)
{
    const Schedule *schedule = allocator->schedule;
    Span span = span_of_loop(schedule, loop);
    float calls = calls_per_trip(schedule, loop);
    EACH_REGISTER(reg, entry->occupied)
    {
        if (calls > CALLING_SHARE || !is_used_in(entry->holders[reg], span)) {
            bitset_add(entry->spilled, entry->holders[reg]->number);
            entry->occupied &= ~REGISTER_BIT(reg);
        }
    }
    RegisterSet invariants = entry->occupied;
    place_phis(allocator, entry, loop->header, edge);
    if (calls > CALLING_SHARE)
        return;
    RegisterSet placed_before = entry->occupied;
    Bitset live = plan_of(schedule, loop->header)->live_in;
    BITSET_EACH (number, live) {
        Value *value = schedule->numbered.at[number];
        bool is_moved = value->reg != NO_REGISTER && (invariants & REGISTER_BIT(value->reg));
        if (!is_moved && is_used_in(value, span) && has_spare(entry, value))
            place(entry, value, empty_for(entry, value));
    }
    EACH_REGISTER(reg, invariants)
    if (calls > 0 || loop->has_children || !has_spare(entry, entry->holders[reg]))
        bitset_add(entry->spilled, entry->holders[reg]->number);
    EACH_REGISTER(reg, entry->occupied & ~placed_before)
    entry->holders[reg]->hint = (Register)reg;
}

static RegisterPlacement *decide_entry(Allocator *allocator, const Block *block, uint32_t edge)
{
    RegisterPlacement *entry = copy_of_now(allocator);
    keep_only(entry, plan_of(allocator->schedule, block)->live_in);
    if (block_is_loop_header(block)) {
        place_for_loop(allocator, entry, block->loop, edge);
    } else {
        place_for_merge(allocator, entry, block);
        place_phis(allocator, entry, block, edge);
    }
    return entry;
}

static bool is_phi_of(const Value *value, const Block *block)
{
    return value->node->op == IR_PHI && value->node->block == block;
}

void allocator_leave_for(Allocator *allocator, const Block *successor)
{
    uint32_t edge = block_predecessor_index(successor, allocator->block);
    RegisterPlacement **decided = &allocator->entries[successor->order];
    if (!*decided)
        *decided = decide_entry(allocator, successor, edge);
    const RegisterPlacement *entry = *decided;

    Bitset live = plan_of(allocator->schedule, successor)->live_in;
    for (uint32_t i = 0; i < live.word_count; i++)
        for (uint64_t missing = entry->spilled.words[i] & live.words[i] & ~allocator->now.spilled.words[i];
             missing; missing &= missing - 1)
            allocator_spill(allocator,
                            allocator->schedule->numbered.at[i * 64 + (uint32_t)__builtin_ctzll(missing)]);
    EACH_PHI (phi, successor) {
        Value *value = value_of(allocator->schedule, phi);
        if (bitset_has(entry->spilled, value->number))
            allocator_add_move(allocator, allocator_slot(allocator, value), phi->inputs[edge]);
    }
    EACH_REGISTER(reg, entry->occupied)
    {
        const Node *node = entry->holders[reg]->node;
        allocator_add_move(allocator, in_register((Register)reg),
                           is_phi_of(entry->holders[reg], successor) ? node->inputs[edge] : node);
    }
    allocator_make_moves(allocator);
}

void allocator_end_block(Allocator *allocator)
{
    if (allocator->block->successors.count && allocator->block->last->op != IR_GOTO)
        allocator->exits[allocator->block->order] = copy_of_now(allocator);
}

static void restore(Allocator *allocator, const RegisterPlacement *placement)
{
    EACH_REGISTER(reg, allocator->now.occupied)
    allocator_vacate(allocator, (Register)reg);
    EACH_REGISTER(reg, placement->occupied)
    allocator_assign(allocator, placement->holders[reg], (Register)reg);
    bitset_assign(allocator->now.spilled, placement->spilled);
}

static void note_last_use(Value *value, uint32_t position, void *)
{
    value->last_use = position;
}

void allocator_begin_block(Allocator *allocator, const Block *block)
{
    const Schedule *schedule = allocator->schedule;
    const ScheduledBlock *plan = plan_of(schedule, block);
    if (allocator->entries[block->order]) {
        restore(allocator, allocator->entries[block->order]);
    } else if (block != schedule->graph->entry) {
        REQUIRE(block->predecessors.count == 1);
        restore(allocator, allocator->exits[block->predecessors.at[0]->order]);
        EACH_REGISTER(reg, allocator->now.occupied)
        if (!bitset_has(plan->live_in, allocator->now.holders[reg]->number))
            allocator_vacate(allocator, (Register)reg);
        keep_only(&allocator->now, plan->live_in);
    }
    allocator->block = block;
    allocator->live_out = plan->live_out;
    for (uint32_t i = plan->first; i < plan->end; i++)
        step_each_use(schedule, i, note_last_use, NULL);
}
