#include "base/log_output.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DECORATION_SIZE = HOST_NAME_MAX + 32 };

/* %p is the process id, %t the time and %hn the name of the host. */
static char *expand_name(const char *name)
{
    char stamp[DECORATION_SIZE];
    strftime(stamp, sizeof stamp, "%F_%H-%M-%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    OWNED char *with_process = text_with_process_id(name);
    OWNED char *with_time = text_replace(with_process, "%t", stamp);
    char host[DECORATION_SIZE];
    return text_replace(with_time, "%hn", gethostname(host, sizeof host) == 0 ? host : "");
}

static char *archive_path(const LogOutput *output, uint32_t number)
{
    int digits = snprintf(NULL, 0, "%" PRIu32, output->file_count - 1);
    return text_format("%s.%0*" PRIu32, output->path, digits, number);
}

/* The first number that earlier runs left unused, or else the oldest. */
static uint32_t first_archive_number(const LogOutput *output)
{
    uint32_t oldest = 0;
    int64_t oldest_time = INT64_MAX;
    for (uint32_t number = 0; number < output->file_count; number++) {
        OWNED char *path = archive_path(output, number);
        struct stat status;
        if (stat(path, &status) != 0)
            return number;
        int64_t written = status.st_mtim.tv_sec * NANOS_PER_SECOND + status.st_mtim.tv_nsec;
        if (written < oldest_time) {
            oldest = number;
            oldest_time = written;
        }
    }
    return oldest;
}

/* A file that cannot be renamed stays, and is added to. */
static void archive(LogOutput *output)
{
    OWNED char *path = archive_path(output, output->next_file);
    if (rename(output->path, path) == 0)
        output->next_file = (output->next_file + 1) % output->file_count;
}

static int open_file(const char *path, bool empties)
{
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (empties ? O_TRUNC : 0), 0666);
}

void log_output_rotate(LogOutput *output)
{
    if (!output->file_count)
        return;
    archive(output);
    output->size = 0;
    /* Failing that, the old file takes the lines until the next rotation. */
    int fresh = open_file(output->path, false);
    if (fresh >= 0) {
        close(output->file);
        output->file = fresh;
    }
}

bool log_output_open(LogOutput *output)
{
    output->path = expand_name(output->name);
    struct stat status;
    bool exists = lstat(output->path, &status) == 0;
    /* Pipes, devices and links such as /dev/stdout are never renamed or emptied. */
    bool is_special = exists && !S_ISREG(status.st_mode);
    if (is_special)
        output->file_count = 0;
    if (exists && output->file_count) {
        output->next_file = first_archive_number(output);
        archive(output);
    }
    output->file = open_file(output->path, !is_special && !output->file_count);
    return output->file >= 0;
}

static void format_time(char *text, struct tm *split(const time_t *, struct tm *))
{
    int64_t millis = os_wall_nanos() / NANOS_PER_MILLI;
    struct tm parts;
    split(&(time_t){millis / 1000}, &parts);
    size_t length = strftime(text, DECORATION_SIZE, "%FT%T", &parts);
    length += (size_t)snprintf(text + length, DECORATION_SIZE - length, ".%03d", (int)(millis % 1000));
    strftime(text + length, DECORATION_SIZE - length, "%z", &parts);
}

static void format_number(char *text, int64_t number, const char *unit)
{
    snprintf(text, DECORATION_SIZE, "%" PRId64 "%s", number, unit);
}

static const char *decoration(LogDecorator decorator, LogLevel level, const char *tags, char *text)
{
    static const char level_names[][sizeof "warning"] = LOG_LEVEL_NAMES;
    int64_t uptime = os_uptime_nanos() / NANOS_PER_MILLI;
    switch (decorator) {
    case DECORATOR_TIME: format_time(text, localtime_r); break;
    case DECORATOR_UTC_TIME: format_time(text, gmtime_r); break;
    case DECORATOR_UPTIME:
        snprintf(text, DECORATION_SIZE, "%" PRId64 ".%03ds", uptime / 1000, (int)(uptime % 1000));
        break;
    case DECORATOR_TIME_MILLIS: format_number(text, os_wall_nanos() / NANOS_PER_MILLI, "ms"); break;
    case DECORATOR_UPTIME_MILLIS: format_number(text, uptime, "ms"); break;
    case DECORATOR_TIME_NANOS: format_number(text, os_monotonic_nanos(), "ns"); break;
    case DECORATOR_UPTIME_NANOS: format_number(text, os_uptime_nanos(), "ns"); break;
    case DECORATOR_HOST_NAME: return gethostname(text, DECORATION_SIZE) == 0 ? text : "";
    case DECORATOR_PID: format_number(text, getpid(), ""); break;
    case DECORATOR_TID: format_number(text, gettid(), ""); break;
    case DECORATOR_LEVEL: return level_names[level];
    default: return tags;
    }
    return text;
}

void log_output_write(LogOutput *output, LogLevel level, const char *tags, const char *message)
{
    char prefix[DECORATOR_COUNT * (DECORATION_SIZE + sizeof "[]")] = "";
    size_t length = 0;
    for (LogDecorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (!(output->decorators >> decorator & 1))
            continue;
        char room[DECORATION_SIZE];
        const char *text = decoration(decorator, level, tags, room);
        output->widths[decorator] = MAX(output->widths[decorator], (int)strlen(text));
        length += (size_t)snprintf(prefix + length, sizeof prefix - length, "[%-*s]",
                                   output->widths[decorator], text);
    }

    /* One write, so that the program's own output cannot land in the middle of the line. */
    OWNED char *line = text_format("%s%s%s\n", prefix, length ? " " : "", message);
    ssize_t written = TEMP_FAILURE_RETRY(write(output->file, line, strlen(line)));
    output->size += written > 0 ? (uint64_t)written : 0;
    if (output->size_limit && output->size >= output->size_limit)
        log_output_rotate(output);
}
