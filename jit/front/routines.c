/* Calls of the functions in runtime/routine. */
#include "jit/front/invoke.h"
#include "runtime/routine/routine.h"

static Alias alias_written(const Routine *routine)
{
    if (routine->writes == WRITES_NOTHING)
        return routine->declines == DECLINES_TO_REFILL ? ALIAS_RUNTIME : ALIAS_IMMUTABLE;
    return routine->writes == WRITES_ANYTHING ? ALIAS_ANY : alias_of_array((BasicType)routine->writes);
}

static Node *call_routine(Parser *p, const ParsedCall *call, const Routine *routine)
{
    uint32_t first = routine_skips_receiver(call->argument_count);
    Node *node = build_native_call(p->b, IR_CALL_C, call->type == IR_F64 ? IR_F64 : IR_I64, routine->function,
                                   MIN(call->argument_count, (uint32_t)ROUTINE_MOST_ARGUMENTS),
                                   call->arguments + first);
    node->call.is_pure = call->type == IR_F64;
    node->call.writes = alias_written(routine);
    return node;
}

static Node *java_result(Parser *p, const ParsedCall *call, Node *outcome)
{
    if (call->type == IR_VOID || call->type == outcome->type)
        return call->type == IR_VOID ? NULL : outcome;
    Node *result =
        build_node(p->b, call->type == IR_REF ? IR_OBJECT_AT : IR_CONVERT, call->type, NODES(outcome));
    result->stamp =
        parser_declared_stamp(p, call->method->holder, descriptor_result(call->method->descriptor->text));
    return result;
}

/* A routine may decline, and then the method's bytecode must run. Until that has happened here, the code
 * speculates that it will not, and deoptimizes if it does. The interpreter resumes at this very call and not
 * at an earlier checkpoint, since repeated instructions might see what the routine had begun to write.
 *
 * That exit is a branch to a DEOPTIMIZE, and not a GUARD. Passes take a guard's frame state to be valid for
 * the code after it too (see escape_find_checkpoint). This one is not: once the routine has succeeded,
 * resuming there would make the call a second time.
 */
bool invoke_as_routine(Parser *p, ParsedCall *call)
{
    const Routine *routine = routine_of(call->method);
    if (!routine)
        return false;
    Builder *b = p->b;
    Node *outcome = parser_note_effect(p, call_routine(p, call, routine));
    Block *declined = NULL;
    if (routine->declines != DECLINES_NEVER)
        declined =
            build_branch(b, build_not(b, build_with(b, IR_EQUAL, outcome, ROUTINE_DECLINED)), 1 - RARELY);
    Join done = {0};
    join_add(b, &done, java_result(p, call, outcome));
    b->block = declined;
    /* arraycopy's routine declines long copies, which invoke_as_arraycopy also speculates against, so the two
     * share one kind of failure. A routine also declines the arguments that fail its intrinsic's guards, so
     * once those have failed here, declining is expected. */
    Failure failure = call->method->intrinsic == INTRINSIC_ARRAYCOPY ? FAILURE_LONG_COPY : FAILURE_ROUTINE;
    if (declined && routine->declines == DECLINES_RARELY && invoke_may_speculate(p) &&
        !parser_has_failed(p, failure)) {
        parser_deoptimize(p, failure);
    } else if (declined) {
        invoke_emit(p, call, build_pointer(b, call->method));
        join_add(b, &done, call->result);
    }
    call->result = parser_finish_join(p, &done);
    return true;
}

/* An enum's values() is such a clone, and escape analysis can remove the array that this makes. */
static bool clone_constant_array(Parser *p, ParsedCall *call)
{
    enum { LONGEST = 16 };
    Builder *b = p->b;
    Node *original = unrefined(call->arguments[0]);
    const Object *array =
        original->op == IR_OBJECT ? compilation_object_of(p->front->compilation, original) : NULL;
    if (!array || !class_is_array(object_class(array)) || array_length(array) > LONGEST)
        return false;
    int32_t length = array_length(array);
    Class *class = object_class(array);
    IrAccess element = builder_element_access(class->component->primitive_type);
    call->result = parser_allocate_checked_array(p, build_pointer(b, class), build_int(b, length));
    for (int32_t i = 0; i < length; i++)
        build_store(b, call->result, build_int(b, i), element,
                    build_load(b, original, build_int(b, i), element));
    parser_note_effect(p, call->result);
    return true;
}

