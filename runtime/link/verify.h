/* runtime/link/verify.h: verification (JVMS 5.4.1), by Kiln's type checker or, for classes without stack
 * maps, by the JDK's libverify. */
#pragma once
#include "runtime/model/class.h"
#include "runtime/thread/thread.h"

/* Verifies the class's own methods, unless it is exempt. Throws VerifyError, ClassFormatError, or what
 * loading another class threw. */
bool verify_class(Thread *thread, Class *class);
