/* Finds the Intrinsifier of each row in runtime/model/intrinsic_table.h, and holds those of Object and
 * Thread. */
#include "jit/front/texts.h"
#include "runtime/frame/walk.h"
#include "runtime/object/allocate.h"
#include "runtime/sync/mark.h"

bool invoke_may_speculate(const Parser *p)
{
    return !parser_has_failed(p, FAILURE_INTRINSIC);
}

Node *invoke_speculate(Parser *p, Node *condition)
{
    return parser_speculate(p, condition, FAILURE_INTRINSIC);
}

Node *invoke_speculate_not_null(Parser *p, Node *reference)
{
    if (reference->stamp.is_non_null)
        return reference;
    return parser_refine(p, reference, invoke_speculate(p, build_not(p->b, build_is_null(p->b, reference))),
                         (Stamp){.is_non_null = true});
}

void invoke_speculate_not_negative(Parser *p, Node *value)
{
    invoke_speculate(p, build_not(p->b, build_with(p->b, IR_LESS, value, 0)));
}

static void register_finalizer(Thread *thread, Object *object)
{
    HANDLE_SCOPE(thread);
    if (object_class(object)->has_finalizer)
        allocate_register_finalizer(thread, handle_new(thread, object));
}

static bool object_init(Parser *p, ParsedCall *call)
{
    /* A patched body is not inlined, because only the interpreter follows it by registering a finalizer. */
    if (!method_is_empty(call->method)) {
        invoke_emit(p, call, build_pointer(p->b, call->method));
        return true;
    }
    Builder *b = p->b;
    Node *object = call->arguments[0];
    Assumption none = {.kind = ASSUME_NO_FINALIZER, .class = object->stamp.class};
    if (object->stamp.is_exact && !none.class->has_finalizer)
        return true;
    if (none.class && none.class->super && !class_is_interface(none.class) && dependency_holds(&none)) {
        compilation_assume(p->front->compilation, none);
        return true;
    }
    Node *has_finalizer = build_load(b, build_unary(b, IR_CLASS_OF, IR_I64, object), NULL,
                                     immutable_access(MEMORY_U8, offsetof(Class, has_finalizer)));
    Join done = {0};
    join_if(b, &done, build_with(b, IR_EQUAL, has_finalizer, 0), 0.999F, NULL);
    if (b->block)
        parser_call_instead(p, IR_VOID, register_finalizer, NODES(object));
    join_add(b, &done, NULL);
    parser_finish_join(p, &done);
    return true;
}

static bool object_get_class(Parser *p, ParsedCall *call)
{
    call->result = invoke_mirror_of_class(p->b, build_unary(p->b, IR_CLASS_OF, IR_I64, call->arguments[0]));
    return true;
}

/* Sends the paths on which the object already has its hash to `done`: see lock_peek_hash. */
static void peek_hash(Builder *b, Node *object, Join *done)
{
    IrAccess header = runtime_access(MEMORY_I32, offsetof(Object, mark));
    header.order = ORDER_OPAQUE;
    Node *mark = build_load(b, object, NULL, header);
    Node *hash = build_with(b, IR_SHIFT_RIGHT_UNSIGNED, mark, MARK_PAYLOAD_SHIFT);
    Node *is_biased = build_with(b, IR_EQUAL, build_with(b, IR_AND, mark, MARK_LOCK_MASK), LOCK_BIASED);
    join_if(b, done, build_not(b, build_binary(b, IR_OR, is_biased, build_with(b, IR_EQUAL, hash, 0))), 0.95F,
            hash);
}

/* The same for an object whose hash a plain call can make, which takes half the time of the runtime's. */
static void make_hash(Parser *p, Node *object, Join *done)
{
    Builder *b = p->b;
    Node *thread = build_load(b, NULL, NULL, runtime_access(MEMORY_I64, offsetof(Thread, self)));
    Node *hash = parser_note_effect(
        p, build_native_call(b, IR_CALL_C, IR_I32, mark_try_hash,
                             NODES(build_with(b, IR_ADD, thread, offsetof(Thread, hashes)), object)));
    hash->call.writes = ALIAS_RUNTIME;
    join_if(b, done, build_not(b, build_with(b, IR_EQUAL, hash, 0)), 0.99F, hash);
}

static bool identity_hash(Parser *p, ParsedCall *call)
{
    Builder *b = p->b;
    Node *object = call->arguments[0];
    Join done = {0};
    join_if(b, &done, build_is_null(b, object), 0.01F, build_int(b, 0));
    if (b->block) {
        peek_hash(b, parser_refine(p, object, NULL, (Stamp){.is_non_null = true}), &done);
        make_hash(p, object, &done);
        Node *made = parser_call_instead(p, IR_I32, lock_identity_hash_slowly, NODES(object));
        made->call.is_silent = true;
        join_add(b, &done, made);
    }
    call->result = parser_finish_join(p, &done);
    return true;
}

bool invoke_intrinsify_virtual(Parser *p, ParsedCall *call)
{
    if (call->method->intrinsic != INTRINSIC_OBJECT_HASH_CODE || p->front->compilation->tier < TIER_OPTIMISED)
        return false;
    Builder *b = p->b;
    IrAccess entry = immutable_access(
        MEMORY_I64, offsetof(Class, vtable) + (size_t)call->method->dispatch_index * sizeof(Method *));
    Node *target = build_load(b, build_unary(b, IR_CLASS_OF, IR_I64, call->arguments[0]), NULL, entry);
    Join done = {0}, elsewhere = {0};
    join_if(b, &elsewhere, build_not(b, build_is_pointer(b, target, call->method)), 0.6F, NULL);
    if (b->block)
        peek_hash(b, call->arguments[0], &done);
    join_add(b, &elsewhere, NULL);
    parser_finish_join(p, &elsewhere);
    invoke_emit(p, call, target);
    join_add(b, &done, call->result);
    call->result = parser_finish_join(p, &done);
    return true;
}

