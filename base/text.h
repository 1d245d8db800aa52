/* base/text.h: zero-terminated text. Whoever receives a `char *` frees it. */
#pragma once
#include "base/basics.h"

#include <stdlib.h>
#include <string.h>

static inline void free_owned(void *variable)
{
    free(*(void **)variable);
}

/* Frees a pointer variable when its block ends. */
#define OWNED __attribute__((cleanup(free_owned)))

static inline bool text_equals(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* What follows `prefix`, or NULL if `text` does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *text_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
char *text_copy(const char *text);
char *text_join(const char *const *texts, size_t count, const char *separator);
/* Every occurrence of `old`, which is not empty. */
char *text_replace(const char *text, const char *old, const char *replacement);
/* The same for one character, in place. Neither is zero. */
void text_replace_char(char *text, char old, char replacement);

/* Puts the process id for each %p, as the names of files and the commands in options have it. */
char *text_with_process_id(const char *text);

/* Whether `word` is one of those that `separator` divides `list` into. */
bool text_lists(const char *list, char separator, const char *word);

/* Decimal or 0x digits, then perhaps k, m, g or t in either case. False if it is not that, or too large. */
bool text_parse_size(const char *text, uint64_t *size);

/* The fewest characters to insert, delete or replace to turn one into the other, ignoring case. */
size_t text_distance(const char *a, const char *b);

/* NULL, with errno set, if the file cannot be read: to EILSEQ if it has a NUL, which would end the text
 * early. */
char *text_read_file(const char *path);
