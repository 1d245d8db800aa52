/* jit/ir/duplicate.h: copying regions of the graph, for the passes that specialise code to a path.
 *
 * A pass copies any number of disjoint regions, moves edges to the copies, and then has the SSA form mended
 * once. Until then, what lies outside a region still names the original of each value.
 */
#pragma once
#include "base/map.h"
#include "jit/ir/graph.h"

typedef struct Duplicator {
    Graph *graph;
    Map twins;  /* of the original nodes and blocks */
    Map places; /* by block, original or copy */
} Duplicator;

Duplicator duplicator_new(Graph *graph);

/* Whether it may copy another region. Mending may take each copied value through every block, so in a huge
 * method only the first regions are copied. */
bool duplicator_has_budget(const Duplicator *d);

/* Copies blocks that are entered only through the first of them. The copy has no way in yet, and will take
 * `share` of the runs. */
void duplicate_region(Duplicator *d, BlockList blocks, float share);

static inline Block *duplicate_of(const Duplicator *d, const Block *original)
{
    return map_get(&d->twins, (uintptr_t)original);
}

/* Leads an edge to `to` instead of to `old`, one being the other's duplicate. */
void duplicate_move_edge(Duplicator *d, Block *from, Block *old, Block *to);

/* Leaves the graph clean. Returns whether anything was copied. */
bool duplicator_finish(Duplicator *d);
