/* jit/ir/print.h: the graph as text. */
#pragma once
#include "jit/ir/graph.h"

#include <stdio.h>

void graph_print(const Graph *graph, FILE *out);
