/* The passes over a class and its methods, and the verifier's messages. */
#include "classfile/verifier.h"
#include "base/text.h"
#include "classfile/type_check.h"

#include <stdarg.h>
#include <stdio.h>

static const char *text_of(TypeChecker *checker, const char *format, va_list arguments)
{
    OWNED char *text = text_vformat(format, arguments);
    return arena_copy(&checker->scratch, text, strlen(text) + 1);
}

#define TEXT_OF_ARGUMENTS(checker, format)                      \
    ({                                                          \
        va_list arguments;                                      \
        va_start(arguments, format);                            \
        const char *made = text_of(checker, format, arguments); \
        va_end(arguments);                                      \
        made;                                                   \
    })

const char *type_check_text(TypeChecker *checker, const char *format, ...)
{
    return TEXT_OF_ARGUMENTS(checker, format);
}

static const char *method_text(TypeChecker *checker)
{
    const ClassFile *file = checker->file;
    return type_check_text(checker, "%s.%s%s", checked_name(checker->self)->text,
                           constant_symbol(file, checker->method->name_index)->text,
                           constant_symbol(file, checker->method->descriptor_index)->text);
}

void type_check_fail(TypeChecker *checker, const char *fault, const char *reason, ...)
{
    Opcode opcode = checker->bci < checker->code.length ? checker->code.bytes[checker->bci] : OPCODE_COUNT;
    checker->verdict = VERDICT_VERIFY_ERROR;
    checker->message =
        text_format("%s\nException Details:\n  Location:\n    %s @%u: %s\n  Reason:\n    %s\n", fault,
                    method_text(checker), checker->bci,
                    (int)opcode < OPCODE_COUNT ? opcode_mnemonic(opcode).text : "<illegal>",
                    reason ? TEXT_OF_ARGUMENTS(checker, reason) : "Error exists in the bytecode");
    longjmp(checker->failure, 1);
}

void type_check_end(TypeChecker *checker, Verdict verdict, const char *fault)
{
    checker->verdict = verdict;
    checker->message = text_format("%s in method %s", fault, method_text(checker));
    longjmp(checker->failure, 1);
}

void type_check_malformed(TypeChecker *checker, const char *format, ...)
{
    type_check_end(checker, VERDICT_CLASS_FORMAT_ERROR, TEXT_OF_ARGUMENTS(checker, format));
}

/* Whether the numbers that give a switch its length lie in the code, and make sense. */
static bool switch_has_length(const Bytecode *code, uint32_t bci)
{
    bool is_table = code->bytes[bci] == OP_TABLESWITCH;
    size_t operands = align_up(bci + 1, 4);
    if (operands + (is_table ? 12 : 8) > code->length)
        return false;
    int64_t first = (int32_t)read_u32(code->bytes + operands + 4);
    int64_t count = is_table ? (int32_t)read_u32(code->bytes + operands + 8) - first + 1 : first;
    return count >= is_table && count <= code->length;
}

static bool has_length(const Bytecode *code, uint32_t bci)
{
    Opcode opcode = code->bytes[bci];
    if (opcode_has(opcode, OPF_SWITCHES))
        return switch_has_length(code, bci);
    if (opcode != OP_WIDE)
        return opcode_info[opcode].length > 0;
    Opcode widened = bci + 1 < code->length ? code->bytes[bci + 1] : OP_NOP;
    return widened == OP_IINC || widened == OP_RET ||
           (opcode_has(widened, OPF_LOADS | OPF_STORES) && opcode_info[widened].length == 2);
}

/* After this the code is fit for bytecode_read. Its end counts as an instruction. */
static void mark_instructions(TypeChecker *checker)
{
    const Bytecode *code = &checker->code;
    checker->marks = ARENA_ARRAY(&checker->scratch, uint8_t, code->length + 1);
    for (uint32_t bci = 0, length; bci < code->length; bci += length) {
        length = has_length(code, bci) ? bytecode_length_at(code, bci) : UINT32_MAX;
        if (length > code->length - bci) {
            checker->bci = bci;
            type_check_fail(checker, "Bad instruction", NULL);
        }
        checker->marks[bci] = AT_INSTRUCTION;
    }
    checker->marks[code->length] = AT_INSTRUCTION;
}

static void require_instruction(TypeChecker *checker, uint32_t bci, const char *role, uint32_t shown)
{
    if (!(checker->marks[bci] & AT_INSTRUCTION))
        type_check_malformed(checker, "Illegal %s %u", role, shown);
}

