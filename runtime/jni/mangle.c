#include "runtime/jni/mangle.h"

#include "base/c_heap.h"
#include "base/text.h"
#include "classfile/descriptor.h"

#include <stdio.h>

enum { LONGEST_ESCAPE = sizeof "_0ffff" - 1 };

/* Modified UTF-8 spells each UTF-16 unit by itself. */
static unsigned next_unit(const uint8_t **text)
{
    unsigned unit = *(*text)++;
    int continuations = unit >= 0xe0 ? 2 : unit >= 0xc0;
    if (continuations)
        unit &= continuations == 2 ? 0x0f : 0x1f;
    for (; continuations > 0 && **text; continuations--)
        unit = unit << 6 | (*(*text)++ & 0x3f);
    return unit;
}

static bool is_alphanumeric(unsigned unit)
{
    return (unit >= '0' && unit <= '9') || (unit >= 'A' && unit <= 'Z') || (unit >= 'a' && unit <= 'z');
}

/* Returns the new end, or NULL if a digit after a separator would read as an escape. */
static char *append_escaped(char *end, const char *text, size_t length)
{
    bool follows_separator = true;
    for (const uint8_t *next = (const uint8_t *)text; next < (const uint8_t *)text + length;) {
        unsigned unit = next_unit(&next);
        if (follows_separator && unit >= '0' && unit <= '3')
            return NULL;
        follows_separator = unit == '/';
        if (is_alphanumeric(unit))
            *end++ = (char)unit;
        else if (unit == '/')
            *end++ = '_';
        else if (unit == '_' || unit == ';' || unit == '[')
            end = stpcpy(end, unit == '_' ? "_1" : unit == ';' ? "_2" : "_3");
        else
            end += snprintf(end, LONGEST_ESCAPE + 1, "_0%04x", unit & 0xffff);
    }
    return end;
}

char *mangle_name(const char *class_name, const char *method_name, const char *descriptor)
{
    size_t parameters_length = descriptor ? (size_t)(descriptor_result(descriptor) - descriptor) - 2 : 0;
    size_t units = strlen(class_name) + strlen(method_name) + parameters_length;
    char *name = c_heap_allocate(sizeof "Java____" + units * LONGEST_ESCAPE, 1);
    char *end = append_escaped(stpcpy(name, "Java_"), class_name, strlen(class_name));
    if (end)
        end = append_escaped(stpcpy(end, "_"), method_name, strlen(method_name));
    if (end && descriptor)
        end = append_escaped(stpcpy(end, "__"), descriptor + 1, parameters_length);
    if (end)
        return name;
    free(name);
    return NULL;
}
