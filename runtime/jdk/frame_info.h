/* runtime/jdk/frame_info.h: the objects in which StackWalker receives frames, in each release's form. */
#pragma once
#include "runtime/frame/walk.h"

/* Fills Java 25's ClassFrameInfo. Never reaches a safepoint. */
void frame_info_fill_class(Thread *thread, Object *info, const Method *method);

/* Fill a StackFrameInfo, and then what a LiveStackFrameInfo adds, from the frame on which the walk stands. */
bool frame_info_fill(Thread *thread, Handle info, const StackWalk *walk);
bool frame_info_fill_live(Thread *thread, Handle info, const StackWalk *walk);

/* Of a StackFrameInfo that was filled. */
const Method *frame_info_method(const Object *info);
