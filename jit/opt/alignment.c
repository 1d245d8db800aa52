/* Tests of alignment in loops. An address that moves in multiples of 8 keeps its low three bits, so a mask of
 * those is invariant although the address is not. */
#include "jit/opt/loop.h"

/* Keeps the search short. */
enum { DEEPEST_VALUE = 8 };

/* An invariant that has the same low `width` bits as `value` on every trip, or NULL. */
static Node *steady_part(LoopView *view, Node *value, int width, int depth)
{
    Builder *b = &view->preheader;
    value = resolved(value);
    if (width <= 0)
        return builder_new_constant(b->graph, value->type, 0);
    if (loop_is_invariant(view->loop, value))
        return value;
    if (depth++ > DEEPEST_VALUE)
        return NULL;
    Node **in = value->inputs;
    switch (value->op) {
    case IR_PHI: {
        int64_t stride = loop_counter_stride(view->loop, value);
        return stride && __builtin_ctzll((uint64_t)stride) >= width ? resolved(in[0]) : NULL;
    }
    case IR_CONVERT:
    case IR_ZERO_EXTEND: {
        Node *part = type_is_integer(in[0]->type) ? steady_part(view, in[0], width, depth) : NULL;
        return part ? build_unary(b, value->op, value->type, part) : NULL;
    }
    case IR_SHIFT_LEFT:
        if (in[1]->op != IR_CONSTANT)
            return NULL;
        width -= (int)in[1]->bits & (value->type == IR_I32 ? 31 : 63);
        break;
    case IR_MULTIPLY:
        width -= in[1]->op == IR_CONSTANT ? __builtin_ctzg((uint64_t)in[1]->bits, 64) : 0;
        break;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_AND ... IR_XOR: break;
    default: return NULL;
    }
    Node *left = steady_part(view, in[0], width, depth);
    Node *right = !left || in[1]->op == IR_CONSTANT ? in[1] : steady_part(view, in[1], width, depth);
    return left && right ? build_binary(b, value->op, left, right) : NULL;
}

void loop_steady_mask(LoopView *view, Node *mask)
{
    const Node *bits = mask->inputs[1];
    if (bits->op != IR_CONSTANT || bits->bits <= 0 || bits->bits > INT32_MAX)
        return;
    Node *part = steady_part(view, mask->inputs[0], 64 - __builtin_clzll((uint64_t)bits->bits), 0);
    if (part)
        mask->inputs[0] = part;
}
