/* runtime/frame/crash_report.h: the text of a crash's report, and where it goes. For crash.c alone. */
#pragma once
#include "runtime/thread/thread.h"

#include <signal.h>
#include <ucontext.h>

typedef struct Crash {
    const char *message; /* if NULL, the next two tell what happened */
    siginfo_t signal;
    ucontext_t context;
    Thread *thread; /* NULL if it is not attached */
} Crash;

/* Names the file, while the C heap still works. */
void crash_report_prepare(void);

/* The steps of a report, in their order. Each stands even if the one before did not finish. */
void crash_report_open(const Crash *crash);
void crash_report_cause(const Crash *crash);
void crash_report_place(const Crash *crash);
void crash_report_registers(const Crash *crash);
void crash_report_java_frames(const Crash *crash);
void crash_report_native_frames(const Crash *crash);
void crash_report_process(const Crash *crash);
void crash_report_close(const Crash *crash);

void crash_report_print(const char *format, ...) PRINTF_LIKE(1, 2);
