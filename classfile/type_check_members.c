/* The rules for field instructions and calls, with those for protected members (JVMS 4.10.1.8). */
#include "classfile/type_check.h"

#include "base/release.h"

/* A protected member of a superclass in another package may be used only through this class's instances. */
static void check_protected(TypeChecker *checker, MemberRef member, CheckedType receiver, const char *fault)
{
    CheckedType named = type_check_class_entry_type(checker, member.class_index);
    if (receiver == checker->self || !type_check_is_superclass(checker, named))
        return;
    const Symbol *name = constant_symbol(checker->file, member.name_index);
    VerifierQuestion question = {.kind = QUESTION_PROTECTED,
                                 .subject = name,
                                 .target = checked_name(named),
                                 .descriptor = constant_symbol(checker->file, member.descriptor_index)};
    if (!type_check_ask(checker, question))
        return;
    if (named == checker->object && checked_is_array(receiver) && name == SYMBOL("clone"))
        return;
    /* Elsewhere any object is assignable to an interface. Here a plain Object is refused even if this class
     * is one. */
    if (receiver == checker->object || !type_check_is_assignable(checker, receiver, checker->self))
        type_check_fail(checker, fault, "Type %s (current frame, stack[%u]) is not assignable to %s",
                        type_check_describe(checker, receiver), checker->depth,
                        type_check_describe(checker, checker->self));
}

static bool declares_field(const ClassFile *file, MemberRef member)
{
    const Symbol *name = constant_symbol(file, member.name_index);
    const Symbol *descriptor = constant_symbol(file, member.descriptor_index);
    for (const FieldInfo *field = file->fields; field < file->fields + file->field_count; field++)
        if (constant_symbol(file, field->name_index) == name &&
            constant_symbol(file, field->descriptor_index) == descriptor)
            return true;
    return false;
}

static void pop_field_holder(TypeChecker *checker, Opcode opcode, MemberRef member)
{
    CheckedType named = type_check_class_entry_type(checker, member.class_index);
    if (checked_is_array(named))
        type_check_fail(checker, "Expecting reference to class", "Invalid type: %s",
                        type_check_describe(checker, named));
    /* A constructor may set its own fields before it calls another. */
    CheckedType *top = checker->depth > 0 ? &checker->stack[checker->depth - 1] : NULL;
    if (opcode == OP_PUTFIELD && top && *top == CHECKED_UNINITIALIZED_THIS && named == checker->self &&
        declares_field(checker->file, member))
        *top = checker->self;
    check_protected(checker, member, type_check_pop(checker, named),
                    opcode == OP_PUTFIELD ? "Bad access to protected data in putfield"
                                          : "Bad access to protected data in getfield");
}

void type_check_field_access(TypeChecker *checker, const Instruction *instruction)
{
    type_check_entry(checker, instruction->index, 1U << CONSTANT_FIELDREF);
    MemberRef member = constant_member(checker->file, instruction->index);
    CheckedType type = type_check_signature(checker, member.descriptor_index)->result;
    Opcode opcode = instruction->opcode;
    bool puts = opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD;
    if (puts)
        type_check_pop(checker, type);
    if (opcode == OP_GETFIELD || opcode == OP_PUTFIELD)
        pop_field_holder(checker, opcode, member);
    if (!puts)
        type_check_push(checker, type);
}

static uint32_t tags_for_call(const TypeChecker *checker, Opcode opcode)
{
    switch (opcode) {
    case OP_INVOKEVIRTUAL: return 1U << CONSTANT_METHODREF;
    case OP_INVOKEINTERFACE: return 1U << CONSTANT_INTERFACE_METHODREF;
    case OP_INVOKEDYNAMIC: return 1U << CONSTANT_INVOKE_DYNAMIC;
    default:
        return 1U << CONSTANT_METHODREF |
               (checker->file->major_version >= JAVA_8 ? 1U << CONSTANT_INTERFACE_METHODREF : 0);
    }
}

static void check_call_operands(TypeChecker *checker, const Instruction *instruction, uint32_t slots)
{
    const uint8_t *at = checker->code.bytes + instruction->bci;
    if (instruction->opcode == OP_INVOKEINTERFACE && at[3] != slots + 1)
        type_check_fail(checker, "Inconsistent args count operand in invokeinterface", NULL);
    if (instruction->opcode == OP_INVOKEINTERFACE && at[4])
        type_check_fail(checker, "Fourth operand byte of invokeinterface must be zero", NULL);
    if (instruction->opcode == OP_INVOKEDYNAMIC && (at[3] || at[4]))
        type_check_fail(checker, "Third and fourth operand bytes of invokedynamic must be zero", NULL);
}

