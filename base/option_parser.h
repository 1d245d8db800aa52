/* base/option_parser.h: what the three steps of options_parse share.
 *
 *   option_sources.c   gathers words from the environment, the arguments and files
 *   option_spellings.c applies each word, but for those that start with -XX:
 *   option_flags.c     applies those
 *
 * A function that returns false has said why.
 */
#pragma once
#include "base/console.h"
#include "base/flags.h"
#include "base/log.h"
#include "base/options.h"

#include <stdio.h>

typedef struct OptionWord {
    const char *text;
    FlagOrigin origin;
} OptionWord;

typedef VECTOR(OptionWord) OptionWords;

typedef struct OptionParser {
    OptionWord word; /* the one being applied */
    bool forgiving;  /* of options that it does not know */
    VECTOR(const char *) without_effect;
    const char *settings_file; /* the -XX:Flags that was read */
    const char *gc_log;        /* -Xloggc */
    const char *sharing;       /* what followed -Xshare: */
    bool has_debug;            /* -Xdebug */
} OptionParser;

/* In the order in which they apply, so that the last wins. The texts are copies that are never freed. */
bool option_parser_gather_words(OptionWords *words, const char *const *arguments, size_t count);
/* The file that the last -XX:Flags outside such a file names, or NULL. */
const char *option_parser_settings_file(const OptionWords *words);

bool option_parser_apply(OptionParser *parser);
bool option_parser_apply_flag(OptionParser *parser, const char *text);
bool option_parser_apply_log(OptionParser *parser, LogSetting setting);
/* Once every word has been applied: fills in aot_options. */
bool option_parser_settle_aot(OptionParser *parser);

/* Sets the first of name.0, name.1, ... that is free. */
void option_parser_add_numbered_property(const char *name, const char *value);
void option_parser_ask_for_management_agent(void);
void option_parser_note_without_effect(OptionParser *parser, const char *name);

#define OPTION_REFUSE(format, ...) \
    (fprintf(console_warning_stream(), format "\n" __VA_OPT__(, ) __VA_ARGS__), false)
