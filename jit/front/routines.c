/* Calls of the functions in runtime/routine. */
#include "jit/front/call.h"
#include "runtime/routine/routine.h"

static Alias alias_written(const Routine *routine)
{
    if (routine->writes == TYPE_VOID)
        return routine->declines == DECLINES_TO_REFILL ? ALIAS_RUNTIME : ALIAS_IMMUTABLE;
    return routine->writes == TYPE_OBJECT ? ALIAS_ANY : alias_of_array(routine->writes);
}

static Node *call_routine(Parser *p, const Invocation *call, const Routine *routine)
{
    uint32_t first = routine_skips_receiver(call->argument_count);
    Node *node = build_native_call(p->b, IR_CALL_C, call->type == IR_F64 ? IR_F64 : IR_I64, routine->function,
                                   MIN(call->argument_count, (uint32_t)ROUTINE_MOST_ARGUMENTS),
                                   call->arguments + first);
    node->call.is_pure = call->type == IR_F64;
    node->call.writes = alias_written(routine);
    return node;
}

static Node *java_result(Parser *p, const Invocation *call, Node *outcome)
{
    if (call->type == IR_VOID || call->type == outcome->type)
        return call->type == IR_VOID ? NULL : outcome;
    Node *result =
        build_node(p->b, call->type == IR_REF ? IR_OBJECT_AT : IR_CONVERT, call->type, NODES(outcome));
    result->stamp =
        stamp_declared(p, call->method->holder, descriptor_result(call->method->descriptor->text));
    return result;
}

/* Until a routine has declined here, it is a bet that it will not. The interpreter then makes the call
 * afresh, and repeats nothing before it, which might see what the routine began. The bet is no guard, whose
 * frame state passes would take to hold for what follows it. */
bool intrinsic_routine(Parser *p, Invocation *call)
{
    const Routine *routine = routine_of(call->method);
    if (!routine)
        return false;
    Builder *b = p->b;
    Node *outcome = note_effect(p, call_routine(p, call, routine));
    Block *declined = NULL;
    if (routine->declines != DECLINES_NEVER)
        declined =
            build_branch(b, build_not(b, build_with(b, IR_EQUAL, outcome, ROUTINE_DECLINED)), 1 - RARELY);
    Join done = {0};
    join_add(b, &done, java_result(p, call, outcome));
    b->block = declined;
    if (declined && routine->declines == DECLINES_RARELY && may_assume(p)) {
        deoptimize(p, FAILURE_INTRINSIC);
    } else if (declined) {
        emit_call(p, call, build_pointer(b, call->method));
        join_add(b, &done, call->result);
    }
    call->result = finish_join(p, &done);
    return true;
}

/* Object.clone and Arrays.copyOf: the latter's result has its argument's class unless it is given another. */
bool intrinsic_copy(Parser *p, Invocation *call)
{
    if (!intrinsic_routine(p, call))
        return false;
    bool keeps_class = call->argument_count == 1 || call->arguments[call->argument_count - 1]->type != IR_REF;
    Stamp stamp = keeps_class ? call->arguments[0]->stamp : call->result->stamp;
    stamp.is_non_null = true;
    call->result = refine(p, call->result, NULL, stamp);
    return true;
}

/* Most strings that differ do so in length, which needs no call to see. */
bool intrinsic_bytes_equal(Parser *p, Invocation *call)
{
    if (!routine_of(call->method) || !may_assume(p))
        return false;
    Builder *b = p->b;
    Node *length = build_unary(b, IR_LENGTH, IR_I32, assume_not_null(p, call->arguments[0]));
    Node *other_length = build_unary(b, IR_LENGTH, IR_I32, assume_not_null(p, call->arguments[1]));
    Join done = {0};
    join_if(b, &done, build_not(b, build_binary(b, IR_EQUAL, length, other_length)), 0.5F,
            build_int(b, false));
    if (b->block) {
        intrinsic_routine(p, call);
        join_add(b, &done, call->result);
    }
    call->result = finish_join(p, &done);
    return true;
}
