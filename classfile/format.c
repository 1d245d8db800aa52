/* The format checks of a class's header and members. */
#include "classfile/format.h"
#include "base/hash_table.h"
#include "base/release.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

#define VFORMAT(text, format)                     \
    do {                                          \
        va_list arguments;                        \
        va_start(arguments, format);              \
        (text) = text_vformat(format, arguments); \
        va_end(arguments);                        \
    } while (0)

void format_fail(Checker *checker, ParseFailure kind, const char *format, ...)
{
    checker->error->kind = kind;
    VFORMAT(checker->error->message, format);
    longjmp(checker->failure, 1);
}

void format_reject(Checker *checker, const char *format, ...)
{
    char *fault;
    VFORMAT(fault, format);
    *checker->error =
        (ParseError){PARSE_CLASS_FORMAT_ERROR,
                     text_format("%s in class file %.*s", fault, UTF8_ARGUMENTS(checker->class_name))};
    free(fault);
    longjmp(checker->failure, 1);
}

static void check_version(Checker *checker, uint16_t major, uint16_t minor)
{
    const ParseFailure kind = PARSE_UNSUPPORTED_CLASS_VERSION_ERROR;
    const char *name = checker->class_name.text;
    uint16_t newest = release_class_file_version();
    if (major < JAVA_1)
        format_fail(checker, kind, "%s (class file version %u.%u) was compiled with an invalid major version",
                    name, major, minor);
    if (major > newest)
        format_fail(
            checker, kind,
            "%s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), "
            "this version of the Java Runtime only recognizes class file versions up to %u.0",
            name, major, minor, newest);
    if (major < JAVA_12 || minor == 0)
        return;
    if (minor != PREVIEW_MINOR_VERSION)
        format_fail(checker, kind,
                    "%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name,
                    major, minor);
    if (major != newest)
        format_fail(
            checker, kind,
            "%s (class file version %u.%u) was compiled with preview features that are unsupported. This "
            "version of the Java Runtime only recognizes preview features for class file version %u.%u",
            name, major, minor, newest, PREVIEW_MINOR_VERSION);
    if (!checker->options->allows_preview)
        format_fail(checker, kind,
                    "Preview features are not enabled for %s (class file version %u.%u). Try running with "
                    "'--enable-preview'",
                    name, major, minor);
}

static void check_header(Checker *checker)
{
    const uint8_t *header = format_take(checker, 8);
    FORMAT_REQUIRE(checker, read_u32(header) == 0xcafebabe, "Incompatible magic value %u", read_u32(header));
    check_version(checker, read_u16(header + 6), read_u16(header + 4));
    FORMAT_REQUIRE(checker, format_take_u16(checker) > 0, "Illegal constant pool size 0");
}

static bool has_all(uint16_t access, uint16_t wanted)
{
    return (access & wanted) == wanted;
}

static bool has_one_visibility(uint16_t access)
{
    return __builtin_popcount(access & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) <= 1;
}

/* The flags that the file's version defines, among these. */
static uint16_t since(const Checker *checker, uint16_t version, uint16_t wanted)
{
    return checker->file->major_version >= version ? wanted : 0;
}

void format_check_class_flags(Checker *checker, uint16_t access)
{
    if (access & since(checker, JAVA_9, ACC_MODULE))
        format_fail(checker, PARSE_NO_CLASS_DEF_FOUND_ERROR,
                    "%.*s is not a class because access_flag ACC_MODULE is set",
                    UTF8_ARGUMENTS(checker->class_name));
    access &= ~ACC_MODULE;
    if (access & ACC_INTERFACE && checker->file->major_version < JAVA_6)
        access |= ACC_ABSTRACT;
    bool is_legal = access & ACC_INTERFACE
                        ? access & ACC_ABSTRACT && !(access & since(checker, JAVA_5, ACC_SUPER | ACC_ENUM))
                        : !(access & since(checker, JAVA_5, ACC_ANNOTATION));
    if (!is_legal || has_all(access, ACC_ABSTRACT | ACC_FINAL))
        format_fail(checker, PARSE_CLASS_FORMAT_ERROR, "Illegal class modifiers in class %.*s: 0x%X",
                    UTF8_ARGUMENTS(checker->class_name), access);
}

