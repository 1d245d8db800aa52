/* base/method_pattern.h: the methods that an option names, in any of HotSpot's spellings:
 *
 *   java.lang.String::indexOf
 *   java/lang/String.indexOf
 *   java/lang/String,indexOf
 *   java/lang/String indexOf
 *
 * A star in either name stands for any text. A descriptor, or the start of one, may follow.
 */
#pragma once

/* Its texts are never freed. */
typedef struct MethodPattern {
    const char *class; /* with slashes */
    const char *method;
    const char *descriptor; /* a prefix of it */
} MethodPattern;

/* Takes the next of the words that blanks and commas divide, in place. At the end it is empty. */
char *method_pattern_next_word(char **rest);

/* Takes a pattern off the front of `rest`. False if there is none. */
bool method_pattern_parse(char **rest, MethodPattern *pattern);

/* An entry of -XX:CompileOnly, which may leave out either name. */
MethodPattern method_pattern_parse_abridged(const char *text);

bool method_pattern_matches(const MethodPattern *pattern, const char *class, const char *method,
                            const char *descriptor);
