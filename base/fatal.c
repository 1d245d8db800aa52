#include "base/fatal.h"

#include "base/basics.h"

#include <stdio.h>
#include <stdlib.h>

void (*fatal_reporter)(const char *message);
void (*fatal_abort_hook)(void);
void (*fatal_remove_files)(void);

/* Formats on the stack, because the C heap may be what has run out. */
void fatal_at(const char *file, int line, const char *format, ...)
{
    char cause[2 * KB], message[3 * KB];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)snprintf(message, sizeof message, "Kiln: internal error at %s:%d: %s", file, line, cause);
    if (fatal_reporter)
        fatal_reporter(message);
    fprintf(stderr, "%s\n", message);
    abort();
}

void fatal_fail_start(void)
{
    fflush(stdout);
    if (fatal_remove_files)
        fatal_remove_files();
    if (fatal_abort_hook)
        fatal_abort_hook();
    _Exit(EXIT_FAILURE);
}
