/* Writes the saved report, which json_reader.c reads. docs/tools.md lists its keys. */
#include "tools/bench/comparison.h"

#include <jansson.h>

enum { SIGNIFICANT_DIGITS = 7 };

/* What is unknown is null. */
static json_t *text_json(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *words_json(char **words)
{
    json_t *list = json_array();
    for (; *words; words++)
        json_array_append_new(list, text_json(*words));
    return list;
}

/* What is unknown or unbounded is null. */
static json_t *number_json(double number)
{
    return json_real(number) ?: json_null();
}

static json_t *run_json(const Run *run)
{
    json_t *object = json_object();
    for (Figure figure = 0; figure < (run->loads->len ? FIGURE_COUNT : FIGURE_THROUGHPUT); figure++)
        json_object_set_new(object, run_figure_key(figure), number_json(run->figures[figure]));
    if (run->loads->len == 0)
        return object;
    json_t *loads = json_array();
    EACH_IN_ARRAY (const LoadResult, load, run->loads)
        json_array_append_new(loads, json_pack("{so so so so}", "start_seconds", number_json(load->start),
                                               "end_seconds", number_json(load->end), "throughput",
                                               number_json(load->throughput), "latency_ms",
                                               number_json(load->latency)));
    json_object_set_new(object, "is_steady", json_boolean(run->is_steady));
    json_object_set_new(object, "loads", loads);
    return object;
}

static json_t *speed_up_json(const Configuration *baseline, const Configuration *configuration, Figure figure)
{
    Ratio ratio = run_configuration_gain(baseline, configuration, figure);
    return json_pack("{so so so sb}", "estimate", number_json(ratio.estimate), "low", number_json(ratio.low),
                     "high", number_json(ratio.high), "is_noise", statistics_is_noise(ratio));
}

static json_t *configuration_json(const Configuration *baseline, const Configuration *configuration)
{
    json_t *runs = json_array();
    for (guint i = 0; i < configuration->runs->len; i++)
        json_array_append_new(runs, run_json(configuration->runs->pdata[i]));
    json_t *latency = run_configuration_is_judged_by(baseline, FIGURE_LATENCY)
                          ? speed_up_json(baseline, configuration, FIGURE_LATENCY)
                          : NULL;
    json_t *cache = configuration->cache_megabytes > 0 ? json_real(configuration->cache_megabytes) : NULL;
    return json_pack("{so so so so so* so so* so}", "name", text_json(configuration->name), "java",
                     text_json(configuration->jvm->java), "version", text_json(configuration->jvm->version),
                     "flags", words_json(configuration->flags), "cache_mb", cache, "speed_up",
                     speed_up_json(baseline, configuration, run_configuration_speed_figure(baseline)),
                     "latency_speed_up", latency, "runs", runs);
}

static json_t *machine_json(const Host *host)
{
    if (!host->name)
        return json_null();
    g_autofree char *busy = host_busy_warning(host);
    return json_pack("{so so si so so so sb}", "name", text_json(host->name), "processor",
                     text_json(host->processor), "processors", host->processors, "memory_mb",
                     number_json(host->memory_megabytes), "system", text_json(host->system), "other_work",
                     number_json(host->other_work), "was_busy", busy != NULL);
}

static json_t *service_json(const Comparison *comparison)
{
    if (!comparison->load)
        return json_null();
    return json_pack("{so so so}", "load", text_json(comparison->load), "throughput",
                     text_json(comparison->throughput_pattern), "latency",
                     text_json(comparison->latency_pattern));
}

char *comparison_to_json(const Comparison *comparison)
{
    json_t *configurations = json_array();
    for (size_t i = 0; i < comparison->count; i++)
        json_array_append_new(configurations,
                              configuration_json(comparison->configurations, &comparison->configurations[i]));
    json_auto_t *root =
        json_pack("{si so so so so sb so so si so}", "format", REPORT_FORMAT, "kiln_version",
                  text_json(comparison->kiln_version), "date", text_json(comparison->date), "machine",
                  machine_json(&comparison->host), "arguments", words_json(comparison->arguments),
                  "is_command", comparison->is_command, "service", service_json(comparison), "caveats",
                  words_json(comparison->caveats), "confidence_percent", CONFIDENCE_PERCENT, "configurations",
                  configurations);
    g_autofree char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    return g_strconcat(text, "\n", NULL);
}
