/* Sorts the instructions by kind, and translates those that touch only the frame. */
#include "classfile/class_file.h"
#include "jit/front/parser.h"
#include "jit/ir/privacy.h"
#include "runtime/object/exception.h"

static IrType type_of_letter(char letter)
{
    return ir_type_of_basic(descriptor_type(&letter));
}

static Node *pop_typed(Parser *p, char letter)
{
    return parser_pop(p, letter == 'J' || letter == 'D' ? 2 : 1);
}

Node *parser_narrow_to(Builder *b, Node *value, BasicType type)
{
    switch (type) {
    case TYPE_BOOLEAN: return build_with(b, IR_AND, value, 1);
    case TYPE_BYTE: return build_unary(b, IR_EXTEND_BYTE, IR_I32, value);
    case TYPE_CHAR: return build_with(b, IR_AND, value, UINT16_MAX);
    case TYPE_SHORT: return build_unary(b, IR_EXTEND_SHORT, IR_I32, value);
    default: return value;
    }
}

static void parse_shuffle(Parser *p, const OpcodeInfo *info)
{
    p->values.depth -= (uint32_t)info->pops;
    Node **operands = p->values.slots + p->code->max_locals + p->values.depth, *taken[4];
    for (int i = 0; i < info->pops; i++)
        taken[i] = operands[i];
    for (int i = 0; i < info->pushes; i++)
        operands[i] = taken[info->gives[i] - 'a'];
    p->values.depth += (uint32_t)info->pushes;
}

static void parse_store(Parser *p, const OpcodeInfo *info)
{
    Node **local = &p->values.slots[p->instruction.index];
    local[0] = parser_pop(p, (uint32_t)info->pops);
    if (info->pops == 2)
        local[1] = NULL;
}

static void parse_return(Parser *p, const OpcodeInfo *info)
{
    Node *value = info->pops
                      ? parser_narrow_to(p->b, parser_pop(p, (uint32_t)info->pops), p->method->result_type)
                      : NULL;
    if (!parser_holds_only_method_lock(p)) {
        parser_leave_to_interpreter(p, parser_state_before(p), FAILURE_MONITORS);
        return;
    }
    if (p->values.lock_count)
        parser_exit_newest_monitor(p);
    p->return_checkpoint = p->front->checkpoint;
    if (p->caller)
        join_add(p->b, &p->returns, value);
    else
        build_exit(p->b, IR_RETURN, value != NULL, &value);
}

static void parse_pool_constant(Parser *p)
{
    BasicType type;
    Slot value;
    const ClassVersion *version = p->method->version;
    if (!pool_constant(version, p->instruction.index, &type, &value)) {
        parser_deoptimize(p, FAILURE_UNRESOLVED);
        return;
    }
    if (type != TYPE_OBJECT && constant_tag(version->file, p->instruction.index) == CONSTANT_DYNAMIC)
        privacy_note_data(p->front->compilation);
    parser_push(p, parser_constant_of_slot(p, type, value));
}

static void throw_division_by_zero(Thread *thread)
{
    exception_throw(thread, KNOWN_ArithmeticException, "/ by zero");
}

static void parse_binary(Parser *p, const OpcodeInfo *info, IrOp op)
{
    Node *right = pop_typed(p, info->takes[1]), *left = pop_typed(p, info->takes[0]);
    if ((op == IR_DIVIDE || op == IR_REMAINDER) && type_is_integer(left->type))
        parser_check(p, build_not(p->b, build_with(p->b, IR_EQUAL, right, 0)), FAILURE_DIVISION,
                     (Thrower){throw_division_by_zero, KNOWN_ArithmeticException}, 0, NULL);
    parser_push(p, build_binary(p->b, op, left, right));
}

static void parse_negation(Parser *p, const OpcodeInfo *info)
{
    Node *value = pop_typed(p, info->takes[0]);
    parser_push(
        p, type_is_float(value->type)
               ? build_unary(p->b, IR_NEGATE, value->type, value)
               : build_binary(p->b, IR_SUBTRACT, builder_new_constant(p->b->graph, value->type, 0), value));
}

/* In the order of the array instructions. */
static const BasicType array_elements[] = {TYPE_INT,    TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                           TYPE_OBJECT, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};

