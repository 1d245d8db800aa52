/* What the code cache needs to know of x86-64. */
#include "runtime/code/cache.h"

/* The processor keeps its instruction cache coherent with stores, so there is nothing to flush. */
void code_cache_publish(const uint8_t *, size_t)
{
}

/* A call has a displacement of 32 bits. */
bool code_cache_reaches(const void *address)
{
    uintptr_t start = (uintptr_t)code_cache.start, target = (uintptr_t)address;
    return MAX(target, start + code_cache.size) - MIN(target, start) < INT32_MAX;
}
