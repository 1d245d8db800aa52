#include "base/option_parser.h"

#include "base/log.h"
#include "base/machine.h"
#include "base/release.h"
#include "base/text.h"

#include <inttypes.h>

/* Options that are another way to set flags. */
static const struct {
    const char *spellings;
    FlagId flag;
    bool value;
} synonyms[] = {
    {"-Xint", FLAG_UseCompiler, false},
    {"-Xmixed -Xcomp", FLAG_UseCompiler, true},
    {"-Xint -Xmixed", FLAG_UseInterpreter, true},
    {"-Xcomp", FLAG_UseInterpreter, false},
    {"-Xbatch", FLAG_BackgroundCompilation, false},
    {"-Xrs", FLAG_ReduceSignalUsage, true},
    {"-Xnoclassgc", FLAG_ClassUnloading, false},
    {"-Xcheck:jni", FLAG_CheckJNICalls, true},
    {"-Xverify -Xverify:all -Xfuture", FLAG_BytecodeVerificationLocal, true},
    {"-Xverify:remote -Xverify:none", FLAG_BytecodeVerificationLocal, false},
    {"-Xverify -Xverify:all -Xfuture -Xverify:remote", FLAG_BytecodeVerificationRemote, true},
    {"-Xverify:none", FLAG_BytecodeVerificationRemote, false},
};

static bool apply_synonyms(const OptionParser *parser)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (text_lists(synonyms[i].spellings, ' ', parser->word.text))
            found = flag_set(synonyms[i].flag, synonyms[i].value ? "true" : "false", parser->word.origin);
    if (text_equals(parser->word.text, "-Xverify:none"))
        options_warn(
            "Options -Xverify:none and -noverify were deprecated in JDK 13 and will likely be removed in "
            "a future release.");
    return found;
}

/* Options that the library's module system reads as properties. */
static const struct {
    const char *prefix;
    const char *property;
    bool repeats;
    int since; /* the first release that has it */
} module_options[] = {
    {"--add-modules=", "jdk.module.addmods", true, 17},
    {"--add-exports=", "jdk.module.addexports", true, 17},
    {"--add-opens=", "jdk.module.addopens", true, 17},
    {"--add-reads=", "jdk.module.addreads", true, 17},
    {"--patch-module=", "jdk.module.patch", true, 17},
    {"--enable-native-access=", "jdk.module.enable.native.access", true, 17},
    {"--module-path=", "jdk.module.path", false, 17},
    {"--upgrade-module-path=", "jdk.module.upgrade.path", false, 17},
    {"--limit-modules=", "jdk.module.limitmods", false, 17},
    {"--illegal-native-access=", "jdk.module.illegal.native.access", false, 25},
};

static bool apply_module_option(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *value = text_after(text, module_options[i].prefix);
        if (value && library_release >= module_options[i].since) {
            (module_options[i].repeats ? option_parser_add_numbered_property
                                       : options_set_property)(module_options[i].property, value);
            return true;
        }
    }
    return false;
}

static bool is_module_property(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *rest = text_after(key, module_options[i].property);
        if (rest && (!*rest || *rest == '.') && library_release >= module_options[i].since)
            return true;
    }
    return false;
}

/* Divides "name=value" into a copy of the name and the value, which is NULL if there is none. */
static Property split_at_equals(const char *text)
{
    char *value = text_copy(text);
    const char *name = strsep(&value, "=");
    return (Property){name, value};
}

void option_parser_ask_for_management_agent(void)
{
    if (!options.management_agent)
        apply_module_option("--add-modules=jdk.management.agent");
    options.management_agent = true;
}

