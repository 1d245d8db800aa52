/* jit/explain/explain.h: -XX:+ExplainJit, and the logs jit, jit+sampling and jit+explain. The last two must
 * be asked for at start-up. Otherwise nothing here does any work. */
#pragma once
#include "jit/ir/compilation.h"

void explain_start(void);
/* Prints the report. */
void explain_stop(Thread *thread);

/* The moments of a compilation that it looks at, in their order. */
typedef enum Moment {
    BEFORE_PARSING,
    AFTER_PARSING,
    BEFORE_LOOP_PASS,
    BEFORE_LOWERING,
    AFTER_BACK_END
} Moment;

/* On the compiler's thread, which is running. Reaches no safepoint. */
void explain_compilation(Compilation *compilation, Moment moment);

/* hooks.tier_policy.deoptimized. */
void explain_deoptimization(const Code *code, Method *method, uint32_t bci, const char *cause);
