#include "jit/ir/duplicate.h"

#include "jit/ir/cfg.h"
#include "jit/ir/clean.h"
#include "jit/ir/frame_state.h"

typedef struct RegionPlace {
    const Block *region; /* its first original block */
    bool is_copy;
} RegionPlace;

Duplicator duplicator_new(Graph *graph)
{
    return (Duplicator){.graph = graph, .twins.arena = graph->arena, .places.arena = graph->arena};
}

bool duplicator_has_budget(const Duplicator *d)
{
    enum { MOST_VALUES_BY_BLOCKS = 1 << 22 };
    return (uint64_t)d->twins.count * d->graph->block_count < MOST_VALUES_BY_BLOCKS;
}

static const RegionPlace *place_of(const Duplicator *d, const Block *block)
{
    return map_get(&d->places, (uintptr_t)block);
}

static bool is_in_region(const Duplicator *d, const Block *block, const Block *region)
{
    const RegionPlace *place = place_of(d, block);
    return place && place->region == region;
}

/* Gives each way out a block inside the region, and one outside where the original and the copy can meet. */
static BlockList seal_exits(Duplicator *d, BlockList blocks)
{
    Graph *graph = d->graph;
    RegionPlace *place = ARENA_NEW(graph->arena, RegionPlace);
    place->region = blocks.at[0];
    BlockList sealed = {0};
    VECTOR_EACH (block, blocks) {
        map_put(&d->places, (uintptr_t)*block, place);
        ARENA_PUSH(graph->arena, sealed, *block);
    }
    VECTOR_EACH (block, blocks) {
        VECTOR_EACH (successor, (*block)->successors) {
            if (is_in_region(d, *successor, place->region))
                continue;
            uint32_t index = block_predecessor_index(*successor, *block);
            Block *meeting = block_split_edge(graph, *successor, index);
            if ((*block)->successors.count > 1) {
                ARENA_PUSH(graph->arena, sealed, block_split_edge(graph, meeting, 0));
                map_put(&d->places, (uintptr_t)VECTOR_LAST(sealed), place);
            }
        }
    }
    return sealed;
}

typedef struct Copying {
    Duplicator *duplicator;
    const Block *region;
} Copying;

static Node *copy_of_value(Node *value, void *context)
{
    const Copying *c = context;
    value = resolved(value);
    return value && value->block && is_in_region(c->duplicator, value->block, c->region)
               ? map_get(&c->duplicator->twins, (uintptr_t)value)
               : value;
}

static void copy_block(Duplicator *d, Block *block, RegionPlace *place, float share)
{
    Block *copy = block_new(d->graph, block->frequency * share);
    block->frequency *= 1 - share;
    map_put(&d->twins, (uintptr_t)block, copy);
    map_put(&d->places, (uintptr_t)copy, place);
    EACH_NODE (node, block) {
        Node *twin = node_copy(d->graph, node);
        if (node->op == IR_PHI)
            twin->input_count = 0;
        node_insert(copy, NULL, twin);
        map_put(&d->twins, (uintptr_t)node, twin);
    }
}

static void connect_copy(Copying *c, const Block *block, Map *states)
{
    Duplicator *d = c->duplicator;
    Block *copy = duplicate_of(d, block);
    for (Node *node = block_first_after_phis(copy); node; node = node->next) {
        for (uint32_t i = 0; i < node->input_count; i++)
            node->inputs[i] = copy_of_value(node->inputs[i], c);
        node->state = state_mapped(d->graph, node->state, copy_of_value, c, states);
    }
    VECTOR_EACH (successor, block->successors) {
        bool stays = is_in_region(d, *successor, c->region);
        block_link(d->graph, copy, stays ? duplicate_of(d, *successor) : *successor);
        EACH_PHI (phi, *successor)
            node_add_input(d->graph, copy_of_value(phi, c),
                           copy_of_value(phi->inputs[block_predecessor_index(*successor, block)], c));
    }
}

