/* The HTML report: one file, with no script and nothing to fetch. */
#include "tools/bench/plots.h"
#include "tools/bench/svg.h"
#include "tools/measure/program.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>kiln-bench report</title>\n<style>\n"
    "body { font: 15px/1.5 sans-serif; color: #222; background: #fff; max-width: 920px; margin: 2em auto; "
    "padding: 0 1em }\n"
    "h2 { margin-top: 2em; border-bottom: 1px solid #ccc }\n"
    "h3 { margin-bottom: 0.3em; overflow-wrap: anywhere }\n"
    "h3 code { font-weight: normal; color: #666 }\n"
    "pre { font-size: 13px; background: #f5f5f5; padding: 0.8em; white-space: pre-wrap; overflow-wrap: "
    "anywhere }\n"
    ".table { overflow-x: auto }\n"
    "table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 0.35em 0.5em; text-align: right; white-space: nowrap; border-bottom: 1px solid #ddd "
    "}\n"
    "th:first-child, td:first-child { text-align: left }\n"
    "</style>\n</head>\n<body>\n<h1>kiln-bench report</h1>\n";

/* As a shell would need them. */
static void write_words(GString *page, char **words)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "%+,-./:=@_";
    for (; *words; words++) {
        g_autofree char *word = run_printable_text(*words);
        g_autofree char *quoted = g_shell_quote(word);
        svg_markup(page, " %s", *word && !word[strspn(word, plain)] ? word : quoted);
    }
}

static void write_table(GString *page, Comparison comparison)
{
    svg_markup(page, "<div class='table'><table>\n");
    for (size_t row = 0; row <= comparison.count; row++) {
        svg_markup(page, "<tr>");
        for (int column = 0; column < TABLE_COLUMNS; column++) {
            g_autofree char *cell = comparison_table_cell(comparison, row, column);
            svg_markup(page, row ? "<td>%s</td>" : "<th>%s</th>", cell);
        }
        svg_markup(page, "</tr>\n");
    }
    g_autofree char *verdict = comparison_table_verdict(comparison);
    svg_markup(page, "</table></div>\n<p>%s</p>\n", verdict);
}

static void write_heading(GString *page, const Configuration *configuration)
{
    svg_markup(page, "<h3>%s <code>", configuration->name);
    write_words(page, configuration->flags);
    svg_markup(page, "</code></h3>\n");
}

static void write_warm_up(GString *page, const Configuration *configuration)
{
    if (!configuration->traced || configuration->traced->slices->len == 0)
        return;
    write_heading(page, configuration);
    plot_warm_up(page, configuration->traced);
}

static void write_heap(GString *page, const Configuration *configuration)
{
    const Run *run = run_with_median_time(configuration);
    write_heading(page, configuration);
    if (configuration->insight == INSIGHT_NONE) {
        svg_markup(page, "<p>This JVM has no -Xlog to tell of its pauses.</p>\n");
    } else if (run->pauses->len == 0) {
        svg_markup(page, "<p>There was no collection.</p>\n");
    } else {
        plot_heap(page, run);
        plot_pauses(page, run);
    }
}

static void write_explanation(GString *page, const Configuration *configuration)
{
    if (!configuration->traced || configuration->traced->explanation->len == 0)
        return;
    g_autofree char *text = run_printable_text(configuration->traced->explanation->str);
    write_heading(page, configuration);
    svg_markup(page, "<pre class='explanation'>%s</pre>\n", text);
}

char *comparison_to_page(Comparison comparison)
{
    static const struct {
        const char *title, *introduction;
        void (*write)(GString *page, const Configuration *configuration);
    } sections[] = {
        {"Warm-up",
         "Where the processors' time went as the run went on. Each plot is of one more run on Kiln, which "
         "was sampled and not timed.",
         write_warm_up},
        {"Heap and pauses", "Each plot is of the run with the median time.", write_heap},
        {"What the JIT did", "The report of -XX:+ExplainJit, from the sampled runs.", write_explanation},
    };
    GString *page = g_string_new(head);
    svg_markup(page, "<pre class='command'>java");
    write_words(page, program.arguments);
    svg_markup(page, "</pre>\n<h2>Comparison</h2>\n");
    write_table(page, comparison);
    plot_comparison(page, comparison);
    for (size_t section = 0; section < G_N_ELEMENTS(sections); section++) {
        svg_markup(page, "<h2>%s</h2>\n<p>%s</p>\n", sections[section].title, sections[section].introduction);
        for (size_t i = 0; i < comparison.count; i++)
            sections[section].write(page, &comparison.configurations[i]);
    }
    svg_markup(page, "</body>\n</html>\n");
    return g_string_free(page, false);
}