static bool set_property(OptionParser *parser, const char *text)
{
    Property property = split_at_equals(text);
    const char *value = property.value ?: "";
    if (*value && text_equals(property.key, "java.ext.dirs"))
        return OPTION_REFUSE("%s is not supported.  Use -classpath instead.", parser->word.text);
    if (*value && text_equals(property.key, "java.endorsed.dirs"))
        return OPTION_REFUSE("%s is not supported. Use --upgrade-module-path instead.", parser->word.text);
    if (is_module_property(property.key))
        options_warn("Ignoring %s: its name is reserved for internal use.", parser->word.text);
    else if (text_equals(property.key, "sun.boot.library.path"))
        options_set_property(property.key, text_format("%s:%s", options_property(property.key), value));
    else
        options_set_property(property.key, value);
    if (text_after(property.key, "com.sun.management"))
        option_parser_ask_for_management_agent();
    return true;
}

static bool patch_module(OptionParser *parser, const char *text)
{
    Property patch = split_at_equals(text);
    if (!patch.value)
        return OPTION_REFUSE("Missing '=' in --patch-module specification");
    /* The library checks the other modules, but classes of java.base are loaded before it can. */
    VECTOR_EACH (earlier, options.patches)
        if (text_equals(earlier->module, "java.base") && text_equals(patch.key, "java.base"))
            options_abort_start("Cannot specify java.base more than once to --patch-module");
    VECTOR_PUSH(options.patches, (ModulePatch){patch.key, patch.value});
    return apply_module_option(parser->word.text);
}

static bool append_boot_path(OptionParser *, const char *path)
{
    options.boot_append = options.boot_append ? text_format("%s:%s", options.boot_append, path) : path;
    options_set_property("jdk.boot.class.path.append", options.boot_append);
    return true;
}

static bool refuse_boot_path(OptionParser *parser, const char *)
{
    const char *text = parser->word.text;
    return OPTION_REFUSE("%.*s is no longer a supported option.", (int)strcspn(text, ":"), text);
}

static bool add_agent(OptionParser *parser, const char *text)
{
    Property agent = split_at_equals(text);
    VECTOR_PUSH(options.agents,
                (Agent){agent.key, agent.value, text_after(parser->word.text, "-agentpath:") != NULL});
    return true;
}

static bool add_old_agent(OptionParser *, const char *text)
{
    char *agent_options = text_copy(text);
    const char *library = strsep(&agent_options, ":");
    VECTOR_PUSH(options.agents, (Agent){library, agent_options, false});
    return true;
}

static bool add_java_agent(OptionParser *, const char *text)
{
    VECTOR_PUSH(options.agents, (Agent){"instrument", text, false});
    return apply_module_option("--add-modules=java.instrument");
}

static bool enable_preview(OptionParser *, const char *)
{
    options.enable_preview = true;
    return true;
}

static bool set_finalization(OptionParser *, const char *state)
{
    options.disable_finalization = text_equals(state, "disabled");
    return text_lists("enabled disabled", ' ', state) ||
           OPTION_REFUSE("Invalid finalization value '%s', must be 'disabled' or 'enabled'.", state);
}

static bool set_unsafe_memory_access(OptionParser *, const char *mode)
{
    options_set_property("sun.misc.unsafe.memory.access", mode);
    return text_lists("allow warn debug deny", ' ', mode) ||
           OPTION_REFUSE("Value specified to --sun-misc-unsafe-memory-access not recognized: '%s'", mode);
}

static bool asks_to_enable(const OptionParser *parser)
{
    return parser->word.text[1] == 'e';
}

static bool set_assertions(OptionParser *parser, const char *name)
{
    if (!*name) {
        options.user_assertions = asks_to_enable(parser);
        return true;
    }
    char *copy = text_copy(name);
    size_t stem = strlen(copy) - MIN(strlen(copy), strlen("..."));
    bool is_package = text_equals(copy + stem, "...");
    if (is_package)
        copy[stem] = '\0';
    VECTOR_PUSH(options.assertions, (AssertionDirective){copy, is_package, asks_to_enable(parser)});
    return true;
}

static bool set_system_assertions(OptionParser *parser, const char *)
{
    options.system_assertions = asks_to_enable(parser);
    return true;
}

static bool set_size(const OptionParser *parser, FlagId flag, const char *size, const char *what)
{
    return flag_set(flag, size, parser->word.origin) ||
           OPTION_REFUSE("Invalid %s: %s", what, parser->word.text);
}

