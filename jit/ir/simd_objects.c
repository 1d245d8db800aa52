/* The vector API's classes and their objects. */
#include "base/ergonomics.h"
#include "base/text.h"
#include "jit/ir/compilation.h"
#include "jit/ir/privacy.h"
#include "jit/ir/simd.h"
#include "runtime/model/known.h"
#include "runtime/model/loader.h"

#define PACKAGE "jdk/incubator/vector/"

static const struct {
    const char *name;
    BasicType element;
} lanes[] = {
    [LANE_I8] = {"Byte", TYPE_BYTE},    [LANE_I16] = {"Short", TYPE_SHORT},
    [LANE_I32] = {"Int", TYPE_INT},     [LANE_I64] = {"Long", TYPE_LONG},
    [LANE_F32] = {"Float", TYPE_FLOAT}, [LANE_F64] = {"Double", TYPE_DOUBLE},
    [LANE_MASK] = {NULL, TYPE_BOOLEAN},
};

bool simd_is_in_api(const Class *class)
{
    return loader_is_boot(class->loader) && (text_after(class->name->text, PACKAGE) ||
                                             text_after(class->name->text, "jdk/internal/vm/vector/"));
}

bool simd_is_in_descriptor(const char *descriptor)
{
    return strstr(descriptor, "L" PACKAGE);
}

/* Reads "256Vector" or "MaxVector", and returns what follows, or NULL. */
static const char *read_shape(const char *text, uint32_t *size)
{
    char *rest;
    *size = (uint32_t)strtoul(text, &rest, 10) / 8;
    if (*size)
        return text_after(rest, "Vector");
    *size = ergonomics_vector_api_size();
    return text_after(text, "MaxVector");
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && text_equals(text + strlen(text) - strlen(end), end);
}

/* The names are such as Int256Vector, Int256Vector$Int256Mask and IntMaxVector$IntMaxShuffle. */
SimdClass simd_class_of(Class *class)
{
    const char *name = class && class->is_stock ? text_after(class->name->text, PACKAGE) : NULL;
    if (!name || !class_is_initialized(class))
        return (SimdClass){0};
    for (SimdLane lane = LANE_I8; lane < LANE_MASK; lane++) {
        uint32_t size;
        const char *shape = text_after(name, lanes[lane].name),
                   *rest = shape ? read_shape(shape, &size) : NULL;
        if (!rest)
            continue;
        uint32_t count = size / lane_size(lane);
        if (!*rest || ends_with(rest, "Mask"))
            return (SimdClass){class, simd_type(*rest ? LANE_MASK : lane, count), lane, false};
        /* A shuffle holds bytes until 25, and then integers of its species' size. */
        if (ends_with(rest, "Shuffle"))
            return (SimdClass){
                class, simd_type(library_release < 25 ? LANE_I8 : lane_as_integer(lane), count), lane, true};
    }
    return (SimdClass){0};
}

const Field *simd_find_field(const Class *class, const char *name)
{
    for (; class; class = class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (!(field->access & ACC_STATIC) && text_equals(field->name->text, name))
                return field;
    return NULL;
}

static const Field *payload_field(const Class *class)
{
    const Field *field = simd_find_field(class, "payload");
    REQUIRE(field);
    return field;
}

static Node *guard_refinement(Builder *b, Node *reference, Node *condition, Stamp stamp, FrameState *state,
                              Exit exit)
{
    Node *guard = build_node(b, IR_GUARD, IR_VOID, NODES(condition));
    guard->state = state;
    guard->exit = exit;
    return build_refine(b, reference, guard, stamp);
}

Node *simd_guard_class(Builder *b, Node *reference, Class *class, FrameState *state, Exit exit)
{
    if (simd_is_instance(reference, class))
        return reference;
    Node *exists = build_not(b, build_is_null(b, reference));
    reference = guard_refinement(b, reference, exists, (Stamp){.is_non_null = true}, state, exit);
    Node *fits = build_is_pointer(b, build_unary(b, IR_CLASS_OF, IR_I64, reference), class);
    return guard_refinement(b, reference, fits, (Stamp){.class = class, .is_exact = true}, state, exit);
}

Node *simd_box(Builder *b, Class *class, Node *vector, FrameState *state)
{
    Node *box = build_node(b, IR_SIMD_BOX, IR_REF, NODES(vector));
    box->stamp = (Stamp){.class = class, .is_exact = true, .is_non_null = true};
    box->state = state;
    return box;
}

Node *simd_unbox(Builder *b, Node *reference)
{
    Node *object = unrefined(reference);
    Class *class = reference->stamp.class;
    if (object->op == IR_SIMD_BOX)
        return resolved(object->inputs[0]);
    IrType type = simd_class_of(class).type;
    if (object->op != IR_OBJECT) {
        Node *vector = build_node(b, IR_SIMD_UNBOX, type, NODES(reference));
        vector->class = class;
        return vector;
    }
    Compilation *compilation = b->graph->compilation;
    COMPILATION_SEES_HEAP(compilation);
    Object *array = ref_load(
        &OBJECT_FIELD(HeapRef, compilation_object_of(compilation, object), payload_field(class)->offset));
    privacy_note_data(compilation);
    return simd_constant(b, type, ARRAY_ELEMENTS(char, array));
}

SimdLayout simd_layout(Graph *graph, Class *class)
{
    IrType type = simd_class_of(class).type;
    REQUIRE(simd_lane(type) <= LANE_MASK);
    IrAccess payload = compilation_field_access(graph->compilation, payload_field(class));
    Allocation object = {
        .class = class, .field_count = 1, .fields = arena_copy(graph->arena, &payload, sizeof payload)};
    Allocation array = {.class = known_primitive_arrays[lanes[simd_lane(type)].element],
                        .length = (int32_t)simd_count(type)};
    return (SimdLayout){arena_copy(graph->arena, &object, sizeof object),
                        arena_copy(graph->arena, &array, sizeof array)};
}
