/* kiln-bench: times one program under several configurations. */
#include "tools/bench/comparison.h"
#include "tools/measure/child.h"
#include "tools/measure/program.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>

enum { FEWEST_ROUNDS = 6, MOST_ROUNDS = 1000, AS_NEEDED = G_MININT };

static const struct {
    const char *name, *flags;
} tiers[] = {{"interpreter", "-Xint"}, {"quick", "-XX:TieredStopAtLevel=1"}, {"full", ""}};

static struct {
    char **flag_sets, **jvms;
    int rounds;
    double budget;
    char *json, *html;
} asked = {.rounds = AS_NEEDED, .budget = 60};

static const GOptionEntry entries[] = {
    {"config", 'c', 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.flag_sets,
     "Run Kiln with these flags; may repeat. A bare NAME is interpreter, quick or full", "NAME=FLAGS"},
    {"jvm", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.jvms,
     "Also run another JVM: its java or its JAVA_HOME, then any flags; may repeat", "NAME=JAVA"},
    {"runs", 'n', 0, G_OPTION_ARG_INT, &asked.rounds, "Run each configuration exactly so often", "N"},
    {"budget", 0, 0, G_OPTION_ARG_DOUBLE, &asked.budget,
     "Past six runs each, stop refining after this long (default 60)", "SECONDS"},
    {"json", 0, 0, G_OPTION_ARG_FILENAME, &asked.json, "Write every run's figures", "FILE"},
    {"html", 0, 0, G_OPTION_ARG_FILENAME, &asked.html, "Write a page with plots and the JIT's explanation",
     "FILE"},
    {0}};

static char **split_words(const char *text)
{
    char **words;
    g_autoptr(GError) error = NULL;
    if (g_shell_parse_argv(text, NULL, &words, &error))
        return words;
    if (error->code != G_SHELL_ERROR_EMPTY_STRING)
        errx(EXIT_USAGE, "%s", error->message);
    return g_new0(char *, 1);
}

/* NAME=WORDS */
static Configuration parse_named(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    if (g_strv_length(parts) < 2 || !*text || strchr("=-", *text))
        errx(EXIT_USAGE, "'%s' lacks a name: write it as in --config small=-Xmx64m or --jvm stock=java",
             text);
    return run_configuration_new(g_strdelimit(run_printable_text(parts[0]), "\n\t", ' '),
                                 split_words(parts[1]));
}

static Configuration parse_flag_set(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tiers); i++)
        if (g_str_equal(text, tiers[i].name))
            return run_configuration_new(tiers[i].name, split_words(tiers[i].flags));
    return parse_named(text);
}

static Configuration parse_jvm(const char *text)
{
    Configuration jvm =
        strchr(text, '=') ? parse_named(text) : run_configuration_new("other", g_strsplit(text, "\n", 1));
    const char *place = *jvm.flags ? *jvm.flags++ : "";
    g_autofree char *launcher =
        g_build_filename(place, g_file_test(place, G_FILE_TEST_IS_DIR) ? "bin/java" : NULL, NULL);
    if (!(jvm.java = g_find_program_in_path(launcher)))
        errx(EXIT_USAGE, "--jvm %s: '%s' is no program", text, launcher);
    jvm.insight = program_probe(jvm.java);
    return jvm;
}

static void add(Comparison *comparison, Configuration configuration)
{
    for (size_t i = 0; i < comparison->count; i++)
        if (g_str_equal(comparison->configurations[i].name, configuration.name))
            errx(EXIT_USAGE, "two configurations are named '%s'", configuration.name);
    comparison->configurations = g_renew(Configuration, comparison->configurations, comparison->count + 1);
    comparison->configurations[comparison->count++] = configuration;
}

static Comparison plan(void)
{
    Comparison comparison = {0};
    for (size_t i = 0; !asked.flag_sets && i < G_N_ELEMENTS(tiers); i++)
        add(&comparison, parse_flag_set(tiers[i].name));
    for (char **text = asked.flag_sets; text && *text; text++)
        add(&comparison, parse_flag_set(*text));
    for (char **text = asked.jvms; text && *text; text++)
        add(&comparison, parse_jvm(*text));
    return comparison;
}

/* Checks a report's path before the runs, so that their results are not lost. It does not touch the file,
 * which may hold earlier results. */
