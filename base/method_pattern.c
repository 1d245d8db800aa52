#include "base/method_pattern.h"

#include "base/text.h"

#include <fnmatch.h>

#define SEPARATORS ", \t"

char *method_pattern_next_word(char **rest)
{
    char *word = *rest + strspn(*rest, SEPARATORS);
    char *end = word + strcspn(word, SEPARATORS);
    *rest = end + strspn(end, SEPARATORS);
    *end = '\0';
    return word;
}

static const char *copy_with_slashes(const char *text)
{
    char *copy = text_copy(text);
    text_replace_char(copy, '.', '/');
    return copy;
}

/* Ends `word` after the class, and returns the method, or NULL if the word has only one name. */
static char *cut_method(char *word)
{
    char *colons = strstr(word, "::");
    char *end = colons ?: strrchr(word, '.');
    if (!end)
        return NULL;
    *end = '\0';
    return end + (colons ? 2 : 1);
}

/* The descriptor is part of the method's word, or else the next word. */
static const char *cut_descriptor(char *word, char **rest)
{
    char *start = strchr(word, '(');
    if (!start)
        return **rest == '(' ? copy_with_slashes(method_pattern_next_word(rest)) : "";
    const char *descriptor = copy_with_slashes(start);
    *start = '\0';
    return descriptor;
}

bool method_pattern_parse(char **rest, MethodPattern *pattern)
{
    char *class = method_pattern_next_word(rest);
    const char *descriptor = cut_descriptor(class, rest);
    char *method = cut_method(class);
    if (!method && !*descriptor) {
        method = method_pattern_next_word(rest);
        descriptor = cut_descriptor(method, rest);
    }
    if (!*class || !method || !*method || strchr(descriptor, '*'))
        return false;
    *pattern = (MethodPattern){copy_with_slashes(class), text_copy(method), descriptor};
    return true;
}

MethodPattern method_pattern_parse_abridged(const char *text)
{
    OWNED char *class = text_copy(text);
    const char *descriptor = cut_descriptor(class, &(char *){""});
    const char *method = cut_method(class);
    return (MethodPattern){*class ? copy_with_slashes(class) : "*",
                           method && *method ? text_copy(method) : "*", descriptor};
}

/* The compiler asks about every call, and the start of a name rules out most far faster than fnmatch. */
static bool name_matches(const char *pattern, const char *name)
{
    while (*pattern && *pattern == *name && *pattern != '*')
        pattern++, name++;
    return *pattern == '*' ? fnmatch(pattern, name, FNM_NOESCAPE) == 0 : *pattern == *name;
}

bool method_pattern_matches(const MethodPattern *pattern, const char *class, const char *method,
                            const char *descriptor)
{
    return name_matches(pattern->method, method) && name_matches(pattern->class, class) &&
           text_after(descriptor, pattern->descriptor);
}
