/* jit/quick/division.h: dividing by a constant without a divide instruction. */
#pragma once
#include "jit/ir/graph.h"

/* If a division of integers has a constant divisor, turns it into the last of the nodes that
 * compute the same, and puts the others before it. */
void division_by_multiplying(Graph *graph, Node *node);
