/* runtime/interp/pair_table.h: the ops that are fused with their successor, so that one dispatch serves both.
 *
 * X(FIRST, SECOND) makes the op FIRST__SECOND. FIRST is a plain op that goes on to one known cell, if it does
 * not jump; SECOND is a plain op or an earlier pair. The second instruction keeps its own cell and op, so
 * fusing changes no layout, and a jump may still land between the two.
 */
#pragma once

// clang-format off
#define PAIRS(X) \
    X(LOOP, IF_INT_GE_SS) \
    X(IADD_SK, LOOP__IF_INT_GE_SS)
// clang-format on
