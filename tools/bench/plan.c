#include "tools/bench/plan.h"

#include "tools/measure/program.h"
#include "tools/measure/scratch.h"

#include <err.h>
#include <sys/stat.h>

static const struct {
    const char *name, *flags;
} tiers[] = {{"interpreter", "-Xint"}, {"quick", "-XX:TieredStopAtLevel=1"}, {"full", ""}};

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
    return run_configuration_new(run_printable_line(parts[0]), split_words(parts[1]));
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
    Configuration other =
        strchr(text, '=') ? parse_named(text) : run_configuration_new("other", g_strsplit(text, "\n", 1));
    const char *place = *other.flags ? *other.flags++ : "";
    g_autofree char *launcher =
        g_build_filename(place, g_file_test(place, G_FILE_TEST_IS_DIR) ? "bin/java" : NULL, NULL);
    Jvm *jvm = g_new0(Jvm, 1);
    if (!(jvm->java = g_find_program_in_path(launcher)))
        errx(EXIT_USAGE, "--jvm %s: '%s' is no program", text, launcher);
    jvm_probe(jvm);
    other.jvm = jvm;
    return other;
}

static void add(Comparison *comparison, Configuration configuration)
{
    if (comparison_find(comparison, configuration.name))
        errx(EXIT_USAGE, "two configurations are named '%s'", configuration.name);
    comparison->configurations = g_renew(Configuration, comparison->configurations, comparison->count + 1);
    comparison->configurations[comparison->count++] = configuration;
}

static char **with_flag(char **flags, const char *flag)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_add(words, flag);
    return g_strv_builder_end(words);
}

/* Unlike -XX:AOTCache, this option overrides the archive that a start script may name. */
static void add_warm(Comparison *comparison, const char *name, char **flags)
{
    g_autofree char *file = g_strdup_printf("cache%zu.aot", comparison->count);
    char *cache = scratch_path(file);
    g_autofree char *flag = g_strconcat("-XX:SharedArchiveFile=", cache, NULL);
    Configuration warm = run_configuration_new(name, with_flag(flags, flag));
    warm.cache = cache;
    add(comparison, warm);
}

/* With this option, each of a command's JVMs adds to what the earlier ones wrote. A service is loaded as in a
 * timed run, until it is steady. */
void plan_train(Configuration *configuration)
{
    g_auto(GStrv) flags = with_flag(configuration->flags, "-XX:+AutoCreateSharedArchive");
    Configuration training = *configuration;
    training.flags = flags;
    Run *run = program_run(&training, RUN_TIMED);
    if (!run)
        return;
    run_free(run);
    struct stat status;
    if (stat(configuration->cache, &status) != 0)
        errx(EXIT_FAILURE,
             "the training run under '%s' wrote no AOT cache. The JVM must end by itself or on SIGTERM, and "
             "have neither -Xshare:off nor -XX:AOTMode=off",
             configuration->name);
    configuration->cache_megabytes = (double)status.st_size / (1024 * 1024);
}

Comparison plan_comparison(char **flag_sets, char **jvms, bool adds_warm)
{
    Comparison comparison = {0};
    if (adds_warm && !flag_sets) {
        add(&comparison, run_configuration_new("cold", split_words("")));
        add_warm(&comparison, "warm", comparison.configurations->flags);
    }
    for (size_t i = 0; !adds_warm && !flag_sets && i < G_N_ELEMENTS(tiers); i++)
        add(&comparison, parse_flag_set(tiers[i].name));
    for (char **text = flag_sets; text && *text; text++) {
        Configuration cold = parse_flag_set(*text);
        add(&comparison, cold);
        if (adds_warm)
            add_warm(&comparison, g_strconcat(cold.name, "+cache", NULL), cold.flags);
    }
    for (char **text = jvms; text && *text; text++)
        add(&comparison, parse_jvm(*text));
    jvm_probe(program.kiln);
    return comparison;
}
