/* Casts, type tests and the check of aastore, with speculation on their profiles. */
#include "jit/front/receivers.h"
#include "runtime/link/message.h"
#include "runtime/object/array.h"

/* Speculates that the value is like those that the profile saw: not null, and perhaps of one class. */
static Node *assume_as_profiled(Parser *p, Node *value, bool wants_class)
{
    if (!wants_class && value->stamp.is_non_null)
        return value;
    Receivers receivers = receivers_of(p, value);
    if (!receivers.may_speculate || (receivers.count == 0 && receivers.others == 0))
        return value;
    if (!value->stamp.is_non_null) {
        if (receivers.has_nulls)
            return value;
        Node *anchor = receivers_speculate(p, &receivers, build_not(p->b, build_is_null(p->b, value)));
        value = parser_refine_in_frame(p, value, anchor, (Stamp){.is_non_null = true});
    }
    if (wants_class && !value->stamp.is_exact && receivers.count == 1 && receivers.others == 0)
        return receivers_speculate_on_first(p, &receivers, value);
    return value;
}

/* Goes on where `value` is not null, with it refined so. The other path waits in `done`. */
static Node *unless_null(Parser *p, Node *value, Join *done)
{
    if (value->stamp.is_non_null)
        return value;
    join_if(p->b, done, build_is_null(p->b, value), 0.1F, NULL);
    return parser_refine(p, value, NULL, (Stamp){.is_non_null = true});
}

static void rejoin_null(Parser *p, Join *done)
{
    if (done->blocks.count == 0)
        return;
    join_add(p->b, done, NULL);
    parser_finish_join(p, done);
}

static Node *check_cast(Parser *p, Node *value, Class *class)
{
    Join done = {0};
    Node *object = unless_null(p, value, &done);
    Node *anchor =
        parser_check(p, build_instance_of(p->b, object, class), FAILURE_CAST,
                     (Thrower){message_throw_class_cast, KNOWN_ClassCastException},
                     NODES(build_unary(p->b, IR_CLASS_OF, IR_I64, object), build_pointer(p->b, class)));
    rejoin_null(p, &done);
    return parser_refine_in_frame(p, value, done.blocks.count ? NULL : anchor, (Stamp){.class = class});
}

/* Null passes a cast, and fails a test, without the class being resolved. */
static void parse_unresolved_test(Parser *p, Node *value)
{
    bool has_met_objects = parser_has_failed(p, FAILURE_UNRESOLVED);
    Node *guard = parser_speculate(p, build_is_null(p->b, value), FAILURE_UNRESOLVED);
    if (guard->op == IR_GUARD)
        guard->exit.is_expected = has_met_objects;
    parser_push(p, p->instruction.opcode == OP_CHECKCAST ? build_null(p->b) : build_int(p->b, 0));
}

void parse_type_test(Parser *p)
{
    Node *value = parser_pop(p, 1);
    Class *class = pool_class(p->method->version, p->instruction.index);
    if (!class) {
        parse_unresolved_test(p, value);
        return;
    }
    bool is_cast = p->instruction.opcode == OP_CHECKCAST;
    if (value->op != IR_CONSTANT && stamp_is_subtype(value->stamp, class) == ANSWER_UNKNOWN)
        value = assume_as_profiled(p, value,
                                   !(class_element(class)->access & ACC_FINAL) &&
                                       (is_cast || class->display_index == DISPLAY_SIZE));
    if (!is_cast)
        parser_push(p, build_instance_of(p->b, value, class));
    else if (value->op == IR_CONSTANT || stamp_is_subtype(value->stamp, class) == ANSWER_YES)
        parser_push(p, value);
    else
        parser_push(p, check_cast(p, value, class));
}

Node *parser_component_of(Builder *b, Node *array_class)
{
    return build_load(b, array_class, NULL, immutable_access(MEMORY_I64, offsetof(Class, component)));
}

void parser_check_array_store(Parser *p, Node *array, Node *value)
{
    Builder *b = p->b;
    Node *element = unrefined(value);
    if (element->op == IR_CONSTANT ||
        (element->op == IR_LOAD && element->access.alias == alias_of_array(TYPE_OBJECT) &&
         unrefined(element->inputs[0]) == unrefined(array)))
        return;
    /* Most arrays are of just the class that they are declared as, and then the rest often folds. */
    Class *declared = array->stamp.class && array->stamp.class->component ? array->stamp.class : NULL;
    Node *class = build_unary(b, IR_CLASS_OF, IR_I64, array);
    if (declared && !(declared->component->access & ACC_ABSTRACT) &&
        !parser_has_failed(p, FAILURE_ARRAY_STORE)) {
        parser_speculate(p, build_is_pointer(b, class, declared), FAILURE_ARRAY_STORE);
        class = build_pointer(b, declared);
    }
    Node *component = parser_component_of(b, class);
    if (node_is_constant(component, 0) ||
        (component->op == IR_CONSTANT &&
         stamp_is_subtype(value->stamp, (Class *)component->bits) == ANSWER_YES))
        return;
    Join done = {0};
    Node *value_class = build_unary(b, IR_CLASS_OF, IR_I64, unless_null(p, value, &done));
    /* The array is a third input only to keep this test below the array's cast. Value numbering may replace
     * `class` with one that was read before that cast, and only an array's class has a component. */
    Node *fits =
        build_folded(b, node_new(b->graph, IR_IS_SUBTYPE, IR_I32, NODES(value_class, component, array)));
    parser_check(p, fits, FAILURE_CAST, (Thrower){array_throw_store, KNOWN_ArrayStoreException},
                 NODES(value_class));
    rejoin_null(p, &done);
}
