/* runtime/aot/output.h: the cache that a run trains. Private to this room; cache.h has the rest. */
#pragma once
#include "runtime/aot/file.h"

/* A file of all that has been put, and of what is carried over from the cache in use. As aot_file_encode. */
AotWriter aot_output_encode(const AotOrigin *origin);
