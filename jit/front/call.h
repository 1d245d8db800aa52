/* jit/front/call.h: one call on its way to being inlined, replaced by an intrinsic, or made. */
#pragma once
#include "jit/front/parser.h"

typedef struct Invocation {
    Method *method;
    uint32_t argument_count;
    Node **arguments; /* one each, the receiver first */
    IrType type;      /* of the result */
    int variant;      /* for an Intrinsifier: from its row in runtime/model/intrinsic_table.h */
    Node *result;     /* once it is done, if it has one and returns */
} Invocation;

/* Runs just `call->method`, whose receiver is not null and whose class is ready. (calls.c) */
void invoke_exactly(Parser *p, Invocation *call);
/* Runs what the receiver, which is not null, selects. `named` is the class that the call names. (dispatch.c)
 */
void invoke_selected(Parser *p, Invocation *call, Class *named, bool uses_profile);
/* Calls the Method * in `target`. */
void emit_call(Parser *p, Invocation *call, Node *target);

/* NULL if the call should be inlined, else why not. (inlining.c) */
const char *inlining_objection(Parser *p, const Invocation *call);
void inlining_report(const Parser *p, const Method *callee, const char *verdict);

/* (front.c) */
Plan *plan_of(Front *front, Method *method);
void inline_call(Parser *caller, Invocation *call);

/* Builds the call in a better way and returns true, or builds nothing that matters and returns false. */
typedef bool Intrinsifier(Parser *p, Invocation *call);

/* For any method: looks up its Intrinsifier. (intrinsics.c) */
Intrinsifier intrinsify;
/* The same for a call whose target is not known. */
Intrinsifier intrinsify_virtual;
/* Whether an Intrinsifier may bet, with `assume`, that the call is an ordinary one. */
bool may_assume(const Parser *p);
Node *assume(Parser *p, Node *condition);
Node *assume_not_null(Parser *p, Node *reference);

Intrinsifier intrinsic_number; /* numbers.c */
Intrinsifier intrinsic_box, intrinsic_multiply_exact, intrinsic_strict_function, intrinsic_power;
Intrinsifier intrinsic_class_query, intrinsic_class_cast; /* classes.c */
Intrinsifier intrinsic_new_array, intrinsic_allocate_instance;
Intrinsifier intrinsic_arraycopy, intrinsic_utf16_char; /* arrays.c */
Intrinsifier intrinsic_check_index;
Intrinsifier intrinsic_routine, intrinsic_copy, intrinsic_bytes_equal,
    intrinsic_bytes_compare; /* routines.c */
Intrinsifier intrinsic_unsafe_access, intrinsic_unsafe_compare_and_set, intrinsic_unsafe_fence; /* unsafe.c */
Intrinsifier intrinsic_invoke_basic, intrinsic_link_to; /* method_handles.c */
