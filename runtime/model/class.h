/* runtime/model/class.h: classes and their fields. Nothing here loads, throws or reaches a safepoint.
 *
 * A class lives as long as its mirror, which is its java.lang.Class object. Every strong edge is in the heap:
 * an instance keeps the mirror alive through Shape.class_root, the mirror its loader and constants, and the
 * loader its other mirrors.
 */
#pragma once
#include "base/hash_table.h"
#include "classfile/access.h"
#include "runtime/model/shared_map.h"

typedef enum ClassState : uint8_t {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_FAILED,
    CLASS_INITIALIZED,
} ClassState;

struct Field {
    Class *holder;
    const Symbol *name;
    const Symbol *descriptor;
    uint32_t offset; /* in an instance or, if static, in the holder's mirror */
    uint16_t access;
    BasicType type : 7;
    bool is_stable : 1;   /* @Stable, where that is honoured */
    _Atomic uint8_t seal; /* see seal.h */
};

/* A class's cache of interface dispatch: a hash table from an interface method's selector (its
 * dispatch_index) to the method that the class runs for it. It is filled as calls miss, and read without a
 * lock: an entry's target is written before its selector, neither changes after, and a table that has to grow
 * is replaced. Probing is linear from selector & mask. */
typedef struct InterfaceEntry {
    _Atomic uintptr_t selector; /* 0: empty */
    Method *target;
} InterfaceEntry;

typedef struct InterfaceTable {
    uintptr_t mask;
    InterfaceEntry entries[];
} InterfaceTable;

/* A longer display would give deeper classes the one-load subtype check. With eight, the shape, the display
 * and its index share one cache line. Chosen, not measured. */
enum { DISPLAY_SIZE = 8 };

/* Each takes a bit in every class. Chosen, not measured. */
enum { SUPERTYPE_BIT_COUNT = 256 };

/* A class file, and what has come of it. A class has one, until an agent redefines it: see version.h. */
struct ClassVersion {
    Class *class;
    const struct ClassFile *file;
    Method *methods; /* in the order of Class.methods */
    Metaspace *space;
    Object **root;  /* see version_root. The first version's is the class's own */
    SharedMap pool; /* see pool.h */

    _Atomic(struct AotClass *) aot;    /* see aot/class_key.h */
    _Atomic(const uint8_t *) recalled; /* private to jit/aot */

    /* These are private to runtime/link. */
    struct KeptNumber *kept_numbers;
    const uint8_t *basis; /* see transform.h; NULL if it is the file's bytes */
    uint32_t basis_length;
};

struct Class {
    Shape shape; /* first, so that a header's shape is its class */

    /* Subtyping. The display lists the addresses of a class's superclasses by depth, Object first. A class at
     * depth d < DISPLAY_SIZE has d as its display_index and is display[d] in all its subtypes, so a check is
     * one load and a comparison. Interfaces, arrays of them and deeper classes are secondary supertypes, with
     * DISPLAY_SIZE as their display_index. Every subtype has those in a cuckoo hash table, secondary_table,
     * where a check probes two places. Those that optimised code checks for are also given a bit, which is
     * set in the supertype_bits of all their subtypes: see link/subtyping.h. */
    uint32_t display[DISPLAY_SIZE];
    uint8_t display_index;
    _Atomic ClassState state;
    BasicType primitive_type; /* TYPE_OBJECT unless this is int.class or the like */
    uint16_t access;          /* the class file's own flags; arrays and primitives are final and abstract */
    bool is_hidden;
    bool has_finalizer;        /* its finalize() does something */
    _Atomic bool has_inflated; /* the lock of an instance, perhaps of a subclass, has been inflated */
    const uint32_t *secondary_table;
    uint32_t secondary_mask;
    uint32_t secondary_count;
    _Atomic uint32_t supertype_bits[SUPERTYPE_BIT_COUNT / 32];
    Class **secondary_supers; /* the same classes, as a list */

