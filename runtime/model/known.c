#include "runtime/model/known.h"
#include "base/text.h"

Class *known_classes[KNOWN_CLASS_COUNT];
KnownOffsets known_offsets;
Class *primitive_classes[TYPE_LIMIT];
Class *primitive_array_classes[TYPE_LIMIT];

const char *const known_class_names[KNOWN_CLASS_COUNT] = {
#define X(name, path) path,
    KNOWN_CLASSES(X)
#undef X
};

const HiddenField known_hidden_fields[HIDDEN_FIELD_COUNT] = {
#define X(class, field, type) {KNOWN_##class, type, &known_offsets.class##_##field},
    HIDDEN_FIELDS(X)
#undef X
};

/* It holds no pointers, so that it needs no relocation at start-up. */
static const struct {
    uint16_t class;
    uint16_t position; /* in KnownOffsets */
    bool is_required;
    char name[35];
} declared_fields[] = {
#define ROW(class, field, is_required) \
    {KNOWN_##class, offsetof(KnownOffsets, class##_##field), is_required, #field},
#define REQUIRED(class, field) ROW(class, field, true)
#define OPTIONAL(class, field) ROW(class, field, false)
    KNOWN_FIELDS(REQUIRED) OPTIONAL_FIELDS(OPTIONAL)};

static Map slot_by_name;

void known_start(void)
{
    for (KnownClass known = 0; known < KNOWN_CLASS_COUNT; known++)
        map_put(&slot_by_name, (uintptr_t)symbol_permanent(known_class_names[known]), &known_classes[known]);
}

KnownClass known_find(const Symbol *name)
{
    Class **slot = map_get(&slot_by_name, (uintptr_t)name);
    return slot ? (KnownClass)(slot - known_classes) : KNOWN_CLASS_COUNT;
}

static const Field *field_named(const Class *class, const char *name)
{
    for (uint32_t i = 0; i < class->field_count; i++)
        if (text_equals(class->fields[i].name->text, name))
            return &class->fields[i];
    return NULL;
}

const char *known_register(KnownClass known, Class *class)
{
    for (size_t i = 0; i < COUNT_OF(declared_fields); i++) {
        if (declared_fields[i].class != known)
            continue;
        const Field *field = field_named(class, declared_fields[i].name);
        if (!field)
            return declared_fields[i].is_required ? declared_fields[i].name : NULL;
        *(uint32_t *)((char *)&known_offsets + declared_fields[i].position) = field->offset;
    }
    __atomic_store_n(&known_classes[known], class, __ATOMIC_RELEASE);
    return NULL;
}
