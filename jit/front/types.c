/* Casts, type tests and the check of aastore, with bets from their profiles. */
#include "jit/front/parser.h"
#include "runtime/link/message.h"
#include "runtime/object/array.h"

TypeProfile type_profile(Parser *p, Stamp stamp)
{
    const TypeProfile *shared = p->plan->profile ? profile_at(p->plan->profile, p->instruction.bci) : NULL;
    TypeProfile seen = shared ? *shared : (TypeProfile){0},
                profile = {.others = seen.others, .nulls = seen.nulls};
    uint32_t count = 0;
    for (uint32_t i = 0; i < PROFILE_TYPE_WIDTH; i++) {
        Class *class = (Class *)(uintptr_t)seen.classes[i];
        /* Other callers of an inlined method bring classes that cannot come here. */
        if (!class || (stamp.class && !class_is_subtype(class, stamp.class)))
            continue;
        compilation_hold_class(p->front->compilation, class);
        uint32_t at = count++;
        for (; at > 0 && profile.counts[at - 1] < seen.counts[i]; at--) {
            profile.classes[at] = profile.classes[at - 1];
            profile.counts[at] = profile.counts[at - 1];
        }
        profile.classes[at] = seen.classes[i];
        profile.counts[at] = MAX(seen.counts[i], 1U);
    }
    return profile;
}

Node *speculate_class(Parser *p, Node *object, Class *class)
{
    Node *is_that =
        build_with(p->b, IR_EQUAL, build_unary(p->b, IR_CLASS_OF, IR_I64, object), (intptr_t)class);
    return refine_in_frame(p, object, speculate(p, is_that, FAILURE_RECEIVER),
                           (Stamp){.class = class, .is_exact = true});
}

/* Bets that the value is like those that the profile saw: not null, and perhaps of one class. */
static Node *assume_as_profiled(Parser *p, Node *value, bool wants_class)
{
    TypeProfile profile = type_profile(p, value->stamp);
    if (value->op == IR_CONSTANT || (!profile.classes[0] && !profile.others) ||
        has_failed(p, FAILURE_RECEIVER))
        return value;
    if (!value->stamp.is_non_null) {
        if (profile.nulls)
            return value;
        Node *anchor = speculate(p, build_not(p->b, build_is_null(p->b, value)), FAILURE_RECEIVER);
        value = refine_in_frame(p, value, anchor, (Stamp){.is_non_null = true});
    }
    if (wants_class && !value->stamp.is_exact && !profile.classes[1] && !profile.others)
        return speculate_class(p, value, (Class *)(uintptr_t)profile.classes[0]);
    return value;
}

/* Goes on where `value` is not null, with it refined so. The other path waits in `done`. */
static Node *unless_null(Parser *p, Node *value, Join *done)
{
    if (value->stamp.is_non_null)
        return value;
    join_if(p->b, done, build_is_null(p->b, value), 0.1F, NULL);
    return refine(p, value, NULL, (Stamp){.is_non_null = true});
}

static void rejoin_null(Parser *p, Join *done)
{
    if (done->blocks.count == 0)
        return;
    join_add(p->b, done, NULL);
    finish_join(p, done);
}

static Node *check_cast(Parser *p, Node *value, Class *class)
{
    Join done = {0};
    Node *object = unless_null(p, value, &done);
    Node *anchor = check(p, build_instance_of(p->b, object, class), FAILURE_CAST, throw_class_cast,
                         NODES(build_unary(p->b, IR_CLASS_OF, IR_I64, object), build_pointer(p->b, class)));
    rejoin_null(p, &done);
    return refine_in_frame(p, value, done.blocks.count ? NULL : anchor, (Stamp){.class = class});
}

/* Null passes a cast, and fails a test, without the class being resolved. */
static void parse_unresolved_test(Parser *p, Node *value)
{
    bool has_met_objects = has_failed(p, FAILURE_UNRESOLVED);
    Node *guard = speculate(p, build_is_null(p->b, value), FAILURE_UNRESOLVED);
    if (guard->op == IR_GUARD)
        guard->exit.is_expected = has_met_objects;
    push(p, p->instruction.opcode == OP_CHECKCAST ? build_null(p->b) : build_int(p->b, 0));
}

void parse_type_test(Parser *p)
{
    Node *value = pop(p, 1);
    Class *class = pool_class(p->method->holder, p->instruction.index);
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
        push(p, build_instance_of(p->b, value, class));
    else if (value->op == IR_CONSTANT || stamp_is_subtype(value->stamp, class) == ANSWER_YES)
        push(p, value);
    else
        push(p, check_cast(p, value, class));
}

Node *component_of(Builder *b, Node *array_class)
{
    return build_load(b, array_class, NULL, immutable_access(MEMORY_I64, offsetof(Class, component)));
}

void check_array_store(Parser *p, Node *array, Node *value)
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
    if (declared && !(declared->component->access & ACC_ABSTRACT) && !has_failed(p, FAILURE_INTRINSIC)) {
        speculate(p, build_with(b, IR_EQUAL, class, (intptr_t)declared), FAILURE_INTRINSIC);
        class = build_pointer(b, declared);
    }
    Node *component = component_of(b, class);
    if (node_is_constant(component, 0) ||
        (component->op == IR_CONSTANT &&
         stamp_is_subtype(value->stamp, (Class *)component->bits) == ANSWER_YES))
        return;
    Join done = {0};
    Node *value_class = build_unary(b, IR_CLASS_OF, IR_I64, unless_null(p, value, &done));
    check(p, build_binary(b, IR_IS_SUBTYPE, value_class, component), FAILURE_CAST, array_throw_store,
          NODES(value_class));
    rejoin_null(p, &done);
}
