#include "jit/quick/allocator.h"

Allocator allocator_new(Schedule *schedule, MachineCode *machine)
{
    Graph *graph = schedule->graph;
    return (Allocator){.schedule = schedule,
                       .machine = machine,
                       .now.spilled = bitset_new(graph->arena, schedule->numbered.count),
                       .entries = ARENA_ARRAY(graph->arena, RegisterPlacement *, graph->blocks.count),
                       .exits = ARENA_ARRAY(graph->arena, RegisterPlacement *, graph->blocks.count)};
}

/* The bits of word `index` that lie within a value's life. */
static uint64_t life_in_word(const Value *value, uint32_t index)
{
    uint64_t from_start = index == value->start / 64 ? ~(uint64_t)0 << value->start % 64 : ~(uint64_t)0;
    return index == value->end / 64 ? from_start & ~(uint64_t)0 >> (63 - value->end % 64) : from_start;
}

static bool claim_slot(Bitset taken, const Value *value)
{
    for (uint32_t i = value->start / 64; i <= value->end / 64; i++)
        if (taken.words[i] & life_in_word(value, i))
            return false;
    for (uint32_t i = value->start / 64; i <= value->end / 64; i++)
        taken.words[i] |= life_in_word(value, i);
    return true;
}

/* The first that is free. A large frame is searched only in part, a different part each time. */
static uint32_t find_slot(Allocator *allocator, const Value *value)
{
    enum { MOST_PROBES = 64 };
    uint32_t count = allocator->slots.count;
    for (uint32_t probe = 0; probe < count && probe < MOST_PROBES; probe++) {
        uint32_t index = count <= MOST_PROBES ? probe : allocator->next_probe++ % count;
        if (claim_slot(allocator->slots.at[index], value))
            return index;
    }
    Arena *arena = allocator->schedule->graph->arena;
    ARENA_PUSH(arena, allocator->slots, bitset_new(arena, 2 * allocator->schedule->step_count));
    claim_slot(allocator->slots.at[count], value);
    return count;
}

Operand allocator_slot(Allocator *allocator, Value *value)
{
    if (!value->slot)
        value->slot = -(int32_t)((find_slot(allocator, value) + 1) * sizeof(Slot));
    return memory_at(FRAME_POINTER, value->slot);
}

void allocator_spill(Allocator *allocator, Value *value)
{
    if (allocator_is_spilled(allocator, value))
        return;
    machine_move(allocator->machine, value->node->type, allocator_slot(allocator, value),
                 in_register(value->reg));
    bitset_add(allocator->now.spilled, value->number);
}

void allocator_assign(Allocator *allocator, Value *value, Register reg)
{
    ASSERT(value->reg == NO_REGISTER && !(allocator->now.occupied & REGISTER_BIT(reg)));
    allocator->now.holders[reg] = value;
    allocator->now.occupied |= REGISTER_BIT(reg);
    value->reg = reg;
}

void allocator_vacate(Allocator *allocator, Register reg)
{
    allocator->now.holders[reg]->reg = NO_REGISTER;
    allocator->now.occupied &= ~REGISTER_BIT(reg);
}

static bool lives_after(const Allocator *allocator, const Value *value, uint32_t position)
{
    return value->last_use > position || bitset_has(allocator->live_out, value->number);
}

static void release_if_dead(Allocator *allocator, Value *value, uint32_t position)
{
    if (lives_after(allocator, value, position))
        return;
    if (value->reg != NO_REGISTER)
        allocator_vacate(allocator, value->reg);
    bitset_remove(allocator->now.spilled, value->number);
}

void allocator_begin_step(Allocator *allocator, uint32_t index)
{
    allocator->position = 2 * index;
    allocator->locked = 0;
}

static void end_use(Value *value, uint32_t, void *context)
{
    Allocator *allocator = context;
    release_if_dead(allocator, value, allocator->position + 1);
}

