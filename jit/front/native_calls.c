/* Direct calls of native code: JNI functions, and the foreign functions of linkToNative.
 *
 * The code puts the arguments in the places where the function takes them. It then calls, through
 * STUB_NATIVE, an entry of the runtime's that leaves them there. The entry does all that must not be cut
 * short by a deoptimization: the changes of state, errno, and the conversion of the result.
 *
 * A small function may need none of that (runtime/frame/native_leaf.h), and is then called as the VM's own C
 * is. */
#include "base/flags.h"
#include "jit/front/invoke.h"
#include "runtime/foreign/downcall.h"
#include "runtime/frame/native_leaf.h"
#include "runtime/model/builtin.h"

static Node *emit_native_call(Parser *p, ParsedCall *call, const void *entry, NodeList arguments)
{
    Node *node = parser_note_effect(
        p, build_native_call(p->b, IR_CALL_NATIVE, call->type, entry, arguments.count, arguments.at));
    node->state = parser_state_after(p);
    invoke_take_result(p, call, node);
    tally_add(p->b->graph, GAIN_NATIVE_CALL);
    parser_catch_exceptions(p);
    return node;
}

/* The lower tiers' code does not run long enough to repay the look. */
static LeafKind leaf_kind(Parser *p, const void *function)
{
    Compilation *compilation = p->front->compilation;
    if (compilation->tier < TIER_OPTIMISED || !invoke_may_speculate(p))
        return LEAF_NONE;
    COMPILATION_LEAVES_HEAP(compilation);
    return native_leaf_kind(function);
}

/* Escape analysis moves an allocation, which is a safepoint, down to its first use. So every reference is
 * used before the address of any is taken. */
static void make_references_real(Builder *b, const ParsedCall *call)
{
    for (uint32_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i]->type == IR_REF && !node_is(unrefined(call->arguments[i]), IS_FLOATING))
            build_node(b, IR_BLACKHOLE, IR_VOID, NODES(call->arguments[i]));
}

static Node *load_thread(Builder *b, MemoryType type, size_t offset)
{
    return build_load(b, NULL, NULL, runtime_access(type, offset));
}

/* A leaf runs in Java's settings, which is right unless native code has made others on this thread. */
static void speculate_no_native_settings(Parser *p)
{
    Builder *b = p->b;
    Node *any =
        build_binary(b, IR_OR, load_thread(b, MEMORY_I32, offsetof(Thread, native_settings.float_mode)),
                     load_thread(b, MEMORY_U8, offsetof(Thread, native_settings.has_thread_register)));
    invoke_speculate(p, build_with(b, IR_EQUAL, any, 0));
    tally_add(b->graph, GAIN_NATIVE_LEAF);
}

/* Memory outside the heap has the alias of byte[]. The fence has the code read fields afresh afterwards, as
 * it does after any other call of native code. */
static Node *emit_leaf_call(Parser *p, IrType type, const void *function, NodeList arguments)
{
    Node *node = parser_note_effect(
        p, build_native_call(p->b, IR_CALL_C, type, function, arguments.count, arguments.at));
    node->call.writes = alias_of_array(TYPE_BYTE);
    build_node(p->b, IR_FENCE, IR_VOID, 0, NULL)->access.order = ORDER_ACQUIRE;
    return type == IR_VOID ? NULL : node;
}

/* No safepoint comes before the call has ended, so the references need not be roots. They lie in the free
 * handles. */
static void lend_references(Parser *p, NodeList arguments)
{
    Builder *b = p->b;
    int32_t size = 0;
    VECTOR_EACH (argument, arguments)
        size += (*argument)->type == IR_REF ? (int32_t)sizeof(Object *) : 0;
    if (!size)
        return;
    Node *top = load_thread(b, MEMORY_I64, offsetof(Thread, handles.top));
    Node *limit = load_thread(b, MEMORY_I64, offsetof(Thread, handles.limit));
    invoke_speculate(p, build_binary(b, IR_BELOW, build_with(b, IR_ADD, top, size), limit));
    VECTOR_EACH (argument, arguments) {
        if ((*argument)->type != IR_REF)
            continue;
        size -= (int32_t)sizeof(Object *);
        build_store(b, top, NULL, runtime_access(MEMORY_ROOT, (size_t)size), *argument);
        *argument =
            build_select(b, build_is_null(b, *argument), build_long(b, 0), build_with(b, IR_ADD, top, size));
    }
}

static void speculate_bound_to(Parser *p, const NativeBinding *binding, const void *function)
{
    Builder *b = p->b;
    IrAccess access = runtime_access(MEMORY_I64, offsetof(NativeBinding, function));
    access.order = ORDER_OPAQUE;
    Node *bound = build_load(b, build_pointer(b, binding), NULL, access);
    invoke_speculate(p, build_is_pointer(b, bound, function));
}

