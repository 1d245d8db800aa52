/* Local simplification, which the parser and value numbering both apply.
 *
 * No edge ties a load to the null check or cast that makes it safe, other than its input: the IR_REFINE that
 * the check's anchor gave the reference. So a rule may rely on a reference's stamp only if whatever it leaves
 * free to move still has that reference as an input. Otherwise an access could be hoisted above its check.
 */
#include "jit/ir/fold.h"

#include "jit/ir/compilation.h"
#include "jit/ir/stamp.h"
#include "jit/ir/transcript.h"
#include "jit/ir/trust.h"
#include "runtime/model/known.h"

bool fold_is_same_value(Node *a, Node *b)
{
    a = unrefined(a);
    b = unrefined(b);
    return a == b || (a && b && a->op == IR_CONSTANT && a->type == b->type && node_is_constant(b, a->bits));
}

static bool is_condition(const Node *node)
{
    return node->type == IR_I32 && node->stamp.min >= 0 && node->stamp.max <= 1;
}

static bool has_constant_right(const Node *node, IrOp op)
{
    return node->op == op && node->inputs[1]->op == IR_CONSTANT;
}

Node *fold_negations(Node *condition, bool *negated)
{
    while (condition->op == IR_XOR && node_is_constant(condition->inputs[1], 1) &&
           is_condition(condition->inputs[0])) {
        condition = resolved(condition->inputs[0]);
        *negated = !*negated;
    }
    return condition;
}

/* x << n | x >>> -n, however the second count is spelt. */
static Node *fold_rotation(Builder *b, Node *node, Node *left, Node *right)
{
    if (left->op != IR_SHIFT_LEFT || right->op != IR_SHIFT_RIGHT_UNSIGNED ||
        left->inputs[0] != right->inputs[0])
        return node;
    int64_t mask = node->type == IR_I32 ? 31 : 63;
    Node *up = left->inputs[1], *down = right->inputs[1];
    bool is_rotation =
        up->op == IR_CONSTANT && down->op == IR_CONSTANT && ((up->bits + down->bits) & mask) == 0;
    for (int i = 0; i < 2; i++) {
        Node *difference = i ? up : down, *other = i ? down : up;
        is_rotation |= difference->op == IR_SUBTRACT && difference->inputs[1] == other &&
                       difference->inputs[0]->op == IR_CONSTANT && (difference->inputs[0]->bits & mask) == 0;
    }
    return is_rotation ? build_binary(b, IR_ROTATE_LEFT, left->inputs[0], up) : node;
}

static Node *fold_integer_and_constant(Builder *b, Node *node, Node *x, int64_t c)
{
    int64_t count_mask = node->type == IR_I32 ? 31 : 63;
    switch (node->op) {
    case IR_ADD:
        if (has_constant_right(x, IR_ADD))
            return build_with(b, IR_ADD, resolved(x->inputs[0]), x->inputs[1]->bits + c);
        return c == 0 ? x : node;
    case IR_SUBTRACT: return build_with(b, IR_ADD, x, -c);
    case IR_MULTIPLY:
        return c > 0 && is_power_of_two((uint64_t)c)
                   ? build_with(b, IR_SHIFT_LEFT, x, __builtin_ctzll((uint64_t)c))
                   : node;
    case IR_DIVIDE:
        if (c > 0 && is_power_of_two((uint64_t)c) && (x->stamp.min >= 0 || c == 1))
            return build_with(b, IR_SHIFT_RIGHT, x, __builtin_ctzll((uint64_t)c));
        return c == -1 ? build_binary(b, IR_SUBTRACT, builder_new_constant(b->graph, x->type, 0), x) : node;
    case IR_REMAINDER:
        if (c > 0 && is_power_of_two((uint64_t)c) && x->stamp.min >= 0)
            return build_with(b, IR_AND, x, c - 1);
        return c == -1 ? builder_new_constant(b->graph, x->type, 0) : node;
    case IR_DIVIDE_UNSIGNED:
        return c > 0 && is_power_of_two((uint64_t)c)
                   ? build_with(b, IR_SHIFT_RIGHT_UNSIGNED, x, __builtin_ctzll((uint64_t)c))
                   : node;
    case IR_REMAINDER_UNSIGNED:
        return c > 0 && is_power_of_two((uint64_t)c) ? build_with(b, IR_AND, x, c - 1) : node;
    case IR_AND:
        if (c == -1 || (c > 0 && is_power_of_two((uint64_t)c + 1) && x->stamp.min >= 0 && x->stamp.max <= c))
            return x;
        return has_constant_right(x, IR_AND)
                   ? build_with(b, IR_AND, resolved(x->inputs[0]), x->inputs[1]->bits & c)
                   : node;
    case IR_XOR:
        if (has_constant_right(x, IR_XOR))
            return build_with(b, IR_XOR, resolved(x->inputs[0]), x->inputs[1]->bits ^ c);
        return c == 0 ? x : node;
    case IR_OR: return c == 0 ? x : node;
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED:
    case IR_ROTATE_LEFT: return (c & count_mask) == 0 ? x : node;
    default: return node;
    }
}

