#include "runtime/link/relation.h"
#include "classfile/attribute.h"

/* A list up to this long is scanned for each question, which saves the memory of a table. Chosen, not
 * measured. */
enum { LONGEST_SCANNED_LIST = 32 };

static IndexList list_of(const ClassFile *file, Relation relation)
{
    if (relation == RELATION_MEMBER_CLASS)
        return attribute_inner_classes(file);
    return attribute_classes(file, file->attributes,
                             relation == RELATION_NEST_MEMBER ? ATTRIBUTE_NEST_MEMBERS
                                                              : ATTRIBUTE_PERMITTED_SUBCLASSES);
}

/* 0 for a row of InnerClasses that is about another class's member. */
static uint16_t entry_at(const ClassFile *file, Relation relation, IndexList list, uint32_t position)
{
    if (relation != RELATION_MEMBER_CLASS)
        return index_list_at(list, position);
    InnerClass row = attribute_inner_class(file, list, position);
    bool is_own = row.outer_class && constant_class_name(file, row.outer_class) == class_file_name(file);
    return is_own ? row.inner_class : 0;
}

/* Symbols are aligned, which leaves room for the relation. With no name, the key says that the relation's
 * whole list is in the table. */
static uintptr_t key_of(Relation relation, const Symbol *name)
{
    static_assert(alignof(Symbol) > RELATION_MEMBER_CLASS + 1);
    return (uintptr_t)name + relation + 1;
}

uint16_t relation_find(Class *class, Relation relation, const Symbol *name)
{
    const ClassFile *file = class->file;
    if (!file)
        return 0;
    if (!shared_map_get(&class->relations, key_of(relation, NULL))) {
        IndexList list = list_of(file, relation);
        bool is_long = list.count > LONGEST_SCANNED_LIST;
        for (uint32_t i = 0; i < list.count; i++) {
            uintptr_t entry = entry_at(file, relation, list, i);
            const Symbol *listed = entry ? constant_class_name(file, (uint32_t)entry) : NULL;
            if (listed && is_long)
                shared_map_add(&class->relations, class->space, key_of(relation, listed), (void *)entry);
            else if (listed == name)
                return (uint16_t)entry;
        }
        if (is_long)
            shared_map_add(&class->relations, class->space, key_of(relation, NULL), class);
    }
    return (uint16_t)(uintptr_t)shared_map_get(&class->relations, key_of(relation, name));
}
