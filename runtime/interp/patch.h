/* runtime/interp/patch.h: changing the ops of a method that other threads may be running.
 *
 * An op is one aligned store, and any op that a cell has ever had stays right for it. Any thread may call;
 * nothing here throws or reaches a safepoint.
 */
#pragma once
#include "runtime/interp/cell.h"

/* Where a profiled instruction records what it sees. */
typedef struct Probe {
    uint32_t offset; /* into Profile.words */
    Op op;           /* that DO_PROFILE_TYPE stands in for */
    bool lists_arguments;
} Probe;

void patch_start(void);

/* Makes the fusions of pair_table.h in a cold method, and from then on as its instructions are resolved. */
void patch_warm(Decoded *decoded);

/* Gives an unresolved instruction its op, once its operands are written. It does nothing a second time. */
void patch_resolved(Decoded *decoded, const Cell *cell, Op op);

/* A back edge that leads to `head`, or NULL. */
const Cell *patch_back_edge_to(const Decoded *decoded, const Cell *head);

/* Makes the method record into its profile, if it has one, in the frames that are running it too. */
void patch_for_profile(Decoded *decoded);
