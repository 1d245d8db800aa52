/* jit/explain/dossier.h: what is known of each method, kept as text so that it outlives the method's class.
 *
 * Any running thread may call; nothing here reaches a safepoint.
 */
#pragma once
#include "jit/explain/findings.h"
#include "jit/explain/sampler.h"

void dossier_add_sample(Method *method, Activity activity);

/* Replaces the findings of the method's earlier compilation of the same kind. There are two kinds: for calls,
 * and for a running loop. */
void dossier_add_compilation(const Compilation *compilation, const Findings *findings);

/* `cause` is as -Xlog:deoptimization gives it. */
void dossier_add_deoptimization(const Code *code, Method *method, uint32_t bci, const char *cause);

/* The report on the methods that took the most of `all` samples. The caller frees it. */
char *dossier_report(Samples all, int64_t nanos);