void allocator_end_step(Allocator *allocator)
{
    const Step *step = &allocator->schedule->steps[allocator->position / 2];
    for (const ValueUse *use = step->operands; use != step->operands + step->operand_count; use++) {
        use->value->next_use = use->next;
        use->value->previous_use = use->position;
    }
    step_each_use(allocator->schedule, allocator->position / 2, end_use, allocator);
    Value *result = value_of(allocator->schedule, step->node);
    if (result)
        end_use(result, 0, allocator);
}

/* Roughly when a value is next needed in a register. One that a loop has used will be used again. */
static uint32_t next_need(const Allocator *allocator, const Value *value)
{
    uint32_t horizon = 2 * allocator->schedule->step_count;
    uint32_t next = value->next_use ? value->next_use->position : 2 * horizon;
    if (!allocator->block->loop)
        return next;
    Span loop = span_of_loop(allocator->schedule, allocator->block->loop);
    if (next <= loop.end)
        return next;
    bool recurs =
        value->start < loop.start && value->previous_use >= loop.start && value->previous_use <= loop.end;
    return recurs ? loop.end + value->previous_use - loop.start : 2 * horizon + next;
}

static Register evict(Allocator *allocator, RegisterSet choices)
{
    REQUIRE(choices);
    Register best = NO_REGISTER;
    uint64_t best_score = 0;
    EACH_REGISTER(reg, choices)
    {
        const Value *value = allocator->now.holders[reg];
        /* A value that is already spilled needs no store, so it is as good a victim as one needed twice as
         * late. */
        uint64_t score = (uint64_t)(next_need(allocator, value) - allocator->position + 1)
                         << allocator_is_spilled(allocator, value);
        if (score >= best_score) {
            best = (Register)reg;
            best_score = score;
        }
    }
    allocator_spill(allocator, allocator->now.holders[best]);
    allocator_vacate(allocator, best);
    return best;
}

static bool is_among(Register reg, RegisterSet set)
{
    return reg != NO_REGISTER && (set & REGISTER_BIT(reg));
}

Register allocator_prefer(const Value *value, RegisterSet choices)
{
    if (value && value->phi && is_among(value->phi->hint, choices))
        return value->phi->hint;
    return value && is_among(value->hint, choices) ? value->hint : (Register)__builtin_ctz(choices);
}

/* Gives the step an empty register. `value` may be NULL. */
static Register take(Allocator *allocator, IrType type, const Value *value)
{
    RegisterSet choices = registers_for(type) & ~allocator->locked;
    RegisterSet empty = choices & ~allocator->now.occupied;
    Register reg = empty ? allocator_prefer(value, empty) : evict(allocator, choices);
    allocator->locked |= REGISTER_BIT(reg);
    return reg;
}

Register allocator_temporary(Allocator *allocator, IrType type)
{
    return take(allocator, type, NULL);
}

Operand allocator_use_in_place(Allocator *allocator, const Node *node)
{
    const Value *value = value_of(allocator->schedule, node);
    if (value->reg == NO_REGISTER) {
        REQUIRE(allocator_is_spilled(allocator, value));
        return memory_at(FRAME_POINTER, value->slot);
    }
    allocator->locked |= REGISTER_BIT(value->reg);
    return in_register(value->reg);
}

void allocator_copy(Allocator *allocator, Register to, const Node *node)
{
    if (node_is(node, IS_FLOATING))
        machine_move_constant(allocator->machine, in_register(to), node);
    else
        machine_move(allocator->machine, node->type, in_register(to),
                     allocator_use_in_place(allocator, node));
}

Register allocator_use(Allocator *allocator, const Node *node)
{
    Value *value = value_of(allocator->schedule, node);
    if (value && value->reg != NO_REGISTER)
        return allocator_use_in_place(allocator, node).base;
    Register reg = take(allocator, node->type, value);
    allocator_copy(allocator, reg, node);
    if (value)
        allocator_assign(allocator, value, reg);
    return reg;
}

