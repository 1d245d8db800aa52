/* runtime/frame/fault.h: the signals that a faulting instruction raises, and the report of a crash. */
#pragma once
#include "runtime/model/method.h"

/* Installs the handlers. It needs only the options. */
void fault_start(void);

/* hooks.throw_memory_fault. */
void fault_throw_internal_error(Thread *thread);
