/* runtime/thread/fault.h: surviving a bus error, which is what touching a truncated file's mapping raises. */
#pragma once
#include "runtime/thread/thread.h"

/* Runs the statement, which reaches no safepoint, and says whether it finished without a bus error. */
#define WITHOUT_FAULT(thread, ...)                     \
    ({                                                 \
        void *fault_recovery[5];                       \
        bool finished = false;                         \
        if (__builtin_setjmp(fault_recovery) == 0) {   \
            (thread)->fault_recovery = fault_recovery; \
            atomic_signal_fence(memory_order_seq_cst); \
            __VA_ARGS__;                               \
            atomic_signal_fence(memory_order_seq_cst); \
            finished = true;                           \
        }                                              \
        (thread)->fault_recovery = NULL;               \
        finished;                                      \
    })

/* For the handler of SIGBUS. If the calling thread is within WITHOUT_FAULT, makes `context`, a ucontext_t,
 * resume after it and returns true. */
bool fault_recover(void *context);
