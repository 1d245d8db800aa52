/* runtime/aot/origin.h: what this run's caches are made by and for. Private to this room. */
#pragma once
#include "runtime/aot/file.h"

/* Once there is a heap. */
AotOrigin aot_origin_here(void);
