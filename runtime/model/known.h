/* runtime/model/known.h: the classes and fields of the library that the VM knows by name.
 *
 * The boot loader fills in a class, and its fields' offsets, when it defines the class. So whoever holds an
 * instance may use the offsets, and others load the class first.
 */
#pragma once
#include "runtime/model/class.h"
#include "runtime/model/known_table.h"

typedef enum KnownClass {
#define X(name, path) KNOWN_##name,
    KNOWN_CLASSES(X)
#undef X
        KNOWN_CLASS_COUNT
} KnownClass;

typedef struct KnownOffsets {
#define X(class, field, ...) uint32_t class##_##field;
    KNOWN_FIELDS(X) OPTIONAL_FIELDS(X) HIDDEN_FIELDS(X)
#undef X
} KnownOffsets;

extern Class *known_classes[KNOWN_CLASS_COUNT];
extern KnownOffsets known_offsets;
extern Class *primitive_classes[TYPE_LIMIT];       /* int, void, ... */
extern Class *primitive_array_classes[TYPE_LIMIT]; /* int[], ... */

extern const char *const known_class_names[KNOWN_CLASS_COUNT];

/* Comes before any class is defined. */
void known_start(void);

/* Which known class the boot loader's class of that name is, or KNOWN_CLASS_COUNT. */
KnownClass known_find(const Symbol *name);

/* A field that the VM adds to `class`, and where in known_offsets its offset goes. */
typedef struct HiddenField {
    KnownClass class;
    BasicType type;
    uint32_t *offset;
} HiddenField;

#define X(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
enum { HIDDEN_FIELD_COUNT = 0 HIDDEN_FIELDS(X) };
#undef X

extern const HiddenField known_hidden_fields[HIDDEN_FIELD_COUNT];

/* Notes the class and the offsets of its declared fields, if it has them all. Returns the name of one that it
 * lacks and that the VM cannot do without, or NULL. */
const char *known_register(KnownClass known, Class *class);

/* A known field as an lvalue: KNOWN_FIELD(int32_t, string, String_hash). */
#define KNOWN_FIELD(Type, object, name) OBJECT_FIELD(Type, object, known_offsets.name)
#define KNOWN_REF(object, name) ref_load(&KNOWN_FIELD(HeapRef, object, name))

static inline Class *class_of_mirror(const Object *mirror)
{
    return KNOWN_FIELD(Class *, mirror, Class_vmClass);
}

/* The method that a resolved MemberName stands for. */
static inline Method *method_of_member_name(const Object *member_name)
{
    return KNOWN_FIELD(Method *, member_name, MemberName_vmTarget);
}
