#include "runtime/frame/rematerialize.h"

#include "runtime/object/allocate.h"
#include "runtime/object/call.h"

#include <string.h>

/* The boxes that valueOf shares lie in an array named `cache`, from the value `least` on. */
typedef struct BoxCache {
    KnownClass box;
    BasicType type;
    KnownClass holder;
    const uint32_t *offset; /* of the array, in the holder's mirror */
    int64_t least;
} BoxCache;

static const BoxCache box_caches[] = {
    {KNOWN_Byte, TYPE_BYTE, KNOWN_ByteCache, &known_offsets.ByteCache_cache, -128},
    {KNOWN_Character, TYPE_CHAR, KNOWN_CharacterCache, &known_offsets.CharacterCache_cache, 0},
    {KNOWN_Short, TYPE_SHORT, KNOWN_ShortCache, &known_offsets.ShortCache_cache, -128},
    {KNOWN_Integer, TYPE_INT, KNOWN_IntegerCache, &known_offsets.IntegerCache_cache, -128},
    {KNOWN_Long, TYPE_LONG, KNOWN_LongCache, &known_offsets.LongCache_cache, -128},
};

Slot rematerialize_read(const Rematerialized *state, Location location)
{
    if (location.kind == LOCATION_VIRTUAL)
        return (Slot){.object = state->objects[location.value]};
    return compiled_read(state->frame, location);
}

static int64_t widen(Slot value, BasicType type)
{
    switch (type) {
    case TYPE_BYTE: return (int8_t)value.i;
    case TYPE_CHAR: return (uint16_t)value.i;
    case TYPE_SHORT: return (int16_t)value.i;
    case TYPE_INT: return value.i;
    default: return value.j;
    }
}

/* NULL if valueOf would make a new one, or on an exception. */
static Object *shared_box(Thread *thread, const Class *box, Slot value)
{
    if (box == known_classes[KNOWN_Boolean])
        return (uint8_t)value.i ? KNOWN_REF(box->mirror, Boolean_TRUE)
                                : KNOWN_REF(box->mirror, Boolean_FALSE);
    for (const BoxCache *cache = box_caches; cache < box_caches + COUNT_OF(box_caches); cache++) {
        if (box != known_classes[cache->box])
            continue;
        const Class *holder = known_class(thread, cache->holder);
        Object *boxes = holder ? ref_load(&OBJECT_FIELD(HeapRef, holder->mirror, *cache->offset)) : NULL;
        uint64_t index = (uint64_t)(widen(value, cache->type) - cache->least);
        if (boxes && index < (uint64_t)array_length(boxes))
            return ref_load(&ARRAY_ELEMENTS(HeapRef, boxes)[index]);
    }
    return NULL;
}

static void store(Thread *thread, Object *object, const VirtualField *field, Slot value)
{
    if (field->type == TYPE_OBJECT)
        ref_store(&thread->mutator, &OBJECT_FIELD(HeapRef, object, field->offset), value.object);
    else /* the low bytes come first */
        memcpy((char *)object + field->offset, &value, (size_t)1 << basic_types[field->type].size_shift);
}

static void fill(Thread *thread, const Rematerialized *state, const VirtualObject *virtual, Object *object)
{
    for (uint32_t i = 0; i < virtual->field_count; i++)
        store(thread, object, &virtual->fields[i], rematerialize_read(state, virtual->fields[i].location));
}

/* A box comes filled, since a shared one must not be written. */
static Object *make_box(Thread *thread, const Rematerialized *state, const VirtualObject *virtual)
{
    Slot value = virtual->field_count ? compiled_read(state->frame, virtual->fields[0].location) : (Slot){0};
    Object *box = shared_box(thread, virtual->class, value);
    if (box || thread->exception)
        return box;
    box = allocate_urgently(thread, virtual->class, 0);
    if (box)
        fill(thread, state, virtual, box);
    return box;
}

static Object *make(Thread *thread, const Rematerialized *state, const VirtualObject *virtual)
{
    if (virtual->is_box)
        return make_box(thread, state, virtual);
    return allocate_urgently(thread, virtual->class, virtual->length);
}

static void hold_reference(Thread *thread, const Rematerialized *state, Location *location)
{
    bool is_in_frame = location->kind >= LOCATION_FRAME && location->kind <= LOCATION_REGISTER;
    if (!is_in_frame || !location->is_reference)
        return;
    Handle handle = handle_new(thread, compiled_read(state->frame, *location).object);
    *location = (Location){LOCATION_VIRTUAL, true, handle.root - state->objects};
}

static void hold_references(Thread *thread, const Rematerialized *state)
{
    const Site *site = state->site;
    for (Scope *scope = site->scopes; scope < site->scopes + site->scope_count; scope++) {
        for (uint32_t i = 0; i < scope->value_count; i++)
            hold_reference(thread, state, &scope->values[i].location);
        for (uint32_t i = 0; i < scope->lock_count; i++)
            hold_reference(thread, state, &scope->locks[i]);
    }
    for (VirtualObject *virtual = site->virtuals; virtual < site->virtuals + site->virtual_count; virtual++)
        for (uint32_t i = 0; i < virtual->field_count; i++)
            hold_reference(thread, state, &virtual->fields[i].location);
}

bool rematerialize(Thread *thread, Rematerialized *state)
{
    const Site *site = state->site;
    if (site->virtual_count == 0)
        return true;
    state->objects = handle_begin_array(thread, site->virtual_count);
    for (uint32_t i = 0; i < site->virtual_count; i++)
        handle_new(thread, NULL);
    hold_references(thread, state);
    for (uint32_t i = 0; i < site->virtual_count; i++) {
        Object *object = make(thread, state, &site->virtuals[i]);
        if (!object)
            return false;
        state->objects[i] = object;
    }
    for (uint32_t i = 0; i < site->virtual_count; i++)
        if (!site->virtuals[i].is_box)
            fill(thread, state, &site->virtuals[i], state->objects[i]);
    return true;
}
