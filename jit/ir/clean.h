/* jit/ir/clean.h: tidying the graph after a pass. */
#pragma once
#include "jit/ir/graph.h"

/* Rewrites the uses of replaced nodes, removes what is unreachable, redundant or unused, joins straight
 * runs of blocks, and leaves the graph analysed. */
void graph_clean(Graph *graph);

/* How often each node is used, by id, frame states included. The graph is clean. */
uint32_t *graph_count_uses(Graph *graph);
