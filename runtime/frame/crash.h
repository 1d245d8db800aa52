/* runtime/frame/crash.h: the report of a fault in the VM or in native code. */
#pragma once
#include <signal.h>
#include <ucontext.h>

/* Writes it to stderr and aborts. A fault within the report costs only the section that raised it. */
[[noreturn]] void crash_report(const siginfo_t *signal, const ucontext_t *context);
