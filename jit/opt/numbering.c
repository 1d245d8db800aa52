/* Global value numbering, in one pass over the blocks.
 *
 * Each alias of memory has a version, which every write and every merge of different versions renews. A load
 * is then a pure function of its address and that version, and a store says what that function gives.
 */
#include "base/map.h"
#include "jit/ir/cfg.h"
#include "jit/ir/clean.h"
#include "jit/ir/fold.h"
#include "jit/ir/tally.h"
#include "jit/opt/facts.h"
#include "jit/opt/passes.h"

typedef struct Key {
    IrOp op;
    IrType type;
    uint32_t version;
    uint64_t detail;
    Node *inputs[3];
} Key;

typedef struct NumberedValue {
    struct NumberedValue *next;
    Key key;
    Node *value;
    const Block *block;
} NumberedValue;

typedef struct Versions {
    uint32_t of[ALIAS_COUNT];
} Versions;

typedef struct Numbering {
    Graph *graph;
    Facts facts;
    NumberedValue **buckets;
    uint32_t bucket_mask;
    Versions memory;
    Versions **at_end; /* by block; NULL until it is visited, and if it is dead */
    uint32_t last_version;
} Numbering;

/* So that a huge method takes linear time. */
enum { MOST_ENTRIES_READ = 32 };

static NumberedValue **bucket_of(const Numbering *n, const Key *key)
{
    uint64_t hash = key->op + key->detail * 31 + (uint64_t)key->version * 1009;
    for (size_t i = 0; i < COUNT_OF(key->inputs) && key->inputs[i]; i++) {
        const Node *input = unrefined(key->inputs[i]);
        hash = hash * 8191 + (input->op == IR_CONSTANT ? (uint64_t)input->bits : input->id);
    }
    return &n->buckets[hash_word(hash) & n->bucket_mask];
}

static bool keys_match(const Key *a, const Key *b)
{
    return a->op == b->op && a->type == b->type && a->version == b->version && a->detail == b->detail &&
           fold_is_same_value(a->inputs[0], b->inputs[0]) && fold_is_same_value(a->inputs[1], b->inputs[1]) &&
           fold_is_same_value(a->inputs[2], b->inputs[2]);
}

static void record(Numbering *n, const Key *key, Node *value, const Block *block)
{
    NumberedValue **bucket = bucket_of(n, key), *entry = ARENA_NEW(n->graph->arena, NumberedValue);
    *entry = (NumberedValue){*bucket, *key, value, block};
    *bucket = entry;
}

static void replace_or_record(Numbering *n, const Key *key, Node *node)
{
    const NumberedValue *entry = *bucket_of(n, key);
    for (int read = 0; entry && read < MOST_ENTRIES_READ; entry = entry->next, read++) {
        if (keys_match(&entry->key, key) && block_dominates(entry->block, node->block)) {
            tally_add(n->graph, node->op == IR_LOAD ? GAIN_LOAD : GAIN_COMMON_VALUE);
            Builder b = builder_before(n->graph, node);
            node_replace(node,
                         node->op == IR_LOAD ? build_loaded_value(&b, node, entry->value) : entry->value);
            return;
        }
    }
    record(n, key, node, node->block);
}

static Key memory_key(const Numbering *n, Node *base, Node *index, IrAccess access)
{
    return (Key){.op = IR_LOAD,
                 .version = n->memory.of[access.alias],
                 .detail = (uint64_t)(uint32_t)access.offset << 32 | access.type << 16 | access.scale << 8 |
                           access.alias,
                 .inputs = {base, index}};
}

static bool is_repeatable(IrAccess access)
{
    return access.order == ORDER_PLAIN && access.alias != ALIAS_ANY && access.alias != ALIAS_RUNTIME;
}

static void renew(Numbering *n, AliasSet written)
{
    n->last_version++;
    for (; written; written &= written - 1)
        n->memory.of[__builtin_ctzll(written)] = n->last_version;
}

