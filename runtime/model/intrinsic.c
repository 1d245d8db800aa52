#include "runtime/model/intrinsic.h"

#include <string.h>

typedef struct IntrinsicRow {
    const char *class_name;
    const char *name;
    const char *descriptor;
} IntrinsicRow;

static const IntrinsicRow rows[INTRINSIC_COUNT] = {
#define X(id, class_name, name, descriptor, ...) [INTRINSIC_##id] = {class_name, name, descriptor},
    INTRINSICS(X)
#undef X
};

/* Each class's rows form a list, in the table's order. */
static Map first_row_of_class;
static const IntrinsicRow *next_row[INTRINSIC_COUNT];

void intrinsic_start(void)
{
    for (int i = INTRINSIC_COUNT - 1; i > INTRINSIC_NONE; i--) {
        uintptr_t class_name = (uintptr_t)symbol_permanent(rows[i].class_name);
        next_row[i] = map_get(&first_row_of_class, class_name);
        map_put(&first_row_of_class, class_name, (void *)&rows[i]);
    }
}

static bool fits(const char *pattern, const char *text)
{
    while (*pattern && *text && (*pattern == *text || (*pattern == '#' && strchr("ZBCSIJ", *text))))
        pattern++, text++;
    return *pattern == '*' || *pattern == *text;
}

void intrinsic_assign(Class *class)
{
    const IntrinsicRow *row = map_get(&first_row_of_class, (uintptr_t)class->name);
    for (; row; row = next_row[row - rows])
        for (Method *method = class->methods; method < class->methods + class->method_count; method++)
            if (fits(row->name, method->name->text) && !method->intrinsic &&
                (!row->descriptor || fits(row->descriptor, method->descriptor->text)))
                method->intrinsic = (Intrinsic)(row - rows);
}
