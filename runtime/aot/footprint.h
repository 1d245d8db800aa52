/* runtime/aot/footprint.h: how much memory the training run needed, so that other threads can take the page
 * faults while the program starts. The sizes are hints: a wrong one costs only some memory. */
#pragma once
#include "runtime/aot/part.h"

extern const AotPart aot_footprint_part;