static Node *fold_integers(Builder *b, Node *node, Node *x, Node *y)
{
    if (node->op == IR_MIN || node->op == IR_MAX) {
        if (x->stamp.max <= y->stamp.min || y->stamp.max <= x->stamp.min)
            return (x->stamp.max <= y->stamp.min) == (node->op == IR_MIN) ? x : y;
        return node;
    }
    if (y->op == IR_CONSTANT)
        return fold_integer_and_constant(b, node, x, y->bits);
    if (x == y && (node->op == IR_SUBTRACT || node->op == IR_XOR))
        return builder_new_constant(b->graph, node->type, 0);
    if (node->op == IR_SUBTRACT && x->op == IR_ADD && (x->inputs[0] == y || x->inputs[1] == y))
        return resolved(x->inputs[x->inputs[0] == y]);
    if (node->op == IR_OR)
        return x->op == IR_SHIFT_LEFT ? fold_rotation(b, node, x, y) : fold_rotation(b, node, y, x);
    return node;
}

static bool is_fresh(const Node *reference)
{
    return op_is_new(reference->op);
}

/* The two are not the same node. A new object differs from any other new one, and from all that existed
 * before the code ran; and each constant object has just one node. */
static bool are_different_objects(Node *x, Node *y)
{
    Node *plain_x = unrefined(x), *plain_y = unrefined(y);
    if (y->op == IR_CONSTANT)
        return x->stamp.is_non_null;
    bool x_is_old = plain_x->op == IR_OBJECT || plain_x->op == IR_PARAMETER;
    bool y_is_old = plain_y->op == IR_OBJECT || plain_y->op == IR_PARAMETER;
    if ((is_fresh(plain_x) && (y_is_old || is_fresh(plain_y))) || (is_fresh(plain_y) && x_is_old))
        return true;
    return plain_x->op == IR_OBJECT && plain_y->op == IR_OBJECT;
}

/* (y < x) - (x < y) for integers, signed or not, which is how a method such as compareUnsigned answers. */
static bool is_three_way(const Node *node)
{
    if (node->op != IR_SUBTRACT)
        return false;
    const Node *greater = resolved(node->inputs[0]), *less = resolved(node->inputs[1]);
    return (less->op == IR_LESS || less->op == IR_BELOW) && greater->op == less->op &&
           type_is_integer(less->inputs[0]->type) &&
           fold_is_same_value(less->inputs[0], greater->inputs[1]) &&
           fold_is_same_value(less->inputs[1], greater->inputs[0]);
}

/* The Class * whose mirror the reference is, if that is at hand; else NULL. */
static Node *class_behind_mirror(Builder *b, Node *mirror)
{
    mirror = unrefined(mirror);
    if (mirror->stamp.class != known_classes[KNOWN_Class])
        return NULL;
    if (mirror->op == IR_OBJECT)
        return build_load(b, mirror, NULL, immutable_access(MEMORY_I64, known_offsets.Class_vmClass));
    bool is_read_from_class = mirror->op == IR_LOAD && mirror->access.type == MEMORY_ROOT &&
                              mirror->access.alias == ALIAS_IMMUTABLE &&
                              mirror->access.offset == offsetof(Class, mirror);
    return is_read_from_class ? resolved(mirror->inputs[0]) : NULL;
}

