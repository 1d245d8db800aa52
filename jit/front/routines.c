/* Calls of the functions in runtime/routine. */
#include "jit/front/call.h"
#include "runtime/routine/routine.h"

static Node *call_routine(Parser *p, const Invocation *call, const Routine *routine)
{
    uint32_t first = routine_skips_receiver(call->argument_count);
    Node *node = build_native_call(p->b, IR_CALL_C, call->type == IR_F64 ? IR_F64 : IR_I64, routine->function,
                                   MIN(call->argument_count, (uint32_t)ROUTINE_MOST_ARGUMENTS),
                                   call->arguments + first);
    node->call.is_pure = call->type == IR_F64;
    node->call.writes = routine->writes == TYPE_VOID     ? ALIAS_IMMUTABLE
                        : routine->writes == TYPE_OBJECT ? ALIAS_ANY
                                                         : alias_of_array(routine->writes);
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
 * afresh, and repeats nothing before it, which might see what the routine began. */
bool intrinsic_routine(Parser *p, Invocation *call)
{
    const Routine *routine = routine_of(call->method);
    if (!routine)
        return false;
    Builder *b = p->b;
    Node *outcome = note_effect(p, call_routine(p, call, routine));
    Node *is_done = routine->declines == DECLINES_NEVER
                        ? build_int(b, true)
                        : build_not(b, build_with(b, IR_EQUAL, outcome, ROUTINE_DECLINED));
    if (routine->declines == DECLINES_NEVER || (routine->declines == DECLINES_RARELY && may_assume(p))) {
        assume(p, is_done);
        call->result = java_result(p, call, note_effect(p, outcome));
        return true;
    }
    Join done = {0};
    Block *declined = build_branch(b, is_done, 0.999F);
    join_add(b, &done, java_result(p, call, outcome));
    b->block = declined;
    emit_call(p, call, build_pointer(b, call->method));
    join_add(b, &done, call->result);
    call->result = finish_join(p, &done);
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
