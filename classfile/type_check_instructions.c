/* The rules for instructions (JVMS 4.10.1.9). Those that name a member are in type_check_members.c. */
#include "classfile/type_check.h"

#include <string.h>

static const char bad_operand[] = "Bad type on operand stack";

static void push_slot(TypeChecker *checker, CheckedType type)
{
    if (UNLIKELY(checker->depth == checker->code.max_stack))
        type_check_fail(checker, "Operand stack overflow", "Exceeded max stack size.");
    checker->stack[checker->depth++] = type;
}

void type_check_push(TypeChecker *checker, CheckedType type)
{
    push_slot(checker, type);
    if (checked_is_wide(type))
        push_slot(checker, checked_second_half(type));
}

static CheckedType pop_slot(TypeChecker *checker)
{
    if (UNLIKELY(checker->depth == 0))
        type_check_fail(checker, "Operand stack underflow", "Attempt to pop empty stack.");
    return checker->stack[--checker->depth];
}

/* Of the slot that was just popped. */
[[noreturn]] static void fail_operand(TypeChecker *checker, const char *expected)
{
    type_check_fail(checker, bad_operand, "Type %s (current frame, stack[%u]) is not assignable to %s",
                    type_check_describe(checker, checker->stack[checker->depth]), checker->depth, expected);
}

CheckedType type_check_pop(TypeChecker *checker, CheckedType expected)
{
    if (checked_is_wide(expected) && pop_slot(checker) != checked_second_half(expected))
        fail_operand(checker, type_check_describe(checker, checked_second_half(expected)));
    CheckedType type = pop_slot(checker);
    if (!type_check_is_assignable(checker, type, expected))
        fail_operand(checker, type_check_describe(checker, expected));
    return type;
}

CheckedType type_check_pop_reference(TypeChecker *checker)
{
    CheckedType type = pop_slot(checker);
    if (!checked_is_reference(type))
        fail_operand(checker, "reference type");
    return type;
}

/* `letter` is one of the opcode table's. */
static CheckedType pop_letter(TypeChecker *checker, const char *letter)
{
    return *letter == 'L' ? type_check_pop_reference(checker)
                          : type_check_pop(checker, type_check_descriptor_type(checker, letter));
}

void type_check_entry(TypeChecker *checker, uint32_t index, uint32_t tags)
{
    if (UNLIKELY(!(tags >> constant_tag(checker->file, index) & 1)))
        type_check_fail(checker,
                        type_check_text(checker, "Illegal %s %u in class %s",
                                        index > 0 && index < checker->file->constant_count
                                            ? "type at constant pool entry"
                                            : "constant pool index",
                                        index, checked_name(checker->self)->text),
                        "Constant pool index %u is invalid", index);
}

static CheckedType class_operand(TypeChecker *checker, const Instruction *instruction)
{
    type_check_entry(checker, instruction->index, 1U << CONSTANT_CLASS);
    return type_check_class_entry_type(checker, instruction->index);
}

/* For the instructions whose types the opcode table gives in full. */
static void check_by_table(TypeChecker *checker, const OpcodeInfo *info)
{
    for (size_t i = strlen(info->takes); i-- > 0;)
        pop_letter(checker, &info->takes[i]);
    if (info->pushes)
        type_check_push(checker, type_check_descriptor_type(checker, info->gives));
}

static void require_local(TypeChecker *checker, uint32_t slot, uint32_t width)
{
    if (UNLIKELY(slot + width > checker->code.max_locals))
        type_check_fail(checker, "Illegal local variable number", "Local index %u is invalid", slot);
}

static CheckedType read_local(TypeChecker *checker, uint32_t slot, const char *letter)
{
    require_local(checker, slot, 1);
    CheckedType type = checker->locals[slot];
    if (*letter == 'L' ? !checked_is_reference(type) : type != type_check_descriptor_type(checker, letter))
        type_check_fail(
            checker, "Bad local variable type", "Type %s (current frame, locals[%u]) is not assignable to %s",
            type_check_describe(checker, type), slot,
            *letter == 'L' ? "reference type"
                           : type_check_describe(checker, type_check_descriptor_type(checker, letter)));
    return type;
}

static void check_store(TypeChecker *checker, const Instruction *instruction, const OpcodeInfo *info)
{
    CheckedType type = pop_letter(checker, info->takes);
    require_local(checker, instruction->index, (uint32_t)info->pops);
    type_check_set_local(checker, instruction->index, type);
}

/* For pop, dup, swap and their kin. Each works on the top run of slots and perhaps a run beneath it, and
 * neither run may split a long or a double. */
