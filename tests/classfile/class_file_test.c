#include "base/text.h"
#include "classfile/attribute.h"
#include "classfile/format.h"
#include "tests/check_main.h"
#include "tests/classfile/library.h"

static Arena arena;

static const ClassFile *parse_trusted(const char *name)
{
    WrittenBytes bytes = library_read(&arena, name);
    ParseOptions options = {.is_trusted = true, .honoured_annotations = ALL_ANNOTATIONS};
    return class_file_parse(&arena, bytes.at, bytes.count, &options, &(ParseError){0});
}

static const char *refusal(WrittenBytes bytes, ParseOptions options)
{
    ParseError error;
    if (class_file_parse(&arena, bytes.at, bytes.count, &options, &error))
        return "accepted";
    OWNED char *message = error.message;
    return arena_copy(&arena, message, strlen(message) + 1);
}

START_TEST(a_trusted_file_interns_only_what_is_asked_for)
{
    const ClassFile *file = parse_trusted("java/lang/String");
    ck_assert_uint_eq(symbol_count(), 0);
    ck_assert_str_eq(class_file_name(file)->text, "java/lang/String");
    ck_assert_uint_eq(symbol_count(), 1);
    class_file_release(file);
    ck_assert_uint_eq(symbol_count(), 0);
}
END_TEST

START_TEST(the_vms_annotations_count_only_on_request)
{
    const ClassFile *file = parse_trusted("java/lang/reflect/Method");
    const char *descriptor = "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
    ck_assert_uint_eq(library_method(file, "invoke", descriptor)->annotations,
                      ANNOTATION_CALLER_SENSITIVE | ANNOTATION_FORCE_INLINE);
    file = library_parse(&arena, library_read(&arena, "java/lang/reflect/Method"));
    ck_assert_uint_eq(library_method(file, "invoke", descriptor)->annotations, 0);
    /* This one follows an annotation that has values. */
    ck_assert(
        library_method(parse_trusted("java/lang/Class"), "newInstance", "()Ljava/lang/Object;")->annotations &
        ANNOTATION_CALLER_SENSITIVE);
}
END_TEST

START_TEST(attributes_are_decoded_on_demand)
{
    const ClassFile *file = parse_trusted("java/util/Map$Entry");
    InnerClass row;
    ck_assert(attribute_own_inner_class(file, &row));
    ck_assert_str_eq(constant_symbol(file, row.name_index)->text, "Entry");
    ck_assert_str_eq(
        constant_class_name(file, attribute_index(file, file->attributes, ATTRIBUTE_NEST_HOST))->text,
        "java/util/Map");
    ck_assert_ptr_null(attribute_classes(file, file->attributes, ATTRIBUTE_NEST_MEMBERS).bytes);
    ck_assert_int_eq(constant_method_handle(file, class_file_bootstrap(file, 0).handle_index).kind,
                     REF_INVOKE_STATIC);
    ck_assert_int_gt(
        attribute_line_number(file, library_method(file, "comparingByKey", "()Ljava/util/Comparator;"), 0),
        0);
}
END_TEST

START_TEST(every_truncation_is_refused_and_leaks_no_symbol)
{
    WrittenBytes bytes = library_read(&arena, "java/util/Map$Entry");
    uint32_t wrong = 0;
    while (bytes.count-- > 0)
        wrong += !text_equals(refusal(bytes, (ParseOptions){0}), "Truncated class file");
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(symbol_count(), 0);
}
END_TEST

START_TEST(preview_versions_need_the_option)
{
    ClassWriter writer = class_writer_start(&arena, ACC_PUBLIC, "T");
    WrittenBytes bytes = class_writer_finish(&writer);
    bytes.at[4] = bytes.at[5] = 0xff;
    ck_assert_str_eq(refusal(bytes, (ParseOptions){.name = "T"}),
                     "Preview features are not enabled for T (class file version 61.65535). Try running with "
                     "'--enable-preview'");
    ck_assert_str_eq(refusal(bytes, (ParseOptions){.allows_preview = true}), "accepted");
}
END_TEST

START_TEST(old_files_have_stricter_names_unless_those_are_relaxed)
{
    ClassWriter writer = class_writer_start(&arena, ACC_PUBLIC, "p/package-info");
    WrittenBytes bytes = class_writer_finish(&writer);
    ck_assert_str_eq(refusal(bytes, (ParseOptions){0}), "accepted");
    bytes.at[7] = JAVA_4;
    ck_assert_str_eq(refusal(bytes, (ParseOptions){0}),
                     "Illegal class name \"p/package-info\" in class file <Unknown>");
    ck_assert_str_eq(refusal(bytes, (ParseOptions){.relaxes_names = true}), "accepted");
}
END_TEST

START_TEST(a_duplicate_is_found_among_the_most_fields)
{
    ClassWriter writer = class_writer_start(&arena, ACC_PUBLIC, "T");
    for (int i = 0; i < 65534; i++) {
        OWNED char *name = text_format("f%d", i % 256);
        OWNED char *type = text_format("Lt%d;", i / 256);
        class_writer_add_field(&writer, 0, name, type);
    }
    class_writer_add_field(&writer, 0, "f7", "Lt9;");
    ck_assert_str_eq(refusal(class_writer_finish(&writer), (ParseOptions){0}),
                     "Duplicate field name \"f7\" with signature \"Lt9;\" in class file T");
}
END_TEST

static bool is_text(const char *bytes, bool allows_overlong)
{
    return format_is_modified_utf8((const uint8_t *)bytes, (uint32_t)strlen(bytes), allows_overlong);
}

START_TEST(texts_are_modified_utf8)
{
    ck_assert(is_text("eight by\xc0\x80\xed\xa0\xbd\xed\xb8\x80", false));
    ck_assert(!is_text("\xf0\x9f\x98\x80", false));
    ck_assert(!is_text("seven b\x80", false));
    ck_assert(!is_text("\xe2\x82", false));
    ck_assert(!is_text("\xc1\x81", false) && is_text("\xc1\x81", true));
    ck_assert(!format_is_modified_utf8((const uint8_t *)"with\0zero", 9, false));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_trusted_file_interns_only_what_is_asked_for);
    tcase_add_test(tests, the_vms_annotations_count_only_on_request);
    tcase_add_test(tests, attributes_are_decoded_on_demand);
    tcase_add_test(tests, every_truncation_is_refused_and_leaks_no_symbol);
    tcase_add_test(tests, preview_versions_need_the_option);
    tcase_add_test(tests, old_files_have_stricter_names_unless_those_are_relaxed);
    tcase_add_test(tests, a_duplicate_is_found_among_the_most_fields);
    tcase_add_test(tests, texts_are_modified_utf8);
}
