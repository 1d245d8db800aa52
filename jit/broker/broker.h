/* jit/broker/broker.h: the compiler, as the rest of the VM sees it. */
#pragma once
#include "runtime/aot/part.h"
#include "runtime/thread/thread.h"

#include <stdio.h>

/* Sets code_has_compiler, unless the flags allow no compiled code. No thread is started, and LLVM is not
 * loaded, until a method needs it. */
void jit_start(Thread *thread);

/* What -XX:CompileAllIn and -XX:+CITime do as the VM ends. */
void jit_report(Thread *thread);

/* Keeps profiles in the AOT cache. */
extern const AotPart jit_profiles_part;

/* hooks.explain_jit. */
void jit_explain(Thread *thread, int64_t nanos, FILE *out, const char *page_path);

/* hooks.tier_policy. */
void jit_on_call(Thread *thread, Method *method);
Code *jit_on_loop(Thread *thread, Method *method, uint32_t bci, uint32_t lock_count);
void jit_on_exit(Code *code, bool is_expected);
void jit_on_retirement(Code *code, bool is_replaced);