static void require_writable(const char *path)
{
    if (!path)
        return;
    if (!*path)
        errx(EXIT_USAGE, "--json and --html need the name of a file");
    g_autofree char *folder = g_path_get_dirname(path);
    errno = EISDIR;
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || access(access(path, F_OK) == 0 ? path : folder, W_OK) != 0)
        err(EXIT_USAGE, "cannot write %s", path);
}

static void require_distinct(const char *a, const char *b, const char *options)
{
    if (!a || !b)
        return;
    g_autofree char *first = realpath(a, NULL) ?: g_canonicalize_filename(a, NULL);
    g_autofree char *second = realpath(b, NULL) ?: g_canonicalize_filename(b, NULL);
    bool is_device = g_file_test(a, G_FILE_TEST_EXISTS) && !g_file_test(a, G_FILE_TEST_IS_REGULAR);
    if (g_str_equal(first, second) && !is_device)
        errx(EXIT_USAGE, "%s both name %s", options, a);
}

static bool write_report(const char *path, char *render(Comparison), Comparison comparison)
{
    if (!path)
        return true;
    g_autofree char *text = render(comparison);
    FILE *file = fopen(path, "w");
    bool is_written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && is_written)
        return true;
    warn("cannot write %s", path);
    return false;
}

static bool is_conclusive(Comparison comparison)
{
    const Configuration *all = comparison.configurations;
    for (size_t a = 0; a < comparison.count; a++)
        for (size_t b = 0; b < a; b++)
            if (!statistics_is_conclusive(run_configuration_ratio(&all[a], &all[b], FIGURE_SECONDS)))
                return false;
    return true;
}

static bool needs_round(Comparison comparison, int done, double seconds)
{
    if (asked.rounds != AS_NEEDED)
        return done < asked.rounds;
    return done < FEWEST_ROUNDS ||
           (done < MOST_ROUNDS && seconds < asked.budget && !is_conclusive(comparison));
}

static void measure(Comparison comparison)
{
    /* An untimed run fills the file cache. By default the last configuration is the quickest way to that. */
    const Configuration *last = &comparison.configurations[comparison.count - 1];
    program_show_progress("A first run under '%s'", last->name);
    program_run(last, false);
    double start = child_clock_seconds();
    for (int done = 0; !child_interruption() && needs_round(comparison, done, child_clock_seconds() - start);
         done++) {
        program_show_progress("Round %d, after %.0f s", done + 1, child_clock_seconds() - start);
        program_run_round(comparison.configurations, comparison.count);
    }
    for (Configuration *traced = comparison.configurations; asked.html && traced <= last; traced++) {
        if (traced->insight == INSIGHT_KILN && !child_interruption()) {
            program_show_progress("A sampled run under '%s'", traced->name);
            traced->traced = program_run(traced, true);
        }
    }
    program_show_progress("%s", "");
}

int main(int, char **argv)
{
    program_start(argv,
                  "Times a Java program under several configurations: by default Kiln's three tiers.\n"
                  "The first configuration is the baseline.",
                  entries);
    if (asked.rounds != AS_NEEDED && asked.rounds < 2)
        errx(EXIT_USAGE, "--runs must be at least 2, to tell a difference from noise");
    if (!(asked.budget >= 0))
        errx(EXIT_USAGE, "--budget must not be negative");
    require_writable(asked.json);
    require_writable(asked.html);
    require_distinct(asked.json, asked.html, "--json and --html");
    require_distinct(asked.json, program.input, "--json and --input");
    require_distinct(asked.html, program.input, "--html and --input");
    Comparison comparison = plan();
    measure(comparison);

    int status = child_interruption() ? EXIT_SIGNALLED + child_interruption() : EXIT_SUCCESS;
    if (comparison.configurations->runs->len < 2)
        errx(status, "interrupted before there was anything to compare");
    if (child_interruption())
        warnx("interrupted; these are the finished rounds");
    g_autofree char *table = comparison_to_text(comparison);
    bool is_written = fputs(table, stdout) >= 0 && fflush(stdout) == 0;
    is_written &= write_report(asked.json, comparison_to_json, comparison);
    is_written &= write_report(asked.html, comparison_to_page, comparison);
    return is_written ? status : EXIT_FAILURE;
}
