/* Evaluates operations on constants, exactly as compiled code would. */
#include "jit/ir/fold.h"

#include <math.h>
#include <string.h>

static double float_value(const Node *constant)
{
    Slot slot = {.j = constant->bits};
    return constant->type == IR_F32 ? slot.f : slot.d;
}

/* A double holds enough bits that rounding twice gives a float's own result for + - * / and sqrt. */
static int64_t float_bits(IrType type, double value)
{
    return type == IR_F32 ? (Slot){.f = (float)value}.i : (Slot){.d = value}.j;
}

static bool of_integers(IrOp op, IrType type, int64_t a, int64_t b, int64_t *bits)
{
    unsigned width = type == IR_I32 ? 32 : 64;
    uint64_t mask = UINT64_MAX >> (64 - width), unsigned_a = (uint64_t)a & mask,
             unsigned_b = (uint64_t)b & mask;
    unsigned by = b & (width - 1);
    switch (op) {
    case IR_ADD: *bits = a + b; break;
    case IR_SUBTRACT: *bits = a - b; break;
    case IR_MULTIPLY: *bits = a * b; break;
    case IR_DIVIDE: *bits = b == -1 ? -a : b ? a / b : 0; break;
    case IR_REMAINDER: *bits = b == -1 || b == 0 ? 0 : a % b; break;
    case IR_DIVIDE_UNSIGNED: *bits = b ? (int64_t)(unsigned_a / unsigned_b) : 0; break;
    case IR_REMAINDER_UNSIGNED: *bits = b ? (int64_t)(unsigned_a % unsigned_b) : 0; break;
    case IR_MULTIPLY_HIGH: *bits = (int64_t)((__int128)a * b >> 64); break;
    case IR_MULTIPLY_HIGH_UNSIGNED:
        *bits = (int64_t)((unsigned __int128)unsigned_a * unsigned_b >> 64);
        break;
    case IR_AND: *bits = a & b; break;
    case IR_OR: *bits = a | b; break;
    case IR_XOR: *bits = a ^ b; break;
    case IR_SHIFT_LEFT: *bits = (int64_t)(unsigned_a << by); break;
    case IR_SHIFT_RIGHT: *bits = a >> by; break;
    case IR_SHIFT_RIGHT_UNSIGNED: *bits = (int64_t)(unsigned_a >> by); break;
    case IR_ROTATE_LEFT: *bits = (int64_t)(unsigned_a << by | unsigned_a >> (-by & (width - 1))); break;
    case IR_MIN: *bits = MIN(a, b); break;
    case IR_MAX: *bits = MAX(a, b); break;
    case IR_ADD_OVERFLOWS ... IR_MULTIPLY_OVERFLOWS: *bits = fold_overflows(op, type, a, b); break;
    case IR_EQUAL: *bits = a == b; break;
    case IR_LESS: *bits = a < b; break;
    case IR_BELOW: *bits = unsigned_a < unsigned_b; break;
    case IR_EXTEND_BYTE: *bits = (int64_t)((uint64_t)a << 56) >> 56; break;
    case IR_EXTEND_SHORT: *bits = (int16_t)a; break;
    case IR_ZERO_EXTEND: *bits = (int64_t)unsigned_a; break;
    case IR_BIT_COUNT: *bits = __builtin_popcountll(unsigned_a); break;
    case IR_LEADING_ZEROS: *bits = __builtin_clzg(unsigned_a, 64) - (int)(64 - width); break;
    case IR_TRAILING_ZEROS: *bits = __builtin_ctzg(unsigned_a, (int)width); break;
    default: return false;
    }
    return true;
}

/* As Math.min. C's fminimum is the same, but needs glibc 2.35. */
static double lesser(double a, double b)
{
    return isnan(a) || a < b || (a == b && signbit(a)) ? a : b;
}

static bool of_floats(IrOp op, IrType type, double a, double b, int64_t *bits)
{
    double result;
    switch (op) {
    case IR_EQUAL: *bits = a == b; return true;
    case IR_LESS: *bits = a < b; return true;
    case IR_LESS_EQUAL: *bits = a <= b; return true;
    case IR_ADD: result = a + b; break;
    case IR_SUBTRACT: result = a - b; break;
    case IR_MULTIPLY: result = a * b; break;
    case IR_DIVIDE: result = a / b; break;
    case IR_MIN: result = lesser(a, b); break;
    case IR_MAX: result = -lesser(-a, -b); break;
    case IR_NEGATE: result = -a; break;
    case IR_SQRT: result = sqrt(a); break;
    default: return false;
    }
    *bits = float_bits(type, result);
    return !isnan(result); /* which NaN it is, is left to the processor */
}

static bool converted(const Node *value, IrType to, int64_t *bits)
{
    if (type_is_integer(value->type)) {
        *bits = to == IR_F32   ? (Slot){.f = (float)value->bits}.i
                : to == IR_F64 ? (Slot){.d = (double)value->bits}.j
                               : value->bits;
        return true;
    }
    double number = float_value(value);
    if (type_is_float(to)) {
        *bits = float_bits(to, number);
        return !isnan(number);
    }
    if (!(fabs(number) < INT32_MAX))
        return false;
    *bits = (int64_t)number;
    return true;
}

bool fold_constants(const Node *node, int64_t *bits)
{
    const Node *a = node->inputs[0], *b = node->inputs[node->input_count - 1];
    if (node->op == IR_CONVERT)
        return converted(a, node->type, bits);
    if (node->op == IR_REINTERPRET) {
        *bits = a->bits;
        return true;
    }
    if (type_is_float(a->type))
        return of_floats(node->op, a->type, float_value(a), float_value(b), bits);
    return of_integers(node->op, a->type, a->bits, b->bits, bits);
}
