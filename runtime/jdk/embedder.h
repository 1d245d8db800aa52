/* runtime/jdk/embedder.h: the runtime as the collector sees it (gc/embedder.h). */
#pragma once

/* Reserves the heap: after metaspace_start, before the first thread attaches. Returns NULL, or why it
 * failed. */
const char *embedder_start(void);
