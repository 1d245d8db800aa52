/* Granlund and Montgomery's method. With n bits, 2^(l-1) < d <= 2^l and m = 2^(n-1+l) / d + 1, the quotient
 * of x by d is x * m >> (n-1+l), plus one if x is negative. */
#include "jit/quick/division.h"

#include "jit/ir/builder.h"

static Node *emit(Builder *builder, IrOp op, Node *left, Node *right)
{
    return build_node(builder, op, left->type, NODES(left, right));
}

static Node *shift_right(Builder *builder, Node *value, unsigned count)
{
    return emit(builder, IR_SHIFT_RIGHT, value, build_int(builder, (int32_t)count));
}

static Node *quotient_rounded_down(Builder *builder, Node *x, uint64_t divisor)
{
    unsigned log = 64 - (unsigned)__builtin_clzll(divisor - 1);
    if (x->type == IR_I32) {
        Node *factor = build_long(builder, (int64_t)(((uint64_t)1 << (31 + log)) / divisor + 1));
        Node *product = emit(builder, IR_MULTIPLY, build_node(builder, IR_CONVERT, IR_I64, NODES(x)), factor);
        return build_node(builder, IR_CONVERT, IR_I32, NODES(shift_right(builder, product, 31 + log)));
    }
    /* As a signed number the factor is 2^64 too small, which adding x makes up for. */
    Node *factor = build_long(builder, (int64_t)(((unsigned __int128)1 << (63 + log)) / divisor + 1));
    return shift_right(builder, emit(builder, IR_ADD, emit(builder, IR_MULTIPLY_HIGH, x, factor), x),
                       log - 1);
}

static Node *shift_right_unsigned(Builder *builder, Node *value, unsigned count)
{
    return emit(builder, IR_SHIFT_RIGHT_UNSIGNED, value, build_int(builder, (int32_t)count));
}

/* The factor 2^(n+l) / d + 1 has n+1 bits, so its top bit
 * is left out of the product and x is added instead, halved first so that the sum cannot overflow. */
static Node *unsigned_quotient(Builder *builder, Node *x, uint64_t divisor)
{
    unsigned log = 64 - (unsigned)__builtin_clzll(divisor - 1), width = x->type == IR_I32 ? 32 : 64;
    unsigned __int128 excess = ((unsigned __int128)1 << log) - divisor;
    Node *factor = build_long(builder, (int64_t)((excess << width) / divisor + 1)), *high;
    if (x->type == IR_I32) {
        Node *product =
            emit(builder, IR_MULTIPLY, build_node(builder, IR_ZERO_EXTEND, IR_I64, NODES(x)), factor);
        high = build_node(builder, IR_CONVERT, IR_I32, NODES(shift_right_unsigned(builder, product, 32)));
    } else {
        high = emit(builder, IR_MULTIPLY_HIGH_UNSIGNED, x, factor);
    }
    Node *half = shift_right_unsigned(builder, emit(builder, IR_SUBTRACT, x, high), 1);
    return shift_right_unsigned(builder, emit(builder, IR_ADD, half, high), log - 1);
}

static void become_difference(Node *node, Node *left, Node *right)
{
    node->op = IR_SUBTRACT;
    node->inputs[0] = left;
    node->inputs[1] = right;
}

static void divide_unsigned(Graph *graph, Node *node)
{
    Node *x = node->inputs[0], *divisor = node->inputs[1];
    uint64_t bits = node->type == IR_I32 ? (uint32_t)divisor->bits : (uint64_t)divisor->bits;
    if (bits < 2)
        return;
    Builder builder = builder_before(graph, node);
    Node *quotient = unsigned_quotient(&builder, x, bits);
    if (node->op == IR_REMAINDER_UNSIGNED)
        become_difference(node, x, emit(&builder, IR_MULTIPLY, quotient, divisor));
    else
        become_difference(node, quotient, builder_new_constant(graph, node->type, 0));
}

void division_by_multiplying(Graph *graph, Node *node)
{
    Node *x = node->inputs[0], *divisor = node->inputs[1];
    if (!type_is_integer(node->type) || divisor->op != IR_CONSTANT)
        return;
    if (node->op == IR_DIVIDE_UNSIGNED || node->op == IR_REMAINDER_UNSIGNED) {
        divide_unsigned(graph, node);
        return;
    }
    uint64_t magnitude = divisor->bits < 0 ? -(uint64_t)divisor->bits : (uint64_t)divisor->bits;
    if (magnitude < 2)
        return;
    Builder builder = builder_before(graph, node);
    Node *low = quotient_rounded_down(&builder, x, magnitude);
    Node *sign = shift_right(&builder, x, node->type == IR_I32 ? 31 : 63);
    if (node->op == IR_REMAINDER)
        become_difference(node, x,
                          emit(&builder, IR_MULTIPLY, emit(&builder, IR_SUBTRACT, low, sign),
                               builder_new_constant(graph, node->type, (int64_t)magnitude)));
    else if (divisor->bits < 0)
        become_difference(node, sign, low);
    else
        become_difference(node, low, sign);
}
