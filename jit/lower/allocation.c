/* Inline allocation from the thread's buffer. */
#include "gc/heap.h"
#include "jit/ir/transcript.h"
#include "jit/lower/expand.h"
#include "runtime/frame/walk.h"
#include "runtime/object/allocate.h"
#include "runtime/object/box.h"
#include "runtime/object/sampling.h"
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

void expand_initialise_word(Builder *b, Node *object, uint32_t offset, Node *value)
{
    build_store(
        b, object, NULL,
        (IrAccess){.offset = (int32_t)offset, .type = MEMORY_I64, .alias = ALIAS_ANY, .is_fresh = true},
        value);
}

static Node *lacks_room(Builder *b, Node *reach)
{
    return build_binary(b, IR_BELOW, expand_load_thread(b, MEMORY_I64, TLAB_END), reach);
}

static Node *start_object(Builder *b, Node *address, Node *class, uint32_t mark)
{
    Node *object = build_node(b, IR_OBJECT_AT, IR_REF, NODES(address));
    Node *shape = build_with(b, IR_SHIFT_LEFT, class, 8 * offsetof(Object, shape));
    expand_initialise_word(b, object, 0,
                           transcript_note_number(b->graph->compilation, build_with(b, IR_OR, shape, mark)));
    return object;
}

Node *expand_take_from_buffer(Builder *b, Node *class, uint32_t mark, Node *size, int slack, Join *no_room)
{
    Node *top = expand_load_thread(b, MEMORY_I64, TLAB_TOP);
    Node *new_top = build_binary(b, IR_ADD, top, size);
    join_if(b, no_room, lacks_room(b, build_with(b, IR_ADD, new_top, slack)), 1e-3F, NULL);
    expand_store_thread(b, MEMORY_I64, TLAB_TOP, new_top);
    return start_object(b, top, class, mark);
}

/* Code that comes here cannot show a sampler its objects. So once one listens, the code is replaced. */
static char *refill_buffer(Thread *thread, uint32_t size)
{
    StackWalk walk;
    if (sampling_is_on() && (walk = walk_start(thread), walk_next(&walk)) && walk.code) {
        code_abandon((Code *)walk.code);
        code_deoptimize_abandoned(thread);
    }
    allocate_room(thread, size);
    return thread->mutator.tlab.top;
}

/* The buffer's top, with room for the rest of the node's group. The slow path only makes that room, so both
 * paths share the code that fills the object in. */
static Node *find_room(Builder *b, const Node *node)
{
    const GroupPlacement *placement = node->placement;
    if (placement->previous)
        return build_with(b, IR_ADD, build_node(b, IR_ADDRESS_OF, IR_I64, NODES(placement->previous)),
                          expand_allocation_size(placement->previous));
    Node *top = expand_load_thread(b, MEMORY_I64, TLAB_TOP);
    if (placement->room == 0)
        return top;
    Join done = {0};
    join_if(b, &done, build_not(b, lacks_room(b, build_with(b, IR_ADD, top, placement->room))), 1 - 1e-3F,
            top);
    join_add(
        b, &done,
        expand_call_runtime(b, node, IR_I64, refill_buffer, NODES(build_int(b, (int32_t)placement->room))));
    return join_finish(b, &done);
}

static void zero_with_call(Builder *b, Node *object, uint32_t from, Node *size)
{
    Node *start = build_with(b, IR_ADD, build_node(b, IR_ADDRESS_OF, IR_I64, NODES(object)), from);
    Node *count = build_with(b, IR_SUBTRACT, size, from);
    build_native_call(b, IR_CALL_C, IR_VOID, memset, NODES(start, build_int(b, 0), count))->call.writes =
        ALIAS_ANY;
}

uint32_t expand_allocation_size(const Node *node)
{
    const Class *class = node->allocation->class;
    return class_is_array(class) ? (uint32_t)array_size(&class->shape, node->allocation->length)
                                 : class->shape.instance_size;
}

static bool fields_cover_word(const Allocation *allocation, uint32_t offset)
{
    uint32_t covered = 0;
    for (uint32_t i = 0; i < allocation->field_count; i++)
        if (align_down((size_t)allocation->fields[i].offset, sizeof(uint64_t)) == offset)
            covered += 1U << ir_memory_size_shift(allocation->fields[i].type);
    return covered == sizeof(uint64_t);
}

static void zero_body(Builder *b, Node *object, const Allocation *allocation, uint32_t body, uint32_t size)
{
    if (size - body > MOST_BYTES_ZEROED_INLINE) {
        zero_with_call(b, object, body, build_long(b, size));
        return;
    }
    for (uint32_t offset = body; offset < size; offset += sizeof(uint64_t))
        if (!fields_cover_word(allocation, offset))
            expand_initialise_word(b, object, offset, build_long(b, 0));
}

static void initialise_fields(Builder *b, Node *object, const Node *node)
{
    for (uint32_t i = 0; i < node->allocation->field_count; i++) {
        IrAccess field = node->allocation->fields[i];
        field.is_fresh = true;
        build_store(b, object, NULL, field, node->inputs[i]);
    }
}

