#include "base/console.h"

#include "base/flags.h"
#include "base/text.h"

#include <errno.h>

/* NULL unless the output is copied to a file or hidden. */
static FILE *diverted;

/* NULL unless there is a host's printer. The streams lead to it. */
static ConsolePrinter *host_printer;
static FILE *host_output, *host_errors;

static void tell_host(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    host_printer(stream, format, arguments);
    va_end(arguments);
}

static ssize_t write_to_host(void *stream, const char *bytes, size_t size)
{
    tell_host(stream, "%.*s", (int)size, bytes);
    return (ssize_t)size;
}

static FILE *open_for_host(FILE *stream)
{
    FILE *opened = fopencookie(stream, "w", (cookie_io_functions_t){.write = write_to_host});
    if (opened)
        setvbuf(opened, NULL, _IOLBF, 0);
    return opened;
}

void console_use_host(ConsolePrinter *printer)
{
    host_printer = printer;
    host_output = printer ? open_for_host(stdout) : NULL;
    host_errors = printer ? open_for_host(stderr) : NULL;
}

static FILE *standard_stream(bool is_for_errors)
{
    return is_for_errors ? host_errors ?: stderr : host_output ?: stdout;
}

static FILE *display(void)
{
    return standard_stream(flags.DisplayVMOutputToStderr);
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
            return text_format("Could not open LogFile '%s': %s", path, strerror(errno));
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
    return standard_stream(!flags.DisplayVMOutputToStdout);
}

void console_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(console_stream(), format, arguments);
    va_end(arguments);
    fflush(console_stream());
}
