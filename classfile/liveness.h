/* classfile/liveness.h: the part of flow.h that knows the locals. */
#pragma once
#include "classfile/flow.h"

/* Sets flow->liveness and each block's live_locals. `order` lists the reachable blocks, most of them after
 * some predecessor. */
void liveness_analyse(Arena *arena, Flow *flow, const uint32_t *order, uint32_t reachable_count);

/* Sets the types of the locals that are live at `bci`, and leaves the others alone. */
void liveness_local_types(const Flow *flow, uint32_t bci, BasicType *types);
