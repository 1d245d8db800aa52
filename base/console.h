/* base/console.h: where the VM's own print-outs go, such as -XX:+PrintCompilation and the dump on SIGQUIT.
 * The log has outputs of its own. */
#pragma once
#include "base/basics.h"

#include <stdio.h>

typedef int ConsolePrinter(FILE *stream, const char *format, va_list arguments);

/* Sends what would go to standard output and error to `printer`, the `vfprintf` hook of a program that embeds
 * the VM. NULL means no hook. Call it before the options are read. */
void console_use_host(ConsolePrinter *printer);

/* Opens the file of -XX:+LogVMOutput, once the flags are read. Returns NULL, or why it failed. */
const char *console_start(void);

/* Standard output, unless flags choose otherwise. Whoever writes flushes it. */
FILE *console_stream(void);
/* Standard error, unless -XX:+DisplayVMOutputToStdout. */
FILE *console_warning_stream(void);

/* To console_stream, at once. */
void console_print(const char *format, ...) PRINTF_LIKE(1, 2);
