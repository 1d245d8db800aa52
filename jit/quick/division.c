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

static void become_difference(Node *node, Node *left, Node *right)
{
    node->op = IR_SUBTRACT;
    node->inputs[0] = left;
    node->inputs[1] = right;
}

void division_by_multiplying(Graph *graph, Node *node)
{
    Node *x = node->inputs[0], *divisor = node->inputs[1];
    if (!type_is_integer(node->type) || divisor->op != IR_CONSTANT)
        return;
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