/* Drops an earlier store to the same place, if nothing between the two could read it or leave the code. */
static void drop_overwritten_store(Numbering *n, const Node *store)
{
    Key place = memory_key(n, store->inputs[0], store->inputs[1], store->access);
    Node *node = store->previous;
    for (int read = 0; node && read < MOST_ENTRIES_READ; node = node->previous, read++) {
        bool is_access = (node->op == IR_LOAD || node->op == IR_STORE) && is_repeatable(node->access);
        if (is_access && node->access.alias == store->access.alias) {
            Key other = memory_key(n, node->inputs[0], node->inputs[1], node->access);
            if (node->op == IR_STORE && keys_match(&place, &other)) {
                tally_add(n->graph, GAIN_STORE);
                node_remove(node);
            }
            return;
        }
        if (!is_access && !node_is(node, IS_PURE))
            return;
    }
}

static void number_memory(Numbering *n, Node *node)
{
    if (node->op == IR_STORE && is_repeatable(node->access))
        drop_overwritten_store(n, node);
    renew(n, node_writes(node));
    if ((node->op == IR_LOAD || node->op == IR_STORE) && is_repeatable(node->access)) {
        Key key = memory_key(n, node->inputs[0], node->inputs[1], node->access);
        if (node->op == IR_LOAD)
            replace_or_record(n, &key, node);
        else
            record(n, &key, node->inputs[2], node->block);
    }
    for (uint32_t i = 0; node->op == IR_NEW && i < node->input_count; i++) {
        Key key = memory_key(n, node, NULL, node->allocation->fields[i]);
        record(n, &key, node->inputs[i], node->block);
    }
}

static void number_computation(Numbering *n, Node *node)
{
    /* A comparison is safe anywhere, and without refinements it may be hoisted further. */
    for (uint32_t i = 0; node->op == IR_EQUAL && i < 2; i++)
        node->inputs[i] = unrefined(node->inputs[i]);
    Key key = {.op = node->op,
               .type = node->type,
               .detail = node->op == IR_INSTANCE_OF ? (uintptr_t)node->class : 0};
    for (uint32_t i = 0; i < node->input_count; i++)
        key.inputs[i] = node->inputs[i];
    replace_or_record(n, &key, node);
}

static void unlink_successors(Block *block)
{
    VECTOR_EACH (successor, block->successors)
        block_remove_predecessor(*successor, block_predecessor_index(*successor, block));
    block->successors.count = 0;
}

/* Returns whether control goes on past the guard. */
static bool simplify_guard(Numbering *n, Node *guard)
{
    Node *condition = guard->inputs[0] = fold_negations(guard->inputs[0], &guard->exit.negated), *anchor;
    Answer answer = facts_decide(&n->facts, condition, guard, &anchor);
    if (answer == ANSWER_UNKNOWN) {
        facts_learn(&n->facts, condition, !guard->exit.negated, guard->block, guard);
        return true;
    }
    if ((answer == ANSWER_YES) != guard->exit.negated) {
        tally_add(n->graph, GAIN_CHECK);
        node_replace(guard, anchor);
        return true;
    }
    while (guard->next)
        node_remove(guard->next);
    guard->op = IR_DEOPTIMIZE;
    guard->input_count = 0;
    unlink_successors(guard->block);
    return false;
}

static void simplify_branch(Numbering *n, Node *branch)
{
    Block *block = branch->block, **sides = block->successors.at;
    bool negated = false;
    branch->inputs[0] = fold_negations(branch->inputs[0], &negated);
    if (negated) {
        Block *first = sides[0];
        sides[0] = sides[1];
        sides[1] = first;
        branch->probability = 1 - branch->probability;
    }
    Answer answer = facts_decide(&n->facts, branch->inputs[0], branch, NULL);
    if (answer != ANSWER_UNKNOWN) {
        tally_add(n->graph, GAIN_BRANCH);
        block_keep_successor(block, answer == ANSWER_NO);
        return;
    }
    facts_learn(&n->facts, branch->inputs[0], true, sides[0], NULL);
    facts_learn(&n->facts, branch->inputs[0], false, sides[1], NULL);
}

