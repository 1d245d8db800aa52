#include "base/c_heap.h"

#include <stdlib.h>

void *c_heap_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        FATAL("out of native memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *c_heap_resize(void *memory, size_t count, size_t size)
{
    memory = reallocarray(memory, count ? count : 1, size ? size : 1);
    if (!memory)
        FATAL("out of native memory for %zu items of %zu bytes", count, size);
    return memory;
}
