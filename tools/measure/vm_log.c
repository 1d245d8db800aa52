#include "tools/measure/vm_log.h"

#include <math.h>
#include <stdio.h>

char *vm_log_option(Insight insight, bool is_traced, const char *path)
{
    const char *more = insight != INSIGHT_KILN ? "" : is_traced ? ",jit,jit+sampling,jit+explain" : ",jit";
    return g_strdup_printf("-Xlog:gc%s:file=\"%s\":uptimenanos,tags:filecount=0", more, path);
}

static double number_after(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? g_ascii_strtod(found + strlen(key), NULL) : NAN;
}

/* GC(3) Pause Young (Normal) (G1 Evacuation Pause) 24M->3M(256M) 1.234ms */
static void read_pause(Run *run, double end, const char *message)
{
    const char *arrow = strstr(message, "M->");
    if (!arrow || !strstr(message, ") Pause "))
        return;
    const char *sizes = g_strrstr_len(message, arrow - message, " ") ?: message;
    Pause pause = {.end = end,
                   .before = number_after(sizes, " "),
                   .after = number_after(sizes, "M->"),
                   .capacity = number_after(sizes, "M("),
                   .millis = number_after(sizes, "M) ")};
    if (isnan(pause.capacity + pause.millis))
        return;
    g_array_append_val(run->pauses, pause);
    run->figures[FIGURE_PAUSE_COUNT]++;
    run->figures[FIGURE_PAUSE_TOTAL] += pause.millis;
    run->figures[FIGURE_LONGEST_PAUSE] = fmax(run->figures[FIGURE_LONGEST_PAUSE], pause.millis);
}

/* interpreter=12.0 quick=4.0 ... */
static void read_slice(Run *run, double end, const char *message)
{
#define X(name, key, title) fmax(number_after(message, key "="), 0),
    Slice slice = {end, {ACTIVITIES(X)}};
#undef X
    g_array_append_val(run->slices, slice);
}

/* [123456ns][gc   ] message */
static void read_line(Run *run, char *line)
{
    char *tags = strstr(line, "][");
    char *message = tags ? strstr(tags, "] ") : NULL;
    if (!message)
        return;
    *message = '\0';
    message += strlen("] ");
    tags = g_strchomp(tags + strlen("]["));
    double seconds = number_after(line, "[") / 1e9;
    if (g_str_equal(tags, "gc"))
        read_pause(run, seconds, message);
    else if (g_str_equal(tags, "jit"))
        run->figures[FIGURE_COMPILING] = number_after(message, "Compile time: ");
    else if (g_str_equal(tags, "jit,sampling"))
        read_slice(run, seconds, message);
    else if (g_str_equal(tags, "jit,explain"))
        g_string_append(run->explanation, message);
}

Run *vm_log_read(Insight insight, const char *path)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.pauses = g_array_new(false, false, sizeof(Pause)),
                 .slices = g_array_new(false, false, sizeof(Slice)),
                 .explanation = g_string_new(NULL)};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        run->figures[figure] = NAN;
    FILE *log = insight == INSIGHT_NONE ? NULL : fopen(path, "r");
    if (!log)
        return run;
    run->figures[FIGURE_PAUSE_COUNT] = run->figures[FIGURE_PAUSE_TOTAL] = run->figures[FIGURE_LONGEST_PAUSE] =
        0;
    g_autofree char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, log) > 0;)
        read_line(run, line);
    fclose(log);
    return run;
}