static void check_shuffle(TypeChecker *checker, Opcode opcode, const OpcodeInfo *info)
{
    int upper_run = opcode == OP_SWAP ? 1 : info->pushes - info->pops;
    CheckedType taken[4] = {0};
    for (int count = 1; count <= info->pops; count++) {
        CheckedType type = taken[info->pops - count] = pop_slot(checker);
        bool is_half = type == CHECKED_LONG_HALF || type == CHECKED_DOUBLE_HALF;
        if (type == CHECKED_TOP || (is_half && (count == upper_run || count == info->pops)))
            fail_operand(checker, "category1 type");
    }
    for (const char *letter = info->gives; *letter; letter++)
        push_slot(checker, taken[*letter - 'a']);
}

static CheckedType constant_type(TypeChecker *checker, uint32_t index)
{
    switch (constant_tag(checker->file, index)) {
    case CONSTANT_INTEGER: return CHECKED_INT;
    case CONSTANT_FLOAT: return CHECKED_FLOAT;
    case CONSTANT_LONG: return CHECKED_LONG;
    case CONSTANT_DOUBLE: return CHECKED_DOUBLE;
    case CONSTANT_STRING: return checked_named(SYMBOL("java/lang/String"));
    case CONSTANT_CLASS: return checked_named(SYMBOL("java/lang/Class"));
    case CONSTANT_METHOD_HANDLE: return checked_named(SYMBOL("java/lang/invoke/MethodHandle"));
    case CONSTANT_METHOD_TYPE: return checked_named(SYMBOL("java/lang/invoke/MethodType"));
    case CONSTANT_DYNAMIC:
        return type_check_signature(checker, constant_member(checker->file, index).descriptor_index)->result;
    default: return CHECKED_VOID;
    }
}

static void check_ldc(TypeChecker *checker, const Instruction *instruction)
{
    CheckedType type = constant_type(checker, instruction->index);
    if (type == CHECKED_VOID || checked_is_wide(type) != (checker->code.bytes[instruction->bci] == OP_LDC2_W))
        type_check_entry(checker, instruction->index, 0);
    type_check_push(checker, type);
}

/* Pops null, or an array whose component's descriptor starts with one of `letters`. */
static CheckedType pop_array(TypeChecker *checker, Opcode opcode, const char *letters)
{
    CheckedType array = type_check_pop_reference(checker);
    if (array != CHECKED_NULL && !(checked_is_array(array) && strchr(letters, checked_name(array)->text[1])))
        type_check_fail(checker,
                        type_check_text(checker, "%s in %s", bad_operand, opcode_mnemonic(opcode).text),
                        "Invalid type: %s (current frame, stack[%u])", type_check_describe(checker, array),
                        checker->depth);
    return array;
}

/* In the order of the loads, and of the stores. */
static const char element_letters[][3] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};

static void check_array_load(TypeChecker *checker, Opcode opcode)
{
    type_check_pop(checker, CHECKED_INT);
    const char *letters = element_letters[opcode - OP_IALOAD];
    CheckedType array = pop_array(checker, opcode, letters);
    if (opcode == OP_AALOAD && array == CHECKED_NULL)
        type_check_push(checker, CHECKED_NULL);
    else
        type_check_push(checker, type_check_descriptor_type(
                                     checker, opcode == OP_AALOAD ? checked_name(array)->text + 1 : letters));
}

static void check_array_store(TypeChecker *checker, Opcode opcode)
{
    const char *letters = element_letters[opcode - OP_IASTORE];
    type_check_pop(checker,
                   opcode == OP_AASTORE ? checker->object : type_check_descriptor_type(checker, letters));
    type_check_pop(checker, CHECKED_INT);
    pop_array(checker, opcode, letters);
}

static void check_new(TypeChecker *checker, const Instruction *instruction)
{
    CheckedType type = class_operand(checker, instruction);
    if (checked_is_array(type))
        type_check_fail(checker, "Illegal new instruction", "Invalid type: %s",
                        type_check_describe(checker, type));
    type_check_push(checker, CHECKED_UNINITIALIZED + instruction->bci);
}

static CheckedType primitive_array_type(TypeChecker *checker, uint32_t element)
{
    if (element < TYPE_BOOLEAN || element > TYPE_LONG)
        type_check_fail(checker, "Illegal newarray instruction", "There is no primitive type %u.", element);
    return type_check_intern(checker, (char[]){'[', descriptor_basic_types[element].letter}, 2);
}

static CheckedType array_type_of(TypeChecker *checker, CheckedType component)
{
    ASSERT(checked_name(component));
    const char *name = checked_name(component)->text;
    if (strspn(name, "[") == 255)
        type_check_fail(checker, "Illegal anewarray instruction, array has more than 255 dimensions", NULL);
    /* A name that the format checks let pass must not make a descriptor that ends early. */
    if (*name != '[' && strchr(name, ';'))
        type_check_fail(checker, "Illegal anewarray instruction", "Invalid type: '%s'", name);
    const char *array =
        *name == '[' ? type_check_text(checker, "[%s", name) : type_check_text(checker, "[L%s;", name);
    return type_check_intern(checker, array, strlen(array));
}

