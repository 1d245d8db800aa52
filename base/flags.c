#include "base/flags.h"

#include "base/hotspot_flags.h"
#include "base/release.h"
#include "base/text.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>

#define DEFAULT_OF(name, type, initial, ...) .name = (initial),
Flags flags = {ALL_FLAGS(DEFAULT_OF)};
static const Flags defaults = {ALL_FLAGS(DEFAULT_OF)};

const FlagInfo flag_info[FLAG_COUNT] = {
#define X(name, type, initial, least, most, help) \
    {#name, help, FLAG_TYPE_##type, offsetof(Flags, name), least, most},
    ALL_FLAGS(X)
#undef X
};

static FlagOrigin origins[FLAG_COUNT];

#define VALUE(type, set, flag) (*(Flag##type *)((char *)&(set) + flag_info[flag].offset))

bool flag_was_given(FlagId flag)
{
    return origins[flag] != FLAG_FROM_DEFAULT;
}

/* Each is read afresh whenever it matters. */
bool flag_is_manageable(FlagId flag)
{
    switch (flag) {
    case FLAG_FullGCHeapDumpLimit:
    case FLAG_HeapDumpAfterFullGC:
    case FLAG_HeapDumpBeforeFullGC:
    case FLAG_HeapDumpGzipLevel:
    case FLAG_HeapDumpOnOutOfMemoryError:
    case FLAG_HeapDumpPath:
    case FLAG_MaxHeapFreeRatio:
    case FLAG_MinHeapFreeRatio:
    case FLAG_PrintClassHistogram:
    case FLAG_PrintConcurrentLocks:
    case FLAG_ShowCodeDetailsInExceptionMessages: return true;
    default: return false;
    }
}

bool flag_is_fixed(FlagId flag)
{
    switch (flag) {
#define X(name, ...) case FLAG_##name:
        FIXED_FLAGS(X)
#undef X
        return true;
    default: return false;
    }
}

FlagId flag_named(const char *name)
{
    FlagId flag = 0;
    while (flag < FLAG_COUNT && !text_equals(flag_info[flag].name, name))
        flag++;
    return flag;
}

FlagOrigin flag_origin(FlagId flag)
{
    if (flag_was_given(flag))
        return origins[flag];
    size_t offset = flag_info[flag].offset;
    size_t size = flag_info[flag].type == FLAG_TYPE_BOOL ? sizeof(FlagBOOL) : sizeof(FlagINT);
    bool changed = memcmp((const char *)&flags + offset, (const char *)&defaults + offset, size) != 0;
    return changed ? FLAG_FROM_ERGONOMICS : FLAG_FROM_DEFAULT;
}

long double flag_greatest(FlagId flag)
{
    if (flag == FLAG_G1HeapRegionSize && library_release < 21)
        return 32 * MB;
    if (flag == FLAG_CompressedClassSpaceSize && library_release < 25)
        return 3 * GB;
    return flag_info[flag].most;
}

/* Such as 62.5, .5 or 1e-3. Plain strtold would follow the locale of a program that embeds the VM, and take
 * words such as "nan". */
static bool parse_fraction(const char *text, long double *value)
{
    if (!strspn(text, "0123456789.") || text[strspn(text, "0123456789.eE+-")])
        return false;
    locale_t locale = newlocale(LC_ALL_MASK, "C", NULL);
    char *end;
    *value = strtold_l(text, &end, locale);
    freelocale(locale);
    return !*end;
}

bool flag_parse(FlagType type, const char *text, long double *value)
{
    *value = type == FLAG_TYPE_BOOL && text_equals(text, "true");
    if (type == FLAG_TYPE_BOOL)
        return *value != 0 || text_equals(text, "false");
    if (type == FLAG_TYPE_TEXT || type == FLAG_TYPE_LIST)
        return true;
    bool negative = *text == '-' && type != FLAG_TYPE_SIZE;
    uint64_t magnitude;
    if (text_parse_size(text + negative, &magnitude))
        *value = magnitude;
    else if (type != FLAG_TYPE_DOUBLE || !parse_fraction(text + negative, value))
        return false;
    *value = negative ? -*value : *value;
    return true;
}

bool flag_values_equal(FlagType type, const char *a, const char *b)
{
    if (type == FLAG_TYPE_TEXT || type == FLAG_TYPE_LIST)
        return text_equals(a, b);
    long double first, second;
    return flag_parse(type, a, &first) && flag_parse(type, b, &second) && first == second;
}

bool flag_set(FlagId flag, const char *text, FlagOrigin origin)
{
    const FlagInfo *info = &flag_info[flag];
    long double value;
    if (!flag_parse(info->type, text, &value))
        return false;
    /* HotSpot's way to write "no limit", which scripts copy from its output. */
    if (value == UINT64_MAX && info->most == INT64_MAX)
        value = INT64_MAX;
    if (value < info->least || value > flag_greatest(flag))
        return false;
    switch (info->type) {
    case FLAG_TYPE_BOOL: VALUE(BOOL, flags, flag) = value != 0; break;
    case FLAG_TYPE_INT: VALUE(INT, flags, flag) = (FlagINT)value; break;
    case FLAG_TYPE_SIZE: VALUE(SIZE, flags, flag) = (FlagSIZE)value; break;
    case FLAG_TYPE_DOUBLE: VALUE(DOUBLE, flags, flag) = (FlagDOUBLE)value; break;
    case FLAG_TYPE_TEXT:
    case FLAG_TYPE_LIST: {
        /* Once the VM runs, another thread may be reading the earlier text. */
        OWNED char *earlier =
            flag_was_given(flag) && origin < FLAG_FROM_MANAGEMENT ? (char *)VALUE(TEXT, flags, flag) : NULL;
        bool joins = earlier && info->type == FLAG_TYPE_LIST;
        VALUE(TEXT, flags, flag) = joins ? text_format("%s\n%s", earlier, text) : text_copy(text);
    }
    }
    origins[flag] = origin;
    return true;
}

void flags_reset(void)
{
    flags = defaults;
    memset(origins, 0, sizeof origins);
}

char *flag_to_text(FlagId flag)
{
    switch (flag_info[flag].type) {
    case FLAG_TYPE_BOOL: return text_copy(VALUE(BOOL, flags, flag) ? "true" : "false");
    case FLAG_TYPE_INT: return text_format("%" PRId64, VALUE(INT, flags, flag));
    case FLAG_TYPE_SIZE: return text_format("%zu", VALUE(SIZE, flags, flag));
    case FLAG_TYPE_DOUBLE: return text_format("%f", VALUE(DOUBLE, flags, flag));
    default: return text_copy(VALUE(TEXT, flags, flag) ? VALUE(TEXT, flags, flag) : "");
    }
}

char *flag_to_option(FlagId flag)
{
    OWNED char *value = flag_to_text(flag);
    if (flag_info[flag].type == FLAG_TYPE_BOOL)
        return text_format("-XX:%c%s", VALUE(BOOL, flags, flag) ? '+' : '-', flag_info[flag].name);
    return text_format("-XX:%s=%s", flag_info[flag].name, value);
}

const char *flag_type_name(FlagType type)
{
    static const char names[][sizeof "ccstrlist"] = {"bool",   "intx",  "size_t",
                                                     "double", "ccstr", "ccstrlist"};
    return names[type];
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(flag_info[*(const FlagId *)a].name, flag_info[*(const FlagId *)b].name);
}

static void print_by_name(FILE *out, void print(FILE *out, FlagId flag))
{
    FlagId order[FLAG_COUNT];
    for (FlagId flag = 0; flag < FLAG_COUNT; flag++)
        order[flag] = flag;
    qsort(order, FLAG_COUNT, sizeof *order, compare_names);
    for (size_t i = 0; i < FLAG_COUNT; i++)
        print(out, order[i]);
}

static const char *category_of(FlagId flag)
{
    HotSpotFlag declared = {.kind = HOTSPOT_PRODUCT};
    hotspot_flag_named(flag_info[flag].name, &declared);
    switch (declared.kind) {
    case HOTSPOT_DIAGNOSTIC: return "{diagnostic}";
    case HOTSPOT_EXPERIMENTAL: return "{experimental}";
    default: return flag_is_manageable(flag) ? "{manageable}" : "{product}";
    }
}

/* A list has a row for each of its values. */
static void print_row(FILE *out, FlagId flag)
{
    static const char origin_names[][sizeof "command line"] = {
        "default", "ergonomic", "command line", "environment", "config file", "management", "attach"};
    OWNED char *value = flag_to_text(flag);
    for (char *rest = value; rest;) {
        const char *relation = rest == value ? " =" : "+=";
        fprintf(out, "%9s %-40s%s %-30s %20s {%s}\n", flag_type_name(flag_info[flag].type),
                flag_info[flag].name, relation, strsep(&rest, "\n"), category_of(flag),
                origin_names[flag_origin(flag)]);
    }
}

static void print_option(FILE *out, FlagId flag)
{
    if (flag_origin(flag) == FLAG_FROM_DEFAULT)
        return;
    OWNED char *option = flag_to_option(flag);
    OWNED char *repetition = text_format(" -XX:%s=", flag_info[flag].name);
    OWNED char *repeated = text_replace(option, "\n", repetition);
    fprintf(out, "%s ", repeated);
}

void flags_print_all(FILE *out)
{
    fputs("[Global flags]\n", out);
    print_by_name(out, print_row);
    fflush(out);
}

void flags_print_changed(FILE *out)
{
    print_by_name(out, print_option);
    fputc('\n', out);
    fflush(out);
}
