/* runtime/interp/arithmetic_steps.h: moves, arithmetic and conversions (JVMS 6.5). */
#pragma once
#include "runtime/interp/machine.h"
#include "runtime/routine/remainder.h"

#include <math.h>

typedef enum Arithmetic {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_UNSIGNED,
} Arithmetic;

/* These two leave the accumulators alone. */
STEP move(Machine *m)
{
    return store_and_advance(m, slot_at(m, m->cell->a)->bits, 1);
}

STEP load_constant(Machine *m)
{
    return store_and_advance(m, m->cell->bits, 1);
}

STEP load_number(Machine *m)
{
    m->double_value = as_double(m->cell->bits);
    return produce(m, TYPE_LONG, m->cell->bits);
}

/* The processor traps on MIN / -1, which in Java wraps. */
#define DEFINE_INTEGER_RESULT(name, Signed, Unsigned)                      \
    ALWAYS_INLINE Unsigned name(Arithmetic arithmetic, Signed a, Signed b) \
    {                                                                      \
        unsigned distance = (unsigned)b % (8 * sizeof a);                  \
        switch (arithmetic) {                                              \
        case ADD: return a + b;                                            \
        case SUBTRACT: return a - b;                                       \
        case MULTIPLY: return (Unsigned)a * (Unsigned)b;                   \
        case DIVIDE: return UNLIKELY(b == -1) ? -a : a / b;                \
        case REMAINDER: return UNLIKELY(b == -1) ? 0 : a % b;              \
        case AND: return a & b;                                            \
        case OR: return a | b;                                             \
        case XOR: return a ^ b;                                            \
        case SHIFT_LEFT: return (Unsigned)a << distance;                   \
        case SHIFT_RIGHT: return a >> distance;                            \
        case SHIFT_RIGHT_UNSIGNED: return (Unsigned)a >> distance;         \
        }                                                                  \
    }

DEFINE_INTEGER_RESULT(int_result, int32_t, uint32_t)
DEFINE_INTEGER_RESULT(long_result, int64_t, uint64_t)

ALWAYS_INLINE bool divides(Arithmetic arithmetic)
{
    return arithmetic == DIVIDE || arithmetic == REMAINDER;
}

STEP int_arithmetic(Machine *m, Source left, Source right, Arithmetic arithmetic)
{
    int32_t b = (int32_t)operand_b(m, right, TYPE_INT);
    if (divides(arithmetic) && UNLIKELY(b == 0))
        return slow_division_by_zero;
    return produce(m, TYPE_INT, int_result(arithmetic, (int32_t)operand_a(m, left, TYPE_INT), b));
}

STEP long_arithmetic(Machine *m, Source left, Source right, Arithmetic arithmetic)
{
    BasicType right_type = arithmetic >= SHIFT_LEFT ? TYPE_INT : TYPE_LONG;
    int64_t b = (int64_t)operand_b(m, right, right_type);
    if (divides(arithmetic) && UNLIKELY(b == 0))
        return slow_division_by_zero;
    uint64_t result = long_result(arithmetic, (int64_t)operand_a(m, left, TYPE_LONG), b);
    return produce_and_advance(m, TYPE_LONG, result, 1 + has_wide_constant(right, right_type));
}

#define DEFINE_FLOATING_STEP(name, Type, type, remainder)                                             \
    STEP name(Machine *m, Source left, Source right, Arithmetic arithmetic)                           \
    {                                                                                                 \
        Type a = as_##Type(operand_a(m, left, type));                                                 \
        Type b = as_##Type(operand_b(m, right, type));                                                \
        Type result;                                                                                  \
        switch (arithmetic) {                                                                         \
        case ADD: result = a + b; break;                                                              \
        case SUBTRACT: result = a - b; break;                                                         \
        case MULTIPLY: result = a * b; break;                                                         \
        case DIVIDE: result = a / b; break;                                                           \
        default: result = remainder(a, b); break;                                                     \
        }                                                                                             \
        return produce_and_advance(m, type, Type##_bits(result), 1 + has_wide_constant(right, type)); \
    }

DEFINE_FLOATING_STEP(float_arithmetic, float, TYPE_FLOAT, remainder_of_floats)
DEFINE_FLOATING_STEP(double_arithmetic, double, TYPE_DOUBLE, remainder_of_doubles)

STEP negate(Machine *m, Source source, BasicType type)
{
    uint64_t bits = operand_a(m, source, type);
    if (type == TYPE_FLOAT)
        return produce(m, type, float_bits(-as_float(bits)));
    if (type == TYPE_DOUBLE)
        return produce(m, type, double_bits(-as_double(bits)));
    return produce(m, type, type == TYPE_INT ? (uint32_t)-bits : -bits);
}

/* JVMS 2.8.3: towards zero, saturating, and 0 for NaN. */
ALWAYS_INLINE uint64_t integer_of_double(double value, BasicType type)
{
    if (type == TYPE_INT && LIKELY(fabs(value) < 0x1p31))
        return (uint32_t)(int32_t)value;
    if (type == TYPE_LONG && LIKELY(fabs(value) < 0x1p63))
        return (uint64_t)(int64_t)value;
    uint64_t most = type == TYPE_INT ? INT32_MAX : INT64_MAX;
    if (isnan(value))
        return 0;
    return value > 0 ? most : most + 1;
}

ALWAYS_INLINE uint64_t from_integer(int64_t value, BasicType type)
{
    switch (type) {
    case TYPE_BYTE: return (uint32_t)(int8_t)value;
    case TYPE_CHAR: return (uint16_t)value;
    case TYPE_SHORT: return (uint32_t)(int16_t)value;
    case TYPE_INT: return (uint32_t)value;
    case TYPE_FLOAT: return float_bits((float)value);
    case TYPE_DOUBLE: return double_bits((double)value);
    default: return (uint64_t)value;
    }
}

ALWAYS_INLINE uint64_t from_floating(double value, BasicType type)
{
    if (type == TYPE_FLOAT)
        return float_bits((float)value);
    return type == TYPE_DOUBLE ? double_bits(value) : integer_of_double(value, type);
}

STEP convert(Machine *m, Source source, BasicType from, BasicType to)
{
    uint64_t bits = operand_a(m, source, from);
    if (from == TYPE_INT || from == TYPE_LONG)
        return produce(m, to, from_integer(from == TYPE_INT ? (int32_t)bits : (int64_t)bits, to));
    return produce(m, to, from_floating(from == TYPE_FLOAT ? as_float(bits) : as_double(bits), to));
}

/* The number of the bit, among IF_UNORDERED to IF_EQUAL, that says how `a` compares with `b`. */
ALWAYS_INLINE unsigned comparison(BasicType type, uint64_t a, uint64_t b)
{
#define OUTCOME(x, y) ((unsigned)((x) >= (y)) + 2 * (unsigned)((x) <= (y)))
    switch (type) {
    case TYPE_INT: return OUTCOME((int32_t)a, (int32_t)b);
    case TYPE_FLOAT: return OUTCOME(as_float(a), as_float(b));
    case TYPE_DOUBLE: return OUTCOME(as_double(a), as_double(b));
    default: return OUTCOME((int64_t)a, (int64_t)b);
    }
#undef OUTCOME
}

STEP compare(Machine *m, Source left, Source right, BasicType type, int if_unordered)
{
    unsigned outcome = comparison(type, operand_a(m, left, type), operand_b(m, right, type));
    int result = outcome ? (int)(outcome & 1) - (int)(outcome >> 1) : if_unordered;
    return produce_and_advance(m, TYPE_INT, (uint32_t)result, 1 + has_wide_constant(right, type));
}
