/* jit/broker/compile.h: taking one method through the pipeline, and reporting on it. */
#pragma once
#include "jit/ir/compilation.h"
#include "runtime/code/outcome.h"

/* The caller has set the compilation's thread, which is running, and what it is asked for. */
Outcome compile_method(Compilation *compilation);

/* For -XX:+PrintCompilation. It does not block. */
void compile_report_retired(const Code *code);

/* For -XX:+CITime. */
void compile_report_times(void);
