/* tools/aot_parts.h: the parts of the VM that keep something in the AOT cache. */
#pragma once
#include "runtime/aot/part.h"

/* In the order in which they are called. The last is NULL. */
extern const AotPart *const aot_parts[];
