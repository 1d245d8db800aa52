/* jit/opt/loop.h: one loop as the passes over it see it. The graph's loops are normalised. */
#pragma once
#include "jit/ir/builder.h"
#include "jit/ir/cfg.h"

typedef struct LoopView {
    Loop *loop;
    Builder preheader;
    Node *poll;              /* at the top of the header */
    FrameState *entry_state; /* at the end of the preheader */
} LoopView;

/* A loop that stays while `counter`, which steps by a constant, has not reached an invariant limit. */
typedef struct Counter {
    Node *phi;
    int64_t stride;
    Node *limit;
    bool includes_limit;
    Node *test;  /* a branch that every trip passes */
    Block *body; /* its successor within the loop */
} Counter;

LoopView loop_view(Graph *graph, Loop *loop);
void loop_hoist_invariants(LoopView *view);
bool loop_is_invariant(const Loop *loop, Node *value);

/* Whether a guard of this kind may be put before the loop: the loop has a frame state to leave in, and no
 * such speculation has failed there. */
bool loop_may_speculate(const LoopView *view, Failure failure);
void loop_speculate(LoopView *view, Node *condition, Failure failure);

/* The kind of speculation it is to move a check from `block` to the preheader. A check that some trips skip
 * is a riskier one, and has its own kind so that its failure does not forbid the others. */
Failure loop_speculation_kind(const LoopView *view, const Block *block, Failure if_always_run);

/* What a phi of the header steps by, or 0. (counter.c) */
int64_t loop_counter_stride(const Loop *loop, Node *phi);
/* Looks for the counter, and may reshape its test to that end. */
bool loop_find_counter(LoopView *view, Counter *counter);
/* Makes the loop run in stretches of at most `length` trips, with its poll between them. */
void loop_split_into_strips(LoopView *view, const Counter *counter, int64_t length);

/* If the bits that an IR_AND keeps are the same on every trip, gives it invariant inputs. (alignment.c) */
void loop_steady_mask(LoopView *view, Node *mask);

/* Replaces the checks on the counter with checks of its first and last values. (ranges.c) */
void loop_check_ranges_once(LoopView *view, const Counter *counter);
