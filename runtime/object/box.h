/* runtime/object/box.h: primitive values as Integer, Double and the like. */
#pragma once
#include "runtime/thread/thread.h"

/* A new box. A reference is returned as it is, and TYPE_VOID gives null. */
Object *box_new(Thread *thread, BasicType type, Slot value);

/* Reads a box, and returns its primitive type. Anything else, null too, gives TYPE_OBJECT and itself. */
BasicType box_read(Object *object, Slot *value);

/* Applies an identity or widening primitive conversion (JLS 5.1.2), and says if there is one. */
bool box_widen(Slot *value, BasicType from, BasicType to);
