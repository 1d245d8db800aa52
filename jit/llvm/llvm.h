/* jit/llvm/llvm.h: the back end for the hottest code. Several threads may use it at once. */
#pragma once
#include "jit/lower/backend.h"

/* The first call loads LLVM. */
Backend llvm_compile;

/* For the VM's exit: sees to it that no compiler thread runs in LLVM again, whose static objects
 * exit() is about to destroy. */
void llvm_halt(void);

/* Gives back the memory that LLVM holds between compilations. It may take some milliseconds. */
void llvm_rest(void);
