/* Speculations, the checks that the specification demands, and calls of the runtime. */
#include "jit/aot/lessons.h"
#include "jit/front/parser.h"
#include "jit/ir/fold.h"
#include "runtime/link/link.h"
#include "runtime/object/array.h"
#include "runtime/object/exception.h"

bool parser_has_failed(const Parser *p, Failure failure)
{
    return compilation_has_failed(p->front->compilation, p->method, p->instruction.bci, failure);
}

/* Whether the interpreter will record this failure by itself: as it runs on, it notes the exceptions that it
 * throws, and corrects the profile. The guard then need not report it, and can share its exit with others. */
static bool interpreter_sees(const Parser *p, Failure failure)
{
    bool is_seen = failure < FAILURE_EXCEPTION || failure == FAILURE_UNREACHED || failure == FAILURE_RECEIVER;
    return is_seen && !p->front->compilation->reports_exactly;
}

static Exit exit_for(const Parser *p, Failure failure)
{
    return (Exit){.method = interpreter_sees(p, failure) ? NULL : p->method,
                  .bci = p->instruction.bci,
                  .failure = failure};
}

Node *parser_speculate(Parser *p, Node *condition, Failure failure)
{
    if (node_is_constant(condition, 1))
        return p->b->graph->entry_anchor;
    Exit exit = exit_for(p, failure);
    condition = fold_negations(condition, &exit.negated);
    Node *guard = build_node(p->b, IR_GUARD, IR_VOID, NODES(condition));
    guard->exit = exit;
    guard->state = parser_state_checkpoint(p);
    return guard;
}

void parser_deoptimize(Parser *p, Failure failure)
{
    FrameState *state = parser_state_checkpoint(p);
    p->b->block->frequency = MIN(p->b->block->frequency, RARELY);
    Node *exit = build_exit(p->b, IR_DEOPTIMIZE, 0, NULL);
    exit->state = state;
    exit->exit = exit_for(p, failure);
    /* If this instruction has deoptimized before and is still unresolved, its resolution has failed for good,
     * unless another thread is still loading the class. New code would have the same exit. */
    exit->exit.is_expected = failure == FAILURE_UNRESOLVED && parser_has_failed(p, failure);
}

void parser_leave_to_interpreter(Parser *p, FrameState *state, Failure failure)
{
    Node *exit = build_exit(p->b, IR_DEOPTIMIZE, 0, NULL);
    exit->state = state;
    exit->exit = (Exit){.failure = failure, .is_expected = true};
}

static Node *call_runtime_in(Parser *p, FrameState *state, IrType type, const void *function, uint32_t count,
                             Node *const *arguments)
{
    Node *call =
        parser_note_effect(p, build_native_call(p->b, IR_CALL_RUNTIME, type, function, count, arguments));
    call->state = state;
    parser_catch_exceptions(p);
    return call;
}

Node *parser_call_before(Parser *p, IrType type, const void *function, uint32_t count, Node *const *arguments)
{
    return call_runtime_in(p, parser_state_before(p), type, function, count, arguments);
}

Node *parser_call_instead(Parser *p, IrType type, const void *function, uint32_t count,
                          Node *const *arguments)
{
    return call_runtime_in(p, parser_state_after(p), type, function, count, arguments);
}

/* Another exception, such as a StackOverflowError, stays pending. */
static Object *make_exception(Thread *thread, const Class *class, void thrower(Thread *, uint64_t, uint64_t),
                              uint64_t first, uint64_t second)
{
    thrower(thread, first, second);
    return object_class(thread->exception) == class ? exception_take(thread) : NULL;
}