/* `getClass() == other.getClass()` compares the headers, which also tells the cast that follows. */
static Node *fold_equal_references(Builder *b, Node *node, Node *x, Node *y)
{
    if (are_different_objects(x, y))
        return build_int(b, 0);
    Node *one = class_behind_mirror(b, x), *other = one ? class_behind_mirror(b, y) : NULL;
    return other ? build_binary(b, IR_EQUAL, one, other) : node;
}

static Node *fold_equal(Builder *b, Node *node, Node *x, Node *y)
{
    if (fold_is_same_value(x, y))
        return build_int(b, 1);
    if (x->type == IR_REF)
        return fold_equal_references(b, node, x, y);
    if (x->stamp.max < y->stamp.min || y->stamp.max < x->stamp.min)
        return build_int(b, 0);
    if (y->op != IR_CONSTANT)
        return node;
    if (is_condition(x))
        return y->bits ? x : build_not(b, x);
    if (y->bits == 0 && is_three_way(x)) {
        Node *const *compared = resolved(x->inputs[1])->inputs;
        return build_binary(b, IR_EQUAL, resolved(compared[0]), resolved(compared[1]));
    }
    if (x->op == IR_CLASS_OF && y->bits) {
        Stamp stamp = resolved(x->inputs[0])->stamp;
        if (stamp.class && !class_is_subtype((Class *)y->bits, stamp.class))
            return build_int(b, 0);
    }
    return node;
}

static Node *fold_order(Builder *b, Node *node, Node *x, Node *y)
{
    if (x == y || (node->op == IR_BELOW && node_is_constant(y, 0)))
        return build_int(b, 0);
    if (node->op == IR_BELOW && (x->stamp.min < 0 || y->stamp.min < 0))
        return node;
    if (x->stamp.max < y->stamp.min || x->stamp.min >= y->stamp.max)
        return build_int(b, x->stamp.max < y->stamp.min);
    if (node->op == IR_LESS && node_is_constant(y, 0) && is_three_way(x))
        return resolved(x->inputs[1]);
    if (node->op == IR_LESS && node_is_constant(x, 0) && is_three_way(y))
        return resolved(y->inputs[0]);
    return node->op == IR_LESS && node_is_constant(y, 0) ? fold_sign_test(b, node, x) : node;
}

static Node *fold_conversion(Builder *b, Node *node, Node *x)
{
    switch (node->op) {
    case IR_EXTEND_BYTE: return x->stamp.min >= INT8_MIN && x->stamp.max <= INT8_MAX ? x : node;
    case IR_EXTEND_SHORT: return x->stamp.min >= INT16_MIN && x->stamp.max <= INT16_MAX ? x : node;
    case IR_REINTERPRET: return x->op == IR_REINTERPRET ? resolved(x->inputs[0]) : node;
    default: break;
    }
    if (x->type == node->type)
        return x;
    /* A double has over twice a float's digits, so a root that is rounded to both is the one rounded once. */
    Node *radicand = node->type == IR_F32 && x->op == IR_SQRT ? resolved(x->inputs[0]) : NULL;
    if (radicand && radicand->op == IR_CONVERT && radicand->inputs[0]->type == IR_F32)
        return build_unary(b, IR_SQRT, IR_F32, resolved(radicand->inputs[0]));
    bool is_widened_int =
        (x->op == IR_CONVERT || x->op == IR_ZERO_EXTEND) && x->type == IR_I64 && x->inputs[0]->type == IR_I32;
    if (node->type == IR_I32 && is_widened_int)
        return resolved(x->inputs[0]);
    if (node->type == IR_I64 && x->type == IR_I32 && x->stamp.min >= 0)
        return build_unary(b, IR_ZERO_EXTEND, IR_I64, x);
    return node;
}

static Node *fold_select(Builder *b, Node *node)
{
    Node *condition = node->inputs[0], *if_true = node->inputs[1], *if_false = node->inputs[2];
    if (condition->op == IR_CONSTANT || if_true == if_false)
        return node_is_constant(condition, 0) ? if_false : if_true;
    bool negated = false;
    Node *plain = fold_negations(condition, &negated);
    if (negated)
        return build_select(b, plain, if_false, if_true);
    if (node->type == IR_I32 && node_is_constant(if_true, 1) && node_is_constant(if_false, 0))
        return condition;
    if (node->type == IR_I32 && node_is_constant(if_true, 0) && node_is_constant(if_false, 1))
        return build_not(b, condition);
    return node;
}

