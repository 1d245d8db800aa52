#include "runtime/model/class.h"
#include "base/hash_table.h"
#include "base/text.h"
#include "runtime/model/metaspace.h"
#include "runtime/model/method.h"

/* Up to MOST_UNINDEXED_MEMBERS fields or methods are searched linearly, which saves most classes the memory
 * and the time for an index. Both values are chosen, not measured. */
enum {
    FIRST_INTERFACE_CAPACITY = 8,
    MOST_UNINDEXED_MEMBERS = 8,
};

static union {
    InterfaceTable table;
    char room[sizeof(InterfaceTable) + sizeof(InterfaceEntry)];
} empty;

InterfaceTable *const class_empty_interface_table = &empty.table;

Method *class_cached_interface_target(const Class *class, const Method *interface_method)
{
    return class_probe_interface_table(class, (uintptr_t)interface_method->dispatch_index);
}

static bool interface_entry_is_used(const void *entry)
{
    return ((const InterfaceEntry *)entry)->selector != 0;
}

static uint32_t interface_entry_hash(const void *entry)
{
    return (uint32_t)((const InterfaceEntry *)entry)->selector;
}

static const HashEntryType interface_entry_type = {sizeof(InterfaceEntry), interface_entry_is_used,
                                                   interface_entry_hash};

static void insert_target(InterfaceTable *table, uintptr_t selector, Method *target)
{
    size_t index = hash_table_free_index(interface_entry_type, table->entries, table->mask, selector);
    InterfaceEntry *entry = &table->entries[index];
    entry->target = target;
    atomic_store_explicit(&entry->selector, selector, memory_order_release);
}

static InterfaceTable *grown_interface_table(Arena *arena, const InterfaceTable *old)
{
    size_t capacity = hash_table_grown_capacity(old->mask + 1, FIRST_INTERFACE_CAPACITY);
    InterfaceTable *table = arena_alloc(arena, sizeof *table + capacity * sizeof(InterfaceEntry));
    table->mask = capacity - 1;
    hash_table_rehash(interface_entry_type, table->entries, table->mask, old->entries, old->mask + 1);
    return table;
}

/* A table is at most half full, so that most calls hit at the first probe. */
void class_cache_interface_target(Class *class, const Method *interface_method, Method *target)
{
    Arena *arena = metaspace_open(class->space);
    if (!class_cached_interface_target(class, interface_method)) {
        InterfaceTable *table = class->interface_table;
        if (hash_table_is_full(class->interface_entries++, table->mask + 1, HASH_LOAD_HALF))
            table = grown_interface_table(arena, table);
        insert_target(table, (uintptr_t)interface_method->dispatch_index, target);
        atomic_store_explicit(&class->interface_table, table, memory_order_release);
    }
    metaspace_close(class->space);
}

static uint32_t member_hash(const Symbol *name, const Symbol *descriptor)
{
    return hash_word((uintptr_t)name * 31 + (uintptr_t)descriptor);
}

static uint16_t *new_index(Class *class, uint32_t member_count)
{
    if (member_count <= MOST_UNINDEXED_MEMBERS)
        return NULL;
    return METASPACE_ARRAY(class->space, uint16_t, hash_table_capacity_for(member_count));
}

static void add_to_index(uint16_t *index, uint32_t member_count, uint32_t hash, uint32_t position)
{
    size_t mask = hash_table_capacity_for(member_count) - 1;
    HASH_TABLE_PROBE (i, hash, mask) {
        if (!index[i]) {
            index[i] = (uint16_t)(position + 1);
            return;
        }
    }
}

void class_index_members(Class *class)
{
    class->field_index = new_index(class, class->field_count);
    for (uint32_t i = 0; class->field_index && i < class->field_count; i++)
        add_to_index(class->field_index, class->field_count,
                     member_hash(class->fields[i].name, class->fields[i].descriptor), i);

    class->method_index = new_index(class, class->method_count);
    for (uint32_t i = 0; class->method_index && i < class->method_count; i++)
        add_to_index(class->method_index, class->method_count,
                     member_hash(class->methods[i].name, class->methods[i].descriptor), i);
}

#define DEFINE_FINDER(function, Member, members, count, index)                                    \
    Member *function(const Class *class, const Symbol *name, const Symbol *descriptor)            \
    {                                                                                             \
        if (!class->index) {                                                                      \
            for (uint32_t i = 0; i < class->count; i++)                                           \
                if (class->members[i].name == name && class->members[i].descriptor == descriptor) \
                    return &class->members[i];                                                    \
            return NULL;                                                                          \
        }                                                                                         \
        size_t mask = hash_table_capacity_for(class->count) - 1;                                  \
        HASH_TABLE_PROBE (i, member_hash(name, descriptor), mask) {                               \
            if (!class->index[i])                                                                 \
                return NULL;                                                                      \
            auto member = &class->members[class->index[i] - 1];                                   \
            if (member->name == name && member->descriptor == descriptor)                         \
                return member;                                                                    \
        }                                                                                         \
    }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
DEFINE_FINDER(class_find_field, Field, fields, field_count, field_index)
DEFINE_FINDER(class_find_method, Method, methods, method_count, method_index)
// NOLINTEND(bugprone-macro-parentheses)

const Field *class_field_at(const Class *class, int64_t offset, bool is_static)
{
    for (; class; class = is_static ? NULL : class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (field->offset == offset && (bool)(field->access & ACC_STATIC) == is_static)
                return field;
    return NULL;
}

char *class_external_name(const Class *class)
{
    char *name = text_copy(class->name->text);
    text_replace_char(name, '/', '.');
    /* A hidden class gets its suffix only once it has been accepted. */
    char *suffix = class_element(class)->is_hidden ? strrchr(name, '+') : NULL;
    if (suffix)
        *suffix = '/';
    return name;
}

void *class_alloc_metadata(Class *class, size_t size)
{
    return metaspace_alloc(class->space, size);
}
