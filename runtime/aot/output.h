/* runtime/aot/output.h: the cache that a run trains. Private to this room; cache.h has the rest. */
#pragma once
#include "runtime/aot/file.h"

/* A service that generates classes for ever, and trains, must not grow for ever, and nor must its cache. Each
 * section has its own limits, so that the verdicts on those classes leave room for what is gathered at exit.
 * Chosen, not measured. */
enum : size_t { AOT_SECTION_MOST_ENTRIES = 100'000, AOT_SECTION_MOST_BYTES = 128 * MB };

/* Of a section's entries, so many may be for classes that were unloaded. The living come last, at exit. */
enum : size_t { AOT_SECTION_MOST_DOOMED = AOT_SECTION_MOST_ENTRIES / 4 };

/* A file of all that has been put, and of what is carried over from the cache in use. As aot_file_encode. */
AotWriter aot_output_encode(const AotOrigin *origin);
