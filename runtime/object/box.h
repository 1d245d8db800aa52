/* runtime/object/box.h: primitive values as Integer, Double and the like. */
#pragma once
#include "runtime/model/known.h"
#include "runtime/thread/thread.h"

/* A new box. A reference is returned as it is, and TYPE_VOID gives null. */
Object *box_new(Thread *thread, BasicType type, Slot value);

/* The boxes that a class's valueOf shares lie in a static array, in order from the value `least` on. Only the
 * array's length says where they end, as Integer's is set by an option. */
typedef struct BoxCache {
    KnownClass box;
    BasicType type;
    KnownClass holder;
    const uint32_t *offset; /* of the array, in the holder's mirror */
    int32_t least;
} BoxCache;

/* NULL if `box` has no such array. */
const BoxCache *box_cache_of(const Class *box);

/* The shared instance that valueOf of class `box` returns for `value`. NULL if it would make a new one, or on
 * an exception. May reach a safepoint. */
Object *box_shared(Thread *thread, const Class *box, Slot value);

/* Reads a box, and returns its primitive type. Anything else, null too, gives TYPE_OBJECT and itself. */
BasicType box_read(Object *object, Slot *value);

/* Applies an identity or widening primitive conversion (JLS 5.1.2), and says if there is one. */
bool box_widen(Slot *value, BasicType from, BasicType to);
