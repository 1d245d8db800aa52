#include "tools/bench/comparison.h"

/* An interval that includes 1, and whose ends differ by more than this factor, is shown as "too few runs". */
enum { WIDEST_SHOWN = 20 };

static const struct {
    const char *title;
    Figure figure;
} columns[TABLE_COLUMNS] = {
    {.title = "Configuration"},
    {"Time", FIGURE_SECONDS},
    [SPEED_UP_COLUMN] = {.title = "Speed-up"},
    {"CPU", FIGURE_CPU_SECONDS},
    {"Memory", FIGURE_MEMORY},
    {"Pauses", FIGURE_PAUSE_COUNT},
    {"Paused", FIGURE_PAUSE_TOTAL},
    {"Longest", FIGURE_LONGEST_PAUSE},
    {"Compiling", FIGURE_COMPILING},
};

static char *ratio_to_text(Ratio ratio)
{
    int decimals = ratio.estimate < 10 ? 2 : 1;
    if (ratio.high > WIDEST_SHOWN * ratio.low && statistics_is_noise(ratio))
        return g_strdup_printf("%.*fx (too few runs)", decimals, ratio.estimate);
    return g_strdup_printf("%.*fx (%.*f to %.*f)", decimals, ratio.estimate, decimals, ratio.low, decimals,
                           ratio.high);
}

char *comparison_table_cell(Comparison comparison, size_t row, int column)
{
    if (row == 0)
        return g_strdup(columns[column].title);
    const Configuration *configuration = &comparison.configurations[row - 1];
    if (column == 0)
        return g_strdup(configuration->name);
    if (column != SPEED_UP_COLUMN)
        return run_figure_to_text(columns[column].figure,
                                  run_configuration_median(configuration, columns[column].figure));
    if (row == 1)
        return g_strdup("baseline");
    Ratio ratio = run_configuration_ratio(comparison.configurations, configuration, FIGURE_SECONDS);
    g_autofree char *text = ratio_to_text(ratio);
    return g_strconcat(statistics_is_noise(ratio) ? "noise: " : "", text, NULL);
}

static const Configuration *fastest_but(Comparison comparison, const Configuration *excluded)
{
    const Configuration *fastest = NULL;
    for (size_t i = 0; i < comparison.count; i++) {
        const Configuration *other = &comparison.configurations[i];
        if (other != excluded &&
            (!fastest || run_configuration_ratio(fastest, other, FIGURE_SECONDS).estimate > 1))
            fastest = other;
    }
    return fastest;
}

char *comparison_table_verdict(Comparison comparison)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Medians of %u runs each; speed-ups with their %d%% confidence intervals.\n",
                    comparison.configurations->runs->len, CONFIDENCE_PERCENT);
    const Configuration *first = fastest_but(comparison, NULL);
    const Configuration *second = fastest_but(comparison, first);
    if (second) {
        Ratio ratio = run_configuration_ratio(second, first, FIGURE_SECONDS);
        g_autofree char *lead = ratio_to_text(ratio);
        if (statistics_is_noise(ratio))
            g_string_append_printf(text, "The difference between '%s' and '%s' is only noise.\n", first->name,
                                   second->name);
        else
            g_string_append_printf(text, "'%s' is the fastest: %s as fast as '%s'.\n", first->name, lead,
                                   second->name);
    }
    return g_string_free(text, false);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width +=
            g_unichar_iszerowidth(g_utf8_get_char(text)) ? 0 : 1 + g_unichar_iswide(g_utf8_get_char(text));
    return width;
}

char *comparison_to_text(Comparison comparison)
{
    int widths[TABLE_COLUMNS] = {0};
    for (size_t row = 0; row <= comparison.count; row++) {
        for (int column = 0; column < TABLE_COLUMNS; column++) {
            g_autofree char *cell = comparison_table_cell(comparison, row, column);
            widths[column] = MAX(widths[column], width_of(cell));
        }
    }
    GString *text = g_string_new(NULL);
    for (size_t row = 0; row <= comparison.count; row++) {
        for (int column = 0; column < TABLE_COLUMNS; column++) {
            g_autofree char *cell = comparison_table_cell(comparison, row, column);
            int padding = widths[column] - width_of(cell);
            g_string_append_printf(text, "%*s%s%*s", column ? padding + 2 : 0, "", cell, column ? 0 : padding,
                                   "");
        }
        g_string_append_c(text, '\n');
    }
    g_autofree char *verdict = comparison_table_verdict(comparison);
    g_string_append_printf(text, "\n%s", verdict);
    return g_string_free(text, false);
}
