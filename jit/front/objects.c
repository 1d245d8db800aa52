/* Making objects and arrays, and using arrays' elements. */
#include "base/flags.h"
#include "jit/front/texts.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"
#include "runtime/object/exception.h"

/* A multianewarray that makes up to this many innermost arrays becomes their separate allocations. */
enum { MOST_INLINE_ROWS = 8 };

static Node *fold_stable_element(Parser *p, Node *array, Node *index)
{
    array = unrefined(array);
    uintptr_t dimensions = (uintptr_t)map_get(&p->front->stable_dimensions, (uintptr_t)array);
    if (!dimensions || index->op != IR_CONSTANT || array->stamp.class->shape.kind != SHAPE_OBJECT_ARRAY)
        return NULL;
    const Object *object = compilation_object_of(p->front->compilation, array);
    Object *element = index->bits >= 0 && index->bits < array_length(object)
                          ? array_get(object, (int32_t)index->bits)
                          : NULL;
    if (!element)
        return NULL;
    Node *constant = compilation_object(p->front->compilation, element);
    if (dimensions > 1)
        map_put(&p->front->stable_dimensions, (uintptr_t)constant, (void *)(dimensions - 1));
    return constant;
}

void parse_array_load(Parser *p, BasicType element)
{
    Node *index = parser_pop(p, 1), *array = parser_check_not_null(p, parser_pop(p, 1));
    Node *anchor = parser_check_index(p, array, index);
    Node *value = element == TYPE_OBJECT ? fold_stable_element(p, array, index) : NULL;
    if (!value) {
        value = build_load(p->b, array, index, builder_element_access(element));
        value->inputs[2] = anchor;
        Class *component = array->stamp.class ? array->stamp.class->component : NULL;
        if (element == TYPE_OBJECT && component && !class_is_primitive(component))
            value->stamp = stamp_of_class(component);
    }
    parser_push(p, value);
}

/* bastore keeps one bit for a boolean[]. */
static Node *narrow_byte(Builder *b, Node *array, Node *value)
{
    Node *holds_booleans =
        build_is_pointer(b, build_unary(b, IR_CLASS_OF, IR_I64, array), known_primitive_arrays[TYPE_BOOLEAN]);
    if (value->stamp.min >= 0 && value->stamp.max <= 1)
        return value;
    Node *mask = build_select(b, holds_booleans, build_int(b, 1), build_int(b, -1));
    return parser_narrow_to(b, build_binary(b, IR_AND, value, mask), TYPE_BYTE);
}

void parse_array_store(Parser *p, BasicType element)
{
    Node *value = parser_pop(p, descriptor_basic_types[element].slots), *index = parser_pop(p, 1),
         *array = parser_check_not_null(p, parser_pop(p, 1));
    parser_check_index(p, array, index);
    if (element == TYPE_OBJECT)
        parser_check_array_store(p, array, value);
    value = element == TYPE_BYTE ? narrow_byte(p->b, array, value) : parser_narrow_to(p->b, value, element);
    parser_note_effect(p, build_store(p->b, array, index, builder_element_access(element), value));
}

Node *parser_finish_allocation(Parser *p, Node *node, Class *class)
{
    node->stamp = (Stamp){.class = class, .is_exact = class != NULL, .is_non_null = true};
    node->state = parser_state_before(p);
    p->front->marks_checkpoints = p->front->compilation->tier >= TIER_OPTIMISED && flags.DoEscapeAnalysis;
    return node;
}

static Node *allocate_as(Parser *p, Allocation allocation, Node *const *values)
{
    Node *node = build_node(p->b, IR_NEW, IR_REF, allocation.field_count, values);
    node->allocation = arena_copy(p->b->graph->arena, &allocation, sizeof allocation);
    return parser_finish_allocation(p, node, compilation_hold_class(p->front->compilation, allocation.class));
}

static Node *allocate_plain(Parser *p, Class *class, int32_t length)
{
    return allocate_as(p, (Allocation){.class = class, .length = length}, NULL);
}

Node *parser_allocate_object(Parser *p, Class *class)
{
    return allocate_plain(p, class, 0);
}

Node *parser_allocate_initialised(Parser *p, Class *class, const IrAccess *fields, uint32_t count,
                                  Node *const *values)
{
    IrAccess *kept = arena_copy(p->b->graph->arena, fields, count * sizeof *fields);
    return allocate_as(p, (Allocation){.class = class, .field_count = count, .fields = kept}, values);
}

