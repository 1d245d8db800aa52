/* Inline allocation from the thread's buffer. */
#include "jit/lower/expand.h"
#include "runtime/object/allocate.h"
#include "runtime/object/box.h"
#include "runtime/sync/lock.h"

#include <string.h>

/* The sizes weigh inline code against a call, and were chosen, not measured. */
enum {
    TLAB_TOP = offsetof(Thread, mutator.tlab.top),
    TLAB_END = offsetof(Thread, mutator.tlab.end),
    /* Up to here, a store for each word beats a call of memset. */
    MOST_BYTES_ZEROED_INLINE = 192,
    /* Larger arrays are left to the runtime, which knows the limits and may need no zeroing. */
    LONGEST_INLINE_ARRAY = 1 << 14,
    /* Any array of unknown length gets this much zeroed at once, past its end if it is shorter. */
    BYTES_ZEROED_BLINDLY = 64,
};

static void initialise_word(Builder *b, Node *object, uint32_t offset, Node *value)
{
    build_store(
        b, object, NULL,
        (IrAccess){.offset = (int32_t)offset, .type = MEMORY_I64, .alias = ALIAS_ANY, .is_fresh = true},
        value);
}

/* Bumps the buffer's top by `size` bytes, and writes the header; the rest is not zeroed. `slack` more bytes
 * after the object may be written too. The path on which they do not fit goes to `no_room`. */
static Node *take_from_buffer(Builder *b, Node *class, uint32_t mark, Node *size, int slack, Join *no_room)
{
    Node *top = expand_load_thread(b, MEMORY_I64, TLAB_TOP);
    Node *new_top = build_binary(b, IR_ADD, top, size);
    Node *reach = build_with(b, IR_ADD, new_top, slack);
    join_if(b, no_room, build_binary(b, IR_BELOW, expand_load_thread(b, MEMORY_I64, TLAB_END), reach), 1e-3F,
            NULL);
    expand_store_thread(b, MEMORY_I64, TLAB_TOP, new_top);
    Node *object = build_node(b, IR_OBJECT_AT, IR_REF, NODES(top));
    Node *shape = build_with(b, IR_SHIFT_LEFT, class, 8 * offsetof(Object, shape));
    initialise_word(b, object, 0, build_with(b, IR_OR, shape, mark));
    return object;
}

static void zero_with_call(Builder *b, Node *object, uint32_t from, Node *size)
{
    Node *start = build_with(b, IR_ADD, build_node(b, IR_ADDRESS_OF, IR_I64, NODES(object)), from);
    Node *count = build_with(b, IR_SUBTRACT, size, from);
    build_native_call(b, IR_CALL_C, IR_VOID, memset, NODES(start, build_int(b, 0), count))->call.writes =
        ALIAS_ANY;
}

static bool fields_cover_word(const Allocation *allocation, uint32_t offset)
{
    uint32_t covered = 0;
    for (uint32_t i = 0; i < allocation->field_count; i++)
        if (align_down((size_t)allocation->fields[i].offset, sizeof(uint64_t)) == offset)
            covered += 1U << ir_memory_size_shift(allocation->fields[i].type);
    return covered == sizeof(uint64_t);
}

static Node *allocate(Builder *b, Node *site, Node *const *values)
{
    const Allocation *allocation = site->allocation;
    const Shape *shape = &allocation->class->shape;
    bool is_array = class_is_array(allocation->class);
    uint32_t size = is_array ? (uint32_t)array_size(shape, allocation->length) : shape->instance_size;
    uint32_t body = is_array ? ARRAY_DATA_OFFSET : OBJECT_HEADER_SIZE;
    Node *class = build_pointer(b, allocation->class);

    Join no_room = {0}, done = {0};
    Node *object =
        take_from_buffer(b, class, lock_first_mark(allocation->class), build_long(b, size), 0, &no_room);
    if (is_array)
        initialise_word(b, object, ARRAY_LENGTH_OFFSET, build_long(b, allocation->length));
    if (size - body > MOST_BYTES_ZEROED_INLINE) {
        zero_with_call(b, object, body, build_long(b, size));
    } else {
        for (uint32_t offset = body; offset < size; offset += sizeof(uint64_t))
            if (!fields_cover_word(allocation, offset))
                initialise_word(b, object, offset, build_long(b, 0));
    }
    join_add(b, &done, object);

    join_finish(b, &no_room);
    join_add(b, &done,
             is_array ? expand_call_runtime(b, site, IR_REF, allocate_array,
                                            NODES(class, build_int(b, allocation->length)))
                      : expand_call_runtime(b, site, IR_REF, allocate_instance, NODES(class)));
    object = join_finish(b, &done);
    for (uint32_t i = 0; i < allocation->field_count; i++) {
        IrAccess field = allocation->fields[i];
        field.is_fresh = true;
        build_store(b, object, NULL, field, values[i]);
    }
    return object;
}

Node *expand_new(Builder *b, Node *node)
{
    return allocate(b, node, node->inputs);
}

Node *expand_box(Builder *b, Node *box)
{
    Node *value = box->inputs[0], *cache = box->inputs[1];
    Node *index = build_with(b, IR_SUBTRACT, value, box_cache_of(box->allocation->class)->least);
    Join done = {0};
    Block *uncached = build_branch(b, build_with(b, IR_BELOW, index, box->allocation->length), 0.5F);
    if (b->block) {
        Node *wide_index = index->type == IR_I32 ? build_unary(b, IR_ZERO_EXTEND, IR_I64, index) : index;
        join_add(b, &done, build_load(b, cache, wide_index, builder_element_access(TYPE_OBJECT)));
    }
    b->block = uncached;
    if (b->block)
        join_add(b, &done, allocate(b, box, box->inputs));
    return join_finish(b, &done);
}

Node *expand_new_array(Builder *b, Node *node)
{
    Node *class = node->inputs[0], *length = node->inputs[1];
    Join no_room = {0}, done = {0};
    join_if(b, &no_room, build_not(b, build_with(b, IR_BELOW, length, LONGEST_INLINE_ARRAY)), 1e-3F, NULL);
    if (b->block) {
        Node *wide_length = build_unary(b, IR_ZERO_EXTEND, IR_I64, length);
        Node *shift = build_load(b, class, NULL, immutable_access(MEMORY_U8, offsetof(Shape, element_shift)));
        Node *end = build_with(b, IR_ADD, build_binary(b, IR_SHIFT_LEFT, wide_length, shift),
                               ARRAY_DATA_OFFSET + OBJECT_ALIGN - 1);
        Node *size = build_with(b, IR_AND, end, -OBJECT_ALIGN);
        Node *array = take_from_buffer(b, class, 0, size, BYTES_ZEROED_BLINDLY, &no_room);
        initialise_word(b, array, ARRAY_LENGTH_OFFSET, wide_length);
        uint32_t zeroed = ARRAY_DATA_OFFSET;
        for (; zeroed < ARRAY_DATA_OFFSET + BYTES_ZEROED_BLINDLY; zeroed += sizeof(uint64_t))
            initialise_word(b, array, zeroed, build_long(b, 0));
        join_if(b, &done, build_with(b, IR_BELOW, size, zeroed + 1), 0.8F, array);
        if (b->block)
            zero_with_call(b, array, zeroed, size);
        join_add(b, &done, array);
    }
    join_finish(b, &no_room);
    join_add(b, &done, expand_call_runtime(b, node, IR_REF, allocate_array, NODES(class, length)));
    return join_finish(b, &done);
}
