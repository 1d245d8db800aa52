/* runtime/model/known.h: the classes, fields and methods of the library that the VM knows by name.
 *
 * The boot loader binds a class's rows of known_table.h when it defines the class. So code that has an
 * instance may use the class's field offsets at once, and other code must load the class first.
 */
#pragma once
#include "base/release.h"
#include "runtime/model/class.h"
#include "runtime/model/known_table.h"

typedef enum KnownClass {
#define X(name, ...) KNOWN_##name,
    KNOWN_CLASSES(X)
#undef X
        KNOWN_CLASS_COUNT
} KnownClass;

typedef enum KnownUpcall {
#define X(class, label, ...) UPCALL_##class##_##label,
    KNOWN_UPCALLS(X)
#undef X
        KNOWN_UPCALL_COUNT
} KnownUpcall;

typedef struct KnownOffsets {
#define X(class, field, ...) uint32_t class##_##field;
    KNOWN_FIELDS(X) HIDDEN_FIELDS(X)
#undef X
} KnownOffsets;

/* These three are filled as the classes are defined. An upcall stays NULL if its class lacks the method. */
extern Class *known_classes[KNOWN_CLASS_COUNT];
extern KnownOffsets known_offsets;
extern Method *known_upcalls[KNOWN_UPCALL_COUNT];
extern Class *known_primitives[TYPE_LIMIT];       /* int, void, ... */
extern Class *known_primitive_arrays[TYPE_LIMIT]; /* int[], ... */

extern const char *const known_class_names[KNOWN_CLASS_COUNT];

typedef enum KnownNeed : uint8_t {
    KNOWN_REQUIRED,
    KNOWN_OPTIONAL,
    KNOWN_UNUSED, /* the row is for other releases */
} KnownNeed;

KnownNeed known_class_need(KnownClass known);

/* A row for a field or an upcall. The upcalls come first, so a KnownUpcall is the index of its row. */
typedef struct KnownMember {
    KnownClass class;
    const char *name;
    const char *descriptor;
    bool is_static;
    KnownNeed need;
} KnownMember;

#define X(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
enum {
    KNOWN_MEMBER_COUNT = KNOWN_UPCALL_COUNT KNOWN_FIELDS(X),
    HIDDEN_FIELD_COUNT = 0 HIDDEN_FIELDS(X) STAND_IN_FIELDS(X),
};
#undef X

KnownMember known_member(size_t row);

/* Whether `class`, which is the row's, declares the member. */
bool known_member_exists(size_t row, const Class *class);

/* Such as "java/lang/String has no field coder B". The caller frees it. */
char *known_describe_missing(size_t row);

/* Comes before any class is defined. */
void known_start(void);

/* Which known class the boot loader's class of that name is, or KNOWN_CLASS_COUNT. */
KnownClass known_find(const Symbol *name);

/* A field that the VM adds to `class`, and where in known_offsets its offset goes. */
typedef struct HiddenField {
    KnownClass class;
    BasicType type;
    Releases releases;
    uint32_t *offset;
} HiddenField;

extern const HiddenField known_hidden_fields[HIDDEN_FIELD_COUNT];

/* Binds the class's rows. Returns NULL, or else a message, for the caller to free, that names a required
 * member which the class lacks; it must then be refused. The caller keeps other threads from registering the
 * class. */
char *known_register(KnownClass known, Class *class);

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
