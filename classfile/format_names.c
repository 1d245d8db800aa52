/* The grammars of texts: modified UTF-8 (JVMS 4.4.7), names (4.2) and descriptors (4.3). */
#include "classfile/format.h"

#include <string.h>

static bool is_continuation(const uint8_t *at, const uint8_t *end)
{
    return at < end && (*at & 0xc0) == 0x80;
}

/* Whether the next eight bytes are all from 1 to 127. */
static bool are_ascii(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return ((word | (word - 0x0101010101010101U)) & 0x8080808080808080U) == 0;
}

bool format_is_modified_utf8(const uint8_t *bytes, uint32_t length, bool allows_overlong)
{
    const uint8_t *at = bytes;
    const uint8_t *end = bytes + length;
    while (end - at >= 8 && are_ascii(at))
        at += 8;
    while (at < end) {
        uint8_t lead = *at++;
        if (LIKELY(lead > 0 && lead < 0x80))
            continue;
        if (lead < 0xc0 || lead >= 0xf0 || !is_continuation(at, end))
            return false;
        uint8_t second = *at++;
        bool is_overlong =
            lead < 0xe0 ? lead < 0xc2 && !(lead == 0xc0 && second == 0x80) : lead == 0xe0 && second < 0xa0;
        if ((is_overlong && !allows_overlong) || (lead >= 0xe0 && !is_continuation(at++, end)))
            return false;
    }
    return true;
}

typedef enum NameKind : uint8_t { CLASS_NAME, FIELD_NAME, METHOD_NAME } NameKind;

static bool is_unqualified(const char *text, const char *end, NameKind kind)
{
    for (const char *at = text; at < end; at++) {
        switch (*at) {
        case '.':
        case ';':
        case '[': return false;
        case '/':
            if (kind != CLASS_NAME || at == text || at + 1 == end || at[1] == '/')
                return false;
            break;
        case '<':
        case '>':
            if (kind == METHOD_NAME)
                return false;
            break;
        default: break;
        }
    }
    return text < end;
}

/* Before JAVA_5 a name was a Java identifier. Every character beyond ASCII passes for a letter here. */
static bool is_identifier(const char *text, const char *end, NameKind kind)
{
    for (const char *at = text; at < end; at++) {
        uint8_t c = (uint8_t)*at;
        bool is_letter = ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || c >= 0x80;
        bool is_digit = c >= '0' && c <= '9' && at > text;
        bool is_separator = c == '/' && kind == CLASS_NAME && (at == text || at[-1] != '/');
        if (!is_letter && !is_digit && !is_separator)
            return false;
    }
    return text < end;
}

static bool is_name(const Checker *checker, const char *text, const char *end, NameKind kind)
{
    return (checker->file->major_version < JAVA_5 ? is_identifier : is_unqualified)(text, end, kind);
}

/* The end of the field descriptor at `text`, or NULL if there is none. */
static const char *skip_type(Checker *checker, const char *text, const char *end)
{
    const char *at = text;
    while (at < end && *at == '[')
        at++;
    FORMAT_REQUIRE(checker, at - text <= 255, "Array type descriptor has more than 255 dimensions");
    if (at == end || (uint8_t)*at >= 0x80 || *at == 'V' || !descriptor_type(at))
        return NULL;
    if (*at++ != 'L')
        return at;
    const char *semicolon = memchr(at, ';', (size_t)(end - at));
    if (!semicolon)
        return NULL;
    if (is_name(checker, at, semicolon, CLASS_NAME))
        return semicolon + 1;
    FORMAT_REQUIRE(checker, checker->file->major_version < JAVA_5,
                   "Class name is empty or contains illegal character in descriptor");
    return NULL;
}

static bool is_field_descriptor(Checker *checker, Utf8 text)
{
    return skip_type(checker, text.text, text.text + text.length) == text.text + text.length;
}

