/* What the terminal and the page both show: the table, the verdict, the warnings and the record. */
#include "tools/bench/comparison.h"
#include "tools/bench/text.h"

#include <math.h>

typedef struct FigureColumn {
    const char *title;
    Figure figure;
} FigureColumn;

/* Each figure of speed is followed by its speed-up. Totals say nothing of a service, whose runs differ in
 * their number of loads. */
static const FigureColumn program_columns[] = {
    {"Time", FIGURE_SECONDS},        {"CPU", FIGURE_CPU_SECONDS},
    {"Memory", FIGURE_MEMORY},       {"Pauses", FIGURE_PAUSE_COUNT},
    {"Paused", FIGURE_PAUSE_TOTAL},  {"Longest", FIGURE_LONGEST_PAUSE},
    {"Compiling", FIGURE_COMPILING}, {0},
};
static const FigureColumn service_columns[] = {
    {"Throughput", FIGURE_THROUGHPUT},
    {"Latency", FIGURE_LATENCY},
    {"Ready", FIGURE_READY},
    {"Steady", FIGURE_WARM_UP},
    {"Memory", FIGURE_MEMORY},
    {"Longest", FIGURE_LONGEST_PAUSE},
    {0},
};

static bool is_service(const Comparison *comparison)
{
    return !run_configuration_is_judged_by(comparison->configurations, FIGURE_SECONDS);
}

static char *speed_up_text(const Configuration *baseline, const Configuration *configuration, Figure figure)
{
    if (configuration == baseline)
        return g_strdup("baseline");
    Ratio ratio = run_configuration_gain(baseline, configuration, figure);
    g_autofree char *text = text_of_ratio(ratio);
    return g_strconcat(statistics_is_noise(ratio) ? "noise: " : "", text, NULL);
}

/* For no configuration, the titles. */
static char **row_of(const Comparison *comparison, const Configuration *configuration)
{
    const Configuration *baseline = comparison->configurations;
    GPtrArray *cells = g_ptr_array_new();
    g_ptr_array_add(cells, run_printable_line(configuration ? configuration->name : "Configuration"));
    for (const FigureColumn *column = is_service(comparison) ? service_columns : program_columns;
         column->title; column++) {
        Figure figure = column->figure;
        bool is_judged = run_configuration_is_judged_by(baseline, figure);
        if (!is_judged && (figure == FIGURE_THROUGHPUT || figure == FIGURE_LATENCY))
            continue;
        g_ptr_array_add(
            cells, configuration ? run_figure_to_text(figure, run_configuration_median(configuration, figure))
                                 : g_strdup(column->title));
        if (is_judged)
            g_ptr_array_add(cells, configuration ? speed_up_text(baseline, configuration, figure)
                                                 : g_strdup("Speed-up"));
    }
    g_ptr_array_add(cells, NULL);
    return (char **)g_ptr_array_free(cells, false);
}

GPtrArray *comparison_table(const Comparison *comparison)
{
    GPtrArray *rows = text_rows_new();
    g_ptr_array_add(rows, row_of(comparison, NULL));
    for (size_t i = 0; i < comparison->count; i++)
        g_ptr_array_add(rows, row_of(comparison, &comparison->configurations[i]));
    return rows;
}

static const Configuration *best_but(const Comparison *comparison, Figure figure,
                                     const Configuration *excluded)
{
    const Configuration *best = NULL;
    for (size_t i = 0; i < comparison->count; i++) {
        const Configuration *other = &comparison->configurations[i];
        if (other != excluded && (!best || run_configuration_gain(best, other, figure).estimate > 1))
            best = other;
    }
    return best;
}

static void append_winner(GString *text, const Comparison *comparison, Figure figure)
{
    const Configuration *first = best_but(comparison, figure, NULL);
    const Configuration *second = best_but(comparison, figure, first);
    if (!second)
        return;
    Ratio ratio = run_configuration_gain(second, first, figure);
    g_autofree char *lead = text_of_ratio(ratio);
    g_autofree char *respect = g_strconcat(is_service(comparison) ? " in " : "",
                                           is_service(comparison) ? run_figure_title(figure) : "", NULL);
    g_autofree char *raw = statistics_is_noise(ratio)
                               ? g_strdup_printf("The difference%s between '%s' and '%s' is only noise.",
                                                 respect, first->name, second->name)
                               : g_strdup_printf("'%s' is the fastest%s: %s as fast as '%s'.", first->name,
                                                 respect, lead, second->name);
    g_autofree char *sentence = run_printable_line(raw);
    g_string_append_printf(text, "%s\n", sentence);
}

