#include "base/text.h"
#include "base/c_heap.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

char *text_vformat(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        FATAL("out of native memory for a message");
    return text;
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *text_copy(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(c_heap_resize(NULL, size, 1), text, size);
}

char *text_join(const char *const *texts, size_t count, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(texts[i]) + strlen(separator);
    char *joined = c_heap_allocate(size, 1);
    char *end = joined;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), texts[i]);
    return joined;
}

char *text_replace(const char *text, const char *old, const char *replacement)
{
    size_t count = 0;
    for (const char *rest = text; (rest = strstr(rest, old)); rest += strlen(old))
        count++;
    char *result = c_heap_allocate(strlen(text) + count * strlen(replacement) + 1, 1);
    char *end = result;
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        end = stpcpy(mempcpy(end, text, (size_t)(found - text)), replacement);
    stpcpy(end, text);
    return result;
}

void text_replace_char(char *text, char old, char replacement)
{
    for (char *found = text; (found = strchr(found, old));)
        *found++ = replacement;
}

char *text_with_process_id(const char *text)
{
    OWNED char *process = text_format("%d", getpid());
    return text_replace(text, "%p", process);
}

bool text_lists(const char *list, char separator, const char *word)
{
    size_t length = strlen(word);
    for (const char *end;; list = end + 1) {
        end = strchrnul(list, separator);
        if ((size_t)(end - list) == length && memcmp(list, word, length) == 0)
            return true;
        if (!*end)
            return false;
    }
}

bool text_parse_size(const char *text, uint64_t *size)
{
    static const char units[] = "kmgt";
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end;
    errno = 0;
    uint64_t number =
        strtoull(text, &end, text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    if (errno || end[unit ? 1 : 0])
        return false;
    return !__builtin_mul_overflow(number, unit ? KB << 10 * (unit - units) : 1, size);
}

size_t text_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    OWNED size_t *row = c_heap_allocate(length + 1, sizeof *row);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            size_t shifted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, shifted);
        }
    }
    return row[length];
}

char *text_read_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    /* Pipes and the files of /proc do not know their size. */
    size_t length = 0;
    size_t capacity = 4 * KB;
    char *text = c_heap_resize(NULL, capacity + 1, 1);
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(file, text + length, capacity - length))) > 0) {
        length += (size_t)count;
        if (length == capacity) {
            capacity *= 2;
            text = c_heap_resize(text, capacity + 1, 1);
        }
    }
    int cause = count ? errno : EILSEQ;
    close(file);
    text[length] = '\0';
    if (count == 0 && strlen(text) == length)
        return text;
    free(text);
    errno = cause;
    return NULL;
}
