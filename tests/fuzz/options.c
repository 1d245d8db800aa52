/* Options, one to a line. What follows a zero byte is the text of every file that they name. */
#include "base/options.h"
#include "base/c_heap.h"
#include "base/log.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *lines = input_text(bytes, size);
    size_t file_start = MIN(strlen(lines) + 1, size);
    sandbox.file_text = input_text(bytes + file_start, size - file_start);
    const char **arguments = (const char **)c_heap_allocate(size + 1, sizeof *arguments);
    size_t count = 0;
    for (char *rest = lines; rest;)
        arguments[count++] = strsep(&rest, "\n");

    if (setjmp(sandbox.exit) == 0) {
        sandbox.catches_exit = true;
        options_parse("/jdk", arguments, count, size % 2);
    }
    sandbox.catches_exit = false;

    /* A real process reads its options once, and frees little. tools/fuzz restarts this one when it has
     * grown. */
    options_reset();
    log_configure("disable");
    free((void *)arguments);
    free(sandbox.file_text);
    free(lines);
    return 0;
}