/* Reflection.getCallerClass is a constant if the caller that it looks for is among the inlined frames. Those
 * are the newest on the stack, so a walk at run time would find the same one. */
static bool caller_class(Parser *p, ParsedCall *call)
{
    const Parser *caller = p->caller;
    while (caller && walk_is_transparent(caller->method))
        caller = caller->caller;
    if (!caller || !(p->method->traits & METHOD_CALLER_SENSITIVE))
        return false;
    call->result = compilation_object(p->front->compilation, caller->method->holder->mirror);
    return true;
}

/* A frame keeps its current thread even if it moves to another carrier. Only a @ChangesCurrentThread method
 * sees that change, and such a method is inlined only into code that is compiled for another. */
static bool current_thread(Parser *p, ParsedCall *call)
{
    bool may_change = p->front->compilation->method->traits & METHOD_CHANGES_CURRENT_THREAD;
    IrAccess access =
        (may_change ? runtime_access : immutable_access)(MEMORY_ROOT, offsetof(Thread, current));
    call->result = build_load(p->b, NULL, NULL, access);
    call->result->stamp = (Stamp){.class = known_classes[KNOWN_Thread], .is_non_null = true};
    return true;
}

static bool current_carrier_thread(Parser *p, ParsedCall *call)
{
    call->result = build_load(p->b, NULL, NULL, runtime_access(MEMORY_ROOT, offsetof(Thread, object)));
    call->result->stamp = (Stamp){.class = known_classes[KNOWN_Thread], .is_non_null = true};
    return true;
}

static bool scoped_value_cache(Parser *p, ParsedCall *call)
{
    call->result =
        build_load(p->b, NULL, NULL, runtime_access(MEMORY_ROOT, offsetof(Thread, scoped_value_cache)));
    call->result->stamp = (Stamp){.class = known_classes[KNOWN_Object]->array_class};
    return true;
}

/* Stores the last argument in the root of the Thread whose offset is the variant. */
static bool set_thread_root(Parser *p, ParsedCall *call)
{
    parser_note_effect(p, build_store(p->b, NULL, NULL, runtime_access(MEMORY_ROOT, (size_t)call->variant),
                                      call->arguments[call->argument_count - 1]));
    return true;
}

/* Adds the variant to the count. An unpin that has no pin is left to the builtin. */
static bool change_pin_count(Parser *p, ParsedCall *call)
{
    Builder *b = p->b;
    if (call->variant < 0 && !invoke_may_speculate(p))
        return false;
    IrAccess access = runtime_access(MEMORY_I64, offsetof(Thread, pin_count));
    Node *count = build_load(b, NULL, NULL, access);
    if (call->variant < 0)
        invoke_speculate(p, build_not(b, build_with(b, IR_EQUAL, count, 0)));
    parser_note_effect(p, build_store(b, NULL, NULL, access, build_with(b, IR_ADD, count, call->variant)));
    return true;
}

static bool ignore_call(Parser *, ParsedCall *)
{
    return true;
}

/* The object is allocated, so that a walk of the stack finds it, and nothing else is done. */
static bool let_escape(Parser *p, ParsedCall *call)
{
    build_node(p->b, IR_BLACKHOLE, IR_VOID, NODES(call->arguments[0]));
    return true;
}

static bool reachability_fence(Parser *p, ParsedCall *call)
{
    build_node(p->b, IR_KEEP_ALIVE, IR_VOID, NODES(call->arguments[0]));
    return method_is_empty(call->method);
}

static bool refers_to(Parser *p, ParsedCall *call)
{
    call->result = build_node(p->b, IR_REFERS_TO, IR_I32, NODES(call->arguments[0], call->arguments[1]));
    return true;
}

static bool is_compile_constant(Parser *p, ParsedCall *call)
{
    call->result = build_int(p->b, node_is(unrefined(call->arguments[0]), IS_FLOATING));
    return true;
}

static bool first_argument(Parser *, ParsedCall *call)
{
    call->result = call->arguments[0];
    return true;
}

static const struct {
    Intrinsifier *build;
    int variant;
} builders[INTRINSIC_COUNT] = {
#define IR(function, ...) {function, __VA_ARGS__ + 0}
#define NO_IR \
    {         \
    }
#define X(id, class, name, descriptor, meaning, names, ir, ...) \
    [INTRINSIC_##id] = ir, // NOLINT(bugprone-macro-parentheses)
    INTRINSICS(X, X)
#undef X
};

bool invoke_intrinsify(Parser *p, ParsedCall *call)
{
    const Method *method = call->method;
    bool is_on_builder = call->argument_count && call->arguments[0]->op == IR_VIRTUAL;
    Intrinsifier *intrinsifier = is_on_builder ? invoke_on_builder : builders[method->intrinsic].build;
    call->variant = builders[method->intrinsic].variant;
    if (!(intrinsifier && intrinsifier(p, call)) && !invoke_as_routine(p, call))
        return false;
    invoke_report_inlining(p, method, "intrinsic");
    return true;
}
