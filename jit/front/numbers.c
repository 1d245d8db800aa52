/* The intrinsics of Math and of the boxes. */
#include "base/processor.h"
#include "jit/front/invoke.h"
#include "runtime/model/builtin.h"
#include "runtime/object/box.h"
#include "runtime/routine/routine.h"

static bool has_instruction(IrOp op)
{
    switch (op) {
    case IR_BIT_COUNT: return processor_has(PROCESSOR_BIT_COUNT);
    case IR_LEADING_ZEROS: return processor_has(PROCESSOR_LEADING_ZEROS);
    case IR_TRAILING_ZEROS: return processor_has(PROCESSOR_TRAILING_ZEROS);
    case IR_FMA: return processor_has(PROCESSOR_FMA);
    case IR_FLOOR:
    case IR_CEIL:
    case IR_RINT: return processor_has(PROCESSOR_ROUNDING);
    default: return true;
    }
}

/* The variant is the op that is the whole of the method. */
bool invoke_as_number(Parser *p, ParsedCall *call)
{
    Builder *b = p->b;
    Node *first = call->arguments[0];
    IrOp op = (IrOp)call->variant;
    if (op == IR_ABS && type_is_integer(first->type)) {
        call->result =
            build_binary(b, IR_MAX, first,
                         build_binary(b, IR_SUBTRACT, builder_new_constant(b->graph, first->type, 0), first));
        return true;
    }
    if (!has_instruction(op))
        return false;
    Node *value = build_folded(b, node_new(b->graph, op, op == IR_REINTERPRET ? call->type : first->type,
                                           call->argument_count, call->arguments));
    call->result = value->type == call->type ? value : build_unary(b, IR_CONVERT, call->type, value);
    return true;
}

/* Math.multiplyExact of longs. The library tests for overflow by dividing; this looks at the high half. */
bool invoke_as_multiply_exact(Parser *p, ParsedCall *call)
{
    if (!invoke_may_speculate(p))
        return false;
    Builder *b = p->b;
    Node **in = call->arguments;
    call->result = build_binary(b, IR_MULTIPLY, in[0], in[1]);
    invoke_speculate(p, build_binary(b, IR_EQUAL, build_binary(b, IR_MULTIPLY_HIGH, in[0], in[1]),
                                     build_with(b, IR_SHIFT_RIGHT, call->result, 63)));
    return true;
}

/* StrictMath's natives only compute, and ignore the JNIEnv and the class. */
bool invoke_as_strict_function(Parser *p, ParsedCall *call)
{
    const NativeBinding *binding = call->method->access & ACC_NATIVE ? call->method->native : NULL;
    const void *function = binding ? binding->function : NULL;
    if (!function || call->type != IR_F64)
        return false;
    Node *none = build_long(p->b, 0);
    Node *arguments[] = {none, none, call->arguments[0], call->arguments[call->argument_count - 1]};
    call->result = build_native_call(p->b, IR_CALL_C, IR_F64, function, 2 + call->argument_count, arguments);
    parser_note_effect(p, call->result)->call.is_pure = true;
    return true;
}

bool invoke_as_power(Parser *p, ParsedCall *call)
{
    if (!routine_of(call->method) || !node_is_constant(call->arguments[1], __builtin_bit_cast(int64_t, 2.0)))
        return false;
    call->result = build_binary(p->b, IR_MULTIPLY, call->arguments[0], call->arguments[0]);
    return true;
}

/* NULL until the library has filled it. */
static Node *cached_boxes(Parser *p, const BoxCache *cache)
{
    const Class *holder = known_classes[cache->holder];
    if (!holder || !class_is_initialized(holder))
        return NULL;
    return parser_fold_field(p, compilation_object(p->front->compilation, holder->mirror),
                             class_field_at(holder, *cache->offset, true));
}

/* Until it is lowered, a box is a value that escape analysis sees through, whichever way valueOf goes. */
bool invoke_as_box(Parser *p, ParsedCall *call)
{
    Compilation *compilation = p->front->compilation;
    Class *class = call->method->holder;
    Node *cache = cached_boxes(p, box_cache_of(class));
    if (!cache || cache->op != IR_OBJECT)
        return false;
    const Field *value = class->fields;
    while (value->access & ACC_STATIC)
        value++;
    /* A box from the cache may no longer hold the value for which it stands. */
    if (!compilation_trusts_final(compilation, value))
        return false;
    Allocation *allocation = ARENA_NEW(&compilation->arena, Allocation);
    *allocation = (Allocation){.class = class,
                               .length = array_length(compilation_object_of(compilation, cache)),
                               .field_count = 1,
                               .fields = ARENA_NEW(&compilation->arena, IrAccess)};
    allocation->fields[0] = compilation_field_access(compilation, value);

    Node *box = build_node(p->b, IR_BOX, IR_REF,
                           NODES(parser_narrow_to(p->b, call->arguments[0], value->type), cache));
    box->allocation = allocation;
    call->result = parser_finish_allocation(p, box, class);
    return true;
}
