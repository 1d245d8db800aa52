/* runtime/frame/crash.h: the report of a fault in the VM or in native code. */
#pragma once
#include <signal.h>
#include <ucontext.h>

/* Prepares what a report cannot, with the C heap perhaps broken. */
void crash_start(void);

/* Writes it to stderr, and to -XX:ErrorFile, and aborts. A fault within the report costs only the section
 * that raised it. */
[[noreturn]] void crash_report(const siginfo_t *signal, const ucontext_t *context);
