/* jit/ir/compiler_command.h: what -XX:CompileCommand, CompileCommandFile and CompileOnly say about methods,
 * as in `dontinline,java.util.HashMap::put*`. Of the commands that match a method, the last one given
 * decides.
 *
 * Once compiler_command_start has returned, any thread may ask.
 */
#pragma once
#include "runtime/model/method.h"

// clang-format off
/* name, spellings */
#define COMPILE_COMMANDS(X) \
    X(EXCLUDE, "exclude") X(COMPILEONLY, "compileonly") X(INLINE, "inline") X(DONTINLINE, "dontinline") \
    X(BLACKHOLE, "blackhole") X(PRINT, "print printassembly") X(PRINT_INLINING, "printinlining") \
    X(THRESHOLD_SCALING, "compilethresholdscaling")
// clang-format on

typedef enum CompilerCommand {
#define X(name, spellings) COMMAND_##name,
    COMPILE_COMMANDS(X)
#undef X
        COMMAND_COUNT
} CompilerCommand;

/* Reads the flags, once. A command that it cannot use is named on stderr and skipped. */
void compiler_command_start(void);

bool compiler_command_applies(CompilerCommand command, const Method *method);

/* Whether the method may have no code of its own. One that `compileonly` leaves out may still be inlined. */
bool compiler_command_forbids_compiling(const Method *method);

/* Whether a call of the method is to be nothing but a use of its arguments. */
bool compiler_command_makes_blackhole(Method *method);

/* The factor on all the work that the method must do to be compiled. */
float compiler_command_threshold_scaling(const Method *method);
