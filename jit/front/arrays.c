/* The intrinsics that work on arrays. */
#include "base/copy.h"
#include "jit/front/invoke.h"
#include "runtime/object/bulk.h"

bool invoke_as_check_index(Parser *p, ParsedCall *call)
{
    if (!invoke_may_speculate(p))
        return false;
    Node *index = call->arguments[0], *length = call->arguments[1];
    invoke_speculate(p, build_not(p->b, build_with(p->b, IR_LESS, length, 0)));
    invoke_speculate(p, build_binary(p->b, IR_BELOW, index, length));
    call->result = index;
    return true;
}

/* The library has checked the index, but no anchor ties this access to that check. So it is marked unsafe,
 * which keeps it where it stands. */
bool invoke_as_utf16_char(Parser *p, ParsedCall *call)
{
    IrAccess access = builder_element_access(TYPE_CHAR);
    access.alias = alias_of_array(TYPE_BYTE);
    access.is_unsafe = true;
    Node **in = call->arguments;
    if (call->method->intrinsic == INTRINSIC_UTF16_GET_CHAR)
        call->result = build_load(p->b, in[0], in[1], access);
    else
        parser_note_effect(p,
                           build_store(p->b, in[0], in[1], access, parser_narrow_to(p->b, in[2], TYPE_CHAR)));
    return true;
}

static void assume_room(Parser *p, Node *array, Node *index, Node *count)
{
    Builder *b = p->b;
    Node *room = build_binary(b, IR_SUBTRACT, build_unary(b, IR_LENGTH, IR_I32, array), index);
    invoke_speculate(p, build_not(b, build_binary(b, IR_LESS, room, count)));
}

/* These take arrays and not addresses. Escape analysis may yet put an allocation just before the call, and
 * that is a safepoint, which no address may outlive. */
#define DEFINE_COPY(name, Type)                                                                        \
    static void name(const Object *source, uint32_t from, Object *target, uint32_t to, uint32_t count) \
    {                                                                                                  \
        copy_elements(ARRAY_ELEMENTS(Type, target) + to, ARRAY_ELEMENTS(Type, source) + from,          \
                      count * sizeof(Type));                                                           \
    }

DEFINE_COPY(copy_bytes, uint8_t)
DEFINE_COPY(copy_shorts, uint16_t)
DEFINE_COPY(copy_ints, uint32_t)
DEFINE_COPY(copy_longs, uint64_t)

static void copy_references(const Object *source, uint32_t from, Object *target, uint32_t to, uint32_t count,
                            Thread *thread)
{
    barrier_copy_refs(&thread->mutator, ARRAY_ELEMENTS(HeapRef, target) + to,
                      ARRAY_ELEMENTS(HeapRef, source) + from, count);
}

static Class *array_class_of(const Node *array)
{
    return array->stamp.class && class_is_array(array->stamp.class) ? array->stamp.class : NULL;
}

/* Speculates that the copy needs no check of its elements. Returns the class that one array is known to
 * be. */
static Class *assume_compatible(Parser *p, Node **source, Node **target)
{
    Builder *b = p->b;
    Class *known = array_class_of(*target) ? array_class_of(*target) : array_class_of(*source);
    *source = invoke_speculate_not_null(p, *source);
    *target = invoke_speculate_not_null(p, *target);
    Node *from = build_unary(b, IR_CLASS_OF, IR_I64, *source),
         *to = build_unary(b, IR_CLASS_OF, IR_I64, *target);
    bool both_hold_references =
        array_class_of(*source) && array_class_of(*target) && known->shape.kind == SHAPE_OBJECT_ARRAY;
    Node *anchor =
        invoke_speculate(p, build_binary(b, both_hold_references ? IR_IS_SUBTYPE : IR_EQUAL, from, to));
    if (!both_hold_references) {
        *source = parser_refine(p, *source, anchor, (Stamp){.class = known});
        *target = parser_refine(p, *target, anchor, (Stamp){.class = known});
    }
    return known;
}

/* Leaves the path on which the copy is short enough for a leaf call. Returns the other path, or NULL while it
 * is a speculation that there is none. A negative count takes the other path too. */
static Block *part_long_copies(Parser *p, Node *count, const Class *class)
{
    Node *is_short =
        build_with(p->b, IR_BELOW, count, (int64_t)(BULK_PIECE >> class->shape.element_shift) + 1);
    if (parser_has_failed(p, FAILURE_LONG_COPY))
        return build_branch(p->b, is_short, 0.99F);
    parser_speculate(p, is_short, FAILURE_LONG_COPY);
    return NULL;
}

static void copy_as_leaf(Parser *p, const Class *class, Node *source, Node *from, Node *target, Node *to,
                         Node *count)
{
    Builder *b = p->b;
    static const void *const copiers[] = {copy_bytes, copy_shorts, copy_ints, copy_longs};
    Node *copy;
    if (class->shape.kind == SHAPE_OBJECT_ARRAY) {
        Node *thread = build_load(b, NULL, NULL, runtime_access(MEMORY_I64, offsetof(Thread, self)));
        copy = build_native_call(b, IR_CALL_C, IR_VOID, copy_references,
                                 NODES(source, from, target, to, count, thread));
    } else {
        copy = build_native_call(b, IR_CALL_C, IR_VOID, copiers[class->shape.element_shift],
                                 NODES(source, from, target, to, count));
    }
    parser_note_effect(p, copy)->call.writes = builder_element_access(class->component->primitive_type).alias;
}

bool invoke_as_arraycopy(Parser *p, ParsedCall *call)
{
    Builder *b = p->b;
    Node *source = call->arguments[0], *from = call->arguments[1], *target = call->arguments[2],
         *to = call->arguments[3], *count = call->arguments[4];
    if (!invoke_may_speculate(p) || (!array_class_of(source) && !array_class_of(target)))
        return false;
    const Class *class = assume_compatible(p, &source, &target);
    invoke_speculate(p, build_not(b, build_with(b, IR_LESS, build_binary(b, IR_OR, from, to), 0)));
    assume_room(p, source, from, count);
    assume_room(p, target, to, count);

    Block *long_copy = part_long_copies(p, count, class);
    if (b->block)
        copy_as_leaf(p, class, source, from, target, to, count);
    if (long_copy) {
        Join done = {0};
        join_add(b, &done, NULL);
        b->block = long_copy;
        invoke_emit(p, call, build_pointer(b, call->method));
        join_add(b, &done, NULL);
        parser_finish_join(p, &done);
    }
    return true;
}