static Node *fold_instance_of(Builder *b, Node *node, Node *reference)
{
    Answer answer =
        reference->op == IR_CONSTANT ? ANSWER_NO : stamp_is_subtype(reference->stamp, node->class);
    if (answer == ANSWER_UNKNOWN)
        return node;
    return answer == ANSWER_YES ? build_not(b, build_is_null(b, reference)) : build_int(b, 0);
}

static Node *fold_is_subtype(Builder *b, Node *node, Node *class, Node *super)
{
    if (fold_is_same_value(class, super))
        return build_int(b, 1);
    if (super->op != IR_CONSTANT)
        return node;
    if (class->op == IR_CONSTANT)
        return build_int(b, class_is_subtype((Class *)class->bits, (Class *)super->bits));
    return class->op == IR_CLASS_OF ? build_instance_of(b, resolved(class->inputs[0]), (Class *)super->bits)
                                    : node;
}

static Node *fold_length(Builder *b, Node *node, Node *array)
{
    if (op_is_new_array(array->op))
        return resolved(array->inputs[1]);
    if (array->op == IR_LOAD && array->access.length_plus_one)
        return build_int(b, (int32_t)array->access.length_plus_one - 1);
    if (!array->stamp.class || !class_is_array(array->stamp.class))
        return node;
    if (array->op == IR_NEW)
        return build_int(b, array->allocation->length);
    if (array->op != IR_OBJECT)
        return node;
    COMPILATION_SEES_HEAP(b->graph->compilation);
    return build_int(b, array_length(compilation_object_of(b->graph->compilation, array)));
}

static Node *fold_refine(Node *node, Node *reference)
{
    Stamp had = reference->stamp, has = node->stamp;
    bool says_object = !had.class && has.class == known_classes[KNOWN_Object];
    bool adds_nothing = (had.class == has.class || says_object) && had.is_exact == has.is_exact &&
                        had.is_non_null == has.is_non_null;
    return adds_nothing || reference->op == IR_CONSTANT ? reference : node;
}

/* An access through Unsafe may learn late what its base is, as when a loop is unswitched on a segment's kind.
 */
static void narrow_unsafe_access(Node *node)
{
    Node *base = node->inputs[0], *offset = node->inputs[1];
    if (!node->access.is_unsafe || node->access.type == MEMORY_REF || !offset || base->type != IR_REF)
        return;
    if (node->access.alias == ALIAS_ANY)
        node->access.alias = builder_alias_of_base(base);
    if (base->op == IR_CONSTANT && offset->type == IR_I64 && node->access.scale == 0) {
        node->inputs[0] = offset;
        node->inputs[1] = NULL;
    }
}

/* Moves a constant index into the offset. */
static void fold_address(const Builder *b, Node *node)
{
    narrow_unsafe_access(node);
    Node *index = node->inputs[1];
    if (!index || index->op != IR_CONSTANT || index->bits < 0 || index->bits >= INT32_MAX >> 4 ||
        transcript_symbol_of(b->graph->compilation, index))
        return;
    node->access.offset += (int32_t)index->bits << node->access.scale;
    node->access.scale = 0;
    node->inputs[1] = NULL;
}