    _Atomic uint32_t revocations; /* of biases towards its instances: see sync/lock.h */
    _Atomic uint32_t modifiers;   /* a cache: see object/reflected.h */

    _Atomic(InterfaceTable *) interface_table; /* never NULL */
    Object *mirror;                            /* a root */
    Class *component;                          /* of an array; else NULL */
    _Atomic(Class *) declaring_class;          /* NULL until getDeclaringClass has found one */
    _Atomic(Class *) array_class;              /* NULL until it is needed */

    const Symbol *name; /* java/lang/String, [I, int */
    Loader *loader;
    Class *super;
    Class **interfaces; /* the direct ones */
    Field *fields;      /* declared, in the class file's order, without the hidden ones */
    Method *methods;    /* likewise */
    uint16_t interface_count;
    uint16_t field_count;
    uint16_t method_count;
    /* It is the module image's own, no agent has changed it, and java.base, which it calls, is not patched.
     * Only then may Kiln do the work of its methods in their place. */
    bool is_stock;
    /* The first version's, and so good for all that a redefinition cannot change. NULL for arrays and
     * primitives. */
    const struct ClassFile *file;
    ClassVersion first_version;
    ClassVersion *newest_version; /* NULL if it has no file */
    Package *package;             /* an array's is its element's; a primitive's is java/lang */
    Metaspace *space;
    Class *next_in_space;
    uint16_t *method_index; /* hash tables of positions plus one; NULL if a search is as quick */
    uint16_t *field_index;

    /* These are private to runtime/link. */
    _Atomic(Class *) nest_host;    /* NULL until it is needed */
    _Atomic(Thread *) busy_thread; /* that is linking or initialising it */
    SharedMap relations;           /* see relation.h */
    struct KeptNumber *free_kept_numbers;
    _Atomic(struct AnnotationPool *) annotation_pool;
    _Atomic uint32_t is_awaited; /* the futex of the threads that wait for busy_thread */
    uint32_t kept_count;         /* of the numbers that kept.h has given out */
    uint32_t kept_failure;       /* which of them says why its initialisation failed, or 0 */
    uint32_t interface_entries;  /* in use in its interface_table */
    uint32_t fields_end;         /* where a subclass's fields may start */
    uint32_t gap_offset;         /* free bytes among its instance fields, which a subclass may take */
    uint8_t gap_size;
    _Atomic bool has_supertype_bits;
    _Atomic uint8_t promised_bit; /* the one that its subtypes are being given, or 0 */
    _Atomic uint8_t own_bit;      /* the same, once they all have it */
    bool is_magic_accessor;       /* extends MagicAccessorImpl, and so is neither verified nor checked */
    bool skips_verification;      /* by the options for its kind of loader */
    bool has_default_methods;     /* it is an interface that declares one */

    _Atomic(const struct FieldOrigin *) field_origins; /* private to jit/ir/construction.c; may be NULL */
    Class *next_twin;                                  /* private to aot/names.c */

    /* The hierarchy, under code/dependency.h's lock. A class joins it before it can have instances. */
    Class *first_subclass;
    Class *next_sibling;
    Class **link_in_tree;       /* the one of those two that leads to it, or NULL */
    struct Premise *premises;   /* what compiled code assumes of its subclasses */
    bool has_finalizer_in_tree; /* it, or a subclass that it has ever had, has a finalizer */

    uint32_t vtable_length;
    Method *vtable[]; /* filled by the time it is linked; arrays have Object's */
};

static inline Class *object_class(const Object *object)
{
    return (Class *)(uintptr_t)object->shape;
}

static inline bool class_is_interface(const Class *class)
{
    return class->access & ACC_INTERFACE;
}

static inline bool class_is_array(const Class *class)
{
    return class->component != NULL;
}

static inline bool class_is_primitive(const Class *class)
{
    return class->primitive_type != TYPE_OBJECT;
}

static inline bool class_is_initialized(const Class *class)
{
    return atomic_load_explicit(&class->state, memory_order_acquire) == CLASS_INITIALIZED;
}