/* `arguments` are those of an entry, and become those of the function. */
static void call_bounded_jni_leaf(Parser *p, ParsedCall *call, const void *function, NodeList arguments)
{
    Builder *b = p->b;
    const Method *method = call->method;
    if (method_is_static(method))
        arguments.at[1] = build_pointer(b, &method->holder->mirror);
    make_references_real(b, call);
    lend_references(p, arguments);
    arguments.at[0] = load_thread(b, MEMORY_I64, offsetof(Thread, self));
    Node *result = emit_leaf_call(p, call->type, function, arguments);
    if (method->result_type == TYPE_BOOLEAN)
        call->result = build_not(b, build_with(b, IR_EQUAL, build_with(b, IR_AND, result, UINT8_MAX), 0));
    else
        call->result = parser_narrow_to(b, result, method->result_type);
}

bool invoke_as_jni_call(Parser *p, ParsedCall *call)
{
    const Method *method = call->method;
    const NativeBinding *binding = method->access & ACC_NATIVE ? method->native : NULL;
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
    const void *function = binding->function;
    LeafKind leaf = flags.CheckJNICalls ? LEAF_NONE : leaf_kind(p, function);
    if (leaf != LEAF_NONE) {
        speculate_bound_to(p, binding, function);
        speculate_no_native_settings(p);
    }
    if (leaf == LEAF_BOUNDED && call->type != IR_REF)
        call_bounded_jni_leaf(p, call, function, arguments);
    else
        emit_native_call(p, call, leaf == LEAF_NONE ? binding->compiled_entry : binding->leaf_entry,
                         arguments);
    return true;
}

/* The value of each of the downcall's places, or NULL where it has none. */
static Node **fill_places(Builder *b, const ParsedCall *call, const Downcall *downcall)
{
    make_references_real(b, call);
    Node **locals = ARENA_ARRAY(b->graph->arena, Node *, call->method->argument_slots);
    for (uint32_t i = 0, slot = 0; i < call->argument_count; i++) {
        IrType type = call->arguments[i]->type;
        locals[slot] = call->arguments[i];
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
    Node *target = places[FOREIGN_TARGET_PLACE];
    LeafKind leaf = target->op == IR_CONSTANT ? leaf_kind(p, (const void *)target->bits) : LEAF_NONE;
    shape.is_leaf = leaf != LEAF_NONE;
    if (shape.is_leaf)
        speculate_no_native_settings(p);
    uint32_t integers_end = end_of_used(places, 0, INTEGER_PLACES);
    uint32_t vectors_end = end_of_used(places, INTEGER_PLACES, REGISTER_PLACES);
    uint32_t stack_end = FOREIGN_FIRST_STACK_PLACE + shape.stack_count;
    bool only_returns = shape.results.count <= 1 && !shape.captures_errno;
    bool may_stay_running = leaf == LEAF_BOUNDED || (shape.is_leaf && shape.is_critical);
    bool needs_vector_count = downcall->may_be_variadic && vectors_end > INTEGER_PLACES;

    NodeList arguments = {0};
    if (only_returns && may_stay_running && !needs_vector_count) {
        pass_places(b, &arguments, places, 0, shape.stack_count ? INTEGER_PLACES : integers_end);
        pass_places(b, &arguments, places, INTEGER_PLACES, vectors_end);
        pass_places(b, &arguments, places, FOREIGN_FIRST_STACK_PLACE, stack_end);
        call->result = emit_leaf_call(p, call->type, (const void *)target->bits, arguments);
    } else if (only_returns && !shape.stack_count && shape.is_leaf && !shape.is_critical) {
        pass_places(b, &arguments, places, 0, integers_end);
        pass_places(b, &arguments, places, INTEGER_PLACES, vectors_end);
        emit_native_call(p, call, (const void *)target->bits, arguments)->call.is_leaf = true;
    } else if (only_returns && !shape.stack_count && integers_end < INTEGER_PLACES) {
        ARENA_PUSH(b->graph->arena, arguments, target);
        pass_places(b, &arguments, places, 0, integers_end);
        pass_places(b, &arguments, places, INTEGER_PLACES, vectors_end);
        emit_native_call(p, call, downcall_simple_entry(shape), arguments);
    } else {
        places[FOREIGN_SHAPE_PLACE] = build_long(b, (int64_t)shape.bits);
        pass_places(b, &arguments, places, 0, vectors_end);
        pass_places(b, &arguments, places, REGISTER_PLACES, stack_end);
        emit_native_call(p, call, downcall_general_entry(shape), arguments);
    }
    return true;
}