static void parse_other(Parser *p, Opcode opcode, const OpcodeInfo *info)
{
    Builder *b = p->b;
    const Instruction *instruction = &p->instruction;
    switch (opcode) {
    case OP_NOP: break;
    case OP_ACONST_NULL: parser_push(p, build_null(b)); break;
    case OP_SIPUSH: parser_push(p, build_int(b, instruction->value)); break;
    case OP_LCONST_0 ... OP_LCONST_1: parser_push(p, build_long(b, opcode - OP_LCONST_0)); break;
    case OP_FCONST_0 ... OP_FCONST_2:
        parser_push(p, parser_constant_of_slot(p, TYPE_FLOAT, (Slot){.f = (float)(opcode - OP_FCONST_0)}));
        break;
    case OP_DCONST_0 ... OP_DCONST_1:
        parser_push(p, parser_constant_of_slot(p, TYPE_DOUBLE, (Slot){.d = opcode - OP_DCONST_0}));
        break;
    case OP_LDC: parse_pool_constant(p); break;
    case OP_IALOAD ... OP_SALOAD: parse_array_load(p, array_elements[opcode - OP_IALOAD]); break;
    case OP_IASTORE ... OP_SASTORE: parse_array_store(p, array_elements[opcode - OP_IASTORE]); break;
    case OP_IADD ... OP_DADD: parse_binary(p, info, IR_ADD); break;
    case OP_ISUB ... OP_DSUB: parse_binary(p, info, IR_SUBTRACT); break;
    case OP_IMUL ... OP_DMUL: parse_binary(p, info, IR_MULTIPLY); break;
    case OP_IDIV ... OP_DDIV: parse_binary(p, info, IR_DIVIDE); break;
    case OP_IREM ... OP_DREM: parse_binary(p, info, IR_REMAINDER); break;
    case OP_INEG ... OP_DNEG: parse_negation(p, info); break;
    case OP_ISHL ... OP_LSHL: parse_binary(p, info, IR_SHIFT_LEFT); break;
    case OP_ISHR ... OP_LSHR: parse_binary(p, info, IR_SHIFT_RIGHT); break;
    case OP_IUSHR ... OP_LUSHR: parse_binary(p, info, IR_SHIFT_RIGHT_UNSIGNED); break;
    case OP_IAND ... OP_LAND: parse_binary(p, info, IR_AND); break;
    case OP_IOR ... OP_LOR: parse_binary(p, info, IR_OR); break;
    case OP_IXOR ... OP_LXOR: parse_binary(p, info, IR_XOR); break;
    case OP_IINC:
        p->values.slots[instruction->index] =
            build_with(b, IR_ADD, p->values.slots[instruction->index], instruction->value);
        break;
    case OP_I2L ... OP_D2F:
        parser_push(p,
                    build_unary(b, IR_CONVERT, type_of_letter(info->gives[0]), pop_typed(p, info->takes[0])));
        break;
    case OP_I2B: parser_push(p, parser_narrow_to(b, parser_pop(p, 1), TYPE_BYTE)); break;
    case OP_I2C: parser_push(p, parser_narrow_to(b, parser_pop(p, 1), TYPE_CHAR)); break;
    case OP_I2S: parser_push(p, parser_narrow_to(b, parser_pop(p, 1), TYPE_SHORT)); break;
    case OP_LCMP ... OP_DCMPG: parse_comparison(p); break;
    case OP_GOTO: parser_jump_to(p, instruction->target); break;
    case OP_IFEQ ... OP_IF_ACMPNE:
    case OP_IFNULL ... OP_IFNONNULL: parse_branch(p); break;
    case OP_LOOKUPSWITCH: parse_switch(p); break;
    case OP_GETSTATIC ... OP_PUTFIELD: parse_field(p); break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: parse_invoke(p); break;
    case OP_NEW ... OP_ANEWARRAY:
    case OP_MULTIANEWARRAY: parse_allocation(p); break;
    case OP_ARRAYLENGTH:
        parser_push(p, build_unary(b, IR_LENGTH, IR_I32, parser_check_not_null(p, parser_pop(p, 1))));
        break;
    case OP_ATHROW: parser_throw_exception(p, parser_check_not_null(p, parser_pop(p, 1))); break;
    case OP_CHECKCAST ... OP_INSTANCEOF: parse_type_test(p); break;
    case OP_MONITORENTER:
        parser_enter_monitor(p, parser_check_not_null(p, parser_pop(p, 1)), parser_state_after);
        break;
    case OP_MONITOREXIT: parse_monitor_exit(p); break;
    default: FATAL("%s is not in the reader's regular form", info->name);
    }
}

void parse_instruction(Parser *p)
{
    Opcode opcode = p->instruction.opcode;
    const OpcodeInfo *info = &opcode_info[opcode];
    if (info->flags & OPF_LOADS)
        parser_push(p, p->values.slots[p->instruction.index]);
    else if (info->flags & OPF_STORES)
        parse_store(p, info);
    else if (info->flags & OPF_SHUFFLES)
        parse_shuffle(p, info);
    else if (info->flags & OPF_RETURNS)
        parse_return(p, info);
    else
        parse_other(p, opcode, info);
}