/* Moves a value to one of `choices`, if any is empty. */
static bool relocate(Allocator *allocator, Value *value, RegisterSet choices)
{
    choices &= registers_for(value->node->type) & ~allocator->now.occupied;
    if (!choices)
        return false;
    Register to = allocator_prefer(value, choices);
    machine_move(allocator->machine, value->node->type, in_register(to), in_register(value->reg));
    allocator_vacate(allocator, value->reg);
    allocator_assign(allocator, value, to);
    return true;
}

void allocator_reserve(Allocator *allocator, RegisterSet registers)
{
    ASSERT(!allocator->locked);
    allocator->locked = registers;
    EACH_REGISTER(reg, registers & allocator->now.occupied)
    {
        if (!relocate(allocator, allocator->now.holders[reg], ~registers)) {
            allocator_spill(allocator, allocator->now.holders[reg]);
            allocator_vacate(allocator, (Register)reg);
        }
    }
}

bool allocator_can_overwrite(const Allocator *allocator, const Node *node)
{
    const Value *value = value_of(allocator->schedule, node);
    return value && value->reg != NO_REGISTER && !lives_after(allocator, value, allocator->position);
}

void allocator_define_in(Allocator *allocator, const Node *node, Register reg)
{
    if (allocator->now.occupied & REGISTER_BIT(reg)) {
        ASSERT(!lives_after(allocator, allocator->now.holders[reg], allocator->position));
        allocator_vacate(allocator, reg);
    }
    allocator->locked |= REGISTER_BIT(reg);
    allocator_assign(allocator, value_of(allocator->schedule, node), reg);
}

void allocator_define_spilled(Allocator *allocator, const Node *node, int32_t offset)
{
    Value *value = value_of(allocator->schedule, node);
    value->slot = offset;
    bitset_add(allocator->now.spilled, value->number);
}

Register allocator_define(Allocator *allocator, const Node *node)
{
    const Value *value = value_of(allocator->schedule, node);
    RegisterSet choices = ~allocator->now.occupied & ~allocator->locked;
    EACH_REGISTER(reg, allocator->now.occupied & allocator->locked)
    if (!lives_after(allocator, allocator->now.holders[reg], allocator->position))
        choices |= REGISTER_BIT(reg);
    choices &= registers_for(node->type);
    Register reg = choices ? allocator_prefer(value, choices) : take(allocator, node->type, value);
    allocator_define_in(allocator, node, reg);
    return reg;
}

Register allocator_define_from(Allocator *allocator, const Node *node, const Node *source)
{
    Register reg;
    if (allocator_can_overwrite(allocator, source)) {
        reg = value_of(allocator->schedule, source)->reg;
    } else {
        if (!node_is(source, IS_FLOATING))
            allocator_use_in_place(allocator, source);
        reg = take(allocator, node->type, value_of(allocator->schedule, node));
        allocator_copy(allocator, reg, source);
    }
    allocator_define_in(allocator, node, reg);
    return reg;
}

static bool is_safe(const Value *value, RegisterSet clobbered, bool heap_may_move)
{
    return !(clobbered & REGISTER_BIT(value->reg)) && !(heap_may_move && value->node->type == IR_REF);
}

void allocator_save(Allocator *allocator, RegisterSet clobbered, bool heap_may_move)
{
    EACH_REGISTER(reg, allocator->now.occupied)
    {
        Value *value = allocator->now.holders[reg];
        if (is_safe(value, clobbered, heap_may_move) || allocator_is_spilled(allocator, value) ||
            !lives_after(allocator, value, allocator->position))
            continue;
        if ((heap_may_move && value->node->type == IR_REF) || !relocate(allocator, value, ~clobbered))
            allocator_spill(allocator, value);
    }
}

void allocator_clobber(Allocator *allocator, RegisterSet clobbered, bool heap_may_move)
{
    const Step *step = &allocator->schedule->steps[allocator->position / 2];
    for (uint32_t i = 0; i < step->operand_count; i++)
        release_if_dead(allocator, step->operands[i].value, allocator->position);
    EACH_REGISTER(reg, allocator->now.occupied)
    if (!is_safe(allocator->now.holders[reg], clobbered, heap_may_move))
        allocator_vacate(allocator, (Register)reg);
}
