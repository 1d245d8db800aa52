/* jit/broker/reuse.h: LLVM's code in the AOT cache. The methods that are named here are warm. */
#pragma once
#include "jit/ir/transcript.h"
#include "runtime/aot/part.h"
#include "runtime/code/outcome.h"

/* Whether the run keeps LLVM's code for later ones, and has no cache itself. */
bool reuse_is_first_training(void);

/* Whether the compilation, which has not begun, is to be given an empty transcript. */
bool reuse_wants_transcript(const Compilation *compilation);

/* When such a compilation has ended: puts its code in the cache if it may, and releases the transcript. */
void reuse_keep(const Compilation *compilation, Outcome outcome);

/* For code whose speculations have failed, and so would in the next run. Never reaches a safepoint. */
void reuse_forget(const Code *code);

/* Whether the cache has code for this entry of the method, which this run has not used yet; and whether the
 * last try is also long enough ago. Neither reaches a safepoint. */
bool reuse_is_possible(const Method *method, uint32_t osr_bci);
bool reuse_is_due(const Method *method, uint32_t osr_bci);

/* On a compiler's thread. Returns whether the cached code fits this run, and has been installed. */
bool reuse_try(Thread *thread, Method *method, uint32_t osr_bci, uint32_t osr_lock_count);

extern const AotPart reuse_part;
