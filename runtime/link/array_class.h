/* runtime/link/array_class.h: the classes that have no class file. See also load_array_class. */
#pragma once
#include "runtime/thread/thread.h"

enum { MOST_DIMENSIONS = 255 };

/* Makes the primitives, their arrays and Object[]. Object, Class, Cloneable and Serializable have mirrors. */
bool array_class_start(Thread *thread);
