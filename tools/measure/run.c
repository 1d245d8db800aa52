#include "tools/measure/run.h"

#include "tools/measure/program.h"

#include <math.h>

Run *run_new(void)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.pauses = g_array_new(false, false, sizeof(Pause)),
                 .slices = g_array_new(false, false, sizeof(Slice)),
                 .explanation = g_string_new(NULL),
                 .loads = g_array_new(false, false, sizeof(LoadResult))};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        run->figures[figure] = NAN;
    return run;
}

void run_free(Run *run)
{
    g_array_unref(run->pauses);
    g_array_unref(run->slices);
    g_string_free(run->explanation, true);
    g_array_unref(run->loads);
    g_free(run);
}

Configuration run_configuration_new(const char *name, char **flags)
{
    return (Configuration){.name = name, .jvm = program.kiln, .flags = flags, .runs = g_ptr_array_new()};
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

static Ratio gain(const Configuration *baseline, const Configuration *changed, Figure figure, bool is_paired)
{
    bool is_better_high = run_figure_is_better_high(figure);
    g_autoptr(GArray) above = collect(is_better_high ? changed : baseline, figure, LEAST_FIGURE);
    g_autoptr(GArray) below = collect(is_better_high ? baseline : changed, figure, LEAST_FIGURE);
    if (is_paired)
        return statistics_ratio((double *)above->data, (double *)below->data, MIN(above->len, below->len));
    return statistics_unpaired_ratio((double *)above->data, above->len, (double *)below->data, below->len);
}

Ratio run_configuration_gain(const Configuration *baseline, const Configuration *changed, Figure figure)
{
    return gain(baseline, changed, figure, true);
}

Ratio run_configuration_unpaired_gain(const Configuration *baseline, const Configuration *changed,
                                      Figure figure)
{
    return gain(baseline, changed, figure, false);
}

const Run *run_with_median(const Configuration *configuration, Figure figure)
{
    double median = run_configuration_median(configuration, figure);
    const Run *nearest = configuration->runs->pdata[0];
    for (guint i = 1; i < configuration->runs->len; i++) {
        const Run *run = configuration->runs->pdata[i];
        if (fabs(run->figures[figure] - median) < fabs(nearest->figures[figure] - median))
            nearest = run;
    }
    return nearest;
}

bool run_configuration_is_judged_by(const Configuration *configuration, Figure figure)
{
    const double *figures = ((const Run *)configuration->runs->pdata[0])->figures;
    if (figure == FIGURE_SECONDS)
        return isnan(figures[FIGURE_THROUGHPUT]) && isnan(figures[FIGURE_LATENCY]);
    return (figure == FIGURE_THROUGHPUT || figure == FIGURE_LATENCY) && !isnan(figures[figure]);
}

Figure run_configuration_speed_figure(const Configuration *configuration)
{
    Figure figure = 0;
    while (!run_configuration_is_judged_by(configuration, figure))
        figure++;
    return figure;
}

char *run_configuration_unsteady_warning(const Configuration *configuration)
{
    guint count = 0;
    for (guint i = 0; i < configuration->runs->len; i++) {
        const Run *run = configuration->runs->pdata[i];
        count += run->loads->len > 0 && !run->is_steady;
    }
    g_autofree char *name = run_printable_line(configuration->name);
    return count == 0
               ? NULL
               : g_strdup_printf(
                     "Under '%s' the service reached no steady state in %u of %u runs, and the last loads "
                     "stand for it. Lengthen the load, or raise --max-loads.",
                     name, count, configuration->runs->len);
}

const char *run_figure_key(Figure figure)
{
#define X(name, key, title) key,
    static const char *const keys[] = {FIGURES(X)};
#undef X
    return keys[figure];
}

const char *run_figure_title(Figure figure)
{
#define X(name, key, title) title,
    static const char *const titles[] = {FIGURES(X)};
#undef X
    return titles[figure];
}

char *run_figure_to_text(Figure figure, double value)
{
    if (isnan(value))
        return g_strdup("-");
    switch (figure) {
    case FIGURE_SECONDS:
    case FIGURE_READY:
    case FIGURE_WARM_UP:
    case FIGURE_CPU_SECONDS: return g_strdup_printf("%.*f s", value < 10 ? 3 : 1, value);
    case FIGURE_MEMORY: return g_strdup_printf("%.0f MB", value);
    case FIGURE_PAUSE_COUNT: return g_strdup_printf("%.0f", value);
    case FIGURE_THROUGHPUT: return g_strdup_printf("%.*f", (value < 100) + (value < 10), value);
    case FIGURE_LATENCY:
        return value < 1 ? g_strdup_printf("%.*f us", value < 0.1, value * 1000)
                         : g_strdup_printf("%.*f ms", (value < 100) + (value < 10), value);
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

char *run_printable_line(const char *text)
{
    return g_strdelimit(run_printable_text(text), "\n\t", ' ');
}
