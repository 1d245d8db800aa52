#include "base/options.h"

#include "base/console.h"
#include "base/ergonomics.h"
#include "base/fatal.h"
#include "base/log.h"
#include "base/machine.h"
#include "base/option_parser.h"
#include "base/release.h"
#include "base/text.h"

#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <unistd.h>

Options options;

enum { SMALLEST_STACK_KILOBYTES = 136 };

static Property *find_property(const char *key)
{
    VECTOR_EACH (property, options.properties)
        if (text_equals(property->key, key))
            return property;
    return NULL;
}

const char *options_property(const char *key)
{
    const Property *property = find_property(key);
    return property ? property->value : NULL;
}

void options_set_property(const char *key, const char *value)
{
    Property *property = find_property(key);
    if (property)
        property->value = value;
    else
        VECTOR_PUSH(options.properties, (Property){key, value});
}

void option_parser_add_numbered_property(const char *name, const char *value)
{
    OWNED char *prefix = text_format("%s.", name);
    int count = 0;
    VECTOR_EACH (property, options.properties)
        count += text_after(property->key, prefix) != NULL;
    options_set_property(text_format("%s%d", prefix, count), value);
}

void options_warn(const char *format, ...)
{
    if (!flags.PrintWarnings)
        return;
    va_list arguments;
    va_start(arguments, format);
    OWNED char *message = text_vformat(format, arguments);
    va_end(arguments);
    fprintf(console_warning_stream(), VM_NAME " warning: %s\n", message);
    fflush(console_warning_stream());
}

void options_abort_start(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    console_print("Error occurred during initialization of VM\n%s\n", text_vformat(format, arguments));
    va_end(arguments);
    fatal_fail_start();
}

void option_parser_note_without_effect(OptionParser *parser, const char *name)
{
    VECTOR_EACH (noted, parser->without_effect)
        if (text_equals(*noted, name))
            return;
    VECTOR_PUSH(parser->without_effect, text_copy(name));
}

void options_warn_without_effect(const char *const *names, size_t count)
{
    OWNED char *joined = text_join(names, count, " ");
    if (count)
        options_warn("These options have no effect in Kiln: %s", joined);
}

static void report_without_effect(OptionParser *parser)
{
    options_warn_without_effect(parser->without_effect.at, parser->without_effect.count);
    VECTOR_EACH (name, parser->without_effect)
        free((char *)*name);
    VECTOR_FREE(parser->without_effect);
}

static void set_overridable_properties(void)
{
    static const char system_folders[] =
        "/usr/java/packages/lib:/usr/lib/" MACHINE_MULTIARCH "/jni:/lib/" MACHINE_MULTIARCH
        ":/usr/lib/" MACHINE_MULTIARCH ":/usr/lib/jni:/lib:/usr/lib";
    const char *user_folders = getenv("LD_LIBRARY_PATH");
    options_set_property("java.home", options.java_home);
    options_set_property("sun.boot.library.path", text_format("%s/lib", options.java_home));
    options_set_property("java.library.path",
                         user_folders ? text_format("%s:%s", user_folders, system_folders) : system_folders);
    options_set_property("java.class.path", getenv("CLASSPATH") ?: "");
}

/* Programs read java.vm.version to learn the class library's version, so Kiln reports that one. A home of
 * links may outlive an update of its JDK, so the file is the one beside the module image itself. */
static const char *library_version(void)
{
    OWNED char *image = text_format("%s/lib/modules", options.java_home);
    char target[PATH_MAX] = "";
    bool is_link = readlink(image, target, sizeof target - 1) > 0 && *target == '/';
    OWNED char *path = text_format("%s/../release", dirname(is_link ? target : image));
    OWNED char *release = text_read_file(path);
    char *line =
        release ? strstr(release, "JAVA_RUNTIME_VERSION=") ?: strstr(release, "JAVA_VERSION=") : NULL;
    strsep(&line, "\"");
    return line ? text_copy(strsep(&line, "\"")) : text_format("%d", library_release);
}

static void set_fixed_properties(void)
{
    options_set_property("java.vm.name", VM_NAME);
    options_set_property("java.vm.vendor", "Kiln");
    options_set_property("java.vendor.version", "Kiln-" KILN_VERSION);
    options_set_property("java.vm.version", library_version());
    options_set_property("java.vm.info", !flags.UseCompiler     ? "interpreted mode"
                                         : flags.UseInterpreter ? "mixed mode"
                                                                : "compiled mode");
    options_set_property("java.vm.specification.name", "Java Virtual Machine Specification");
    options_set_property("java.vm.specification.vendor", "Oracle Corporation");
    options_set_property("java.vm.specification.version", text_format("%d", library_release));
    options_set_property("jdk.debug", "release");
    if (flags.UseCompiler)
        options_set_property("sun.management.compiler", "Kiln 64-Bit Tiered Compilers");
    if (flag_was_given(FLAG_MaxDirectMemorySize))
        options_set_property("sun.nio.MaxDirectMemorySize", flag_to_text(FLAG_MaxDirectMemorySize));
    if (flag_was_given(FLAG_AutoBoxCacheMax))
        options_set_property("java.lang.Integer.IntegerCache.high", flag_to_text(FLAG_AutoBoxCacheMax));
}