static bool set_largest_heap(OptionParser *parser, const char *size)
{
    /* Zero would mean the default. */
    return set_size(parser, FLAG_MaxHeapSize, size, "maximum heap size") &&
           (flags.MaxHeapSize || OPTION_REFUSE("Invalid maximum heap size: %s", parser->word.text));
}

static bool set_initial_heap(OptionParser *parser, const char *size)
{
    return set_size(parser, FLAG_InitialHeapSize, size, "initial heap size") &&
           set_size(parser, FLAG_MinHeapSize, size, "initial heap size");
}

static bool set_young_size(OptionParser *parser, const char *size)
{
    return set_size(parser, FLAG_NewSize, size, "initial young generation size") &&
           set_size(parser, FLAG_MaxNewSize, size, "initial young generation size");
}

static bool set_code_size(OptionParser *parser, const char *size)
{
    return set_size(parser, FLAG_ReservedCodeCacheSize, size, "maximum code cache size");
}

static bool set_stack_size(OptionParser *parser, const char *size)
{
    uint64_t bytes;
    OWNED char *kilobytes =
        text_parse_size(size, &bytes) ? text_format("%" PRIu64, bytes / KB + (bytes % KB != 0)) : NULL;
    return set_size(parser, FLAG_ThreadStackSize, kilobytes ?: "", "thread stack size");
}

/* -Xminf0.4 and -Xmaxf0.7 */
static bool set_free_ratio(OptionParser *parser, const char *fraction)
{
    FlagId flag = text_after(parser->word.text, "-Xminf") ? FLAG_MinHeapFreeRatio : FLAG_MaxHeapFreeRatio;
    long double value;
    bool valid = flag_parse(FLAG_TYPE_DOUBLE, fraction, &value);
    OWNED char *percent = text_format("%.0Lf", value * 100);
    return set_size(parser, flag, valid ? percent : "", "heap free percentage");
}

bool option_parser_apply_log(OptionParser *parser, LogSetting setting)
{
    LogOutcome outcome = log_change(setting);
    OWNED char *refusal = outcome.refusal;
    OWNED char *ignored = outcome.ignored;
    if (refusal)
        log_line(LOG_LOGGING, LOG_ERROR, "%s", refusal);
    if (ignored) {
        OWNED char *name = text_format("-Xlog:%s", ignored);
        option_parser_note_without_effect(parser, name);
    }
    return !refusal;
}

static bool set_log(OptionParser *parser, const char *text)
{
    if (text_equals(text, "help")) {
        log_print_help();
        exit(EXIT_SUCCESS);
    }
    if (text_equals(text, "disable"))
        return log_configure(text);
    OWNED char *copy = text_copy(text);
    LogSetting setting;
    if (!log_split_setting(copy, &setting))
        return OPTION_REFUSE("Unmatched quote in %s", parser->word.text);
    return option_parser_apply_log(parser, setting) ||
           OPTION_REFUSE("Invalid -Xlog option '%s', see error log for details.", parser->word.text);
}

static bool set_gc_log(OptionParser *parser, const char *path)
{
    log_line(LOG_GC, LOG_WARNING, "-Xloggc is deprecated. Will use -Xlog:gc:%s instead.", path);
    parser->gc_log = path;
    return true;
}

static bool note_without_effect(OptionParser *parser, const char *)
{
    option_parser_note_without_effect(parser, parser->word.text);
    return true;
}

static bool set_verbose(OptionParser *parser, const char *what)
{
    if (!*what || text_equals(what, "class"))
        return log_configure("class+load,class+unload");
    return text_equals(what, "gc") ? log_configure("gc") : note_without_effect(parser, what);
}

static bool note_debug(OptionParser *parser, const char *)
{
    parser->has_debug = true;
    return true;
}