static bool is_direct_superclass(const TypeChecker *checker, CheckedType type)
{
    uint16_t super = checker->file->super_class;
    return super && type == type_check_class_entry_type(checker, super);
}

static void check_special_target(TypeChecker *checker, const Instruction *instruction, CheckedType named)
{
    if (named == checker->self || is_direct_superclass(checker, named))
        return;
    IndexList interfaces = class_file_interfaces(checker->file);
    for (uint32_t i = 0; i < interfaces.count; i++)
        if (named == type_check_class_entry_type(checker, index_list_at(interfaces, i)))
            return;
    if (!type_check_is_assignable(checker, checker->self, named))
        type_check_fail(checker,
                        "Bad invokespecial instruction: current class isn't assignable to reference class.",
                        NULL);
    if (constant_tag(checker->file, instruction->index) == CONSTANT_INTERFACE_METHODREF)
        type_check_fail(checker,
                        library_release < 25 ? "Bad invokespecial instruction: interface method reference is "
                                               "in an indirect superinterface."
                                             : "Bad invokespecial instruction: interface method to invoke is "
                                               "not in a direct superinterface.",
                        NULL);
}

/* A handler must accept the object both as it is before the constructor, and as it is after. */
static void initialize_receiver(TypeChecker *checker, MemberRef member)
{
    CheckedType named = type_check_class_entry_type(checker, member.class_index);
    CheckedType receiver = type_check_pop_reference(checker);
    if (!checked_is_uninitialized(receiver))
        type_check_fail(checker, "Bad operand type when invoking <init>",
                        "Type %s (current frame, stack[%u]) is not "
                        "uninitialized",
                        type_check_describe(checker, receiver), checker->depth);
    bool is_this = receiver == CHECKED_UNINITIALIZED_THIS;
    CheckedType made = is_this ? checker->self : CHECKED_TOP;
    if (!is_this) {
        uint16_t index = read_u16(checker->code.bytes + (receiver - CHECKED_UNINITIALIZED) + 1);
        type_check_entry(checker, index, 1U << CONSTANT_CLASS);
        made = type_check_class_entry_type(checker, index);
    }
    if (named != made && !(is_this && is_direct_superclass(checker, named)))
        type_check_fail(checker, is_this ? "Bad <init> method call" : "Call to wrong <init> method",
                        "Type %s is not assignable to %s", type_check_describe(checker, named),
                        type_check_describe(checker, made));
    check_protected(checker, member, made, "Bad access to protected <init> method");
    type_check_replace(checker, receiver, made);
    type_check_handlers(checker);
    checker->this_is_uninitialized &= !is_this;
}

static void pop_receiver(TypeChecker *checker, const Instruction *instruction, MemberRef member)
{
    CheckedType named = type_check_class_entry_type(checker, member.class_index);
    if (instruction->opcode == OP_INVOKESPECIAL) {
        check_special_target(checker, instruction, named);
        type_check_pop(checker, checker->self);
        return;
    }
    CheckedType receiver = type_check_pop(checker, named);
    if (instruction->opcode == OP_INVOKEVIRTUAL)
        check_protected(checker, member, receiver, "Bad access to protected data in invokevirtual");
}

void type_check_invoke(TypeChecker *checker, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    type_check_entry(checker, instruction->index, tags_for_call(checker, opcode));
    MemberRef member = constant_member(checker->file, instruction->index);
    if (constant_utf8(checker->file, member.descriptor_index).text[0] != '(')
        type_check_malformed(checker, "Invalid method signature referenced from constant pool index %u",
                             instruction->index);
    const CheckedSignature *signature = type_check_signature(checker, member.descriptor_index);
    check_call_operands(checker, instruction, signature->slots);
    Utf8 name = constant_utf8(checker->file, member.name_index);
    bool constructs = opcode == OP_INVOKESPECIAL && utf8_is(name, "<init>");
    if (name.text[0] == '<' && !constructs)
        type_check_fail(checker, "Illegal call to internal method", NULL);

    for (uint32_t i = signature->count; i-- > 0;)
        type_check_pop(checker, signature->parameters[i]);
    if (constructs)
        initialize_receiver(checker, member);
    else if (opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC)
        pop_receiver(checker, instruction, member);
    if (signature->result != CHECKED_VOID)
        type_check_push(checker, signature->result);
}