/* The handler is reached by a jump, and the exception is not even made unless something looks at it. */
static void throw_to_handler(Parser *p, Class *class, const void *thrower, uint32_t count,
                             Node *const *arguments)
{
    Node *inputs[] = {build_pointer(p->b, class), build_pointer(p->b, thrower), build_int(p->b, 0),
                      build_int(p->b, 0)};
    for (uint32_t i = 0; i < count; i++)
        inputs[2 + i] = arguments[i];
    Node *exception =
        build_native_call(p->b, IR_CALL_RUNTIME, IR_REF, make_exception, COUNT_OF(inputs), inputs);
    exception->state = parser_state_before(p);
    exception->stamp = (Stamp){.class = class, .is_exact = true, .is_non_null = true};
    exception->call.is_pure = exception->call.is_silent = true;
    tally_add(p->b->graph, GAIN_LOCAL_THROW);
    parser_throw_exception(p, exception);
}

Node *parser_check(Parser *p, Node *condition, Failure failure, Thrower thrower, uint32_t count,
                   Node *const *arguments)
{
    if (condition->op == IR_CONSTANT || !parser_has_failed(p, failure)) {
        Node *guard = parser_speculate(p, condition, failure);
        if (guard->op == IR_GUARD)
            guard->exit.is_expected = parser_has_failed(p, failure);
        return guard;
    }
    FrameState *checkpoint = p->front->checkpoint;
    Block *passed = build_branch(p->b, build_not(p->b, condition), 0.01F);
    if (known_classes[thrower.class] && parser_expects_exceptions(p)) {
        throw_to_handler(p, known_classes[thrower.class], thrower.function, count, arguments);
    } else {
        parser_call_before(p, IR_VOID, thrower.function, count, arguments);
        build_exit(p->b, IR_UNREACHABLE, 0, NULL);
    }
    p->b->block = passed;
    p->front->checkpoint = checkpoint;
    return build_node(p->b, IR_ANCHOR, IR_VOID, 0, NULL);
}

static void throw_null_pointer(Thread *thread)
{
    exception_throw_plain(thread, KNOWN_NullPointerException);
}

Node *parser_check_not_null(Parser *p, Node *reference)
{
    if (reference->stamp.is_non_null)
        return reference;
    Node *anchor = parser_check(p, build_not(p->b, build_is_null(p->b, reference)), FAILURE_NULL_CHECK,
                                (Thrower){throw_null_pointer, KNOWN_NullPointerException}, 0, NULL);
    return parser_refine_in_frame(p, reference, anchor, (Stamp){.is_non_null = true});
}

Node *parser_check_index(Parser *p, Node *array, Node *index)
{
    Node *length = build_unary(p->b, IR_LENGTH, IR_I32, array);
    return parser_check(p, build_binary(p->b, IR_BELOW, index, length), FAILURE_RANGE_CHECK,
                        (Thrower){array_throw_index, KNOWN_ArrayIndexOutOfBoundsException},
                        NODES(index, length));
}

/* Whether the method being compiled is a static one of `class`. It then runs only once the class is
 * initialised, or in the thread that is initialising it, so no check is needed. */
static bool is_running_code_of(const Parser *p, const Class *class)
{
    const Method *root = p->front->compilation->method;
    return root->holder == class && method_is_static(root);
}

void parser_check_initialized(Parser *p, Class *class)
{
    lessons_note_need(p->front->compilation->lessons, class, p->b->block->frequency);
    if (class_is_initialized(class) || is_running_code_of(p, class))
        return;
    IrAccess state = runtime_access(MEMORY_U8, offsetof(Class, state));
    state.order = ORDER_ACQUIRE;
    Node *pointer = build_pointer(p->b, compilation_hold_class(p->front->compilation, class));
    Node *is_ready = build_with(p->b, IR_EQUAL, build_load(p->b, pointer, NULL, state), CLASS_INITIALIZED);
    Join ready = {0};
    join_if(p->b, &ready, is_ready, 0.99F, NULL);
    parser_call_before(p, IR_VOID, link_and_initialize_slowly, NODES(pointer));
    join_add(p->b, &ready, NULL);
    parser_finish_join(p, &ready);
}
