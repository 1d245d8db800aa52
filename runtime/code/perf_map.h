/* runtime/code/perf_map.h: the file from which Linux's perf takes the names of compiled methods. */
#pragma once
#include "runtime/code/code.h"

/* Appends a line at once, so that the map is whole however the process ends. Any thread may call. */
void perf_map_add(const Code *code);