static void check_exception_table(TypeChecker *checker)
{
    const Bytecode *code = &checker->code;
    checker->handlers_checked = ARENA_ARRAY(&checker->scratch, uint32_t, code->handler_count + 1);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const ExceptionHandler *row = &code->handlers[i];
        require_instruction(checker, row->start, "exception table start_pc", row->start);
        require_instruction(checker, row->end, "exception table end_pc", row->end);
        require_instruction(checker, row->handler, "exception table handler_pc", row->handler);
        checker->marks[row->start] |= AT_TRY_START;
        CheckedType caught =
            row->catch_type ? type_check_class_entry_type(checker, row->catch_type) : checker->throwable;
        if (!type_check_is_assignable(checker, caught, checker->throwable)) {
            checker->bci = row->handler;
            type_check_fail(
                checker,
                type_check_text(checker, "Catch type is not a subclass of Throwable in exception handler %u",
                                row->handler),
                "Type %s is not assignable to 'java/lang/Throwable'", type_check_describe(checker, caught));
        }
    }
}

static void check_local_variable_tables(TypeChecker *checker)
{
    const ClassFile *file = checker->file;
    AttributeCursor cursor = attribute_cursor(file, attribute_code_attributes(file, checker->method));
    while (attribute_next(&cursor)) {
        if (!utf8_is(constant_utf8(file, cursor.name_index), "LocalVariableTable"))
            continue;
        for (const uint8_t *row = cursor.body.bytes + 2; row < cursor.next; row += LOCAL_VARIABLE_SIZE) {
            uint32_t start = read_u16(row);
            require_instruction(checker, start, "local variable table start_pc", start);
            require_instruction(checker, start + read_u16(row + 2), "local variable table length",
                                read_u16(row + 2));
        }
    }
}

static void check_code(TypeChecker *checker)
{
    bool is_reached = true; /* from the instruction before */
    for (checker->bci = 0; checker->bci < checker->code.length;) {
        const DeclaredFrame *frame = checker->frames ? checker->frames[checker->bci] : NULL;
        if (!frame && !is_reached)
            type_check_fail(checker, "Expecting a stack map frame",
                            "Expected stackmap frame at this location.");
        if (frame && is_reached)
            type_check_fall_into(checker, frame);
        if (frame)
            type_check_adopt(checker, frame);
        type_check_handlers(checker);

        Instruction instruction = bytecode_read(&checker->code, checker->bci);
        type_check_instruction(checker, &instruction);
        is_reached = !opcode_has(instruction.opcode, OPF_STOPS);
        checker->bci = instruction.next;
    }
    if (is_reached)
        type_check_fail(checker, "Control flow falls through code end", NULL);
}

static void check_method(TypeChecker *checker, const MethodInfo *method)
{
    arena_release(&checker->scratch);
    checker->method = method;
    checker->code = attribute_code(&checker->scratch, checker->file, method);
    checker->result = type_check_signature(checker, method->descriptor_index)->result;
    checker->is_constructor = utf8_is(constant_utf8(checker->file, method->name_index), "<init>");
    checker->bci = 0;
    checker->used_locals = (typeof(checker->used_locals)){0};
    checker->locals = ARENA_ARRAY(&checker->scratch, CheckedType, checker->code.max_locals);
    checker->stack = ARENA_ARRAY(&checker->scratch, CheckedType, checker->code.max_stack);

    mark_instructions(checker);
    check_exception_table(checker);
    check_local_variable_tables(checker);
    DeclaredFrame entry = type_check_entry_frame(checker);
    type_check_read_frames(checker, &entry);
    type_check_adopt(checker, &entry);
    check_code(checker);
}

static void check_methods(TypeChecker *checker)
{
    if (setjmp(checker->failure))
        return;
    for (uint32_t i = 0; i < checker->file->method_count; i++)
        if (checker->file->methods[i].code_offset)
            check_method(checker, &checker->file->methods[i]);
}

Verdict verifier_check(const ClassFile *file, const VerifierHost *host, char **message)
{
    TypeChecker checker = {
        .file = file,
        .host = host,
        .self = checked_named(host->name_of(host->class)),
        .object = checked_named(SYMBOL("java/lang/Object")),
        .throwable = checked_named(SYMBOL("java/lang/Throwable")),
    };
    checker.classes.arena = &checker.arena;
    checker.signatures = ARENA_ARRAY(&checker.arena, const CheckedSignature *, file->constant_count);
    check_methods(&checker);

    VECTOR_EACH (symbol, checker.symbols)
        symbol_release(*symbol);
    arena_release(&checker.scratch);
    arena_release(&checker.arena);
    *message = checker.message;
    return checker.verdict;
}
