/* The constant pool's checks (JVMS 4.4), in three passes: the entries' shapes, the kinds of the entries
 * that they point to, and the texts that they use. */
#include "classfile/format.h"

static uint16_t first_version_with(ConstantTag tag)
{
    switch (tag) {
    case CONSTANT_METHOD_HANDLE:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_INVOKE_DYNAMIC: return JAVA_7;
    case CONSTANT_DYNAMIC: return JAVA_11;
    default: return JAVA_1;
    }
}

/* Returns the number of indexes that the entry takes. */
static uint32_t take_entry(Checker *checker, uint32_t index)
{
    uint16_t version = checker->file->major_version;
    ConstantTag tag = *format_take(checker, 1);
    bool is_for_modules = tag == CONSTANT_MODULE || tag == CONSTANT_PACKAGE;
    FORMAT_REQUIRE(checker,
                   tag <= CONSTANT_PACKAGE && format_constant_sizes[tag] &&
                       (!is_for_modules || version >= JAVA_9),
                   "Unknown constant tag %u", tag);
    FORMAT_REQUIRE(checker, version >= first_version_with(tag),
                   "Class file version does not support constant tag %u", tag);
    uint32_t width = tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE ? 2 : 1;
    FORMAT_REQUIRE(checker, index + width <= checker->file->constant_count, "Invalid constant pool entry %u",
                   index);

    const uint8_t *body = format_take(checker, format_constant_sizes[tag] - 1U);
    if (tag == CONSTANT_UTF8) {
        uint16_t length = read_u16(body);
        FORMAT_REQUIRE(checker,
                       format_is_modified_utf8(format_take(checker, length), length, version < JAVA_4),
                       "Illegal UTF8 string in constant pool");
    } else if (tag == CONSTANT_DYNAMIC || tag == CONSTANT_INVOKE_DYNAMIC) {
        checker->bootstraps_needed = MAX(checker->bootstraps_needed, read_u16(body) + 1U);
    } else if (is_for_modules && !checker->module_tag) {
        checker->module_tag = tag;
    }
    return width;
}

static void require_entry(Checker *checker, const uint8_t *at, ConstantTag tag)
{
    FORMAT_REQUIRE(checker, format_is(checker, read_u16(at), tag), "Invalid constant pool index %u",
                   read_u16(at));
}

static void check_handle_target(Checker *checker, uint32_t index)
{
    HandleRef handle = constant_method_handle(checker->file, index);
    FORMAT_REQUIRE(checker, handle.member_index > 0 && handle.member_index < checker->file->constant_count,
                   "Invalid constant pool index %u", handle.member_index);
    ConstantTag tag = constant_tag(checker->file, handle.member_index);
    const char *wanted = "a method";
    bool fits = tag == CONSTANT_METHODREF;
    switch (handle.kind) {
    case REF_GET_FIELD ... REF_PUT_STATIC:
        wanted = "a field";
        fits = tag == CONSTANT_FIELDREF;
        break;
    case REF_INVOKE_VIRTUAL:
    case REF_NEW_INVOKE_SPECIAL: break;
    case REF_INVOKE_STATIC:
    case REF_INVOKE_SPECIAL:
        fits |= tag == CONSTANT_INTERFACE_METHODREF && checker->file->major_version >= JAVA_8;
        break;
    case REF_INVOKE_INTERFACE:
        wanted = "an interface method";
        fits = tag == CONSTANT_INTERFACE_METHODREF;
        break;
    default: format_reject(checker, "Bad method handle kind at constant pool index %u", index);
    }
    if (!fits)
        format_fail(checker, PARSE_CLASS_FORMAT_ERROR,
                    "Invalid constant pool index %u in class file %.*s (not %s)", handle.member_index,
                    UTF8_ARGUMENTS(checker->class_name), wanted);
}