static bool are_field_flags(const Checker *checker, uint16_t access)
{
    if (!has_one_visibility(access) || has_all(access, ACC_FINAL | ACC_VOLATILE))
        return false;
    return !(checker->class_access & ACC_INTERFACE) ||
           (has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
            !(access & (ACC_TRANSIENT | since(checker, JAVA_5, ACC_ENUM))));
}

static bool are_method_flags(const Checker *checker, uint16_t access, bool is_constructor)
{
    uint16_t version = checker->file->major_version;
    uint16_t strict = version < JAVA_17 ? ACC_STRICT : 0;
    uint16_t needs_body =
        ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE | since(checker, JAVA_5, ACC_SYNCHRONIZED | strict);
    if (access & ACC_ABSTRACT && access & needs_body)
        return false;
    if (!(checker->class_access & ACC_INTERFACE)) {
        uint16_t not_for_constructors = ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE |
                                        ACC_ABSTRACT | since(checker, JAVA_5, ACC_BRIDGE);
        return has_one_visibility(access) && !(is_constructor && access & not_for_constructors);
    }
    if (version < JAVA_8)
        return has_all(access, ACC_PUBLIC | ACC_ABSTRACT) &&
               !(access & since(checker, JAVA_5, ACC_PROTECTED));
    return has_one_visibility(access) && access & (ACC_PUBLIC | ACC_PRIVATE) &&
           !(access & (ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED));
}

static Utf8 class_name_at(const Checker *checker, uint32_t index)
{
    return constant_utf8(checker->file, constant_text_index(checker->file, index));
}

static bool names_array(Utf8 name)
{
    return name.length > 0 && name.text[0] == '[';
}

static void check_this_and_super(Checker *checker)
{
    uint16_t this_class =
        FORMAT_TAKE_INDEX(checker, CONSTANT_CLASS, "Invalid this class index %u in constant pool");
    FORMAT_REQUIRE(checker, !names_array(class_name_at(checker, this_class)), "Bad class name");
    checker->class_name = class_name_at(checker, this_class);

    uint16_t super = format_take_u16(checker);
    if (super == 0 && utf8_is(checker->class_name, "java/lang/Object"))
        return;
    FORMAT_REQUIRE(checker, format_is(checker, super, CONSTANT_CLASS), "Invalid superclass index %u", super);
    FORMAT_REQUIRE(checker, !names_array(class_name_at(checker, super)), "Bad superclass name");
    FORMAT_REQUIRE(checker,
                   !(checker->class_access & ACC_INTERFACE) ||
                       utf8_is(class_name_at(checker, super), "java/lang/Object"),
                   "Interfaces must have java.lang.Object as superclass");
}

static void check_interfaces(Checker *checker)
{
    Map seen = {.arena = &checker->scratch};
    for (uint32_t count = format_take_u16(checker); count > 0; count--) {
        uint16_t index =
            FORMAT_TAKE_INDEX(checker, CONSTANT_CLASS, "Interface name has bad constant pool index %u");
        FORMAT_REQUIRE(checker, !names_array(class_name_at(checker, index)), "Bad interface name");
        const Symbol *name = constant_class_name(checker->file, index);
        FORMAT_REQUIRE(checker, format_is_new(&seen, (uintptr_t)name), "Duplicate interface name \"%s\"",
                       name->text);
    }
}

/* Members are compared by their symbols, since a pool may hold one text twice. */
typedef struct Signature {
    const Symbol *name, *descriptor;
} Signature;

static Signature signature_of(const Checker *checker, uint32_t name, uint32_t descriptor)
{
    return (Signature){constant_symbol(checker->file, name), constant_symbol(checker->file, descriptor)};
}

static Signature check_field(Checker *checker)
{
    uint16_t access = format_take_u16(checker) & ACC_FIELD_FLAGS;
    if (!are_field_flags(checker, access))
        format_fail(checker, PARSE_CLASS_FORMAT_ERROR, "Illegal field modifiers in class %.*s: 0x%X",
                    UTF8_ARGUMENTS(checker->class_name), access);
    uint16_t name =
        FORMAT_TAKE_INDEX(checker, CONSTANT_UTF8, "Invalid constant pool index %u for field name");
    format_check_field_name(checker, name);
    uint16_t descriptor =
        FORMAT_TAKE_INDEX(checker, CONSTANT_UTF8, "Invalid constant pool index %u for field signature");
    format_check_field_descriptor(checker, name, descriptor);
    format_check_field_attributes(checker, access, descriptor);
    return signature_of(checker, name, descriptor);
}

