/* jit/ir/verify.h: checks the invariants that jit/ir/graph.h lists. */
#pragma once
#include "jit/ir/graph.h"

typedef struct Violation {
    const char *rule; /* NULL if the graph is sound */
    const Node *node;
} Violation;

/* The graph is clean. If `is_lowered`, it must also be fit for a back end. */
Violation graph_verify(Graph *graph, bool is_lowered);
