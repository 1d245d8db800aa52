/* runtime/interp/patch.h: changing the ops of a method that other threads may be running.
 *
 * An op changes by one aligned store. Every op that a cell has ever had remains correct for it, so a thread
 * that still runs an older one needs no synchronisation. Any thread may call; nothing here throws or reaches
 * a safepoint.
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

/* Ends a method's cold state: fuses its ops by pair_table.h now, and again whenever one is resolved. */
void patch_warm(Decoded *decoded);

/* Gives an unresolved instruction its op, once its operands are written. It does nothing a second time. */
void patch_resolved(Decoded *decoded, const Cell *cell, Op op);

/* A back edge that leads to `head`, or NULL. */
const Cell *patch_back_edge_to(const Decoded *decoded, const Cell *head);

/* Makes the method record into its profile, if it has one, in the frames that are running it too. A frozen
 * profile gets only the count of calls. */
void patch_for_profile(Decoded *decoded);

/* The one change that takes an op back, and so needs the world stopped: no call of an obsolete method is done
 * in place any more. */
void patch_undo_obsolete_shortcuts(Decoded *decoded);