static void check_links(Checker *checker, uint32_t index, ConstantTag tag)
{
    const uint8_t *body = constant_body(checker->file, index);
    switch (tag) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: require_entry(checker, body, CONSTANT_UTF8); break;
    case CONSTANT_NAME_AND_TYPE:
        require_entry(checker, body, CONSTANT_UTF8);
        require_entry(checker, body + 2, CONSTANT_UTF8);
        break;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF: require_entry(checker, body, CONSTANT_CLASS); [[fallthrough]];
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: require_entry(checker, body + 2, CONSTANT_NAME_AND_TYPE); break;
    case CONSTANT_METHOD_HANDLE: check_handle_target(checker, index); break;
    default: break;
    }
}

static void require_text(Checker *checker, uint32_t index)
{
    if (constant_utf8(checker->file, index).length == 0)
        format_fail(checker, PARSE_CLASS_FORMAT_ERROR,
                    "Illegal zero length constant pool entry at %u in class %.*s", index,
                    UTF8_ARGUMENTS(checker->class_name));
}

static void check_name_and_type(Checker *checker, uint32_t index)
{
    const uint8_t *body = constant_body(checker->file, index);
    uint16_t name = read_u16(body);
    uint16_t descriptor = read_u16(body + 2);
    require_text(checker, descriptor);
    require_text(checker, name);
    if (constant_utf8(checker->file, descriptor).text[0] == '(') {
        format_check_method_name(checker, name);
        format_check_method_descriptor(checker, name, descriptor);
    } else {
        format_check_field_name(checker, name);
        format_check_field_descriptor(checker, name, descriptor);
    }
}

static void check_member_texts(Checker *checker, uint32_t index, ConstantTag tag)
{
    MemberRef member = constant_member(checker->file, index);
    if (tag == CONSTANT_FIELDREF || tag == CONSTANT_DYNAMIC) {
        format_check_field_descriptor(checker, member.name_index, member.descriptor_index);
        return;
    }
    format_check_method_descriptor(checker, member.name_index, member.descriptor_index);
    Utf8 name = constant_utf8(checker->file, member.name_index);
    FORMAT_REQUIRE(checker,
                   tag != CONSTANT_METHODREF || name.length == 0 || name.text[0] != '<' ||
                       utf8_is(name, "<init>"),
                   "Bad method name at constant pool index %u", member.name_index);
}

static void check_handle_name(Checker *checker, uint32_t index)
{
    HandleRef handle = constant_method_handle(checker->file, index);
    if (handle.kind <= REF_PUT_STATIC || handle.kind == REF_INVOKE_INTERFACE)
        return;
    uint16_t name = constant_member(checker->file, handle.member_index).name_index;
    bool constructs = handle.kind == REF_NEW_INVOKE_SPECIAL;
    FORMAT_REQUIRE(checker, constructs == utf8_is(constant_utf8(checker->file, name), "<init>"),
                   "Bad %s name at constant pool index %u", constructs ? "constructor" : "method", name);
}

static void check_texts(Checker *checker, uint32_t index, ConstantTag tag)
{
    const ClassFile *file = checker->file;
    switch (tag) {
    case CONSTANT_CLASS: format_check_class_name(checker, constant_text_index(file, index)); break;
    case CONSTANT_METHOD_TYPE:
        format_check_method_descriptor(checker, 0, constant_text_index(file, index));
        break;
    case CONSTANT_NAME_AND_TYPE: check_name_and_type(checker, index); break;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_DYNAMIC: check_member_texts(checker, index, tag); break;
    case CONSTANT_METHOD_HANDLE: check_handle_name(checker, index); break;
    default: break;
    }
}

void format_check_pool(Checker *checker, uint32_t *offsets)
{
    const ClassFile *file = checker->file;
    for (uint32_t index = 1; index < file->constant_count; index += take_entry(checker, index))
        offsets[index] = (uint32_t)(checker->at - file->bytes);
    if (checker->module_tag)
        return; /* the caller refuses the file, with an error that depends on ACC_MODULE */

    checker->facts = ARENA_ARRAY(&checker->scratch, TextFacts, file->constant_count);
    for (uint32_t index = 1; index < file->constant_count; index++)
        if (offsets[index])
            check_links(checker, index, file->bytes[offsets[index]]);
    for (uint32_t index = 1; index < file->constant_count; index++)
        if (offsets[index])
            check_texts(checker, index, file->bytes[offsets[index]]);
}
