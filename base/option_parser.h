/* base/option_parser.h: what the three steps of options_parse share.
 *
 *   option_sources.c   gathers words from the environment, the arguments and files
 *   option_spellings.c applies each word, but for those that start with -XX:
 *   option_flags.c     applies those
 *
 * A function that returns false has said why.
 */
#pragma once
#include "base/flags.h"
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
    const char *gc_log; /* -Xloggc */
    bool has_debug;     /* -Xdebug */
} OptionParser;

/* In the order in which they apply, so that the last wins. The texts are copies that are never freed. */
bool option_words_gather(OptionWords *words, const char *const *arguments, size_t count);

bool option_apply(OptionParser *parser);
bool option_apply_flag(OptionParser *parser, const char *text);

/* Sets the first of name.0, name.1, ... that is free. */
void option_add_numbered_property(const char *name, const char *value);
void option_note_without_effect(OptionParser *parser, const char *name);
void option_warn(const char *format, ...) PRINTF_LIKE(1, 2);

#define OPTION_REFUSE(format, ...) (fprintf(stderr, format "\n" __VA_OPT__(, ) __VA_ARGS__), false)
