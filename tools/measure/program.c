#include "tools/measure/program.h"

#include "tools/home.h"
#include "tools/measure/child.h"
#include "tools/measure/java_arguments.h"
#include "tools/measure/vm_log.h"

#include <err.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

enum { SHOWN_OF_STREAM = 1500, SHOWN_OF_LINE = 160 };

Program program = {.input = "/dev/null", .timeout = 600};

static struct {
    char *folder, *output, *errors, *log, *expected;
} scratch;

/* The configuration whose output is in scratch.expected. */
static const char *first_name;

static void remove_scratch(void)
{
    const char *paths[] = {scratch.output, scratch.errors, scratch.log, scratch.expected, scratch.folder};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        remove(paths[i]);
}

static void make_scratch(void)
{
    GError *error = NULL;
    if (!(scratch.folder = g_dir_make_tmp("kiln-XXXXXX", &error)))
        errx(EXIT_FAILURE, "cannot make a temporary folder: %s", error->message);
    scratch.output = g_build_filename(scratch.folder, "output", NULL);
    scratch.errors = g_build_filename(scratch.folder, "errors", NULL);
    scratch.log = g_build_filename(scratch.folder, "log", NULL);
    scratch.expected = g_build_filename(scratch.folder, "expected", NULL);
    atexit(remove_scratch);
}

static void parse_options(char **words, const char *summary, const GOptionEntry *entries)
{
    static const GOptionEntry shared_entries[] = {
        {"jdk", 0, 0, G_OPTION_ARG_FILENAME, &program.jdk, "Run Kiln over this JDK 17, 21 or 25", "FOLDER"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &program.timeout, "Take a longer run for hung (default 600)",
         "SECONDS"},
        {"input", 0, 0, G_OPTION_ARG_FILENAME, &program.input,
         "Give each run this file as its standard input", "FILE"},
        {"status", 0, 0, G_OPTION_ARG_INT, &program.status, "Expect this exit status (default 0)", "N"},
        {"ignore-output", 0, 0, G_OPTION_ARG_NONE, &program.ignores_output,
         "Let the runs print different things", NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("-- JAVA-ARGUMENTS");
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, shared_entries, NULL);
    GError *error = NULL;
    int count = (int)g_strv_length(words);
    if (!g_option_context_parse(context, &count, &words, &error))
        errx(EXIT_USAGE, "%s. Java's arguments go after --; see --help", error->message);
    if (count > 1 || !*program.arguments)
        errx(EXIT_USAGE, "name the program after --, as in: %s -- -cp classes Main", g_get_prgname());
}

void program_start(char **argv, const char *summary, const GOptionEntry *entries)
{
    setlocale(LC_CTYPE, "");
    char **end = argv + 1;
    while (*end && !g_str_equal(*end, "--"))
        end++;
    program.arguments = *end ? end + 1 : end;
    *end = NULL;
    parse_options(argv, summary, entries);
    if (!(program.timeout > 0))
        errx(EXIT_USAGE, "--timeout must be more than 0");
    if (!g_str_equal(program.input, "/dev/null") && !g_file_test(program.input, G_FILE_TEST_IS_REGULAR))
        errx(EXIT_USAGE, "--input needs a file that can be read again for each run, and %s is none",
             program.input);
    program.java = g_build_filename(home_find(program.jdk), "bin/java", NULL);
    child_start();
    make_scratch();
}

void program_show_progress(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r\033[K%.78s", line);
    else if (*line)
        fprintf(stderr, "%s\n", line);
}

static Child execute(char **command, double timeout)
{
    remove(scratch.log);
    return child_run(command, (const char *[]){program.input, scratch.output, scratch.errors}, timeout);
}

static char **command_for(const Configuration *configuration, bool is_traced)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, configuration->java);
    size_t option_count = java_arguments_option_count(program.arguments);
    for (size_t i = 0; i < option_count; i++)
        g_strv_builder_add(command, program.arguments[i]);
    g_strv_builder_addv(command, (const char **)configuration->flags);
    g_autofree char *log = vm_log_option(configuration->insight, is_traced, scratch.log);
    if (configuration->insight != INSIGHT_NONE)
        g_strv_builder_add(command, log);
    g_strv_builder_addv(command, (const char **)program.arguments + option_count);
    return g_strv_builder_end(command);
}

static GBytes *contents_of(const char *path)
{
    GError *error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &error);
    if (!file)
        errx(EXIT_FAILURE, "%s", error->message);
    return g_mapped_file_get_bytes(file);
}

/* The VM says on standard output why it cannot start, and most programs say on standard error why
 * they fail. */
