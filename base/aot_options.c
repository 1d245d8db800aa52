/* HotSpot refuses some mixtures of these options that have a plain meaning in Kiln, such as using one cache
 * while training another. Only those that have none are refused here. */
#include "base/aot_options.h"

#include "base/option_parser.h"
#include "base/text.h"

AotOptions aot_options;

static const char *path_or_null(const char *text)
{
    return text && *text ? text : NULL;
}

static const char *with_process_id(const char *path)
{
    OWNED char *pattern = path ? text_replace(path, "%p", "pid%p") : NULL;
    return pattern ? text_with_process_id(pattern) : NULL;
}

static bool check_given(FlagId flag, const char *value)
{
    return !flag_was_given(flag) || path_or_null(value) ||
           OPTION_REFUSE("-XX:%s needs a value", flag_info[flag].name);
}

static bool is_mode(const char *mode)
{
    return text_equals(flags.AOTMode ?: "auto", mode);
}

static bool is_sharing(const OptionParser *parser, const char *mode)
{
    return text_equals(parser->sharing ?: "auto", mode);
}

/* The second of HotSpot's two steps. The first has done all the work, so this checks and copies its file. */
static bool settle_creation(void)
{
    if (!flags.AOTConfiguration)
        return OPTION_REFUSE(
            "-XX:AOTMode=create needs the -XX:AOTConfiguration that -XX:AOTMode=record wrote");
    if (!flags.AOTCache == !flags.AOTCacheOutput)
        return OPTION_REFUSE("-XX:AOTMode=create needs either -XX:AOTCache or -XX:AOTCacheOutput");
    aot_options = (AotOptions){.input = flags.AOTConfiguration,
                               .strictness = AOT_INSIST,
                               .output = flags.AOTCache ?: with_process_id(flags.AOTCacheOutput),
                               .needs_output = true,
                               .skips_program = true};
    return true;
}

/* Kiln's top cache holds all that its base did, so one of the two is enough. */
static bool settle_input(const OptionParser *parser)
{
    const char *archives = path_or_null(flags.SharedArchiveFile);
    if (archives && flags.AOTCache)
        return OPTION_REFUSE("-XX:AOTCache and -XX:SharedArchiveFile both name a cache: give only one");
    aot_options.input = archives ?: flags.AOTCache;
    const char *colon = archives ? strchr(archives, ':') : NULL;
    if (colon) {
        if (strchr(colon + 1, ':'))
            return OPTION_REFUSE("-XX:SharedArchiveFile takes at most two files, as BASE:TOP");
        const char *base = path_or_null(text_format("%.*s", (int)(colon - archives), archives));
        aot_options.input = path_or_null(colon + 1) ?: base;
        aot_options.base_input = colon[1] ? base : NULL;
    }
    aot_options.strictness = is_mode("on")              ? AOT_INSIST
                             : is_sharing(parser, "on") ? AOT_INSIST_IF_KILNS
                                                        : AOT_WARN;
    return true;
}

static bool settle_recording(OptionParser *parser)
{
    if (is_mode("record") && !flags.AOTCacheOutput && !flags.AOTConfiguration)
        return OPTION_REFUSE("-XX:AOTMode=record needs -XX:AOTCacheOutput or -XX:AOTConfiguration");
    if (flags.AOTConfiguration && !is_mode("record") && !(is_mode("auto") && flags.AOTCacheOutput))
        return OPTION_REFUSE("-XX:AOTConfiguration goes only with -XX:AOTMode=record or -XX:AOTMode=create");
    if (is_mode("on")) {
        if (flags.AOTCacheOutput)
            option_parser_note_without_effect(parser, "AOTCacheOutput");
        return true;
    }
    aot_options.output = with_process_id(flags.AOTCacheOutput ?: flags.AOTConfiguration);
    aot_options.configuration = flags.AOTCacheOutput ? with_process_id(flags.AOTConfiguration) : NULL;
    aot_options.needs_output = aot_options.output != NULL;
    return true;
}

static bool settle_archiving(const OptionParser *parser)
{
    const char *at_exit = path_or_null(flags.ArchiveClassesAtExit);
    bool has_archive = aot_options.input && !flags.AOTCache;
    aot_options.skips_program = is_sharing(parser, "dump");
    aot_options.refreshes_input = has_archive && (flags.AutoCreateSharedArchive || aot_options.skips_program);
    if (flags.AutoCreateSharedArchive && !has_archive)
        return OPTION_REFUSE("-XX:+AutoCreateSharedArchive needs -XX:SharedArchiveFile");
    if (!!aot_options.output + !!at_exit + aot_options.refreshes_input > 1)
        return OPTION_REFUSE("Only one option may ask for a cache to be written, out of -XX:AOTCacheOutput, "
                             "-XX:ArchiveClassesAtExit, -XX:+AutoCreateSharedArchive and -Xshare:dump");
    if (aot_options.refreshes_input) {
        aot_options.output = aot_options.input;
        aot_options.strictness = AOT_WARN;
    } else if (at_exit) {
        aot_options.output = at_exit;
    }
    if (aot_options.skips_program)
        options_warn("-Xshare:dump runs no program, so it has nothing to keep: train with "
                     "-XX:ArchiveClassesAtExit or -XX:AOTCacheOutput.");
    return true;
}

bool option_parser_settle_aot(OptionParser *parser)
{
    aot_options = (AotOptions){0};
    if (!check_given(FLAG_AOTCache, flags.AOTCache) ||
        !check_given(FLAG_AOTCacheOutput, flags.AOTCacheOutput) ||
        !check_given(FLAG_AOTConfiguration, flags.AOTConfiguration) ||
        !check_given(FLAG_AOTMode, flags.AOTMode))
        return false;
    if (flags.AOTMode && !text_lists("off record create auto on", ' ', flags.AOTMode))
        return OPTION_REFUSE("Unrecognized value %s for AOTMode: use off, record, create, auto or on",
                             flags.AOTMode);
    if (is_mode("off"))
        return true;
    if (is_mode("create"))
        return settle_creation();
    if (is_sharing(parser, "off")) {
        if (flags.AOTCache || flags.AOTCacheOutput || flags.AOTConfiguration)
            return OPTION_REFUSE("-Xshare:off rules out the AOT cache that other options ask for; "
                                 "-XX:AOTMode=off overrides those");
        if (flags.ArchiveClassesAtExit)
            option_parser_note_without_effect(parser, "ArchiveClassesAtExit");
        return true;
    }
    if (!settle_input(parser) || !settle_recording(parser) || !settle_archiving(parser))
        return false;
    aot_options.trains_on_demand = flags.RecordDynamicDumpInfo;
    return true;
}