/* Servers count on it: the usual soft limit is only 1024. */
static void raise_file_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

/* These hold for every option, wherever they stand among them. */
static void apply_early_flags(const OptionWords *words)
{
    static const char early[] =
        "IgnoreUnrecognizedVMOptions PrintVMOptions PrintWarnings DisplayVMOutputToStderr "
        "DisplayVMOutputToStdout";
    VECTOR_EACH (word, *words) {
        const char *setting = text_after(word->text, "-XX:+") ?: text_after(word->text, "-XX:-");
        if (setting && text_lists(early, ' ', setting))
            flag_set(flag_named(setting), setting[-1] == '+' ? "true" : "false", word->origin);
    }
}

static bool is_from_launcher(const char *text)
{
    return text_after(text, "-Djava.class.path") || text_after(text, "-Dsun.java.command") ||
           text_after(text, "-Dsun.java.launcher");
}

static bool apply_old_gc_logging(OptionParser *parser)
{
    if (flags.PrintGC)
        log_line(LOG_GC, LOG_WARNING, "-XX:+PrintGC is deprecated. Will use -Xlog:gc instead.");
    if (flags.PrintGCDetails)
        log_line(LOG_GC, LOG_WARNING, "-XX:+PrintGCDetails is deprecated. Will use -Xlog:gc* instead.");
    if (!flags.PrintGC && !flags.PrintGCDetails && !parser->gc_log)
        return true;
    return option_parser_apply_log(
        parser, (LogSetting){.selections = flags.PrintGCDetails ? "gc*" : "gc", .output = parser->gc_log});
}

/* On 17, -Djava.compiler=NONE means -Xint. But old debugging scripts pass it along with -Xdebug, and HotSpot
 * then compiles all the same. */
static void apply_compiler_property(const OptionParser *parser)
{
    const char *compiler = options_property("java.compiler");
    bool asks_for_none = compiler && (!*compiler || strcasecmp(compiler, "NONE") == 0);
    if (compiler && library_release >= 21) {
        options_warn("The java.compiler system property is obsolete and no longer supported%s",
                     asks_for_none ? ", use -Xint" : ".");
    } else if (asks_for_none && !parser->has_debug) {
        flags.UseCompiler = false;
        flags.UseInterpreter = true;
    }
}

static bool check_stack_size(void)
{
    if (flags.ThreadStackSize == 0 || flags.ThreadStackSize >= SMALLEST_STACK_KILOBYTES)
        return true;
    console_print("\nThe Java thread stack size specified is too small. Specify at least %dk\n",
                  SMALLEST_STACK_KILOBYTES);
    return false;
}

[[noreturn]] static void print_initial_flags(void)
{
    FILE *out = console_stream();
    flags_reset();
    flags_print_all(out);
    exit(EXIT_SUCCESS);
}

bool options_parse(const char *java_home, const char *const *arguments, size_t count, bool forgiving)
{
    options.java_home = java_home;
    set_overridable_properties();
    OptionWords words = {0};
    bool valid = option_parser_gather_words(&words, arguments, count);
    apply_early_flags(&words);

    OptionParser parser = {.forgiving = forgiving || flags.IgnoreUnrecognizedVMOptions,
                           .settings_file = option_parser_settings_file(&words)};
    for (uint32_t i = 0; valid && i < words.count; i++) {
        parser.word = words.at[i];
        valid = option_parser_apply(&parser);
        if (!is_from_launcher(parser.word.text))
            VECTOR_PUSH(options.arguments, parser.word.text);
    }
    VECTOR_FREE(words);
    valid = valid && apply_old_gc_logging(&parser) && option_parser_settle_aot(&parser);
    report_without_effect(&parser);

    apply_compiler_property(&parser);
    valid = valid && ergonomics_apply();
    if (valid && flags.PrintFlagsInitial)
        print_initial_flags();
    if (flags.ManagementServer)
        option_parser_ask_for_management_agent();
    if (flags.StartFlightRecording || flags.FlightRecorderOptions)
        option_parser_add_numbered_property("jdk.module.addmods", "jdk.jfr");
    if (flags.MaxFDLimit)
        raise_file_limit();
    set_fixed_properties();
    return valid && check_stack_size();
}

void options_reset(void)
{
    flags_reset();
    options = (Options){0};
    log_configure("disable");
    log_configure("all=warning");
}
