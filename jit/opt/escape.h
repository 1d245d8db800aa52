/* jit/opt/escape.h: partial escape analysis of one allocation, shared by escape.c and webs.c, which plan it,
 * and scalars.c, which carries it out.
 *
 * The object stays virtual, its fields mere values, on each path until it escapes there. Storing it anywhere
 * is an escape, so containers are taken first: once one is virtual, its stores are gone.
 */
#pragma once
#include "jit/ir/frame_state.h"

typedef enum Use : uint8_t { USE_NONE, USE_FIELD, USE_LOCK, USE_IDENTITY, USE_ESCAPE } Use;

typedef struct BlockPlan {
    bool is_live; /* the object is needed in it or below it */
    bool is_real_at_top;
    bool is_handed_on; /* to a phi of its web, at the end */
    Node *escape;      /* the node before which it is allocated, if it is virtual at the top */
} BlockPlan;

/* See webs.c. */
typedef struct Web {
    NodeList members;
    const Node *model; /* one of its allocations */
    bool has_checks;
} Web;

typedef struct EscapePlan {
    Graph *graph;
    Node *object;
    const Node *model; /* the object or, if that is a phi, an allocation that it may be */
    const Web *web;    /* or NULL */
    BlockPlan *blocks; /* by id */
    VECTOR(IrAccess) fields;
    uint64_t stored_in_loops; /* by field */
    uint32_t escape_count;
    float remaining; /* how often it would still be allocated */
    float handed_on; /* how often it flows into a phi of the web */
} EscapePlan;

/* A change pays if it leaves no more than this share of the allocations. */
#define WORTHWHILE_SHARE 0.8F

bool escape_is_candidate(const Node *node);

/* Finds where the plan's object escapes, and adds to its fields. Returns whether it can be allocated there.
 */
bool escape_plan(EscapePlan *plan);

/* Frees the allocations behind a phi of it, if that pays. `blocks` is room for a plan, and those that it
 * makes are taken from `plans_left`. (webs.c) */
bool escape_dissolve_web(Graph *graph, Node *phi, BlockPlan *blocks, uint32_t *plans_left);
bool escape_web_has_phi(const Web *web, const Node *phi);

/* How a node that is no phi uses the object as an operand. */
Use escape_classify(const EscapePlan *plan, const Node *node);

/* Whether a state names the object. Graph.epoch is new for each object. */
bool escape_is_mentioned(const EscapePlan *plan, FrameState *state);

/* The field that a USE_FIELD reads or writes, or `fields.count` if it has none yet. */
uint32_t escape_field_index(const EscapePlan *plan, IrAccess access);

/* The node above `place` whose state an allocation there can resume in, or NULL. */
Node *escape_find_checkpoint(Node *place);

void escape_replace_with_scalars(const EscapePlan *plan);
