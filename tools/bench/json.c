#include "tools/bench/comparison.h"
#include "tools/measure/program.h"

#include <jansson.h>

enum { SIGNIFICANT_DIGITS = 7 };

static json_t *text_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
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
#define X(name, key) json_object_set_new(object, key, number_json(run->figures[FIGURE_##name]));
    FIGURES(X)
#undef X
    return object;
}

static json_t *configuration_json(const Configuration *baseline, const Configuration *configuration)
{
    json_t *runs = json_array();
    for (guint i = 0; i < configuration->runs->len; i++)
        json_array_append_new(runs, run_json(configuration->runs->pdata[i]));
    Ratio ratio = run_configuration_ratio(baseline, configuration, FIGURE_SECONDS);
    return json_pack("{so so so s{so so so sb} so}", "name", text_json(configuration->name), "java",
                     text_json(configuration->java), "flags", words_json(configuration->flags), "speed_up",
                     "estimate", number_json(ratio.estimate), "low", number_json(ratio.low), "high",
                     number_json(ratio.high), "is_noise", statistics_is_noise(ratio), "runs", runs);
}

char *comparison_to_json(Comparison comparison)
{
    json_t *configurations = json_array();
    for (size_t i = 0; i < comparison.count; i++)
        json_array_append_new(configurations,
                              configuration_json(comparison.configurations, &comparison.configurations[i]));
    json_auto_t *root = json_pack("{so si so}", "arguments", words_json(program.arguments),
                                  "confidence_percent", CONFIDENCE_PERCENT, "configurations", configurations);
    g_autofree char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    return g_strconcat(text, "\n", NULL);
}
