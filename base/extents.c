/* The extents are the nodes of a treap: a search tree by start, and a heap by a priority that is as good as
 * random. Each knows the longest extent beneath it, which leads a search straight to the first that fits. */
#include "base/extents.h"
#include "base/c_heap.h"

#include <stdlib.h>

typedef struct Extent {
    struct Extent *lower, *higher;
    size_t start, length;
    size_t longest; /* in its subtree */
    uint32_t priority;
} Extent;

static size_t longest_in(const Extent *tree)
{
    return tree ? tree->longest : 0;
}

static Extent *refreshed(Extent *tree)
{
    size_t beneath = MAX(longest_in(tree->lower), longest_in(tree->higher));
    tree->longest = MAX(tree->length, beneath);
    return tree;
}

/* All of `low` lies below all of `high`. */
static Extent *join(Extent *low, Extent *high)
{
    if (!low || !high)
        return low ? low : high;
    if (low->priority > high->priority) {
        low->higher = join(low->higher, high);
        return refreshed(low);
    }
    high->lower = join(low, high->lower);
    return refreshed(high);
}

/* Parts `tree` into the extents below `added` and those above. Any that touches it becomes a part of it. */
static void split_around(Extent *tree, Extent *added, Extent **low, Extent **high)
{
    if (!tree) {
        *low = *high = NULL;
    } else if (tree->start + tree->length < added->start) {
        split_around(tree->higher, added, &tree->higher, high);
        *low = refreshed(tree);
    } else if (tree->start > added->start + added->length) {
        split_around(tree->lower, added, low, &tree->lower);
        *high = refreshed(tree);
    } else {
        ASSERT(tree->start + tree->length == added->start || tree->start == added->start + added->length);
        added->start = MIN(added->start, tree->start);
        added->length += tree->length;
        split_around(join(tree->lower, tree->higher), added, low, high);
        free(tree);
    }
}

/* A hash of the start. Starts are often in arithmetic progression, and one multiplication would leave their
 * priorities too regular, so it takes two. */
static uint32_t priority_of(uint64_t start)
{
    uint64_t mixed = start * 0x9e3779b97f4a7c15U;
    return (uint32_t)((mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U >> 32);
}

void extents_give(Extents *extents, size_t start, size_t length)
{
    ASSERT(length > 0);
    Extent *added = c_heap_allocate(1, sizeof *added), *low, *high;
    *added = (Extent){.start = start, .length = length, .priority = priority_of(start)};
    split_around(extents->root, added, &low, &high);
    extents->root = join(join(low, refreshed(added)), high);
}

/* `tree` has room. Returns what is left of it. */
static Extent *take_first_fit(Extent *tree, size_t length, size_t *start)
{
    if (longest_in(tree->lower) >= length) {
        tree->lower = take_first_fit(tree->lower, length, start);
    } else if (tree->length < length) {
        tree->higher = take_first_fit(tree->higher, length, start);
    } else {
        *start = tree->start;
        tree->start += length;
        tree->length -= length;
    }
    if (tree->length > 0)
        return refreshed(tree);
    Extent *rest = join(tree->lower, tree->higher);
    free(tree);
    return rest;
}

size_t extents_take(Extents *extents, size_t length)
{
    ASSERT(length > 0);
    size_t start = EXTENTS_NO_ROOM;
    if (extents->root && extents->root->longest >= length)
        extents->root = take_first_fit(extents->root, length, &start);
    return start;
}

static void visit_in_order(const Extent *tree, void (*visit)(size_t, size_t, void *), void *context)
{
    for (; tree; tree = tree->higher) {
        visit_in_order(tree->lower, visit, context);
        visit(tree->start, tree->start + tree->length, context);
    }
}

void extents_each(const Extents *extents, void (*visit)(size_t start, size_t end, void *context),
                  void *context)
{
    visit_in_order(extents->root, visit, context);
}
