#include "runtime/object/box.h"

#include "runtime/object/allocate.h"
#include "runtime/object/call.h"

// clang-format off
/* type, class, its `value`, member of Slot, the types that it widens to */
#define BOXES(X) \
    X(TYPE_BOOLEAN, Boolean, uint8_t, i, 0) \
    X(TYPE_BYTE, Byte, int8_t, i, 1 << TYPE_SHORT | FROM_INT) \
    X(TYPE_SHORT, Short, int16_t, i, FROM_INT) \
    X(TYPE_CHAR, Character, uint16_t, i, FROM_INT) \
    X(TYPE_INT, Integer, int32_t, i, FROM_INT) \
    X(TYPE_LONG, Long, int64_t, j, 1 << TYPE_FLOAT | 1 << TYPE_DOUBLE) \
    X(TYPE_FLOAT, Float, float, f, 1 << TYPE_DOUBLE) \
    X(TYPE_DOUBLE, Double, double, d, 0)
// clang-format on

enum { FROM_INT = 1 << TYPE_INT | 1 << TYPE_LONG | 1 << TYPE_FLOAT | 1 << TYPE_DOUBLE };

static Object *allocate_box(Thread *thread, KnownClass known)
{
    Class *class = call_load_known_class(thread, known);
    return class ? allocate_instance(thread, class) : NULL;
}

Object *box_new(Thread *thread, BasicType type, Slot value)
{
    Object *box = NULL;
    switch (type) {
#define X(type, Name, Type, member, ...)                               \
    case type:                                                         \
        box = allocate_box(thread, KNOWN_##Name);                      \
        if (box)                                                       \
            KNOWN_FIELD(Type, box, Name##_value) = (Type)value.member; \
        return box;
        BOXES(X)
#undef X
    case TYPE_OBJECT: return value.object;
    default: return NULL;
    }
}

const BoxCache *box_cache_of(const Class *box)
{
    static const BoxCache caches[] = {
        {KNOWN_Byte, TYPE_BYTE, KNOWN_ByteCache, &known_offsets.ByteCache_cache, -128},
        {KNOWN_Character, TYPE_CHAR, KNOWN_CharacterCache, &known_offsets.CharacterCache_cache, 0},
        {KNOWN_Short, TYPE_SHORT, KNOWN_ShortCache, &known_offsets.ShortCache_cache, -128},
        {KNOWN_Integer, TYPE_INT, KNOWN_IntegerCache, &known_offsets.IntegerCache_cache, -128},
        {KNOWN_Long, TYPE_LONG, KNOWN_LongCache, &known_offsets.LongCache_cache, -128},
    };
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        if (box == known_classes[caches[i].box])
            return &caches[i];
    return NULL;
}

/* Ignores the bits of `value` that lie beyond its type. */
static int64_t integer_of(Slot value, BasicType type)
{
    switch (type) {
    case TYPE_BYTE: return (int8_t)value.i;
    case TYPE_CHAR: return (uint16_t)value.i;
    case TYPE_SHORT: return (int16_t)value.i;
    case TYPE_INT: return value.i;
    default: return value.j;
    }
}

Object *box_shared(Thread *thread, const Class *box, Slot value)
{
    if (box == known_classes[KNOWN_Boolean])
        return (uint8_t)value.i ? KNOWN_REF(box->mirror, Boolean_TRUE)
                                : KNOWN_REF(box->mirror, Boolean_FALSE);
    const BoxCache *cache = box_cache_of(box);
    const Class *holder = cache ? call_load_known_class(thread, cache->holder) : NULL;
    Object *boxes = holder ? ref_load(&OBJECT_FIELD(HeapRef, holder->mirror, *cache->offset)) : NULL;
    if (!boxes)
        return NULL;
    uint64_t index = (uint64_t)(integer_of(value, cache->type) - cache->least);
    return index < (uint64_t)array_length(boxes) ? ref_load(&ARRAY_ELEMENTS(HeapRef, boxes)[index]) : NULL;
}

BasicType box_read(Object *object, Slot *value)
{
#define X(type, Name, Type, member, ...)                                    \
    if (object && object_class(object) == known_classes[KNOWN_##Name]) {    \
        *value = (Slot){.member = KNOWN_FIELD(Type, object, Name##_value)}; \
        return type;                                                        \
    }
    BOXES(X)
#undef X
    value->object = object;
    return TYPE_OBJECT;
}

bool box_widen(Slot *value, BasicType from, BasicType to)
{
    static const uint16_t wider[TYPE_LIMIT] = {
#define X(type, Name, Type, member, targets) [type] = (targets),
        BOXES(X)
#undef X
    };
    if (from == to)
        return true;
    if (!(wider[from] & 1 << to))
        return false;
    int64_t integer = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_DOUBLE)
        value->d = from == TYPE_FLOAT ? value->f : (double)integer;
    else if (to == TYPE_FLOAT)
        value->f = (float)integer;
    else
        value->j = integer;
    return true;
}
