/* jit/lower/lower.h: spells out what is left of Java as loads, stores, branches and calls. */
#pragma once
#include "jit/ir/graph.h"

/* Takes a clean graph, and leaves it as jit/lower/backend.h describes. */
void lower_graph(Graph *graph);