static const uint64_t secondary_factors[2] = {0x9e3779b97f4a7c15U, 0xc2b2ae3d27d4eb4fU};

static inline uint32_t class_secondary_hash(uint32_t address, int way)
{
    return (uint32_t)(address * secondary_factors[way] >> 32);
}

/* True also when they are the same class. */
static inline bool class_has_secondary_super(const Class *class, const Class *super)
{
    uint32_t address = (uint32_t)(uintptr_t)super;
    return class->secondary_table[class_secondary_hash(address, 0) & class->secondary_mask] == address ||
           class->secondary_table[class_secondary_hash(address, 1) & class->secondary_mask] == address;
}

static inline bool class_is_subtype(const Class *class, const Class *super)
{
    if (LIKELY(super->display_index < DISPLAY_SIZE))
        return class->display[super->display_index] == (uintptr_t)super;
    return class_has_secondary_super(class, super);
}

/* What `class` runs for the interface method with that selector, or NULL if no call has asked yet. Compiled
 * code makes the first probe itself (jit/lower/subtypes.c), and comes here if that misses. */
ALWAYS_INLINE Method *class_probe_interface_table(const Class *class, uintptr_t selector)
{
    const InterfaceTable *table = atomic_load_explicit(&class->interface_table, memory_order_acquire);
    HASH_TABLE_PROBE (i, selector, table->mask) {
        const InterfaceEntry *entry = &table->entries[i];
        uintptr_t found = atomic_load_explicit(&entry->selector, memory_order_acquire);
        if (LIKELY(found == selector)) {
            __builtin_assume(entry->target != NULL);
            return entry->target;
        }
        if (!found)
            return NULL;
    }
}

/* The same, by the method and out of line. */
Method *class_cached_interface_target(const Class *class, const Method *interface_method);

/* Records what a call has selected. Any thread may call. */
void class_cache_interface_target(Class *class, const Method *interface_method, Method *target);

/* The interface table that every new class starts with. Each lookup in it misses. */
extern InterfaceTable *const class_empty_interface_table;

/* Builds the hash tables that class_find_field and class_find_method use. The members have their names. */
void class_index_members(Class *class);

/* Declared members only. NULL if there is none. */
Field *class_find_field(const Class *class, const Symbol *name, const Symbol *descriptor);
Method *class_find_method(const Class *class, const Symbol *name, const Symbol *descriptor);
/* The field that starts at `offset` in an instance or, if `is_static`, in the mirror. NULL if there is
 * none. */
const Field *class_field_at(const Class *class, int64_t offset, bool is_static);

/* The class after `class` in a walk of the tree under `root`, or NULL. The caller has the hierarchy's lock.
 * The walk may meet doomed classes. */
static inline Class *class_next_in_tree(const Class *root, const Class *class)
{
    if (class->first_subclass)
        return class->first_subclass;
    for (; class != root; class = class->super)
        if (class->next_sibling)
            return class->next_sibling;
    return NULL;
}

static inline bool class_same_package(const Class *one, const Class *other)
{
    return one->package == other->package;
}

/* What is left of an array class without its dimensions; any other class is its own. */
static inline Class *class_element(const Class *class)
{
    while (class->component)
        class = class->component;
    return (Class *)class;
}

/* As Class.getName gives it: java.lang.String, [I, p.C/0x0000000800c01000. The caller frees the result.
 * A hidden class's own `name` has a plus in place of that slash. */
char *class_external_name(const Class *class);

/* Whether `class` is never unloaded. */
static inline bool class_is_permanent(const Class *class)
{
    return class->shape.class_root == NULL;
}

/* Whether the collector has found `class` dead. Its memory stays intact until the caller's next poll,
 * but it must not be used or stored: see link/unload.h. The caller is running. */
static inline bool class_is_doomed(const Class *class)
{
    return !class_is_permanent(class) && !class->mirror;
}

/* Zeroed memory that is freed when `class` is unloaded. Any thread may call. */
void *class_alloc_metadata(Class *class, size_t size);
