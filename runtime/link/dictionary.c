#include "runtime/link/dictionary.h"
#include "base/c_heap.h"
#include "base/text.h"
#include "runtime/link/message.h"
#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"

/* A loading constraint (JVMS 5.3.4): a set of loaders that must all give `name` the same class. Each of them
 * maps the name to this in its `constraints`. */
typedef struct Constraint {
    const Symbol *name;
    Class *class; /* what any of them has recorded, or NULL */
    Map loaders;  /* a set */
} Constraint;

/* Guards the constraints, and additions to every dictionary. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Constraint *constraint_on(const Loader *loader, const Symbol *name)
{
    return map_get(&loader->constraints, (uintptr_t)name);
}

/* What `name` means, or will have to mean, to `loader`. */
static Class *meaning(const Loader *loader, const Symbol *name)
{
    const Constraint *constraint = constraint_on(loader, name);
    return constraint ? constraint->class : loader_find_class(loader, name);
}

Class *dictionary_add(Loader *loader, Class *class)
{
    pthread_mutex_lock(&lock);
    Class *other = meaning(loader, class->name);
    if (!other || other == class) {
        other = NULL;
        Constraint *constraint = constraint_on(loader, class->name);
        if (constraint)
            constraint->class = class;
        shared_map_add(&loader->classes, loader->space, (uintptr_t)class->name, class);
    }
    pthread_mutex_unlock(&lock);
    return other;
}

void dictionary_throw_conflict(Thread *thread, const Loader *loader, const Class *class, const Class *other)
{
    SCRATCH_ARENA(arena);
    const char *name = message_class(&arena, class);
    const char *place = message_place_with_parent(&arena, other);
    if (loader_find_class(loader, class->name) == other)
        exception_throw(thread, KNOWN_LinkageError,
                        "loader %s attempted duplicate %s definition for %s. (%s)",
                        message_loader(&arena, loader), message_kind(class), name, place);
    else
        exception_throw(
            thread, KNOWN_LinkageError,
            "loader constraint violation: loader %s wants to load %s %s. A different %s with the same "
            "name was previously loaded by %s. (%s)",
            message_loader(&arena, loader), message_kind(class), name, message_kind(other),
            message_loader(&arena, other->loader), place);
}

static void join(Constraint *constraint, Loader *loader)
{
    map_put(&constraint->loaders, (uintptr_t)loader, loader);
    map_put(&loader->constraints, (uintptr_t)constraint->name, constraint);
}

static void free_constraint(Constraint *constraint)
{
    symbol_release(constraint->name);
    map_release(&constraint->loaders);
    free(constraint);
}

static Constraint *own_constraint(Loader *loader, const Symbol *name)
{
    Constraint *constraint = constraint_on(loader, name);
    if (!constraint) {
        constraint = c_heap_allocate(1, sizeof *constraint);
        symbol_retain(name);
        constraint->name = name;
        join(constraint, loader);
    }
    return constraint;
}

/* The smaller moves into the larger. */
static Constraint *merge(Constraint *one, Constraint *other)
{
    if (one == other)
        return one;
    Constraint *larger = one->loaders.count >= other->loaders.count ? one : other;
    Constraint *smaller = larger == one ? other : one;
    for (uint32_t i = 0; i < smaller->loaders.capacity; i++)
        if (smaller->loaders.entries[i].key)
            join(larger, smaller->loaders.entries[i].value);
    free_constraint(smaller);
    return larger;
}

static bool constrain_name(const Symbol *name, Loader *one, Loader *other)
{
    /* What a loader has recorded never changes, so two that agree already need no constraint. */
    Class *recorded = loader_find_class(one, name);
    if (recorded && recorded == loader_find_class(other, name))
        return true;
    pthread_mutex_lock(&lock);
    Class *to_one = meaning(one, name), *to_other = meaning(other, name);
    bool can_agree = !to_one || !to_other || to_one == to_other;
    if (can_agree)
        merge(own_constraint(one, name), own_constraint(other, name))->class = to_one ? to_one : to_other;
    pthread_mutex_unlock(&lock);
    return can_agree;
}

bool dictionary_name_is_global(const char *name)
{
    return text_after(name, "java/");
}

const char *dictionary_constrain(Arena *arena, const Symbol *descriptor, Loader *one, Loader *other)
{
    if (one == other)
        return NULL;
    for (const char *start = descriptor->text, *end; (start = strchr(start, 'L')); start = end) {
        end = strchr(++start, ';');
        if (dictionary_name_is_global(start))
            continue;
        const Symbol *name = symbol_intern(start, (size_t)(end - start));
        bool holds = constrain_name(name, one, other);
        symbol_release(name);
        if (holds)
            continue;
        const char *array = start - 1;
        while (array > descriptor->text && array[-1] == '[')
            array--;
        return *array == '[' ? message_format(arena, "%.*s", (int)(end + 1 - array), array)
                             : message_format(arena, "%.*s", (int)(end - start), start);
    }
    return NULL;
}

/* ClassLoader.vmKept is a linked list of Object[2] pairs, {object, rest}, which is pushed on without a
 * lock. */
bool dictionary_keep(Thread *thread, Loader *loader, Handle object)
{
    Object *node = allocate_array(thread, known_classes[KNOWN_Object]->array_class, 2);
    if (!node)
        return false;
    HeapRef *pair = ARRAY_ELEMENTS(HeapRef, node);
    HeapRef *head = &KNOWN_FIELD(HeapRef, loader_object(loader), ClassLoader_vmKept);
    ref_store(&thread->mutator, &pair[0], handle_get(object));
    Object *rest;
    do {
        rest = ref_load(head);
        ref_store(&thread->mutator, &pair[1], rest);
    } while (barrier_compare_exchange_ref(&thread->mutator, head, rest, node) != rest);
    return true;
}

/* A constraint does not keep its class alive; a member that has the class in its dictionary does. Once no
 * such member is left, the class may be unloaded, so the constraint forgets it. */
static void drop_unkept_class(Constraint *constraint)
{
    const Class *class = constraint->class;
    if (!class || class_is_permanent(class) || map_get(&constraint->loaders, (uintptr_t)class->loader))
        return;
    for (uint32_t i = 0; i < constraint->loaders.capacity; i++) {
        const MapEntry *member = &constraint->loaders.entries[i];
        if (member->key && loader_find_class(member->value, constraint->name))
            return;
    }
    constraint->class = NULL;
}

void dictionary_forget_loader(Loader *loader)
{
    for (uint32_t i = 0; i < loader->constraints.capacity; i++) {
        Constraint *constraint = loader->constraints.entries[i].value;
        if (!constraint)
            continue;
        map_remove(&constraint->loaders, (uintptr_t)loader);
        drop_unkept_class(constraint);
        if (!constraint->loaders.count)
            free_constraint(constraint);
    }
    map_release(&loader->constraints);
}
