/* gc/settings.h: from the flags that were given to the values that the collector runs with. */
#pragma once
#include "base/flags.h"

/* Checks the collector's flags against each other, and fills in those that depend on the machine. Afterwards
 * exactly one of UseG1GC, UseParallelGC and UseSerialGC is set. Returns NULL, or what is wrong. */
const char *settings_resolve(void);
