#include "runtime/model/intrinsic.h"
#include "base/log.h"
#include "base/release.h"
#include "base/text.h"
#include "classfile/fingerprint.h"
#include "runtime/model/intrinsic_control.h"
#include "runtime/model/signature.h"

#include <string.h>

typedef enum Meaning : uint8_t { MEANS_ROLE, MEANS_SPECIFIED, MEANS_NATIVE, MEANS_CODE } Meaning;

enum { MOST_FINGERPRINTS = 3 };

typedef struct IntrinsicRow {
    const char *class_name;
    const char *name;
    const char *descriptor;
    uint8_t first_release;
    Meaning meaning;
    uint32_t fingerprints[MOST_FINGERPRINTS];
} IntrinsicRow;

#define ROLE .meaning = MEANS_ROLE
#define SPECIFIED .meaning = MEANS_SPECIFIED
#define NATIVE .meaning = MEANS_NATIVE
#define CODE(...) .meaning = MEANS_CODE, .fingerprints = {__VA_ARGS__}
#define NEW_IN(release, meaning) .first_release = (release), meaning

static const IntrinsicRow rows[INTRINSIC_COUNT] = {
#define METHOD(id, class, name, descriptor, meaning, ...) \
    [INTRINSIC_##id] = {class, name, descriptor, meaning},
#define ROUTINE(id, class, name, signature, meaning, ...) \
    [INTRINSIC_##id] = {class, name, SIGNATURE_DESCRIPTOR signature, meaning},
    INTRINSICS(METHOD, ROUTINE)};

/* Each class's rows form a list, the longest names first. A method takes the first row that binds, so an
 * exact name wins over a pattern such as "get*". */
static Map first_row_of_class;
static const IntrinsicRow *next_row[INTRINSIC_COUNT];

_Atomic bool intrinsic_bound_rows[INTRINSIC_COUNT];

void intrinsic_start(void)
{
    intrinsic_control_start();
    for (const IntrinsicRow *row = &rows[INTRINSIC_NONE + 1]; row < rows + INTRINSIC_COUNT; row++) {
        uintptr_t class_name = (uintptr_t)symbol_permanent(row->class_name);
        const IntrinsicRow *first = map_get(&first_row_of_class, class_name), **link = &first;
        while (*link && strlen((*link)->name) > strlen(row->name))
            link = &next_row[*link - rows];
        next_row[row - rows] = *link;
        *link = row;
        map_put(&first_row_of_class, class_name, (void *)first);
    }
}

/* In `pattern`, '#' matches the descriptor of boolean or of any integral type, and '*' all that is left. */
static bool fits(const char *pattern, const char *text)
{
    while (*pattern && *text && (*pattern == *text || (*pattern == '#' && strchr("ZBCSIJ", *text))))
        pattern++, text++;
    return *pattern == '*' || *pattern == *text;
}

static bool names_method(const IntrinsicRow *row, const Method *method)
{
    return fits(row->name, method->name->text) &&
           (!row->descriptor || fits(row->descriptor, method->descriptor->text));
}

typedef enum RowVerdict {
    BINDS,
    IS_BETTER_AS_BYTECODE,
    IS_DISABLED,
    IS_PATCHED,
    HAS_UNKNOWN_CODE
} RowVerdict;

static uint32_t fingerprint(const Class *class, const Method *method)
{
    return method_has_bytecode(method) ? fingerprint_of(class->file, method->info) : 0;
}

static bool knows_code(const IntrinsicRow *row, uint32_t code)
{
    for (size_t i = 0; i < MOST_FINGERPRINTS && row->fingerprints[i]; i++)
        if (row->fingerprints[i] == code)
            return true;
    return false;
}

static RowVerdict judge(const IntrinsicRow *row, const Class *class, const Method *method)
{
    if (intrinsic_control_disables((Intrinsic)(row - rows)))
        return IS_DISABLED;
    if (row->meaning == MEANS_ROLE || (row->meaning != MEANS_CODE && !method_has_bytecode(method)))
        return BINDS;
    if (row->meaning == MEANS_NATIVE)
        return IS_BETTER_AS_BYTECODE;
    if (!class->is_stock)
        return IS_PATCHED;
    return row->meaning == MEANS_SPECIFIED || knows_code(row, fingerprint(class, method)) ? BINDS
                                                                                          : HAS_UNKNOWN_CODE;
}

static void bind(const IntrinsicRow *row, Class *class)
{
    /* Every start tries some 20,000 pairs of a row and a method, and symbols are quicker than texts. */
    const Symbol *exact_name = strpbrk(row->name, "*#") ? NULL : symbol_permanent(row->name);
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (exact_name && method->name != exact_name)
            continue;
        if (!method->intrinsic && names_method(row, method) && judge(row, class, method) == BINDS) {
            method->intrinsic = (Intrinsic)(row - rows);
            intrinsic_bound_rows[method->intrinsic] = true;
        }
    }
}

static void log_verdict(const IntrinsicRow *row, const Class *class, const Method *method)
{
    OWNED char *unknown = text_format("its fingerprint 0x%08x is unknown", fingerprint(class, method));
    const char *const reasons[] = {[IS_DISABLED] = "a flag disables it",
                                   [IS_PATCHED] = "the library is patched or transformed",
                                   [HAS_UNKNOWN_CODE] = unknown};
    const char *reason = reasons[judge(row, class, method)];
    if (reason)
        log_line(LOG_INTRINSICS, LOG_INFO, "%s.%s%s is left alone: %s", row->class_name, method->name->text,
                 method->descriptor->text, reason);
}

/* Comes after all the class's rows have been tried, since another may know this version of a method. */
static void log_unbound(const IntrinsicRow *row, const Class *class)
{
    bool is_found = false;
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!names_method(row, method))
            continue;
        is_found = true;
        if (!method->intrinsic)
            log_verdict(row, class, method);
    }
    if (!is_found && library_release >= row->first_release)
        log_line(LOG_INTRINSICS, LOG_INFO, "%s.%s%s is absent", row->class_name, row->name,
                 row->descriptor ?: "");
}

bool intrinsic_is_role(Intrinsic intrinsic)
{
    return intrinsic && rows[intrinsic].meaning == MEANS_ROLE;
}

void intrinsic_assign(Class *class)
{
    const IntrinsicRow *first = map_get(&first_row_of_class, (uintptr_t)class->name);
    for (const IntrinsicRow *row = first; row; row = next_row[row - rows])
        bind(row, class);
    for (const IntrinsicRow *row = first; row && log_enabled(LOG_INTRINSICS, LOG_INFO);
         row = next_row[row - rows])
        log_unbound(row, class);
}
