/* kiln-bench: times one program under several configurations. */
#include "tools/bench/plan.h"
#include "tools/measure/caveat.h"
#include "tools/measure/child.h"
#include "tools/measure/launch.h"
#include "tools/measure/program.h"
#include "tools/measure/service.h"

#include <err.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { FEWEST_ROUNDS = 6, MOST_ROUNDS = 1000, AS_NEEDED = G_MININT };
enum { PROGRAM_BUDGET = 60, SERVICE_BUDGET = 900, USUAL_TOLERANCE = 3 };

static struct {
    char **flag_sets, **jvms;
    int rounds;
    double budget, tolerance;
    char *json, *html, *shown;
    gboolean compares, adds_warm;
} asked = {.rounds = AS_NEEDED, .budget = NAN, .tolerance = NAN};

static const GOptionEntry entries[] = {
    {"config", 'c', 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.flag_sets,
     "Run Kiln with these flags; may repeat. A bare NAME is interpreter, quick or full", "NAME=FLAGS"},
    {"warm", 0, 0, G_OPTION_ARG_NONE, &asked.adds_warm,
     "Run Kiln both cold and with an AOT cache from a training run", NULL},
    {"jvm", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asked.jvms,
     "Also run another JVM: its java or its JAVA_HOME, then any flags; may repeat", "NAME=JAVA"},
    {"runs", 'n', 0, G_OPTION_ARG_INT, &asked.rounds, "Run each configuration exactly so often", "N"},
    {"budget", 0, 0, G_OPTION_ARG_DOUBLE, &asked.budget,
     "Past six runs each, stop refining after this long (default 60, for a service 900)", "SECONDS"},
    {"json", 0, 0, G_OPTION_ARG_FILENAME, &asked.json, "Write every run's figures", "FILE"},
    {"html", 0, 0, G_OPTION_ARG_FILENAME, &asked.html, "Write a page with plots and the JIT's explanation",
     "FILE"},
    {"show", 0, 0, G_OPTION_ARG_FILENAME, &asked.shown, "Run nothing, and report what --json saved", "FILE"},
    {"compare", 0, 0, G_OPTION_ARG_NONE, &asked.compares,
     "Run nothing, and compare the two saved reports that follow: old, then new", NULL},
    {"tolerance", 0, 0, G_OPTION_ARG_DOUBLE, &asked.tolerance,
     "Let --compare pass a loss of this much (default 3)", "PERCENT"},
    {0}};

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

static bool write_report(const char *path, char *render(const Comparison *), const Comparison *comparison)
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

static void check_report_paths(void)
{
    require_writable(asked.json);
    require_writable(asked.html);
    require_distinct(asked.json, asked.html, "--json and --html");
    require_distinct(asked.json, program.input, "--json and --input");
    require_distinct(asked.html, program.input, "--html and --input");
    require_distinct(asked.json, asked.shown, "--json and --show");
    require_distinct(asked.html, asked.shown, "--html and --show");
}

static bool report(const Comparison *comparison)
{
    g_autofree char *table = comparison_to_text(comparison);
    bool is_written = fputs(table, stdout) >= 0 && fflush(stdout) == 0;
    is_written &= write_report(asked.json, comparison_to_json, comparison);
    is_written &= write_report(asked.html, comparison_to_page, comparison);
    return is_written;
}

static bool is_conclusive(const Comparison *comparison, Figure figure)
{
    const Configuration *all = comparison->configurations;
    for (size_t a = 0; a < comparison->count; a++)
        for (size_t b = 0; b < a; b++)
            if (!statistics_is_conclusive(run_configuration_gain(&all[a], &all[b], figure)))
                return false;
    return true;
}

static bool needs_round(const Comparison *comparison, int done, double seconds)
{
    if (asked.rounds != AS_NEEDED)
        return done < asked.rounds;
    if (done < FEWEST_ROUNDS)
        return true;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (run_configuration_is_judged_by(comparison->configurations, figure) &&
            !is_conclusive(comparison, figure))
            return done < MOST_ROUNDS && seconds < asked.budget;
    return false;
}

