/* jit/explain/activity.h: what a processor's time can go to. The tools read the log by this table too. */
#pragma once

// clang-format off
/* name, key in -Xlog:jit+sampling, title */
#define ACTIVITIES(X) \
    X(INTERPRETER, "interpreter", "interpreter") \
    X(QUICK, "quick", "quick code") \
    X(LLVM, "llvm", "LLVM code") \
    X(RUNTIME, "runtime", "VM and native code") \
    X(COLLECTOR, "collector", "collector") \
    X(COMPILER, "compiler", "compilers")

#define X(name, ...) ACTIVITY_##name,
typedef enum Activity { ACTIVITIES(X) ACTIVITY_COUNT } Activity;
#undef X
// clang-format on
