#include "base/text.h"
#include "classfile/attribute.h"
#include "classfile/null_message.h"
#include "tests/check_main.h"
#include "tests/classfile/library.h"

static Arena arena;

/* The first line of the verdict. */
static const char *verdict_on(ClassWriter *writer, const char *descriptor)
{
    OWNED char *message = NULL;
    Verdict verdict = library_verify(library_finish(writer, descriptor, 4, 4), &message);
    if (!message)
        return verdict == VERDICT_VALID ? "valid" : "missing class";
    *strchrnul(message, '\n') = '\0';
    return arena_copy(&arena, message, strlen(message) + 1);
}

#define STRING "Ljava/lang/String;"
#define BYTES(...) {__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__})

static const struct {
    const char *expected, *descriptor;
    uint8_t code[12];
    size_t code_size;
    uint8_t map[12];
    size_t map_size;
} methods[] = {
    {"valid", "(JI)J", BYTES(OP_LLOAD_0, OP_ILOAD_2, OP_DUP_X2, OP_POP, OP_LRETURN), {}, 0},
    {"Bad type on operand stack", "(JI)V", BYTES(OP_LLOAD_0, OP_ILOAD_2, OP_DUP_X1, OP_RETURN), {}, 0},
    {"Bad local variable type", "(J)J", BYTES(OP_ICONST_0, OP_ISTORE_1, OP_LLOAD_0, OP_LRETURN), {}, 0},
    {"Operand stack overflow", "()V", BYTES(OP_LCONST_0, OP_DUP2, OP_ICONST_0, OP_RETURN), {}, 0},
    {"Illegal local variable number", "()V", BYTES(OP_LCONST_0, OP_LSTORE_3, OP_RETURN), {}, 0},
    {"Bad instruction", "()V", BYTES(OP_WIDE, OP_IADD, 0, 0, OP_RETURN), {}, 0},
    {"Bad instruction", "()V", BYTES(OP_RETURN, OP_SIPUSH, 0), {}, 0},
    {"Control flow falls through code end", "()V", BYTES(OP_NOP), {}, 0},
    {"valid", "([[" STRING ")[Ljava/io/Serializable;", BYTES(OP_ALOAD_0, OP_ARETURN), {}, 0},
    {"Bad return type", "([[" STRING ")[Ljava/lang/Runnable;", BYTES(OP_ALOAD_0, OP_ARETURN), {}, 0},
    {"Bad return type", "([B)[I", BYTES(OP_ALOAD_0, OP_ARETURN), {}, 0},
    {"valid", "(Ljava/lang/Integer;)Ljava/lang/Number;", BYTES(OP_ALOAD_0, OP_ARETURN), {}, 0},
    {"valid", "(LMissing;)Ljava/lang/Runnable;", BYTES(OP_ALOAD_0, OP_ARETURN), {}, 0},
    {"missing class", "(LMissing;)Ljava/lang/Number;", BYTES(OP_ALOAD_0, OP_ARETURN), {}, 0},
    {"Expecting a stackmap frame at branch target 3", "()V", BYTES(OP_GOTO, 0, 3, OP_RETURN), {}, 0},
    {"valid", "(IJ)I", BYTES(OP_GOTO, 0, 3, OP_ILOAD_0, OP_IRETURN), BYTES(0, 1, 250, 0, 3)},
    {"Bad local variable type", "(IJ)I", BYTES(OP_GOTO, 0, 3, OP_ILOAD_0, OP_IRETURN),
     BYTES(0, 1, 249, 0, 3)},
    {"Inconsistent stackmap frames at branch target 3", "()V", BYTES(OP_GOTO, 0, 3, OP_RETURN),
     BYTES(0, 1, 252, 0, 3, 1)},
    {"StackMapTable format error: bad chop in method T.m()V", "()V", BYTES(OP_RETURN),
     BYTES(0, 1, 250, 0, 0)},
};

START_TEST(each_rule_gives_its_verdict)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    for (size_t i = 0; i < methods[_i].code_size; i++)
        class_writer_put(&writer, &writer.code, methods[_i].code[i], 1);
    for (size_t i = 0; i < methods[_i].map_size; i++)
        class_writer_put(&writer, &writer.stack_map, methods[_i].map[i], 1);
    ck_assert_str_eq(verdict_on(&writer, methods[_i].descriptor), methods[_i].expected);
}
END_TEST