static char *last_words(void)
{
    size_t size;
    g_autoptr(GBytes) errors = contents_of(scratch.errors);
    g_autoptr(GBytes) output = contents_of(scratch.output);
    const char *text = g_bytes_get_data(g_bytes_get_size(errors) ? errors : output, &size);
    if (size == 0)
        return g_strdup("");
    g_autofree char *tail = g_strndup(text + size - MIN(size, SHOWN_OF_STREAM), MIN(size, SHOWN_OF_STREAM));
    return g_strconcat(". It ended with:\n", g_strchomp(tail), NULL);
}

static char *ending_fault(const Child *child)
{
    if (child->ending == ENDING_EXIT && child->code == program.status)
        return NULL;
    g_autofree char *words = last_words();
    if (child->ending == ENDING_TIMEOUT)
        return g_strdup_printf("had not finished after %.1f s (see --timeout)%s", child->seconds, words);
    if (child->ending == ENDING_SIGNAL)
        return g_strdup_printf("was killed by signal %d (%s)%s", child->code, g_strsignal(child->code),
                               words);
    return g_strdup_printf("exited with status %d%s", child->code, words);
}

/* The part of the line at `start` that shows the byte at `offset`. */
static char *line_around(GBytes *bytes, size_t start, size_t offset)
{
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    if (start == size)
        return g_strdup("(no more output)");
    start = MAX(start + SHOWN_OF_LINE / 2, offset) - SHOWN_OF_LINE / 2;
    return g_strdelimit(g_strndup(text + start, MIN(size - start, SHOWN_OF_LINE)), "\n", '\0');
}

static char *output_fault(const char *name)
{
    if (!first_name) {
        first_name = name;
        if (rename(scratch.output, scratch.expected) != 0)
            err(EXIT_FAILURE, "%s", scratch.output);
        return NULL;
    }
    g_autoptr(GBytes) expected = contents_of(scratch.expected);
    g_autoptr(GBytes) actual = contents_of(scratch.output);
    if (program.ignores_output || g_bytes_equal(expected, actual))
        return NULL;
    const char *wanted = g_bytes_get_data(expected, NULL);
    const char *got = g_bytes_get_data(actual, NULL);
    size_t shared = MIN(g_bytes_get_size(expected), g_bytes_get_size(actual));
    size_t offset = 0, line = 1, start = 0;
    for (; offset < shared && wanted[offset] == got[offset]; offset++) {
        line += got[offset] == '\n';
        start = got[offset] == '\n' ? offset + 1 : start;
    }
    g_autofree char *before = line_around(expected, start, offset);
    g_autofree char *now = line_around(actual, start, offset);
    return g_strdup_printf(
        "printed something else than in its first run, under '%s'. Line %zu\n  was: %s\n  is:  %s\n"
        "If that is harmless, such as a time, add --ignore-output",
        first_name, line, before, now);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

Run *program_try(const Configuration *configuration, bool is_traced, double timeout, char **fault)
{
    g_auto(GStrv) command = command_for(configuration, is_traced);
    Child child = execute(command, fmin(timeout, program.timeout));
    *fault = NULL;
    if (child.ending == ENDING_INTERRUPT)
        return NULL;
    g_autofree char *cause = ending_fault(&child) ?: output_fault(configuration->name);
    if (cause) {
        g_autofree char *message = g_strdup_printf("under '%s' the program %s", configuration->name, cause);
        *fault = run_printable_text(message);
        return NULL;
    }
    Run *run = vm_log_read(configuration->insight, scratch.log);
    run->figures[FIGURE_SECONDS] = child.seconds;
    run->figures[FIGURE_CPU_SECONDS] = seconds_of(child.usage.ru_utime) + seconds_of(child.usage.ru_stime);
    run->figures[FIGURE_MEMORY] = (double)child.usage.ru_maxrss / 1024;
    return run;
}

Run *program_run(const Configuration *configuration, bool is_traced)
{
    char *fault;
    Run *run = program_try(configuration, is_traced, INFINITY, &fault);
    if (fault) {
        program_show_progress("%s", "");
        errx(EXIT_FAILURE, "%s", fault);
    }
    return run;
}

bool program_run_round(Configuration *configurations, size_t count)
{
    g_autofree Run **runs = g_new0(Run *, count);
    for (size_t done = 0; done < count;) {
        int next = g_random_int_range(0, (int)count);
        if (runs[next])
            continue;
        if (!(runs[next] = program_run(&configurations[next], false)))
            return false;
        done++;
    }
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(configurations[i].runs, runs[i]);
    return true;
}

Insight program_probe(const char *java)
{
    g_autofree char *log = vm_log_option(INSIGHT_PAUSES, false, scratch.log);
    Child child = execute((char *[]){(char *)java, log, "-version", NULL}, program.timeout);
    return child.code == 0 && g_file_test(scratch.log, G_FILE_TEST_EXISTS) ? INSIGHT_PAUSES : INSIGHT_NONE;
}
