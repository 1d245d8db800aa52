#include "runtime/service/synchronizers.h"

#include "base/c_heap.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/model/known.h"

Object *synchronizers_owner(const Object *object)
{
    const Class *class = known_classes[KNOWN_AbstractOwnableSynchronizer];
    if (!class || !class_is_subtype(object_class(object), class))
        return NULL;
    return KNOWN_REF(object, AbstractOwnableSynchronizer_exclusiveOwnerThread);
}

static void index_if_owned(Object *object, void *by_owner)
{
    uintptr_t owner = (uintptr_t)synchronizers_owner(object);
    if (!owner)
        return;
    Synchronizers *held = map_get(by_owner, owner);
    if (!held) {
        held = c_heap_allocate(1, sizeof *held);
        map_put(by_owner, owner, held);
    }
    VECTOR_PUSH(*held, object);
}

SynchronizerIndex synchronizers_find(void)
{
    SynchronizerIndex index = {0};
    heap_each_object(index_if_owned, &index.by_owner);
    return index;
}

void synchronizers_release(SynchronizerIndex *index)
{
    for (uint32_t i = 0; i < index->by_owner.capacity; i++) {
        if (!index->by_owner.entries[i].key)
            continue;
        OWNED Synchronizers *held = index->by_owner.entries[i].value;
        VECTOR_FREE(*held);
    }
    map_release(&index->by_owner);
}

Synchronizers synchronizers_held_by(const SynchronizerIndex *index, const Object *owner)
{
    const Synchronizers *held = map_get(&index->by_owner, (uintptr_t)owner);
    return held ? *held : (Synchronizers){0};
}
