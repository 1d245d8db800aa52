/* jit/ir/command.h: -XX:CompileCommand, as in `dontinline,java.util.HashMap::put*`. */
#pragma once
#include "runtime/model/method.h"

typedef enum Command {
    COMMAND_EXCLUDE,
    COMMAND_COMPILEONLY,
    COMMAND_INLINE,
    COMMAND_DONTINLINE,
    COMMAND_PRINT,
    COMMAND_COUNT
} Command;

/* Reads the flag, once. A command that it cannot use is named on stderr and skipped. */
void command_start(void);

/* A method that no `compileonly` names is excluded, if there is one. Any thread may call. */
bool command_applies(Command command, const Method *method);
