#include "base/console.h"

#include "base/flags.h"
#include "base/text.h"

#include <errno.h>

/* NULL unless the output is copied to a file or hidden. */
static FILE *diverted;

static FILE *display(void)
{
    return flags.DisplayVMOutputToStderr ? stderr : stdout;
}

static void write_now(FILE *stream, const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
    fflush(stream);
}

/* As in the log, what cannot be written is dropped. */
static ssize_t write_diverted(void *file, const char *bytes, size_t size)
{
    if (flags.DisplayVMOutput)
        write_now(display(), bytes, size);
    if (file)
        write_now(file, bytes, size);
    return (ssize_t)size;
}

const char *console_start(void)
{
    FILE *file = NULL;
    if (flags.LogVMOutput) {
        OWNED char *name = text_replace(flags.LogFile, "%p", "pid%p");
        OWNED char *path = text_with_process_id(name);
        if (!(file = fopen(path, "we")))
            return format_text("Could not open LogFile '%s': %s", path, strerror(errno));
    }
    if (file || !flags.DisplayVMOutput)
        diverted = fopencookie(file, "w", (cookie_io_functions_t){.write = write_diverted});
    return NULL;
}

FILE *console_stream(void)
{
    return diverted ?: display();
}

FILE *console_warning_stream(void)
{
    return flags.DisplayVMOutputToStdout ? stdout : stderr;
}

void console_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(console_stream(), format, arguments);
    va_end(arguments);
    fflush(console_stream());
}
