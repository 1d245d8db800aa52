/* base/log_output.h: one destination of the log, with its decorations. Private to log.c, whose lock guards
 * it. */
#pragma once
#include "base/log.h"

#define LOG_LEVEL_NAMES {"off", "error", "warning", "info", "debug", "trace"}

/* In the order in which they are printed. */
#define LOG_DECORATORS(X)               \
    X(TIME, "time,t")                   \
    X(UTC_TIME, "utctime,utc")          \
    X(UPTIME, "uptime,u")               \
    X(TIME_MILLIS, "timemillis,tm")     \
    X(UPTIME_MILLIS, "uptimemillis,um") \
    X(TIME_NANOS, "timenanos,tn")       \
    X(UPTIME_NANOS, "uptimenanos,un")   \
    X(HOST_NAME, "hostname,hn")         \
    X(PID, "pid,p")                     \
    X(TID, "tid,ti")                    \
    X(LEVEL, "level,l")                 \
    X(TAGS, "tags,tg")

typedef enum LogDecorator {
#define X(name, spellings) DECORATOR_##name,
    LOG_DECORATORS(X)
#undef X
        DECORATOR_COUNT
} LogDecorator;

enum { DEFAULT_DECORATORS = 1 << DECORATOR_UPTIME | 1 << DECORATOR_LEVEL | 1 << DECORATOR_TAGS };

typedef struct LogOutput {
    struct LogOutput *next;
    const char *name; /* as the user gave it, without "file=" */
    int file;
    uint8_t levels[LOG_TOPIC_COUNT];
    uint32_t decorators;
    int widths[DECORATOR_COUNT]; /* the widest so far, so that columns line up */

    /* A file that reaches `size_limit` becomes path.N, where N cycles below `file_count`. */
    char *path;
    uint64_t size, size_limit;
    uint32_t file_count, next_file;
} LogOutput;

/* Opens the file that `name` stands for, putting an older one aside. False, with errno set, on failure. */
bool log_output_open(LogOutput *output);

/* Does nothing unless it is a file that rotates. */
void log_output_rotate(LogOutput *output);

/* A line that cannot be written is dropped: a full disk never stops the program. */
void log_output_write(LogOutput *output, LogLevel level, const char *tags, const char *message);
