/* jit/llvm/cancel.h: getting the compiler's threads out of LLVM before exit() destroys its static objects.
 *
 * Any thread of the process may call exit() at any time. LLVM has no way to cancel a compilation, and waiting
 * for one can take seconds. But it allocates every few microseconds, so Kiln stands between it and
 * `operator new`, and jumps out from there. What LLVM was building is left as it is, and never used again.
 */
#pragma once
#include "base/basics.h"

/* Calls `work`, which may load and use LLVM. False if it was cut short or never began, since cancel_all has
 * been called. `work` holds no lock while it calls LLVM. Calls do not nest. */
bool cancel_run(void (*work)(void *context), void *context);

/* dlopen, for LLVM, within cancel_run. From its first moment, exit() calls cancel_all. */
void *cancel_load_library(const char *name, int mode);

/* Any thread may call. Once it returns, no thread runs in LLVM on Kiln's behalf again. */
void cancel_all(void);
