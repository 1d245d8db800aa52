#include "runtime/model/intrinsic.h"
#include "base/log.h"
#include "classfile/fingerprint.h"
#include "runtime/model/intrinsic_control.h"
#include "runtime/model/signature.h"

#include <string.h>

enum { ROLE, SPECIFIED };

typedef struct IntrinsicRow {
    const char *class_name;
    const char *name;
    const char *descriptor;
    uint32_t meaning; /* ROLE, SPECIFIED or a fingerprint */
} IntrinsicRow;

static const IntrinsicRow rows[INTRINSIC_COUNT] = {
#define METHOD(id, class, name, descriptor, meaning, ...) \
    [INTRINSIC_##id] = {class, name, descriptor, meaning},
#define ROUTINE(id, class, name, signature, meaning, ...) \
    METHOD(id, class, name, SIGNATURE_DESCRIPTOR signature, meaning)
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

static bool has_expected_meaning(const IntrinsicRow *row, const Class *class, const Method *method)
{
    if (row->meaning == ROLE || (row->meaning == SPECIFIED && !method_has_bytecode(method)))
        return true;
    const char *name = method->name->text, *descriptor = method->descriptor->text;
    if (!class->is_stock) {
        log_line(LOG_INTRINSICS, LOG_INFO, "%s.%s%s is left alone: the library is patched or transformed",
                 row->class_name, name, descriptor);
        return false;
    }
    if (row->meaning == SPECIFIED)
        return true;
    uint32_t fingerprint = method_has_bytecode(method) ? fingerprint_of(class->file, method->info) : 0;
    if (fingerprint != row->meaning)
        log_line(LOG_INTRINSICS, LOG_INFO, "%s.%s%s is left alone: its fingerprint 0x%08x is unknown",
                 row->class_name, name, descriptor, fingerprint);
    return fingerprint == row->meaning;
}

static void bind(const IntrinsicRow *row, Class *class)
{
    bool is_found = false;
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (method->intrinsic || !names_method(row, method))
            continue;
        is_found = true;
        if (intrinsic_control_disables((Intrinsic)(row - rows))) {
            log_line(LOG_INTRINSICS, LOG_INFO, "%s.%s%s is left alone: a flag disables it", row->class_name,
                     method->name->text, method->descriptor->text);
        } else if (has_expected_meaning(row, class, method)) {
            method->intrinsic = (Intrinsic)(row - rows);
            intrinsic_bound_rows[method->intrinsic] = true;
        }
    }
    if (!is_found)
        log_line(LOG_INTRINSICS, LOG_INFO, "%s.%s%s is absent", row->class_name, row->name,
                 row->descriptor ?: "");
}

void intrinsic_assign(Class *class)
{
    const IntrinsicRow *row = map_get(&first_row_of_class, (uintptr_t)class->name);
    for (; row; row = next_row[row - rows])
        bind(row, class);
}
