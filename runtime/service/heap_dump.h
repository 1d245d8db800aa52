/* runtime/service/heap_dump.h: the heap in an HPROF file, which only its owner may read. Nothing here
 * throws. */
#pragma once
#include "runtime/thread/thread.h"

#include <stdio.h>

typedef struct HeapDumpRequest {
    const char *path;
    bool collects_first;
    bool overwrites;
    int gzip_level; /* 0 to 9 */
} HeapDumpRequest;

/* The world is stopped while the file is written. Returns 0 or an errno, and reports on `out` unless that is
 * NULL. */
int heap_dump(Thread *thread, HeapDumpRequest request, FILE *out);

/* What -XX:+HeapDumpOnOutOfMemoryError asks for. */
void heap_dump_for_out_of_memory(Thread *thread);
/* And HeapDumpBeforeFullGC and HeapDumpAfterFullGC, from within the pause. */
void heap_dump_in_pause(void);
