/* runtime/invoke/basic_invoker.h: MethodHandle's invokeBasic and linkTo* methods, which every tier runs
 * itself. The body of linkToNative is a builtin, in runtime/foreign.
 *
 * Each exists once for each erased descriptor: one that names only Object, int, long, float, double and void.
 */
#pragma once
#include "runtime/model/method.h"

/* Whether `declared`, a method of MethodHandle, is one of them. */
static inline bool basic_invoker_is(const Method *declared)
{
    switch (declared->intrinsic) {
    case INTRINSIC_INVOKE_BASIC:
    case INTRINSIC_LINK_TO_STATIC:
    case INTRINSIC_LINK_TO_SPECIAL:
    case INTRINSIC_LINK_TO_VIRTUAL:
    case INTRINSIC_LINK_TO_NATIVE:
    case INTRINSIC_LINK_TO_INTERFACE: return true;
    default: return false;
    }
}

/* The one that serves a call with `descriptor`. It is never freed. Never reaches a safepoint. */
Method *basic_invoker_for(const Method *declared, const char *descriptor);
