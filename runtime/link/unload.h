/* runtime/link/unload.h: freeing the classes and loaders that the collector has found dead. */
#pragma once
#include "runtime/model/class.h"

/* At the safepoint in which a whole-heap collection cleared the dead mirrors and weak handles, once code
 * that names a dead object is invalid. After this, nothing may read the shape of a dead object. */
void unload_doomed_classes(void);
