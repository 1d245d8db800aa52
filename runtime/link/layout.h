/* runtime/link/layout.h: where fields lie. Nothing here throws or reaches a safepoint.
 *
 * An object's primitive fields come first, from the widest down, and then its references, side by side. Each
 * takes the first gap that alignment has left, in this class or in its superclass.
 */
#pragma once
#include "runtime/model/known.h"

/* Gives the instance fields their offsets, and the class its shape. `known` may be KNOWN_CLASS_COUNT. */
void layout_instance(Class *class, KnownClass known);

/* Gives the static fields their offsets. java.lang.Class is loaded. */
MirrorLayout layout_statics(Class *class);