static void measure(Comparison *comparison)
{
    /* An untimed run fills the file cache. By default the last configuration is the quickest way to that. */
    const Configuration *last = &comparison->configurations[comparison->count - 1];
    const Configuration *first_run = last->cache ? last - 1 : last;
    program_show_progress("A first run under '%s'", first_run->name);
    program_run(first_run, RUN_FIRST);
    for (Configuration *warm = comparison->configurations; warm <= last && !child_interruption(); warm++) {
        if (warm->cache) {
            program_show_progress("A training run under '%s'", warm->name);
            plan_train(warm);
        }
    }
    host_start_watch();
    double start = child_clock_seconds();
    for (int done = 0; !child_interruption() && needs_round(comparison, done, child_clock_seconds() - start);
         done++) {
        program_show_progress("Round %d, after %.0f s", done + 1, child_clock_seconds() - start);
        program_run_round(comparison->configurations, comparison->count);
    }
    comparison->host = host_describe();
    /* Another JVM would refuse to start with the options that trace Kiln. */
    bool traces = asked.html && !launch_has_seen_other_jvm();
    for (Configuration *traced = comparison->configurations; traces && traced <= last; traced++) {
        if (traced->jvm->insight == INSIGHT_KILN && !child_interruption()) {
            program_show_progress("A sampled run under '%s'", traced->name);
            traced->traced = program_run(traced, RUN_TRACED);
        }
    }
    program_show_progress("%s", "");
}

static void record_setting(Comparison *comparison)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    comparison->date = g_date_time_format(now, "%FT%T%:z");
    comparison->kiln_version = KILN_VERSION;
    comparison->arguments = program.arguments;
    comparison->is_command = program.is_command;
    comparison->load = service.load;
    comparison->throughput_pattern = service.throughput ? g_regex_get_pattern(service.throughput) : NULL;
    comparison->latency_pattern = service.latency ? g_regex_get_pattern(service.latency) : NULL;
}

static int run_and_report(char **operands)
{
    program_start(operands);
    if (asked.rounds != AS_NEEDED && asked.rounds < 2)
        errx(EXIT_USAGE, "--runs must be at least 2, to tell a difference from noise");
    if (isnan(asked.budget))
        asked.budget = service.load ? SERVICE_BUDGET : PROGRAM_BUDGET;
    if (asked.budget < 0)
        errx(EXIT_USAGE, "--budget must not be negative");
    check_report_paths();
    Comparison comparison = plan_comparison(asked.flag_sets, asked.jvms, asked.adds_warm);
    record_setting(&comparison);
    measure(&comparison);
    comparison.caveats = caveat_list();

    int status = child_interruption() ? EXIT_SIGNALLED + child_interruption() : EXIT_SUCCESS;
    if (comparison.configurations->runs->len < 2)
        errx(status, "interrupted before there was anything to compare");
    if (child_interruption())
        warnx("interrupted; these are the finished rounds");
    return report(&comparison) ? status : EXIT_FAILURE;
}

static int show(char **operands)
{
    if (*operands)
        errx(EXIT_USAGE, "--show takes one report; --compare takes two");
    check_report_paths();
    Comparison comparison = comparison_load(asked.shown);
    return report(&comparison) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int compare(char **operands)
{
    if (g_strv_length(operands) != 2)
        errx(EXIT_USAGE, "--compare takes two reports, as in: %s --compare old.json new.json",
             g_get_prgname());
    if (asked.shown || asked.json || asked.html)
        errx(EXIT_USAGE, "--compare only prints a table, so --show, --json and --html do not go with it");
    if (asked.tolerance < 0)
        errx(EXIT_USAGE, "--tolerance must not be negative");
    double tolerance = isnan(asked.tolerance) ? USUAL_TOLERANCE : asked.tolerance;
    return comparison_print_changes(operands[0], operands[1], tolerance) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int, char **argv)
{
    char **operands = program_parse_options(
        argv,
        "Measures a Java program, a command that starts JVMs, or a service under several configurations:\n"
        "by default Kiln's three tiers. The first configuration is the baseline.",
        entries);
    if (!asked.compares && !isnan(asked.tolerance))
        errx(EXIT_USAGE, "--tolerance goes with --compare");
    if (!asked.compares && !asked.shown)
        return run_and_report(operands);
    if (*program.arguments || asked.flag_sets || asked.jvms || asked.adds_warm || service.load)
        errx(EXIT_USAGE, "--show and --compare run nothing, so they take no program and no configuration");
    return asked.compares ? compare(operands) : show(operands);
}
