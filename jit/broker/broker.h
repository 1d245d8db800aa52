/* jit/broker/broker.h: the compiler, as the rest of the VM sees it. */
#pragma once
#include "runtime/thread/thread.h"

/* Fills in the tier policy. No thread is started, and LLVM is not loaded, until a method needs it. */
void jit_start(Thread *thread);

/* What -XX:CompileAllIn and -XX:+CITime do as the VM ends. */
void jit_report(Thread *thread);