/* Object.clone and Arrays.copyOf: the latter's result has its argument's class unless it is given another. */
bool invoke_as_copy(Parser *p, ParsedCall *call)
{
    if (call->argument_count == 1 && clone_constant_array(p, call))
        return true;
    if (!invoke_as_routine(p, call))
        return false;
    bool keeps_class = call->argument_count == 1 || call->arguments[call->argument_count - 1]->type != IR_REF;
    Stamp stamp = keeps_class ? call->arguments[0]->stamp : call->result->stamp;
    stamp.is_non_null = true;
    call->result = parser_refine(p, call->result, NULL, stamp);
    return true;
}

/* Most strings that differ do so in length, which needs no call to see. */
bool invoke_as_bytes_equal(Parser *p, ParsedCall *call)
{
    if (!routine_of(call->method) || !invoke_may_speculate(p))
        return false;
    Builder *b = p->b;
    Node *length = build_unary(b, IR_LENGTH, IR_I32, invoke_speculate_not_null(p, call->arguments[0]));
    Node *other_length = build_unary(b, IR_LENGTH, IR_I32, invoke_speculate_not_null(p, call->arguments[1]));
    Join done = {0};
    join_if(b, &done, build_not(b, build_binary(b, IR_EQUAL, length, other_length)), 0.5F,
            build_int(b, false));
    if (b->block) {
        invoke_as_routine(p, call);
        join_add(b, &done, call->result);
    }
    call->result = parser_finish_join(p, &done);
    return true;
}

/* Most strings that are compared differ in their first eight bytes, which any array that is not empty has
 * room for. */
bool invoke_as_bytes_compare(Parser *p, ParsedCall *call)
{
    if (!routine_of(call->method) || !invoke_may_speculate(p) || p->front->compilation->tier != TIER_LLVM)
        return false;
    Builder *b = p->b;
    Node *arrays[2], *words[2], *common = build_binary(b, IR_MIN, call->arguments[2], call->arguments[3]);
    for (int i = 0; i < 2; i++) {
        arrays[i] = invoke_speculate_not_null(p, call->arguments[i]);
        common = build_binary(b, IR_MIN, common, build_unary(b, IR_LENGTH, IR_I32, arrays[i]));
    }
    Join done = {0}, undecided = {0};
    join_if(b, &undecided, build_with(b, IR_LESS, common, 1), 0.01F, NULL);
    if (b->block) {
        IrAccess word = builder_element_access(TYPE_BYTE);
        word.type = MEMORY_I64;
        word.is_unsafe = true;
        for (int i = 0; i < 2; i++)
            words[i] = build_load(b, arrays[i], NULL, word);
        Node *zeros = build_unary(b, IR_TRAILING_ZEROS, IR_I64, build_binary(b, IR_XOR, words[0], words[1]));
        Node *shift = build_with(b, IR_AND, build_unary(b, IR_CONVERT, IR_I32, zeros), -8);
        Node *limit = build_with(b, IR_SHIFT_LEFT, build_with(b, IR_MIN, common, sizeof(uint64_t)), 3);
        for (int i = 0; i < 2; i++)
            words[i] = build_with(
                b, IR_AND,
                build_unary(b, IR_CONVERT, IR_I32, build_binary(b, IR_SHIFT_RIGHT_UNSIGNED, words[i], shift)),
                UINT8_MAX);
        join_if(b, &done, build_binary(b, IR_LESS, shift, limit), 0.8F,
                build_binary(b, IR_SUBTRACT, words[0], words[1]));
    }
    join_add(b, &undecided, NULL);
    parser_finish_join(p, &undecided);
    if (b->block)
        invoke_as_routine(p, call);
    join_add(b, &done, call->result);
    call->result = parser_finish_join(p, &done);
    return true;
}
