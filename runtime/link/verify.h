/* runtime/link/verify.h: verification (JVMS 5.4.1), by Kiln's type checker or, for classes without stack
 * maps, by the JDK's libverify. */
#pragma once
#include "runtime/model/class.h"
#include "runtime/thread/thread.h"

/* Verifies the version's own methods, unless it is exempt. Throws VerifyError, ClassFormatError, or what
 * loading another class threw. */
bool verify_version(Thread *thread, const ClassVersion *version);

/* libverify knows a class only by its mirror. This is the version that it means on this thread. */
const ClassVersion *verify_version_in_question(const Class *class);
