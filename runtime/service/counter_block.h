/* runtime/service/counter_block.h: named counters in a block of memory, in the format that jvmstat reads.
 *
 * Any thread may call, attached or not. Nothing here reaches a safepoint.
 */
#pragma once
#include "base/basics.h"

enum { COUNTER_BLOCK_SIZE = 32 << 10 };

typedef enum CounterUnits : uint8_t {
    UNITS_NONE = 1,
    UNITS_BYTES,
    UNITS_TICKS,
    UNITS_EVENTS,
    UNITS_STRING,
    UNITS_HERTZ,
} CounterUnits;

typedef enum CounterVariability : uint8_t {
    COUNTER_CONSTANT = 1,
    COUNTER_MONOTONIC,
    COUNTER_VARIABLE,
} CounterVariability;

typedef struct CounterShape {
    CounterUnits units;
    CounterVariability variability;
    uint32_t text_size; /* with the final zero; 0 for an int64_t */
} CounterShape;

/* Returns where the value lies, having copied as much of `value` there as fits. NULL if the name is taken. A
 * counter that does not fit in the block gets memory of its own, where it works but no tool sees it. */
void *counter_block_add(const char *name, CounterShape shape, const void *value, size_t value_size);

/* Brings a copy up to date, such that a process that reads it meanwhile sees only whole entries and
 * numbers. */
void counter_block_copy(void *copy);

void *counter_block_memory(void);