START_TEST(a_handler_sees_the_locals_before_each_instruction_that_it_covers)
{
    for (uint8_t end = 2; end <= 3; end++) {
        ClassWriter writer = class_writer_start(&arena, 0, "T");
        PUT(&writer, code, OP_FCONST_0, OP_FSTORE_0, OP_RETURN, OP_ATHROW);
        PUT(&writer, handlers, 0, 0, 0, end, 0, 3, 0, 0);
        PUT(&writer, stack_map, 0, 1, 64 + 3, 7, 0,
            (uint8_t)class_writer_class(&writer, "java/lang/Throwable"));
        ck_assert_str_eq(verdict_on(&writer, "(I)V"),
                         end == 2 ? "valid" : "Stack map does not match the one at exception handler 3");
    }
}
END_TEST

START_TEST(an_uninitialized_object_may_go_round_a_loop)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    class_writer_emit_with(&writer, OP_NEW, writer.this_class);
    PUT(&writer, code, OP_NOP, OP_GOTO, 0xff, 0xff);
    PUT(&writer, stack_map, 0, 1, 64 + 3, 8, 0, 0);
    ck_assert_str_eq(verdict_on(&writer, "()V"), "valid");
}
END_TEST

START_TEST(a_protected_method_is_only_for_the_classes_own_instances)
{
    static const char *const cases[][2] = {
        {"(LT;)V", "valid"},
        {"([I)V", "valid"},
        {"(" STRING ")V", "Bad access to protected data in invokevirtual"}};
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    class_writer_emit(&writer, OP_ALOAD_0);
    class_writer_emit_member(&writer, OP_INVOKEVIRTUAL, "java/lang/Object", "clone", "()Ljava/lang/Object;");
    class_writer_emit(&writer, OP_RETURN);
    ck_assert_str_eq(verdict_on(&writer, cases[_i][0]), cases[_i][1]);
}
END_TEST

START_TEST(an_error_names_the_method_and_the_offset)
{
    ClassWriter writer = class_writer_start(&arena, 0, "p/T");
    PUT(&writer, code, OP_FCONST_0, OP_IRETURN);
    OWNED char *message = NULL;
    ck_assert_int_eq(library_verify(library_finish(&writer, "()I", 1, 0), &message), VERDICT_VERIFY_ERROR);
    ck_assert_str_eq(message,
                     "Bad type on operand stack\nException Details:\n  Location:\n    p/T.m()I @1: ireturn\n"
                     "  Reason:\n    Type float (current frame, stack[0]) is not assignable to integer\n");
}
END_TEST

START_TEST(a_null_is_traced_to_its_source)
{
    ClassWriter writer = class_writer_start(&arena, 0, "T");
    class_writer_emit(&writer, OP_ALOAD_2);
    class_writer_emit_member(&writer, OP_GETFIELD, NULL, "rows", "[[J");
    PUT(&writer, code, OP_ICONST_3, OP_AALOAD, OP_ICONST_0, OP_LLOAD_0, OP_LASTORE, OP_RETURN);
    const ClassFile *file = library_finish(&writer, "(JLT;)V", 4, 3);
    Bytecode code = attribute_code(&arena, file, file->methods);
    OWNED char *message = null_message_build(file, file->methods, &code, 8);
    ck_assert_str_eq(message, "Cannot store to long array because \"<parameter2>.rows[3]\" is null");
    ck_assert_ptr_null(null_message_build(file, file->methods, &code, 9));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_rule_gives_its_verdict, 0, COUNT_OF(methods));
    tcase_add_test(tests, a_handler_sees_the_locals_before_each_instruction_that_it_covers);
    tcase_add_loop_test(tests, a_protected_method_is_only_for_the_classes_own_instances, 0, 3);
    tcase_add_test(tests, an_uninitialized_object_may_go_round_a_loop);
    tcase_add_test(tests, an_error_names_the_method_and_the_offset);
    tcase_add_test(tests, a_null_is_traced_to_its_source);
}