char *comparison_verdict(const Comparison *comparison)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Medians of %u runs each; speed-ups with their %d%% confidence intervals.\n",
                    comparison->configurations->runs->len, CONFIDENCE_PERCENT);
    if (is_service(comparison))
        g_string_append(
            text,
            "Speed is that of the steady state. Ready and Steady count from the start of the service.\n");
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (run_configuration_is_judged_by(comparison->configurations, figure))
            append_winner(text, comparison, figure);
    return g_string_free(text, false);
}

char **comparison_warnings(const Comparison *comparison)
{
    GPtrArray *warnings = g_ptr_array_new();
    char *busy = host_busy_warning(&comparison->host);
    if (busy)
        g_ptr_array_add(warnings, busy);
    for (size_t i = 0; i < comparison->count; i++) {
        char *unsteady = run_configuration_unsteady_warning(&comparison->configurations[i]);
        if (unsteady)
            g_ptr_array_add(warnings, unsteady);
    }
    for (char **caveat = comparison->caveats; *caveat; caveat++)
        g_ptr_array_add(warnings, run_printable_line(*caveat));
    g_ptr_array_add(warnings, NULL);
    return (char **)g_ptr_array_free(warnings, false);
}

static void add_fact(GPtrArray *rows, const char *label, const char *text)
{
    if (text)
        g_ptr_array_add(rows, g_memdup2((char *[]){run_printable_line(label), run_printable_line(text), NULL},
                                        3 * sizeof(char *)));
}

GPtrArray *comparison_record(const Comparison *comparison)
{
    GPtrArray *rows = text_rows_new();
    g_autofree char *arguments = text_of_words(comparison->arguments);
    g_autofree char *command = g_strconcat(comparison->is_command ? "" : "java ", arguments, NULL);
    add_fact(rows, is_service(comparison) ? "Service" : "Program", command);
    add_fact(rows, "Load", comparison->load);
    add_fact(rows, "Throughput pattern", comparison->throughput_pattern);
    add_fact(rows, "Latency pattern", comparison->latency_pattern);
    add_fact(rows, "Date", comparison->date);
    const Host *host = &comparison->host;
    g_autofree char *machine =
        g_strdup_printf("%s: %d x %s, %.1f GB, %s", host->name ?: "", host->processors,
                        host->processor ?: "processor", host->memory_megabytes / 1024, host->system ?: "");
    add_fact(rows, "Machine", host->name ? machine : NULL);
    add_fact(rows, "Kiln", comparison->kiln_version);
    for (size_t i = 0; i < comparison->count; i++) {
        const Configuration *configuration = &comparison->configurations[i];
        const Jvm *jvm = configuration->jvm;
        g_autofree char *label = g_strdup_printf("'%s'", configuration->name);
        g_autofree char *flags = text_of_words(configuration->flags);
        g_autofree char *text =
            g_strconcat(jvm->java, *flags ? " " : "", flags, jvm->version ? ", " : NULL, jvm->version, NULL);
        add_fact(rows, label, text);
        g_autofree char *cache =
            g_strdup_printf("with an AOT cache of %.2f MB", configuration->cache_megabytes);
        add_fact(rows, "", configuration->cache_megabytes > 0 ? cache : NULL);
    }
    return rows;
}

char *comparison_to_text(const Comparison *comparison)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) table = comparison_table(comparison);
    text_append_rows(text, table, 1);
    g_autofree char *verdict = comparison_verdict(comparison);
    g_string_append_printf(text, "\n%s", verdict);
    g_auto(GStrv) warnings = comparison_warnings(comparison);
    for (char **warning = warnings; *warning; warning++)
        g_string_append_printf(text, "Warning: %s\n", *warning);
    g_autoptr(GPtrArray) record = comparison_record(comparison);
    text_append_rows(g_string_append_c(text, '\n'), record, 2);
    return g_string_free(text, false);
}
