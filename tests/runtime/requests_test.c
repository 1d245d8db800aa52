/* The two parsers that read what tools send. */
#include "base/text.h"
#include "runtime/service/attach_request.h"
#include "runtime/service/command_line.h"
#include "tests/check_main.h"

static const Parameter parameters[] = {
    {"file", PARAMETER_STRING, ROLE_ARGUMENT, ""},
    {"-all", PARAMETER_BOOLEAN, ROLE_OPTION, ""},
    {"-gz", PARAMETER_INT, ROLE_OPTION, ""},
    {0},
};

static const struct {
    const char *line, *result;
} lines[] = {
    {"a", "a||"},
    {" \t-gz=3  a=b -all\r", "a=b|true|3"},
    {"'a \"b'c -all=FALSE", "a \"bc||"},
    {"it's -gz=\"7\"", "it's||7"},
    {"-all", "The argument 'file' is mandatory."},
    {"a b", "Unknown argument 'b' in diagnostic command."},
    {"-al a", "Unknown argument '-al' in diagnostic command."},
    {"a -gz", "The option '-gz' needs a value."},
    {"a -gz=x", "The option '-gz' must be an integer, not 'x'."},
    {"a -all=2", "The option '-all' must be true or false, not '2'."},
    {"a -all -all", "The option '-all' is given twice."},
};

START_TEST(a_line_gives_its_values_or_names_its_fault)
{
    OWNED char *line = text_copy(lines[_i].line);
    ParameterValues values;
    OWNED char *result = command_line_parse(line, parameters, &values)
                             ?: text_format("%s|%s|%s", values.at[0], values.at[1] ?: "", values.at[2] ?: "");
    ck_assert_str_eq(result, lines[_i].result);
}
END_TEST

START_TEST(a_request_is_whole_only_with_its_last_byte)
{
    static const char bytes[] = "1\0dumpheap\0file\0\0"
                                "9";
    AttachRequest request;
    for (size_t size = 0; size < sizeof bytes; size++)
        ck_assert_int_eq(attach_request_read(bytes, size, &request), ATTACH_PARTIAL);
    ck_assert_int_eq(attach_request_read(bytes, sizeof bytes, &request), ATTACH_WHOLE);
    ck_assert_str_eq(request.operation, "dumpheap");
    ck_assert_str_eq(request.arguments[1], "");
    ck_assert_str_eq(request.arguments[2], "9");
    ck_assert_int_eq(attach_request_read("11", sizeof "11", &request), ATTACH_WRONG_VERSION);
}
END_TEST

START_TEST(a_client_is_root_or_has_the_vms_user_and_group)
{
    struct ucred own = {.uid = 1000, .gid = 100};
    ck_assert(attach_request_is_allowed(own, own));
    ck_assert(attach_request_is_allowed((struct ucred){.uid = 0, .gid = 5}, own));
    ck_assert(!attach_request_is_allowed((struct ucred){.uid = 1000, .gid = 0}, own));
    ck_assert(!attach_request_is_allowed((struct ucred){.uid = 1001, .gid = 100}, own));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_line_gives_its_values_or_names_its_fault, 0, COUNT_OF(lines));
    tcase_add_test(tests, a_request_is_whole_only_with_its_last_byte);
    tcase_add_test(tests, a_client_is_root_or_has_the_vms_user_and_group);
}