static void throw_negative_size(Thread *thread, int32_t length)
{
    exception_throw(thread, KNOWN_NegativeArraySizeException, "%d", length);
}

Node *parser_allocate_checked_array(Parser *p, Node *class, Node *length)
{
    Class *known = class->op == IR_CONSTANT ? (Class *)class->bits : NULL;
    if (known && length->op == IR_CONSTANT && length->bits >= 0 && length->bits <= LONGEST_PLAIN_ARRAY)
        return allocate_plain(p, known, (int32_t)length->bits);
    parser_check(p, build_not(p->b, build_with(p->b, IR_LESS, length, 0)), FAILURE_ARRAY_SIZE,
                 (Thrower){throw_negative_size, KNOWN_NegativeArraySizeException}, NODES(length));
    return parser_finish_allocation(p, build_node(p->b, IR_NEW_ARRAY, IR_REF, NODES(class, length)), known);
}

static Object *allocate_dimensions(Thread *thread, Class *class, const Object *lengths)
{
    int32_t copy[UINT8_MAX];
    int32_t count = array_length(lengths);
    memcpy(copy, ARRAY_ELEMENTS(int32_t, lengths), (size_t)count * sizeof *copy);
    return allocate_multi_array(thread, class, copy, count);
}

static bool has_few_rows(Node *const *lengths, int32_t dimensions)
{
    int64_t rows = 1;
    for (int32_t i = 0; i < dimensions - 1 && rows > 0 && rows <= MOST_INLINE_ROWS; i++)
        rows *= lengths[i]->op == IR_CONSTANT ? lengths[i]->bits : 0;
    /* With no row, nothing would check the later lengths. */
    return rows > 0 && rows <= MOST_INLINE_ROWS && dimensions <= MOST_INLINE_ROWS;
}

static Node *allocate_rows(Parser *p, Class *class, Node *const *lengths, int32_t dimensions)
{
    if (dimensions == 1)
        return parser_allocate_checked_array(p, build_pointer(p->b, class), lengths[0]);
    int32_t count = (int32_t)lengths[0]->bits;
    Node *rows[MOST_INLINE_ROWS];
    for (int32_t i = 0; i < count; i++)
        rows[i] = allocate_rows(p, class->component, lengths + 1, dimensions - 1);
    /* Last, so that its stores need no barrier. */
    Node *array = allocate_plain(p, class, count);
    for (int32_t i = 0; i < count; i++)
        build_store(p->b, array, build_int(p->b, i), builder_element_access(TYPE_OBJECT), rows[i]);
    return array;
}

static Node *allocate_multi(Parser *p, Class *class)
{
    int32_t dimensions = p->instruction.value;
    REQUIRE(dimensions > 0);
    Node *lengths[UINT8_MAX];
    for (int32_t i = dimensions; i--;)
        lengths[i] = parser_pop(p, 1);
    if (has_few_rows(lengths, dimensions))
        return allocate_rows(p, class, lengths, dimensions);

    Node *list = allocate_plain(p, known_primitive_arrays[TYPE_INT], dimensions);
    for (int32_t i = 0; i < dimensions; i++)
        build_store(p->b, list, build_int(p->b, i), builder_element_access(TYPE_INT), lengths[i]);
    Node *array =
        parser_call_instead(p, IR_REF, allocate_dimensions, NODES(build_pointer(p->b, class), list));
    array->stamp = (Stamp){.class = class, .is_exact = true, .is_non_null = true};
    return array;
}

void parse_allocation(Parser *p)
{
    const Instruction *instruction = &p->instruction;
    Class *class = instruction->opcode == OP_NEWARRAY ? known_primitive_arrays[instruction->index]
                                                      : pool_class(p->method->version, instruction->index);
    if (class && instruction->opcode == OP_ANEWARRAY)
        class = class->array_class;
    /* A class that is not linked has no layout for sure, and is not in the hierarchy. */
    if (!class || (instruction->opcode == OP_NEW &&
                   (class->access & (ACC_ABSTRACT | ACC_INTERFACE) || class->state < CLASS_LINKED))) {
        parser_deoptimize(p, FAILURE_UNRESOLVED);
    } else if (instruction->opcode == OP_MULTIANEWARRAY) {
        parser_push(p, allocate_multi(p, class));
    } else if (instruction->opcode != OP_NEW) {
        parser_push(p, parser_allocate_checked_array(p, build_pointer(p->b, class), parser_pop(p, 1)));
    } else {
        parser_check_initialized(p, class);
        parser_push(p, text_new_builder(p, class) ?: parser_allocate_object(p, class));
    }
}
