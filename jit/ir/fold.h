/* jit/ir/fold.h: local simplification, from a node's inputs and their stamps. */
#pragma once
#include "jit/ir/builder.h"

/* Returns a simpler value for `node`, made with `builder` if need be, or `node` itself, perhaps with its
 * inputs put in order and its stamp narrowed. Its inputs are resolved. */
Node *fold_node(Builder *builder, Node *node);

/* Strips the negations from a condition, and flips `*negated` for each. */
Node *fold_negations(Node *condition, bool *negated);

/* Whether two nodes are certainly the same value. */
bool fold_is_same_value(Node *a, Node *b);

/* For fold.c: the same for a phi that is in its block. */
Node *fold_phi(Graph *graph, Node *phi);

/* For fold.c: the value of an op whose inputs are all IR_CONSTANT, if it is worth working out. */
bool fold_constants(const Node *node, int64_t *bits);
