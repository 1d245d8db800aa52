/* tools/measure/vm_log.h: what the tools learn from a JVM's -Xlog. */
#pragma once
#include "tools/measure/run.h"

/* The option that asks for the log in `path`; the caller frees it. Tracing slows Kiln a little. */
char *vm_log_option(Insight insight, bool is_traced, const char *path);

/* A run with the figures that come from the log, and the rest unknown. */
Run *vm_log_read(Insight insight, const char *path);