/* All but the fields that the node has values for. */
static Node *take_at(Builder *b, const Node *node, Node *top)
{
    const Allocation *allocation = node->allocation;
    bool is_array = class_is_array(allocation->class);
    uint32_t size = expand_allocation_size(node);
    if (!node->placement->leaves_top)
        expand_store_thread(b, MEMORY_I64, TLAB_TOP, build_with(b, IR_ADD, top, size));
    Node *object =
        start_object(b, top, build_pointer(b, allocation->class), lock_first_mark(allocation->class));
    if (is_array)
        expand_initialise_word(b, object, ARRAY_LENGTH_OFFSET, build_long(b, allocation->length));
    zero_body(b, object, allocation, is_array ? ARRAY_DATA_OFFSET : OBJECT_HEADER_SIZE, size);
    return object;
}

static Node *take_from_runtime(Builder *b, const Node *node)
{
    const Allocation *allocation = node->allocation;
    Node *class = build_pointer(b, allocation->class);
    if (!class_is_array(allocation->class))
        return expand_call_runtime(b, node, IR_REF, allocate_instance, NODES(class));
    Node *length = build_int(b, allocation->length);
    return expand_call_runtime(b, node, IR_REF, allocate_array, NODES(class, length));
}

static Node *take_sampled(Builder *b, const Node *node)
{
    Join no_room = {0}, done = {0};
    Node *top = expand_load_thread(b, MEMORY_I64, TLAB_TOP);
    join_if(b, &no_room, lacks_room(b, build_with(b, IR_ADD, top, node->placement->room)), 1e-3F, NULL);
    join_add(b, &done, take_at(b, node, top));
    join_finish(b, &no_room);
    join_add(b, &done, take_from_runtime(b, node));
    return join_finish(b, &done);
}

/* `top` is NULL unless room has been found already. */
static Node *allocate(Builder *b, const Node *node, Node *top)
{
    const GroupPlacement *placement = node->placement;
    Node *object = placement->room > HEAP_MOST_ROOM ? take_from_runtime(b, node)
                   : placement->is_sampled          ? take_sampled(b, node)
                                                    : take_at(b, node, top ? top : find_room(b, node));
    initialise_fields(b, object, node);
    return object;
}

Node *expand_new(Builder *b, Node *node)
{
    return allocate(b, node, NULL);
}

/* A box that leads others makes room for them even if it comes from the cache. */
Node *expand_box(Builder *b, Node *box)
{
    Node *top = box->placement->room > expand_allocation_size(box) ? find_room(b, box) : NULL;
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
        join_add(b, &done, allocate(b, box, top));
    return join_finish(b, &done);
}

static Node *size_of_array(Builder *b, Node *length, Node *shift)
{
    Node *data = build_binary(b, IR_SHIFT_LEFT, build_unary(b, IR_ZERO_EXTEND, IR_I64, length), shift);
    return build_with(b, IR_AND,
                      build_with(b, IR_ADD, data, ARRAY_DATA_OFFSET + (int64_t)object_alignment - 1),
                      -(int64_t)object_alignment);
}

Node *expand_take_array(Builder *b, Node *class, Node *length, Node *shift, int slack, Join *no_room)
{
    join_if(b, no_room, build_not(b, build_with(b, IR_BELOW, length, LONGEST_INLINE_ARRAY)), 1e-3F, NULL);
    if (!b->block)
        return NULL;
    Node *array = expand_take_from_buffer(b, class, 0, size_of_array(b, length, shift), slack, no_room);
    expand_initialise_word(b, array, ARRAY_LENGTH_OFFSET, build_unary(b, IR_ZERO_EXTEND, IR_I64, length));
    return array;
}

Node *expand_new_array(Builder *b, Node *node)
{
    Node *class = node->inputs[0], *length = node->inputs[1];
    Node *shift = build_load(b, class, NULL, immutable_access(MEMORY_U8, offsetof(Shape, element_shift)));
    Join no_room = {0}, done = {0};
    Node *array = expand_take_array(b, class, length, shift, BYTES_ZEROED_BLINDLY, &no_room);
    if (array) {
        Node *size = size_of_array(b, length, shift);
        uint32_t zeroed = ARRAY_DATA_OFFSET;
        for (; zeroed < ARRAY_DATA_OFFSET + BYTES_ZEROED_BLINDLY; zeroed += sizeof(uint64_t))
            expand_initialise_word(b, array, zeroed, build_long(b, 0));
        join_if(b, &done, build_with(b, IR_BELOW, size, zeroed + 1), 0.8F, array);
        if (b->block)
            zero_with_call(b, array, zeroed, size);
        join_add(b, &done, array);
    }
    join_finish(b, &no_room);
    join_add(b, &done, expand_call_runtime(b, node, IR_REF, allocate_array, NODES(class, length)));
    return join_finish(b, &done);
}