void duplicate_region(Duplicator *d, BlockList blocks, float share)
{
    blocks = seal_exits(d, blocks);
    ASSERT(blocks.at);
    RegionPlace *place = ARENA_NEW(d->graph->arena, RegionPlace);
    *place = (RegionPlace){blocks.at[0], true};
    VECTOR_EACH (block, blocks)
        copy_block(d, *block, place, share);
    Copying copying = {d, place->region};
    Map states = {.arena = d->graph->arena};
    VECTOR_EACH (block, blocks)
        connect_copy(&copying, *block, &states);
}

void duplicate_move_edge(Duplicator *d, Block *from, Block *old, Block *to)
{
    uint32_t index = block_predecessor_index(old, from);
    Node *counterpart = to->first;
    EACH_PHI (phi, old) {
        node_add_input(d->graph, counterpart, phi->inputs[index]);
        counterpart = counterpart->next;
    }
    block_remove_predecessor(old, index);
    from->successors.count = 0;
    block_link(d->graph, from, to);
}

typedef struct Mending {
    Duplicator *duplicator;
    Map merged; /* by value and block */
    Block *block;
} Mending;

/* Which of a value's two definitions, or what mixture of them, reaches `block` (Braun and others, 2013). */
static Node *reaching(Mending *m, Node *value, Block *block)
{
    Duplicator *d = m->duplicator;
    const Block *region = place_of(d, value->block)->region;
    while (!is_in_region(d, block, region) && block->predecessors.count == 1)
        block = block->predecessors.at[0];
    if (is_in_region(d, block, region))
        return place_of(d, block)->is_copy ? map_get(&d->twins, (uintptr_t)value) : value;

    uintptr_t key = (uintptr_t)value->id << 32 | block->id;
    Node *phi = map_get(&m->merged, key);
    if (phi)
        return phi;
    phi = node_new_phi(d->graph, block, value->type);
    phi->stamp = value->stamp;
    map_put(&m->merged, key, phi);
    for (uint32_t i = 0; i < phi->input_count; i++)
        phi->inputs[i] = reaching(m, value, block->predecessors.at[i]);
    return phi;
}

static Node *mend_use(Node *value, void *context)
{
    Mending *m = context;
    value = resolved(value);
    if (!value || !map_get(&m->duplicator->twins, (uintptr_t)value))
        return value;
    bool is_at_home = place_of(m->duplicator, m->block) == place_of(m->duplicator, value->block);
    return is_at_home ? value : reaching(m, value, m->block);
}

static void mend_block(Mending *m, Block *block, uint32_t id_limit)
{
    Graph *graph = m->duplicator->graph;
    Map states = {.arena = graph->arena};
    EACH_NODE (node, block) {
        for (uint32_t i = 0; node->id < id_limit && i < node->input_count; i++) {
            m->block = node->op == IR_PHI ? block->predecessors.at[i] : block;
            node->inputs[i] = mend_use(node->inputs[i], m);
        }
        m->block = block;
        node->state = state_mapped(graph, node->state, mend_use, m, &states);
    }
}

/* Mending gives the two copies of an anchor a phi, like any value. That becomes an anchor at the merge, since
 * what was known on both paths is known where they meet. */
static void anchor_merged_anchors(Graph *graph)
{
    EACH_BLOCK (block, graph) {
        EACH_PHI (phi, block) {
            if (phi->type != IR_VOID)
                continue;
            node_remove(phi);
            phi->op = IR_ANCHOR;
            phi->input_count = 0;
            node_insert(block, block_first_after_phis(block), phi);
        }
    }
}

bool duplicator_finish(Duplicator *d)
{
    Graph *graph = d->graph;
    if (d->twins.count == 0)
        return false;
    cfg_analyse(graph);
    Mending mending = {.duplicator = d, .merged.arena = graph->arena};
    uint32_t id_limit = graph->node_count;
    EACH_BLOCK (block, graph)
        mend_block(&mending, block, id_limit);
    graph_clean(graph);
    anchor_merged_anchors(graph);
    return true;
}
