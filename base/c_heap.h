/* base/c_heap.h: allocating on the C heap. Running out of it is fatal. Release the memory with free(). */
#pragma once
#include "base/basics.h"

/* Zeroed. */
void *c_heap_allocate(size_t count, size_t size);
void *c_heap_resize(void *memory, size_t count, size_t size);

/* Makes room in the calling thread's part of the C heap for what a start allocates. It only saves time. */
void c_heap_prepare(void);
