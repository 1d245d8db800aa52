/* Reads a saved report. Unknown keys are passed over, and what follows from the runs is computed again. */
#include "tools/bench/comparison.h"
#include "tools/measure/program.h"

#include <err.h>
#include <jansson.h>
#include <math.h>

/* No measurement comes near these, and beyond them ratios and plots would overflow. */
#define SMALLEST_NUMBER 1e-12
#define LARGEST_NUMBER 1e18

/* A value, and the way to it for a message. */
typedef struct ReportValue {
    const json_t *json; /* NULL if it is missing or null */
    const struct ReportValue *parent;
    const char *key; /* for the root the file's name, and NULL for an element */
    size_t index;
} ReportValue;

static void append_place(GString *text, const ReportValue *value)
{
    if (!value->parent) {
        g_string_append_printf(text, "%s is no report of kiln-bench: ", value->key);
        return;
    }
    append_place(text, value->parent);
    if (value->key)
        g_string_append_printf(text, "%s%s", value->parent->parent ? "." : "", value->key);
    else
        g_string_append_printf(text, "[%zu]", value->index);
}

[[noreturn]] static void refuse(const ReportValue *value, const char *complaint)
{
    GString *text = g_string_new(NULL);
    append_place(text, value);
    errx(EXIT_USAGE, "%s%s %s", run_printable_line(text->str), value->parent ? "" : "it",
         value->json ? complaint : "is missing");
}

static ReportValue member(const ReportValue *object, const char *key)
{
    if (!json_is_object(object->json))
        refuse(object, "is not an object");
    const json_t *json = json_object_get(object->json, key);
    return (ReportValue){json_is_null(json) ? NULL : json, object, key, 0};
}

static ReportValue element(const ReportValue *list, size_t index)
{
    return (ReportValue){json_array_get(list->json, index), list, NULL, index};
}

static size_t length_of(const ReportValue *list, bool may_be_empty)
{
    if (!json_is_array(list->json))
        refuse(list, "is not a list");
    if (!may_be_empty && json_array_size(list->json) == 0)
        refuse(list, "is empty");
    return json_array_size(list->json);
}

static char *text_of(ReportValue value)
{
    if (!json_is_string(value.json))
        refuse(&value, "is not text");
    return g_strdup(json_string_value(value.json));
}

static char *optional_text(const ReportValue *object, const char *key)
{
    ReportValue value = member(object, key);
    return value.json ? text_of(value) : NULL;
}

static double number_of(ReportValue value)
{
    double number = json_number_value(value.json);
    if (!json_is_number(value.json))
        refuse(&value, "is not a number");
    if (number != 0 && !(number >= SMALLEST_NUMBER && number <= LARGEST_NUMBER))
        refuse(&value, number < 0 ? "is negative" : "is out of range");
    return number;
}

static double optional_number(const ReportValue *object, const char *key)
{
    ReportValue value = member(object, key);
    return value.json ? number_of(value) : NAN;
}

static bool is_true(ReportValue value)
{
    if (value.json && !json_is_boolean(value.json))
        refuse(&value, "is neither true nor false");
    return json_is_true(value.json);
}

static char **words_of(ReportValue list)
{
    size_t count = length_of(&list, true);
    char **words = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        words[i] = text_of(element(&list, i));
    return words;
}

/* Speed must be told by the same figures everywhere: those of the report's first run. */
static double speed_of(const ReportValue *object, Figure figure, const Run *first)
{
    const char *key = run_figure_key(figure);
    if (!first)
        return optional_number(object, key);
    return isnan(first->figures[figure]) ? NAN : number_of(member(object, key));
}

static Run *read_run(ReportValue object, const Run *first)
{
    Run *run = run_new();
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        run->figures[figure] = figure == FIGURE_THROUGHPUT || figure == FIGURE_LATENCY
                                   ? speed_of(&object, figure, first)
                                   : optional_number(&object, run_figure_key(figure));
    ReportValue seconds = member(&object, run_figure_key(FIGURE_SECONDS));
    if (number_of(seconds) == 0)
        refuse(&seconds, "is zero");
    if (isnan(run->figures[FIGURE_THROUGHPUT]) && isnan(run->figures[FIGURE_LATENCY]))
        return run;

    run->is_steady = is_true(member(&object, "is_steady"));
    ReportValue loads = member(&object, "loads");
    for (size_t i = 0; i < length_of(&loads, false); i++) {
        ReportValue load = element(&loads, i);
        LoadResult sample = {number_of(member(&load, "start_seconds")),
                             number_of(member(&load, "end_seconds")), speed_of(&load, FIGURE_THROUGHPUT, run),
                             speed_of(&load, FIGURE_LATENCY, run)};
        g_array_append_val(run->loads, sample);
    }
    return run;
}

