#include "classfile/class_writer.h"
#include "classfile/fingerprint.h"
#include "tests/check_main.h"

/* `if (flag) "text"; else field;`, in a class whose pool has other entries first. */
typedef struct Variant {
    uint32_t earlier_constants;
    const char *text, *field;
    bool branches_past_field;
} Variant;

static uint32_t fingerprint(Variant variant)
{
    SCRATCH_ARENA(arena);
    ClassWriter writer = class_writer_start(&arena, ACC_SUPER, "Subject");
    for (uint32_t i = 0; i < variant.earlier_constants; i++)
        class_writer_long(&writer, i);
    class_writer_emit(&writer, OP_ILOAD_0);
    class_writer_emit_with(&writer, OP_IFEQ, 0);
    uint16_t text = class_writer_string(&writer, variant.text ?: "text");
    class_writer_emit(&writer, text > UINT8_MAX ? OP_LDC_W : OP_LDC);
    class_writer_put(&writer, &writer.code, text, text > UINT8_MAX ? 2 : 1);
    class_writer_emit(&writer, OP_POP);
    class_writer_land_branch(&writer, 1);
    class_writer_emit_member(&writer, OP_GETSTATIC, NULL, variant.field ?: "field", "I");
    class_writer_emit(&writer, OP_POP);
    if (variant.branches_past_field)
        class_writer_land_branch(&writer, 1);
    class_writer_emit(&writer, OP_RETURN);
    class_writer_end_method(&writer, ACC_STATIC, "run", "(Z)V", 1, 1);

    WrittenBytes bytes = class_writer_finish(&writer);
    const ClassFile *file =
        class_file_parse(&arena, bytes.at, bytes.count, &(ParseOptions){0}, &(ParseError){0});
    ck_assert_ptr_nonnull(file);
    uint32_t result = fingerprint_of(file, &file->methods[0]);
    class_file_release(file);
    return result;
}

START_TEST(it_outlasts_changes_to_the_rest_of_the_class)
{
    ck_assert_uint_eq(fingerprint((Variant){.earlier_constants = 3}), fingerprint((Variant){0}));
    ck_assert_uint_eq(fingerprint((Variant){.earlier_constants = 200}), fingerprint((Variant){0}));
}
END_TEST

START_TEST(it_changes_with_a_constant_a_name_or_a_branch)
{
    uint32_t original = fingerprint((Variant){0});
    ck_assert_uint_ne(fingerprint((Variant){.text = "test"}), original);
    ck_assert_uint_ne(fingerprint((Variant){.field = "renamed"}), original);
    ck_assert_uint_ne(fingerprint((Variant){.branches_past_field = true}), original);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, it_outlasts_changes_to_the_rest_of_the_class);
    tcase_add_test(tests, it_changes_with_a_constant_a_name_or_a_branch);
}