/* The name of an array is always checked, since the runtime takes it apart. */
void format_check_class_name(Checker *checker, uint32_t index)
{
    if (checker->facts[index].is_class_name)
        return;
    Utf8 name = constant_utf8(checker->file, index);
    bool is_legal = name.length > 0 && name.text[0] == '['
                        ? is_field_descriptor(checker, name)
                        : checker->options->relaxes_names ||
                              is_name(checker, name.text, name.text + name.length, CLASS_NAME);
    FORMAT_REQUIRE(checker, is_legal, "Illegal class name \"%.*s\"", UTF8_ARGUMENTS(name));
    checker->facts[index].is_class_name = true;
}

static void check_member_name(Checker *checker, Utf8 name, NameKind kind)
{
    if (!checker->options->relaxes_names && !is_name(checker, name.text, name.text + name.length, kind))
        format_fail(checker, PARSE_CLASS_FORMAT_ERROR, "Illegal %s name \"%.*s\" in class %.*s",
                    kind == FIELD_NAME ? "field" : "method", UTF8_ARGUMENTS(name),
                    UTF8_ARGUMENTS(checker->class_name));
}

void format_check_field_name(Checker *checker, uint32_t index)
{
    if (!checker->facts[index].is_field_name)
        check_member_name(checker, constant_utf8(checker->file, index), FIELD_NAME);
    checker->facts[index].is_field_name = true;
}

void format_check_method_name(Checker *checker, uint32_t index)
{
    Utf8 name = constant_utf8(checker->file, index);
    if (!checker->facts[index].is_method_name && !utf8_is(name, "<init>") && !utf8_is(name, "<clinit>"))
        check_member_name(checker, name, METHOD_NAME);
    checker->facts[index].is_method_name = true;
}

static Utf8 name_or_nothing(const Checker *checker, uint32_t index)
{
    return index ? constant_utf8(checker->file, index) : (Utf8){"", 0};
}

[[noreturn]] static void reject_descriptor(Checker *checker, const char *kind, Utf8 name, Utf8 descriptor)
{
    format_fail(checker, PARSE_CLASS_FORMAT_ERROR, "%s \"%.*s\" in class %.*s has illegal signature \"%.*s\"",
                kind, UTF8_ARGUMENTS(name), UTF8_ARGUMENTS(checker->class_name), UTF8_ARGUMENTS(descriptor));
}

void format_check_field_descriptor(Checker *checker, uint32_t name_index, uint32_t index)
{
    Utf8 descriptor = constant_utf8(checker->file, index);
    if (!checker->facts[index].is_field_descriptor && !is_field_descriptor(checker, descriptor))
        reject_descriptor(checker, "Field", name_or_nothing(checker, name_index), descriptor);
    checker->facts[index].is_field_descriptor = true;
}

static bool read_method_descriptor(Checker *checker, Utf8 descriptor, TextFacts *facts)
{
    const char *at = descriptor.text;
    const char *end = at + descriptor.length;
    if (at == end || *at != '(')
        return false;
    at++;
    uint32_t slots = 0;
    while (at && at < end && *at != ')') {
        slots += *at == 'J' || *at == 'D' ? 2 : 1;
        at = skip_type(checker, at, end);
    }
    if (!at || at == end)
        return false;
    at++;
    facts->parameter_slots = (uint16_t)MIN(slots, (uint32_t)UINT16_MAX);
    facts->returns_void = at + 1 == end && *at == 'V';
    return facts->returns_void || skip_type(checker, at, end) == end;
}

uint32_t format_check_method_descriptor(Checker *checker, uint32_t name_index, uint32_t index)
{
    TextFacts *facts = &checker->facts[index];
    Utf8 name = name_or_nothing(checker, name_index);
    Utf8 descriptor = constant_utf8(checker->file, index);
    if (!facts->is_method_descriptor)
        facts->is_method_descriptor = read_method_descriptor(checker, descriptor, facts);
    bool is_legal = facts->is_method_descriptor;
    if (name.length > 0 && name.text[0] == '<') {
        bool takes_nothing = checker->file->major_version >= JAVA_7 && utf8_is(name, "<clinit>");
        is_legal &= facts->returns_void && !(takes_nothing && facts->parameter_slots > 0);
    }
    if (!is_legal)
        reject_descriptor(checker, "Method", name, descriptor);
    return facts->parameter_slots;
}
