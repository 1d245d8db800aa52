#include "tests/fuzz/cache_entries.h"

void cache_entry_decode(AotSection, const uint8_t *, size_t)
{
}
