/* runtime/service/heap_records.h: classes, stacks, roots and objects as HPROF describes them. */
#pragma once
#include "runtime/service/hprof.h"

/* The caller is inspecting the heap. */
void heap_records_write(Hprof *out);
