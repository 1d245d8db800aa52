/* tests/fuzz/cache_entries.h: gives an entry of an AOT cache to the decoder of its section's owner. */
#pragma once
#include "runtime/aot/section.h"

void cache_entry_decode(AotSection section, const uint8_t *bytes, size_t size);
