/* The linker's --wrap sends the calls here: see meson.build. */
#include "tests/fuzz/sandbox.h"

#include "base/log_output.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>

Sandbox sandbox;

char *read_any_file(const char *path) __asm__("__wrap_text_read_file");
bool open_only_one_log(LogOutput *output) __asm__("__wrap_log_output_open");
void catch_abort(const char *format, ...) __asm__("__wrap_options_abort_start");
void catch_exit(int status) __asm__("__wrap_exit");
void real_exit(int status) __asm__("__real_exit");

char *read_any_file(const char *)
{
    return text_copy(sandbox.file_text ?: "");
}

bool open_only_one_log(LogOutput *output)
{
    output->path = text_copy(output->name);
    output->file_count = 0;
    errno = EACCES;
    return text_equals(output->name, "gc.log") && (output->file = open("/dev/null", O_WRONLY)) >= 0;
}

void catch_exit(int status)
{
    if (sandbox.catches_exit)
        longjmp(sandbox.exit, 1);
    real_exit(status);
}

/* It would call _Exit, which stays unwrapped because libFuzzer reports faults through it. */
void catch_abort(const char *, ...)
{
    catch_exit(EXIT_FAILURE);
}
