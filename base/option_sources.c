#include "base/option_parser.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>

typedef struct OptionSource {
    const char *kind; /* for messages */
    FlagOrigin origin;
    const char *prefix; /* put before each word */
    bool is_file;       /* may have comments, and may not name another file */
} OptionSource;

static bool add_word(OptionWords *words, const OptionSource *source, const char *text);

static char *skip_blanks(char *text, bool comments)
{
    for (;; text += strcspn(text, "\r\n")) {
        while (isspace((unsigned char)*text))
            text++;
        if (!comments || *text != '#')
            return text;
    }
}

/* Blanks divide words, but not between quotes of either kind. Overwrites `text`. */
static bool add_words(OptionWords *words, const OptionSource *source, const char *name, char *text)
{
    while (*(text = skip_blanks(text, source->is_file))) {
        char *word = text;
        char *end = text;
        char quote = '\0';
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                *end++ = *text;
        }
        if (quote)
            return OPTION_REFUSE("Unmatched quote in %s", name);
        text += *text != '\0';
        *end = '\0';
        /* HotSpot allows it, but two stray apostrophes would swallow the options between them. */
        if (source->is_file && strpbrk(word, "\r\n"))
            options_warn("In %s, a quote joins several lines into the option that starts: %.*s", name,
                         (int)strcspn(word, "\r\n"), word);
        if (!add_word(words, source, word))
            return false;
    }
    return true;
}

char *options_read_file(const char *kind, const char *path)
{
    OWNED char *text = text_read_file(path);
    if (text)
        return text_copy(text_after(text, "\xef\xbb\xbf") ?: text);
    if (errno == EILSEQ)
        fprintf(console_warning_stream(),
                "The %s file '%s' has a NUL byte. If it is in UTF-16, save it as UTF-8.\n", kind, path);
    else
        fprintf(console_warning_stream(), "Could not open %s file '%s': %s\n", kind, path, strerror(errno));
    return NULL;
}

static bool add_file(OptionWords *words, const OptionSource *source, const char *path)
{
    OWNED char *text = options_read_file(source->kind, path);
    return text && add_words(words, source, path, text);
}

static bool add_word(OptionWords *words, const OptionSource *source, const char *text)
{
    const char *path = text_after(text, "-XX:VMOptionsFile=");
    if (path && source->is_file)
        return OPTION_REFUSE("A VM options file may not refer to a VM options file: %s", text);
    if (path)
        return add_file(words, &(OptionSource){"options", source->origin, "", true}, path);
    VECTOR_PUSH(*words, (OptionWord){text_format("%s%s", source->prefix, text), source->origin});
    return true;
}

static bool add_variable(OptionWords *words, const char *name)
{
    const char *value = secure_getenv(name);
    if (!value)
        return true;
    fprintf(console_warning_stream(), "Picked up %s: %s\n", name, value);
    OWNED char *text = text_copy(value);
    return add_words(words, &(OptionSource){"variable", FLAG_FROM_ENVIRONMENT, "", false}, name, text);
}

const char *option_parser_settings_file(const OptionWords *words)
{
    const char *path = NULL;
    VECTOR_EACH (word, *words)
        if (word->origin != FLAG_FROM_FILE)
            path = text_after(word->text, "-XX:Flags=") ?: path;
    return path;
}

/* That file has bare settings, such as +UseG1GC, which all else overrides. */
static bool prepend_settings(OptionWords *words)
{
    const char *path = option_parser_settings_file(words);
    if (!path)
        return true;
    OptionWords given = *words;
    *words = (OptionWords){0};
    bool read = add_file(words, &(OptionSource){"settings", FLAG_FROM_FILE, "-XX:", true}, path);
    VECTOR_EACH (word, given)
        VECTOR_PUSH(*words, *word);
    VECTOR_FREE(given);
    return read;
}

bool option_parser_gather_words(OptionWords *words, const char *const *arguments, size_t count)
{
    if (!add_variable(words, "JAVA_TOOL_OPTIONS"))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_word(words, &(OptionSource){"arguments", FLAG_FROM_COMMAND_LINE, "", false}, arguments[i]))
            return false;
    return add_variable(words, "_JAVA_OPTIONS") && prepend_settings(words);
}