static bool print_version(OptionParser *, const char *)
{
    printf("%s %s for linux-%s, built with clang %s\n", VM_NAME, KILN_VERSION, MACHINE_NAME,
           __clang_version__);
    exit(EXIT_SUCCESS);
}

static bool set_sharing(OptionParser *parser, const char *)
{
    parser->sharing = text_after(parser->word.text, "-Xshare:");
    return true;
}

static bool warn_removed(OptionParser *parser, const char *)
{
    options_warn("Ignoring option %s; support was removed in %s", parser->word.text,
                 text_equals(parser->word.text, "-Xprof") ? "10.0" : "17.0");
    return true;
}

static bool accept_silently(OptionParser *, const char *)
{
    return true;
}

/* The first match applies. A spelling that ends in a star is a prefix, and `apply` gets what follows it. */
static const struct {
    const char *spellings;
    bool (*apply)(OptionParser *parser, const char *value);
    int since; /* the first release that has it */
} actions[] = {
    {"-D*", set_property, 17},
    {"-Xmx* -XX:MaxHeapSize=*", set_largest_heap, 17},
    {"-XX:*", option_parser_apply_flag, 17},
    {"-Xms*", set_initial_heap, 17},
    {"-Xmn*", set_young_size, 17},
    {"-Xss*", set_stack_size, 17},
    {"-Xminf* -Xmaxf*", set_free_ratio, 17},
    {"-Xmaxjitcodesize*", set_code_size, 17},
    {"-ea -ea:* -da -da:* -enableassertions -enableassertions:* -disableassertions -disableassertions:*",
     set_assertions, 17},
    {"-esa -dsa -enablesystemassertions -disablesystemassertions", set_system_assertions, 17},
    {"--enable-preview", enable_preview, 17},
    {"--finalization=*", set_finalization, 21},
    {"--sun-misc-unsafe-memory-access=*", set_unsafe_memory_access, 25},
    {"--patch-module=*", patch_module, 17},
    {"-Xbootclasspath/a:*", append_boot_path, 17},
    {"-Xbootclasspath:* -Xbootclasspath/p:*", refuse_boot_path, 17},
    {"-javaagent:*", add_java_agent, 17},
    {"-agentlib:* -agentpath:*", add_agent, 17},
    {"-Xrun*", add_old_agent, 17},
    {"-Xlog:async", note_without_effect, 17},
    {"-Xlog:async:drop -Xlog:async:stall", note_without_effect, 25},
    {"-Xlog -Xlog:*", set_log, 17},
    {"-Xloggc:*", set_gc_log, 17},
    {"-verbose -verbose:*", set_verbose, 17},
    {"-Xinternalversion", print_version, 17},
    {"-Xshare:off -Xshare:auto -Xshare:on -Xshare:dump", set_sharing, 17},
    {"--illegal-access=* -Xprof", warn_removed, 17},
    {"-Xnoagent", accept_silently, 17},
    {"-Xdebug", note_debug, 17},
};

/* The value that `text` gives to the first of `spellings` that it matches, or NULL. */
static const char *match(const char *spellings, const char *text)
{
    for (; *spellings; spellings += strspn(spellings, " *")) {
        size_t length = strcspn(spellings, " *");
        if (strncmp(spellings, text, length) == 0 && (spellings[length] == '*' || !text[length]))
            return text + length;
        spellings += length;
    }
    return NULL;
}

bool option_parser_apply(OptionParser *parser)
{
    const char *text = parser->word.text;
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        const char *value = match(actions[i].spellings, text);
        if (value && library_release >= actions[i].since)
            return actions[i].apply(parser, value);
    }
    if (apply_synonyms(parser) || apply_module_option(text))
        return true;
    /* The flag skips any unknown option: scripts rely on it to pass those of a later Java. JNI's
     * ignoreUnrecognized skips only those that start with -X or an underscore. */
    if (flags.IgnoreUnrecognizedVMOptions ||
        (parser->forgiving && (text_after(text, "-X") || text_after(text, "_"))))
        return true;
    return OPTION_REFUSE("Unrecognized option: %s", text);
}