/* Returns the flags that count. */
static uint16_t check_method_flags(Checker *checker, uint16_t access, Utf8 name)
{
    if (utf8_is(name, "<clinit>")) {
        FORMAT_REQUIRE(checker, access & ACC_STATIC || checker->file->major_version < JAVA_7,
                       "Method <clinit> is not static");
        return ACC_STATIC;
    }
    bool is_constructor = utf8_is(name, "<init>");
    if (!are_method_flags(checker, access, is_constructor))
        format_fail(checker, PARSE_CLASS_FORMAT_ERROR,
                    "Method %.*s in class %.*s has illegal modifiers: 0x%X", UTF8_ARGUMENTS(name),
                    UTF8_ARGUMENTS(checker->class_name), access);
    FORMAT_REQUIRE(checker, !(is_constructor && checker->class_access & ACC_INTERFACE),
                   "Interface cannot have a method named <init>");
    return access;
}

static Signature check_method(Checker *checker)
{
    uint16_t access = format_take_u16(checker);
    uint16_t name =
        FORMAT_TAKE_INDEX(checker, CONSTANT_UTF8, "Illegal constant pool index %u for method name");
    format_check_method_name(checker, name);
    uint16_t descriptor =
        FORMAT_TAKE_INDEX(checker, CONSTANT_UTF8, "Illegal constant pool index %u for method signature");
    access = check_method_flags(checker, access, constant_utf8(checker->file, name));
    uint32_t slots = format_check_method_descriptor(checker, name, descriptor) + !(access & ACC_STATIC);
    FORMAT_REQUIRE(checker, slots <= 255, "Too many arguments in method signature");
    format_check_method_attributes(checker, access, slots);
    return signature_of(checker, name, descriptor);
}

static void check_members(Checker *checker, const char *kind, Signature (*check_member)(Checker *))
{
    uint32_t count = format_take_u16(checker);
    size_t mask = hash_table_capacity_for(count) - 1;
    Signature *table = ARENA_ARRAY(&checker->scratch, Signature, mask + 1);
    for (; count > 0; count--) {
        Signature member = check_member(checker);
        HASH_TABLE_PROBE (i, member.name->hash * 31 + member.descriptor->hash, mask) {
            if (!table[i].name) {
                table[i] = member;
                break;
            }
            FORMAT_REQUIRE(checker, table[i].name != member.name || table[i].descriptor != member.descriptor,
                           "Duplicate %s name \"%s\" with signature \"%s\"", kind, member.name->text,
                           member.descriptor->text);
        }
    }
}

static uint32_t check_file(Checker *checker, Arena *arena)
{
    check_header(checker);
    format_check_pool(checker, format_start_pool(arena, checker->file));
    uint32_t pool_end = (uint32_t)(checker->at - checker->file->bytes);

    checker->class_access = format_take_u16(checker) & (ACC_CLASS_FLAGS | ACC_MODULE);
    format_check_class_flags(checker, checker->class_access);
    FORMAT_REQUIRE(checker, !checker->module_tag, "Unknown constant tag %u", checker->module_tag);
    check_this_and_super(checker);
    check_interfaces(checker);
    check_members(checker, "field", check_field);
    check_members(checker, "method", check_method);
    format_check_class_attributes(checker);
    if (checker->at != checker->end)
        format_fail(checker, PARSE_CLASS_FORMAT_ERROR, "Extra bytes at the end of class file %.*s",
                    UTF8_ARGUMENTS(checker->class_name));
    return pool_end;
}

/* Apart from format_check, so that the Checker is no local of the function that calls setjmp. */
static uint32_t try_check_file(Checker *checker, Arena *arena)
{
    if (setjmp(checker->failure))
        return 0;
    return check_file(checker, arena);
}

uint32_t format_check(Arena *arena, ClassFile *file, const ParseOptions *options, ParseError *error)
{
    const char *name = options->name ? options->name : "<Unknown>";
    Checker checker = {
        .file = file,
        .options = options,
        .at = file->bytes,
        .end = file->bytes + file->length,
        .class_name = {name, (uint32_t)strlen(name)},
        .error = error,
    };
    uint32_t pool_end = try_check_file(&checker, arena);
    arena_release(&checker.scratch);
    return pool_end;
}