static void simplify_switch(Node *node)
{
    if (node->inputs[0]->op != IR_CONSTANT)
        return;
    uint32_t chosen = node->block->successors.count - 1;
    for (uint32_t i = 0; i < node->table->count; i++)
        if (node->table->keys[i] == node->inputs[0]->bits)
            chosen = node->table->successors[i];
    block_keep_successor(node->block, chosen);
}

/* When unswitching or peeling has decided a test before a loop, the anchor that stood for it is still inside,
 * and would keep all that depends on the refinement from being hoisted. */
static void lift_anchor(const Numbering *n, Node *refinement)
{
    const Node *anchor = refinement->inputs[1];
    const Loop *loop = anchor->op == IR_ANCHOR ? anchor->block->loop : NULL;
    Node *outer = loop ? facts_anchor_outside(&n->facts, refinement, loop) : NULL;
    if (outer)
        refinement->inputs[1] = outer;
}

static void visit_block(Numbering *n, Block *block)
{
    for (Node *node = block->first, *next; node; node = next) {
        for (uint32_t i = 0; i < node->input_count; i++)
            node->inputs[i] = resolved(node->inputs[i]);
        next = node->next;
        Node *previous = node->previous;
        Builder builder = builder_before(n->graph, node);
        Node *value = fold_node(&builder, node);
        if (value != node) {
            node_replace(node, value);
            next = previous ? previous->next : block->first; /* what folding built is numbered too */
        } else if (node->op == IR_GUARD) {
            next = simplify_guard(n, node) ? next : NULL;
        } else if (node->op == IR_BRANCH) {
            simplify_branch(n, node);
        } else if (node->op == IR_SWITCH) {
            simplify_switch(node);
        } else if (node->op == IR_REFINE) {
            lift_anchor(n, node);
        } else if (node_is(node, IS_PURE) || op_is_division(node->op)) {
            number_computation(n, node);
        } else {
            number_memory(n, node);
        }
    }
}

/* Sets the versions at the block's top, and returns whether it is still reached. */
static bool enter_block(Numbering *n, const Block *block)
{
    bool is_reached = block == n->graph->entry;
    AliasSet changed = 0;
    VECTOR_EACH (predecessor, block->predecessors) {
        const Versions *theirs = n->at_end[(*predecessor)->id];
        if (!theirs)
            continue;
        if (!is_reached)
            n->memory = *theirs;
        for (int alias = 0; is_reached && alias < ALIAS_COUNT; alias++)
            changed |= (AliasSet)(theirs->of[alias] != n->memory.of[alias]) << alias;
        is_reached = true;
    }
    if (cfg_has_back_edge(block)) {
        changed |= block_is_loop_header(block) ? cfg_loop_writes(block->loop) : ALL_ALIASES;
        is_reached |= n->graph->is_irreducible;
    }
    renew(n, changed);
    return is_reached;
}

void pass_number_values(Graph *graph)
{
    uint32_t bucket_count = (uint32_t)1 << (32 - __builtin_clz(graph->node_count / 2 + 1));
    Numbering n = {.graph = graph,
                   .facts = facts_new(graph),
                   .buckets = ARENA_ARRAY(graph->arena, NumberedValue *, bucket_count),
                   .bucket_mask = bucket_count - 1,
                   .at_end = ARENA_ARRAY(graph->arena, Versions *, graph->block_count)};
    EACH_BLOCK (block, graph) {
        if (!enter_block(&n, block)) {
            unlink_successors(block);
            continue;
        }
        visit_block(&n, block);
        n.at_end[block->id] = arena_copy(graph->arena, &n.memory, sizeof n.memory);
    }
    graph_clean(graph);
}
