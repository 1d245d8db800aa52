/* jit/ir/remarks.h: what one compilation notes for -XX:+ExplainJit, because its finished graph does not show
 * it. */
#pragma once
#include "base/map.h"
#include "jit/ir/graph.h"

/* What became of one call. */
typedef struct InliningVerdict {
    const Method *caller;
    uint32_t bci;
    const Method *callee;
    const char *text; /* as -XX:+PrintInlining has it */
} InliningVerdict;

typedef struct LoopRemark {
    const FrameState *place;
    const char *vectoriser_said; /* in LLVM's words; NULL if it never looked */
} LoopRemark;

typedef struct Remarks {
    VECTOR(InliningVerdict) verdicts;
    VECTOR(const FrameState *) allocations; /* as parsed */
    Map loops;                              /* LoopRemark by header */
    struct Findings *findings;
} Remarks;