static void check_new_array(TypeChecker *checker, const Instruction *instruction)
{
    CheckedType type = instruction->opcode == OP_NEWARRAY ? primitive_array_type(checker, instruction->index)
                                                          : class_operand(checker, instruction);
    size_t lengths = 1;
    if (instruction->opcode == OP_ANEWARRAY) {
        type = array_type_of(checker, type);
    } else if (instruction->opcode == OP_MULTIANEWARRAY) {
        lengths = (size_t)instruction->value;
        if (lengths == 0 || !checked_is_array(type) || lengths > strspn(checked_name(type)->text, "["))
            type_check_fail(
                checker,
                type_check_text(checker, "Illegal dimension in multianewarray instruction: %zu", lengths),
                NULL);
    }
    for (; lengths > 0; lengths--)
        type_check_pop(checker, CHECKED_INT);
    type_check_push(checker, type);
}

static void check_type_test(TypeChecker *checker, const Instruction *instruction)
{
    CheckedType type = class_operand(checker, instruction);
    type_check_pop(checker, checker->object);
    type_check_push(checker, instruction->opcode == OP_CHECKCAST ? type : CHECKED_INT);
}

static void check_return(TypeChecker *checker, const OpcodeInfo *info)
{
    if (info->pops == 0) {
        if (checker->result != CHECKED_VOID)
            type_check_fail(checker, "Method expects a return value", NULL);
        if (checker->is_constructor && checker->this_is_uninitialized)
            type_check_fail(checker, "Constructor must call super() or this() before return", NULL);
        return;
    }
    CheckedType type = pop_letter(checker, info->takes);
    if (checker->result == CHECKED_VOID)
        type_check_fail(checker, "Method does not expect a return value", NULL);
    if (!type_check_is_assignable(checker, type, checker->result))
        type_check_fail(checker, "Bad return type",
                        "Type %s (current frame, stack[%u]) is not assignable to %s (from method signature)",
                        type_check_describe(checker, type), checker->depth,
                        type_check_describe(checker, checker->result));
}

static void check_switch(TypeChecker *checker, const Instruction *instruction)
{
    const Bytecode *code = &checker->code;
    for (uint32_t bci = instruction->bci + 1; checker->file->major_version < JAVA_7 && bci % 4 != 0; bci++)
        if (code->bytes[bci])
            type_check_fail(checker, "Nonzero padding byte in lookupswitch or tableswitch", NULL);
    type_check_pop(checker, CHECKED_INT);
    type_check_jump(checker, instruction->target);
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        SwitchCase row = bytecode_switch_case(code, instruction, i);
        if (i > 0 && bytecode_switch_case(code, instruction, i - 1).key >= row.key)
            type_check_fail(checker, "Bad lookupswitch instruction", "Its keys are not in order.");
        type_check_jump(checker, row.target);
    }
}

void type_check_instruction(TypeChecker *checker, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    const OpcodeInfo *info = &opcode_info[opcode];
    switch (opcode) {
    case OP_ACONST_NULL: type_check_push(checker, CHECKED_NULL); break;
    case OP_LDC: check_ldc(checker, instruction); break;
    case OP_ILOAD ... OP_ALOAD:
        type_check_push(checker, read_local(checker, instruction->index, info->gives));
        break;
    case OP_ISTORE ... OP_ASTORE: check_store(checker, instruction, info); break;
    case OP_IINC: read_local(checker, instruction->index, "I"); break;
    case OP_IALOAD ... OP_SALOAD: check_array_load(checker, opcode); break;
    case OP_IASTORE ... OP_SASTORE: check_array_store(checker, opcode); break;
    case OP_POP ... OP_SWAP: check_shuffle(checker, opcode, info); break;
    case OP_LOOKUPSWITCH: check_switch(checker, instruction); break;
    case OP_IRETURN ... OP_RETURN: check_return(checker, info); break;
    case OP_GETSTATIC ... OP_PUTFIELD: type_check_field_access(checker, instruction); break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: type_check_invoke(checker, instruction); break;
    case OP_NEW: check_new(checker, instruction); break;
    case OP_NEWARRAY:
    case OP_ANEWARRAY:
    case OP_MULTIANEWARRAY: check_new_array(checker, instruction); break;
    case OP_ARRAYLENGTH:
        pop_array(checker, opcode, "ZCFDBSIJL[");
        type_check_push(checker, CHECKED_INT);
        break;
    case OP_ATHROW: type_check_pop(checker, checker->throwable); break;
    case OP_CHECKCAST:
    case OP_INSTANCEOF: check_type_test(checker, instruction); break;
    case OP_JSR:
    case OP_RET:
        type_check_fail(checker, "Bad instruction", "A class with stack maps may not have subroutines.");
    default:
        check_by_table(checker, info);
        if (info->flags & OPF_BRANCHES)
            type_check_jump(checker, instruction->target);
    }
}
