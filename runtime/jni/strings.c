/* runtime/jni/strings.c: JNI's strings. */
#include "runtime/jni/critical.h"
#include "runtime/jni/functions.h"
#include "runtime/jni/invocation.h"
#include "runtime/object/bulk.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

#include <string.h>

/* Long strings are read so many chars at a time, with a poll between. */
enum : jsize { PIECE_LENGTH = BULK_PIECE / sizeof(jchar) };

static const Object *checked_string(Thread *thread, jstring reference)
{
    CHECKED(check_instance(thread, reference, KNOWN_String));
    return jni_object(reference);
}

static bool is_utf16(const Object *string)
{
    return KNOWN_FIELD(int8_t, string, String_coder) != 0;
}

static jstring new_string(JNIEnv *env, const jchar *chars, jsize length)
{
    JNI_ENTRY(env);
    if (length < 0) {
        exception_throw(thread, KNOWN_NegativeArraySizeException, "%d", length);
        return NULL;
    }
    return JVM_RESULT(java_string_from_utf16(thread, chars, (size_t)length));
}

static jstring new_string_utf(JNIEnv *env, const char *text)
{
    JNI_ENTRY(env);
    return text ? JVM_RESULT(java_string_from_utf8(thread, text)) : NULL;
}

static jsize get_string_length(JNIEnv *env, jstring reference)
{
    JNI_ENTRY(env);
    return java_string_length(checked_string(thread, reference));
}

static jsize get_string_utf_length(JNIEnv *env, jstring reference)
{
    JNI_ENTRY(env);
    return (jsize)MIN(java_string_utf8_length(checked_string(thread, reference)), (size_t)INT32_MAX);
}

static jlong get_string_utf_length_as_long(JNIEnv *env, jstring reference)
{
    JNI_ENTRY(env);
    return (jlong)java_string_utf8_length(checked_string(thread, reference));
}

static void copy_piece(const Object *string, jsize start, jsize count, jchar *chars)
{
    const Object *value = KNOWN_REF(string, String_value);
    if (is_utf16(string)) {
        for (jsize i = 0; i < count; i++)
            chars[i] = ARRAY_ELEMENTS(const jchar, value)[start + i];
    } else {
        for (jsize i = 0; i < count; i++)
            chars[i] = ARRAY_ELEMENTS(const uint8_t, value)[start + i];
    }
}

static void copy_chars(Thread *thread, jstring reference, jsize start, jsize count, jchar *chars)
{
    for (; count > PIECE_LENGTH; start += PIECE_LENGTH, count -= PIECE_LENGTH, chars += PIECE_LENGTH) {
        copy_piece(jni_object(reference), start, PIECE_LENGTH, chars);
        thread_poll(thread);
    }
    copy_piece(jni_object(reference), start, count, chars);
}

static void write_utf8(Thread *thread, jstring reference, jsize start, jsize count, char *text)
{
    for (; count > PIECE_LENGTH; start += PIECE_LENGTH, count -= PIECE_LENGTH, text += strlen(text)) {
        java_string_write_utf8(jni_object(reference), start, PIECE_LENGTH, text);
        thread_poll(thread);
    }
    java_string_write_utf8(jni_object(reference), start, count, text);
}

/* Libraries count on the final zero, though JNI promises none. */
static jchar *lend_chars(Thread *thread, jstring reference, jboolean *is_copy)
{
    jsize length = java_string_length(checked_string(thread, reference));
    jchar *chars = check_lend(((size_t)length + 1) * sizeof *chars);
    if (!chars)
        return NULL;
    copy_chars(thread, reference, 0, length, chars);
    chars[length] = 0;
    jni_tell_copy(is_copy, true);
    return chars;
}

static const jchar *get_string_chars(JNIEnv *env, jstring reference, jboolean *is_copy)
{
    JNI_ENTRY(env);
    return lend_chars(thread, reference, is_copy);
}

static const char *get_string_utf_chars(JNIEnv *env, jstring reference, jboolean *is_copy)
{
    JNI_ENTRY(env);
    const Object *string = checked_string(thread, reference);
    char *text = string ? check_lend(java_string_utf8_length(string) + 1) : NULL;
    if (!text)
        return NULL;
    write_utf8(thread, reference, 0, java_string_length(string), text);
    jni_tell_copy(is_copy, true);
    return text;
}

static void release_string_utf_chars(JNIEnv *env, jstring, const char *text)
{
    JNI_ENTRY_WITH(env, LEEWAY_EXCEPTION);
    check_take_back(thread, (void *)text);
}

static void release_string_chars(JNIEnv *env, jstring reference, const jchar *chars)
{
    release_string_utf_chars(env, reference, (const char *)chars);
}

/* NULL after throwing. */
static const Object *string_with_region(Thread *thread, jstring reference, jsize start, jsize count)
{
    const Object *string = checked_string(thread, reference);
    if (jni_region_fits(start, count, java_string_length(string)))
        return string;
    exception_throw_plain(thread, KNOWN_StringIndexOutOfBoundsException);
    return NULL;
}

static void get_string_region(JNIEnv *env, jstring reference, jsize start, jsize count, jchar *chars)
{
    JNI_ENTRY(env);
    const Object *string = string_with_region(thread, reference, start, count);
    if (string)
        copy_chars(thread, reference, start, count, chars);
}

static void get_string_utf_region(JNIEnv *env, jstring reference, jsize start, jsize count, char *text)
{
    JNI_ENTRY(env);
    const Object *string = string_with_region(thread, reference, start, count);
    if (string && text)
        write_utf8(thread, reference, start, count, text);
}

static const jchar *get_string_critical(JNIEnv *env, jstring reference, jboolean *is_copy)
{
    JNI_ENTRY_WITH(env, LEEWAY_CRITICAL);
    const Object *string = checked_string(thread, reference);
    if (!is_utf16(string))
        return critical_lend_copy(thread, lend_chars(thread, reference, is_copy));
    jni_tell_copy(is_copy, false);
    return critical_lend_elements(thread, KNOWN_REF(string, String_value));
}

static void release_string_critical(JNIEnv *env, jstring reference, const jchar *chars)
{
    JNI_ENTRY_WITH(env, LEEWAY_CRITICAL | LEEWAY_EXCEPTION);
    CHECKED(check_instance(thread, reference, KNOWN_String));
    critical_release(thread, chars);
}

void jni_add_string_functions(JniTable *table)
{
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringUTFLength = get_string_utf_length;
    jni_function_table.GetStringUTFLengthAsLong = get_string_utf_length_as_long;
    table->GetStringChars = get_string_chars;
    table->ReleaseStringChars = release_string_chars;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
    table->GetStringRegion = get_string_region;
    table->GetStringUTFRegion = get_string_utf_region;
    table->GetStringCritical = get_string_critical;
    table->ReleaseStringCritical = release_string_critical;
}
