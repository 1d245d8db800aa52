#include "tools/measure/run.h"

#include "tools/measure/program.h"

#include <math.h>

/* Stands for a figure of zero, such as the pauses of a run with none, so that ratios stay finite. */
#define LEAST_FIGURE 0.001

Configuration run_configuration_new(const char *name, char **flags)
{
    return (Configuration){name, program.java, flags, INSIGHT_KILN, g_ptr_array_new(), NULL};
}

static GArray *collect(const Configuration *configuration, Figure figure, double least)
{
    GArray *values = g_array_new(false, false, sizeof(double));
    for (guint i = 0; i < configuration->runs->len; i++) {
        const Run *run = configuration->runs->pdata[i];
        double value = run->figures[figure] < least ? least : run->figures[figure];
        g_array_append_val(values, value);
    }
    return values;
}

double run_configuration_median(const Configuration *configuration, Figure figure)
{
    g_autoptr(GArray) values = collect(configuration, figure, 0);
    return statistics_median((double *)values->data, values->len);
}

Ratio run_configuration_ratio(const Configuration *a, const Configuration *b, Figure figure)
{
    g_autoptr(GArray) numerators = collect(a, figure, LEAST_FIGURE);
    g_autoptr(GArray) denominators = collect(b, figure, LEAST_FIGURE);
    return statistics_ratio((double *)numerators->data, (double *)denominators->data,
                            MIN(numerators->len, denominators->len));
}

const Run *run_with_median_time(const Configuration *configuration)
{
    double median = run_configuration_median(configuration, FIGURE_SECONDS);
    const Run *nearest = configuration->runs->pdata[0];
    for (guint i = 1; i < configuration->runs->len; i++) {
        const Run *run = configuration->runs->pdata[i];
        if (fabs(run->figures[FIGURE_SECONDS] - median) < fabs(nearest->figures[FIGURE_SECONDS] - median))
            nearest = run;
    }
    return nearest;
}

char *run_figure_to_text(Figure figure, double value)
{
    if (isnan(value))
        return g_strdup("-");
    switch (figure) {
    case FIGURE_SECONDS:
    case FIGURE_CPU_SECONDS: return g_strdup_printf("%.*f s", value < 10 ? 3 : 1, value);
    case FIGURE_MEMORY: return g_strdup_printf("%.0f MB", value);
    case FIGURE_PAUSE_COUNT: return g_strdup_printf("%.0f", value);
    default: return g_strdup_printf("%.*f ms", value < 100, value);
    }
}

char *run_printable_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_new(NULL);
    for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        bool is_shown = !g_unichar_iscntrl(character) || character == '\n' || character == '\t';
        g_string_append_unichar(result, is_shown ? character : U'\uFFFD');
    }
    return g_string_free(result, false);
}