static Node *fold_load(Builder *b, Node *load)
{
    fold_address(b, load);
    Node *base = unrefined(load->inputs[0]);
    if (!base || load->inputs[1] || load->access.is_unsafe)
        return load;
    if (base->op == IR_BOX && base->allocation->fields[0].offset == load->access.offset &&
        base->allocation->fields[0].type == load->access.type)
        return resolved(base->inputs[0]);
    if (base->op == IR_OBJECT && load->access.alias >= ALIAS_FINAL_FIELDS)
        return trust_fold_load(b->graph->compilation, base, load->access) ?: load;
    if (load->access.alias != ALIAS_IMMUTABLE)
        return load;
    /* What is immutable in the VM's own structures, and a mirror's class. */
    if (base->op == IR_OBJECT && base->stamp.class == known_classes[KNOWN_Class] &&
        (uint32_t)load->access.offset == known_offsets.Class_vmClass) {
        COMPILATION_SEES_HEAP(b->graph->compilation);
        return build_pointer(b, class_of_mirror(compilation_object_of(b->graph->compilation, base)));
    }
    if (base->op != IR_CONSTANT || base->type != IR_I64 || base->bits == 0)
        return load;
    const void *address = (const char *)base->bits + load->access.offset;
    switch (load->access.type) {
    case MEMORY_U8: return build_int(b, *(const uint8_t *)address);
    case MEMORY_U16: return build_int(b, *(const uint16_t *)address);
    case MEMORY_I32: return build_int(b, *(const int32_t *)address);
    case MEMORY_I64: return build_pointer(b, *(const void *const *)address);
    case MEMORY_ROOT: {
        COMPILATION_SEES_HEAP(b->graph->compilation);
        return compilation_object(b->graph->compilation, *(Object *const *)address);
    }
    default: return load;
    }
}

static bool has_only_constant_inputs(const Node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]->op != IR_CONSTANT)
            return false;
    return true;
}

static Node *fold_arithmetic(Builder *b, Node *node)
{
    Node *x = node->inputs[0], *y = node->inputs[node->input_count - 1];
    int64_t bits;
    if (has_only_constant_inputs(node) && fold_constants(node, &bits))
        return builder_new_constant(b->graph, node->type, bits);
    if (type_is_float(x->type) && node->op != IR_CONVERT && node->op != IR_REINTERPRET)
        return node;
    /* Constants go to the right, and otherwise the newer value, so that equal nodes look alike. */
    if (node_is(node, IS_COMMUTATIVE) && y->op != IR_CONSTANT &&
        (x->op == IR_CONSTANT || unrefined(x)->id > unrefined(y)->id)) {
        node->inputs[0] = y;
        node->inputs[1] = x;
        x = node->inputs[0];
        y = node->inputs[1];
    }
    switch (node->op) {
    case IR_EQUAL: return fold_equal(b, node, x, y);
    case IR_LESS:
    case IR_BELOW: return fold_order(b, node, x, y);
    case IR_ADD_OVERFLOWS ... IR_MULTIPLY_OVERFLOWS: return fold_overflow_test(b, node, x, y);
    case IR_CONVERT:
    case IR_EXTEND_BYTE:
    case IR_EXTEND_SHORT:
    case IR_REINTERPRET: return fold_conversion(b, node, x);
    default: return node->input_count == 2 ? fold_integers(b, node, x, y) : node;
    }
}

Node *fold_node(Builder *builder, Node *node)
{
    stamp_infer(node);
    bool is_computed = node_is(node, IS_PURE) || op_is_division(node->op);
    if (is_computed && type_is_integer(node->type) && node->stamp.min == node->stamp.max)
        return builder_new_constant(builder->graph, node->type, node->stamp.min);

    if (node->input_count == 0)
        return node->op == IR_PHI ? fold_phi(builder->graph, node) : node;
    Node *first = node->inputs[0];
    switch (node->op) {
    case IR_PHI: return fold_phi(builder->graph, node);
    case IR_SELECT: return fold_select(builder, node);
    case IR_REFINE: return fold_refine(node, first);
    case IR_INSTANCE_OF: return fold_instance_of(builder, node, first);
    case IR_IS_SUBTYPE: return fold_is_subtype(builder, node, first, node->inputs[1]);
    case IR_LENGTH: return fold_length(builder, node, unrefined(first));
    case IR_CLASS_OF:
        if (first->stamp.is_exact)
            return build_pointer(builder, first->stamp.class);
        return op_is_new_array(unrefined(first)->op) ? resolved(unrefined(first)->inputs[0]) : node;
    case IR_COPY: return fold_copy(builder, node);
    case IR_NEW_COPY: return fold_new_copy(builder, node);
    case IR_LOAD: return fold_load(builder, node);
    case IR_STORE: fold_address(builder, node); return node;
    default: return is_computed ? fold_arithmetic(builder, node) : node;
    }
}