static void read_configuration(ReportValue object, Comparison *comparison)
{
    Configuration *baseline = comparison->configurations;
    Configuration *added = &baseline[comparison->count];
    ReportValue name = member(&object, "name");
    *added = run_configuration_new(text_of(name), words_of(member(&object, "flags")));
    if (comparison_find(comparison, added->name))
        refuse(&name, "is that of an earlier configuration");
    Jvm jvm = {.java = text_of(member(&object, "java")), .version = optional_text(&object, "version")};
    added->jvm = g_memdup2(&jvm, sizeof jvm);
    added->cache_megabytes = fmax(optional_number(&object, "cache_mb"), 0);

    ReportValue runs = member(&object, "runs");
    for (size_t i = 0; i < length_of(&runs, false); i++)
        g_ptr_array_add(added->runs,
                        read_run(element(&runs, i), baseline->runs->len ? baseline->runs->pdata[0] : NULL));
    if (added->runs->len != baseline->runs->len)
        refuse(&runs, "are not as many as those of the first configuration");
    comparison->count++;
}

static Host read_host(ReportValue object)
{
    if (!object.json)
        return (Host){.other_work = NAN};
    return (Host){.name = text_of(member(&object, "name")),
                  .processor = optional_text(&object, "processor"),
                  .system = optional_text(&object, "system"),
                  .processors = (int)fmin(number_of(member(&object, "processors")), G_MAXINT),
                  .memory_megabytes = number_of(member(&object, "memory_mb")),
                  .other_work = optional_number(&object, "other_work")};
}

static json_t *parse_file(const char *path)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    g_autofree char *shown = run_printable_line(path);
    g_autofree char *text = NULL;
    size_t size;
    GError *error = NULL;
    if (!g_file_get_contents(path, &text, &size, &error))
        errx(EXIT_USAGE, "%s", run_printable_line(error->message));
    if (size == 0)
        errx(EXIT_USAGE, "%s is empty", shown);
    if (memchr(text, '\0', size))
        errx(EXIT_USAGE, "%s has a NUL byte. If it is in UTF-16, save it as UTF-8", shown);
    json_error_t fault;
    json_t *root = json_loads(text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0),
                              JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        errx(EXIT_USAGE, "%s is not the JSON that --json writes: line %d, column %d: %s", shown, fault.line,
             fault.column, run_printable_line(fault.text));
    return root;
}

Comparison comparison_load(const char *path)
{
    json_auto_t *json = parse_file(path);
    ReportValue root = {json, .key = path};
    double format = optional_number(&root, "format");
    if (format > REPORT_FORMAT)
        errx(EXIT_USAGE, "%s is in format %g, and this kiln-bench reads up to %d. Use a later Kiln",
             run_printable_line(path), format, REPORT_FORMAT);

    ReportValue configurations = member(&root, "configurations");
    size_t count = length_of(&configurations, false);
    ReportValue caveats = member(&root, "caveats");
    Comparison comparison = {.configurations = g_new(Configuration, count),
                             .arguments = words_of(member(&root, "arguments")),
                             .is_command = is_true(member(&root, "is_command")),
                             .date = optional_text(&root, "date"),
                             .kiln_version = optional_text(&root, "kiln_version"),
                             .host = read_host(member(&root, "machine")),
                             .caveats = caveats.json ? words_of(caveats) : g_new0(char *, 1),
                             .is_saved = true};
    ReportValue service = member(&root, "service");
    if (service.json) {
        comparison.load = text_of(member(&service, "load"));
        comparison.throughput_pattern = optional_text(&service, "throughput");
        comparison.latency_pattern = optional_text(&service, "latency");
    }
    while (comparison.count < count)
        read_configuration(element(&configurations, comparison.count), &comparison);
    return comparison;
}
