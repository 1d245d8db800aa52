/* Verification types, and which may be assigned to which (JVMS 4.10.1.2). */
#include "classfile/type_check.h"

const char *type_check_describe(TypeChecker *checker, CheckedType type)
{
    static const char names[][18] = {"top",  "integer",           "float",      "double",   "long",
                                     "null", "uninitializedThis", "double_2nd", "long_2nd", "void"};
    if (type < CHECKED_UNINITIALIZED)
        return names[type];
    if (checked_name(type))
        return type_check_text(checker, "'%s'", checked_name(type)->text);
    return type_check_text(checker, "uninitialized %u", (unsigned)(type - CHECKED_UNINITIALIZED));
}

CheckedType type_check_intern(TypeChecker *checker, const char *text, size_t length)
{
    const Symbol *name = symbol_intern(text, length);
    ARENA_PUSH(&checker->arena, checker->symbols, name);
    return checked_named(name);
}

CheckedType type_check_descriptor_type(TypeChecker *checker, const char *text)
{
    switch (*text) {
    case 'L': return type_check_intern(checker, text + 1, (size_t)(descriptor_skip(text) - text) - 2);
    case '[': return type_check_intern(checker, text, (size_t)(descriptor_skip(text) - text));
    case 'J': return CHECKED_LONG;
    case 'F': return CHECKED_FLOAT;
    case 'D': return CHECKED_DOUBLE;
    case 'V': return CHECKED_VOID;
    default: return CHECKED_INT;
    }
}

/* A hidden class has another name than its file gives it. */
CheckedType type_check_class_entry_type(const TypeChecker *checker, uint32_t index)
{
    return index == checker->file->this_class ? checker->self
                                              : checked_named(constant_class_name(checker->file, index));
}

const CheckedSignature *type_check_signature(TypeChecker *checker, uint32_t descriptor_index)
{
    if (checker->signatures[descriptor_index])
        return checker->signatures[descriptor_index];
    const char *at = constant_utf8(checker->file, descriptor_index).text;
    uint32_t slots = *at == '(' ? descriptor_parameter_slots(at) : 0;
    CheckedSignature *signature =
        arena_alloc(&checker->arena, sizeof *signature + slots * sizeof(CheckedType));
    signature->slots = slots;
    if (*at == '(') {
        for (at++; *at != ')'; at = descriptor_skip(at))
            signature->parameters[signature->count++] = type_check_descriptor_type(checker, at);
        at++;
    }
    signature->result = type_check_descriptor_type(checker, at);
    return checker->signatures[descriptor_index] = signature;
}

static bool is_assignable_to_class(TypeChecker *checker, CheckedType from, CheckedType to)
{
    return to == checker->object || type_check_ask(checker, (VerifierQuestion){.kind = QUESTION_ASSIGNABLE,
                                                                               .subject = checked_name(from),
                                                                               .target = checked_name(to)});
}

static bool is_assignable_to_array(TypeChecker *checker, const char *from, const char *to)
{
    if (*from != '[')
        return false;
    for (; *from == '[' && *to == '['; to++)
        from++;
    /* Equal primitives would have made the arrays equal. */
    if (descriptor_type(from) != TYPE_OBJECT || *to != 'L')
        return false;
    CheckedType from_element = type_check_descriptor_type(checker, from);
    return is_assignable_to_class(checker, from_element, type_check_descriptor_type(checker, to));
}

bool type_check_is_assignable_slowly(TypeChecker *checker, CheckedType from, CheckedType to)
{
    if (!checked_name(to))
        return to == CHECKED_TOP;
    if (!checked_name(from))
        return from == CHECKED_NULL;
    if (checked_is_array(to))
        return is_assignable_to_array(checker, checked_name(from)->text, checked_name(to)->text);
    return is_assignable_to_class(checker, from, to);
}
