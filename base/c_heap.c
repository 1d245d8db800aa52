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

/* glibc grows the heap of any thread but the first by just what a request lacks, with a system call each
 * time, and never makes those pages inaccessible again. A start takes about 700 KB in small blocks, so a few
 * large ones that are freed at once spare it some fifty calls. M_TOP_PAD would do the same, but for the
 * host's code too. */
void c_heap_prepare(void)
{
    enum : size_t { BLOCKS = 7, BLOCK_SIZE = 120 * KB /* from 128 KB on, a block is mapped apart */ };
    void *volatile blocks[BLOCKS]; /* or the compiler would drop the calls */
    for (size_t i = 0; i < BLOCKS; i++)
        blocks[i] = malloc(BLOCK_SIZE);
    for (size_t i = 0; i < BLOCKS; i++)
        free(blocks[i]);
}
