/* runtime/object/java_string.h: java.lang.String from C. Text is modified UTF-8. */
#pragma once
#include "runtime/thread/thread.h"

Object *java_string_from_utf8(Thread *thread, const char *text);
/* `chars` lie outside the heap. */
Object *java_string_from_utf16(Thread *thread, const uint16_t *chars, size_t length);

Object *java_string_intern(Thread *thread, Handle string);
Object *java_string_intern_symbol(Thread *thread, const Symbol *symbol);

/* These take a String whose constructor never ran, as AllocObject makes it, for an empty one. */
int32_t java_string_length(const Object *string);
/* The size of its modified UTF-8 without the final zero, and that text, with the zero, of a part of it. */
size_t java_string_utf8_length(const Object *string);
void java_string_write_utf8(const Object *string, int32_t start, int32_t count, char *text);
/* The caller frees the result. */
char *java_string_to_utf8(const Object *string);
