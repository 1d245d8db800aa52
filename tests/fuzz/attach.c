/* An attach request, whose first argument is then read as a diagnostic command. */
#include "runtime/service/attach_request.h"
#include "runtime/service/command_line.h"
#include "tests/fuzz/target.h"

static const Parameter parameters[] = {
    {"filename", PARAMETER_STRING, ROLE_ARGUMENT, ""},
    {"value", PARAMETER_STRING, ROLE_OPTIONAL_ARGUMENT, ""},
    {"-all", PARAMETER_BOOLEAN, ROLE_OPTION, ""},
    {"-gz", PARAMETER_INT, ROLE_OPTION, ""},
    {"output", PARAMETER_STRING, ROLE_OPTION, ""},
    {0},
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    AttachRequest request;
    if (attach_request_read((const char *)bytes, size, &request) != ATTACH_WHOLE)
        return 0;
    size_t length = strlen(request.operation);
    for (size_t i = 0; i < ATTACH_ARGUMENT_COUNT; i++)
        length += strlen(request.arguments[i]) + 1;
    REQUIRE(length < size);

    OWNED char *line = text_copy(request.arguments[0]);
    char *rest = line;
    ParameterValues values;
    if (command_line_next_word(&rest)) {
        OWNED char *fault = command_line_parse(rest, parameters, &values);
        REQUIRE(fault || strlen(values.at[0]) < size);
    }
    return 0;
}
