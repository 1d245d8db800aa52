/* runtime/interp/inspect.h: what an interpreted frame holds. See Interpreter for what each promises. */
#pragma once
#include "runtime/frame/interpreted.h"

void inspect_start(void);
void inspect_roots(InterpretedFrame *frame, RootVisitor *visitor);
uint32_t inspect_slots(const InterpretedFrame *frame, BasicType *types, Slot *values);
