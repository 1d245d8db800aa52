/* base/log.h: -Xlog. Any thread may log at any time; lines never interleave. */
#pragma once
#include "base/basics.h"

#include <stdio.h>

// clang-format off
#define LOG_TOPICS(X) \
    X(AOT, "aot") \
    X(CLASS_LOAD, "class,load") \
    X(CLASS_UNLOAD, "class,unload") \
    X(GC, "gc") \
    X(GC_AGE, "gc,age") \
    X(GC_CPU, "gc,cpu") \
    X(GC_HEAP, "gc,heap") \
    X(GC_INIT, "gc,init") \
    X(GC_MARKING, "gc,marking") \
    X(GC_METASPACE, "gc,metaspace") \
    X(GC_PHASES, "gc,phases") \
    X(GC_START, "gc,start") \
    X(GC_TASK, "gc,task") \
    X(JFR, "jfr") \
    X(JFR_DCMD, "jfr,dcmd") \
    X(JFR_EVENT, "jfr,event") \
    X(JFR_METADATA, "jfr,metadata") \
    X(JFR_METHODTRACE, "jfr,methodtrace") \
    X(JFR_PERIODIC, "jfr,periodic") \
    X(JFR_SETTING, "jfr,setting") \
    X(JFR_STARTUP, "jfr,startup") \
    X(JFR_SYSTEM, "jfr,system") \
    X(JFR_SYSTEM_BYTECODE, "jfr,system,bytecode") \
    X(JFR_SYSTEM_EVENT, "jfr,system,event") \
    X(JFR_SYSTEM_METADATA, "jfr,system,metadata") \
    X(JFR_SYSTEM_PARSER, "jfr,system,parser") \
    X(JFR_SYSTEM_PERIODIC, "jfr,system,periodic") \
    X(JFR_SYSTEM_SAMPLING, "jfr,system,sampling") \
    X(JFR_SYSTEM_SETTING, "jfr,system,setting") \
    X(JFR_SYSTEM_STREAMING, "jfr,system,streaming") \
    X(JFR_SYSTEM_THROTTLE, "jfr,system,throttle") \
    X(JIT, "jit") \
    X(JIT_COMPILATION, "jit,compilation") \
    X(JIT_OPTIMISATION, "jit,optimisation") \
    X(JIT_DISPATCH, "jit,dispatch") \
    X(JIT_EXPLAIN, "jit,explain") \
    X(JIT_SAMPLING, "jit,sampling") \
    X(DEOPTIMIZATION, "deoptimization") \
    X(INTRINSICS, "intrinsics") \
    X(LOGGING, "logging") \
    X(LOCKS, "locks") \
    X(REDEFINITION, "redefine,class,load") \
    X(SAFEPOINT, "safepoint")
// clang-format on

typedef enum LogTopic {
#define X(name, tags) LOG_##name,
    LOG_TOPICS(X)
#undef X
        LOG_TOPIC_COUNT
} LogTopic;

typedef enum LogLevel { LOG_OFF, LOG_ERROR, LOG_WARNING, LOG_INFO, LOG_DEBUG, LOG_TRACE } LogLevel;

bool log_enabled(LogTopic topic, LogLevel level);

/* The fields of -Xlog. One that is NULL or empty takes its default. */
typedef struct LogSetting {
    const char *selections, *output, *decorators, *file_options;
} LogSetting;

/* The caller frees both. */
typedef struct LogOutcome {
    char *refusal; /* NULL, or why nothing has changed */
    char *ignored; /* NULL, or the selections and options that can have no effect, joined by commas */
} LogOutcome;

/* Divides what follows "-Xlog:" in place. False if a quote is left open. */
bool log_split_setting(char *text, LogSetting *setting);
/* At any time. */
LogOutcome log_change(LogSetting setting);
/* Those two in one, for a caller with no user to answer. It also takes "disable". */
bool log_configure(const char *text);

/* Says that the topic will never have another line, so that log_change can tell whoever selects it. */
void log_close_topic(LogTopic topic);

void log_print_help(void);

/* Lists each output with what it selects. `out` must not block. */
void log_print_outputs(FILE *out);
/* Starts a new file for each output that rotates. */
void log_rotate(void);

/* Writes one line, if it is enabled. `format` has no newline. */
void log_line(LogTopic topic, LogLevel level, const char *format, ...) PRINTF_LIKE(3, 4);

/* A line of information that is shown by default: it goes wherever the topic's warnings do. */
void log_notice(LogTopic topic, const char *message);
