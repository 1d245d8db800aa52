/* runtime/interp/inspect.h: what an interpreted frame holds. */
#pragma once
#include "runtime/frame/interpreted.h"

/* hooks.interpreter.visit_roots, root_map and read_slots. */
void inspect_roots(InterpretedFrame *frame, RootVisitor *visitor);
const RootMap *inspect_root_map(const InterpretedFrame *frame);
uint32_t inspect_slots(const InterpretedFrame *frame, BasicType *types, Slot *values);

/* A safepoint task: frees the analyses that the frames of long methods shared in the last pause. */
void inspect_forget_shared_analyses(void);
