/* Direct calls of native code: JNI functions, and the foreign functions of linkToNative.
 *
 * The code puts the arguments in the places where the function takes them. It then calls, through
 * STUB_NATIVE, an entry of the runtime's that leaves them there. The entry does all that must not be cut
 * short by a deoptimization: the changes of state, errno, and the conversion of the result. */
#include "jit/front/invoke.h"
#include "runtime/foreign/downcall.h"
#include "runtime/frame/native_leaf.h"
#include "runtime/model/builtin.h"

static void emit_native_call(Parser *p, ParsedCall *call, const void *entry, NodeList arguments)
{
    Node *node = parser_note_effect(
        p, build_native_call(p->b, IR_CALL_NATIVE, call->type, entry, arguments.count, arguments.at));
    node->state = parser_state_after(p);
    invoke_take_result(p, call, node);
    tally_add(p->b->graph, GAIN_NATIVE_CALL);
    parser_catch_exceptions(p);
}

/* The lower tiers' code does not run long enough to repay the look. */
static bool is_leaf(Parser *p, const void *function)
{
    Compilation *compilation = p->front->compilation;
    if (compilation->tier < TIER_OPTIMISED)
        return false;
    COMPILATION_LEAVES_HEAP(compilation);
    bool result = native_leaf_is(function);
    if (result)
        tally_add(p->b->graph, GAIN_NATIVE_LEAF);
    return result;
}

bool invoke_as_jni_call(Parser *p, ParsedCall *call)
{
    const Method *method = call->method;
    NativeBinding *binding = method->access & ACC_NATIVE ? method->native : NULL;
    if (!binding || !binding->compiled_entry)
        return false;
    Arena *arena = p->b->graph->arena;
    compilation_hold_class(p->front->compilation, method->holder);
    NodeList arguments = {0};
    ARENA_PUSH(arena, arguments, build_pointer(p->b, binding));
    if (method_is_static(method))
        ARENA_PUSH(arena, arguments, build_null(p->b));
    for (uint32_t i = 0; i < call->argument_count; i++)
        ARENA_PUSH(arena, arguments, call->arguments[i]);
    invoke_report_inlining(p, method, "native call");
    void *function = binding->function;
    bool calls_leaf = binding->leaf_entry && is_leaf(p, function);
    if (calls_leaf)
        binding->leaf = function;
    emit_native_call(p, call, calls_leaf ? binding->leaf_entry : binding->compiled_entry, arguments);
    return true;
}

/* The value of each of the downcall's places, or NULL where it has none. */
static Node **fill_places(Builder *b, const ParsedCall *call, const Downcall *downcall)
{
    Node **locals = ARENA_ARRAY(b->graph->arena, Node *, call->method->argument_slots);
    for (uint32_t i = 0, slot = 0; i < call->argument_count; i++) {
        IrType type = call->arguments[i]->type;
        locals[slot] = call->arguments[i];
        /* Escape analysis moves an allocation, which is a safepoint, down to its first use. So every array is
         * used before the address of any is taken. */
        if (type == IR_REF && !node_is(unrefined(locals[slot]), IS_FLOATING))
            build_node(b, IR_BLACKHOLE, IR_VOID, NODES(locals[slot]));
        slot += type == IR_I64 || type == IR_F64 ? 2 : 1;
    }
    Node **places =
        ARENA_ARRAY(b->graph->arena, Node *, FOREIGN_FIRST_STACK_PLACE + downcall->shape.stack_count);
    for (uint32_t i = 0; i < downcall->argument_count; i++) {
        CArgument argument = downcall->arguments[i];
        Node *value = locals[argument.slot];
        if (argument.type == TYPE_OBJECT) {
            Node *offset = locals[argument.slot + 1];
            value = node_is_constant(value, 0)
                        ? offset
                        : build_binary(b, IR_ADD, build_node(b, IR_ADDRESS_OF, IR_I64, NODES(value)), offset);
        }
        places[argument.place] = value;
    }
    return places;
}

/* A back end gives an argument the next register of its type's kind, and the stack once those are used up. So
 * a place that is skipped gets a zero, and what must not be in a vector register goes as an integer. */
static void pass_places(Builder *b, NodeList *arguments, Node *const *places, uint32_t first, uint32_t end)
{
    for (uint32_t place = first; place < end; place++) {
        bool is_vector = place >= INTEGER_PLACES && place < REGISTER_PLACES;
        Node *value = places[place] ? places[place] : builder_new_constant(b->graph, IR_I64, 0);
        if (type_is_float(value->type) != is_vector) {
            static const IrType twins[] = {
                [IR_I32] = IR_F32, [IR_I64] = IR_F64, [IR_F32] = IR_I32, [IR_F64] = IR_I64};
            value = build_unary(b, IR_REINTERPRET, twins[value->type], value);
        }
        ARENA_PUSH(b->graph->arena, *arguments, value);
    }
}

static uint32_t end_of_used(Node *const *places, uint32_t first, uint32_t end)
{
    while (end > first && !places[end - 1])
        end--;
    return end;
}

/* The entry point is a constant whenever the method handle is, and the library makes a hot handle one. */
bool invoke_as_link_to_native(Parser *p, ParsedCall *call)
{
    const Object *entry_point =
        invoke_constant_instance(p, call->arguments[call->argument_count - 1], KNOWN_NativeEntryPoint);
    if (!entry_point)
        return false;
    Builder *b = p->b;
    const Downcall *downcall = downcall_of(entry_point);
    DowncallShape shape = downcall->shape;
    Node **places = fill_places(b, call, downcall);
    const Node *target = places[FOREIGN_TARGET_PLACE];
    shape.is_leaf = target->op == IR_CONSTANT && is_leaf(p, (const void *)target->bits);
    uint32_t integers_end = end_of_used(places, 0, INTEGER_PLACES);
    bool is_simple = integers_end < INTEGER_PLACES && downcall_shape_is_simple(shape);

    NodeList arguments = {0};
    if (is_simple)
        ARENA_PUSH(b->graph->arena, arguments, places[FOREIGN_TARGET_PLACE]);
    pass_places(b, &arguments, places, 0, is_simple ? integers_end : INTEGER_PLACES);
    pass_places(b, &arguments, places, INTEGER_PLACES, end_of_used(places, INTEGER_PLACES, REGISTER_PLACES));
    if (is_simple) {
        emit_native_call(p, call, downcall_simple_entry(shape), arguments);
        return true;
    }
    places[FOREIGN_SHAPE_PLACE] = build_long(b, (int64_t)shape.bits);
    pass_places(b, &arguments, places, REGISTER_PLACES, FOREIGN_FIRST_STACK_PLACE + shape.stack_count);
    emit_native_call(p, call, downcall_enter_general, arguments);
    return true;
}
