/* jit/quick/quick.h: the back end for warm methods, which spends about a microsecond on each node. */
#pragma once
#include "jit/lower/backend.h"

/* It changes the graph, which is of no use afterwards. */
Backend quick_compile;
