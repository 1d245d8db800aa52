/* classfile/fingerprint.h: a hash of what a method's code says. */
#pragma once
#include "classfile/class_file.h"

/* It covers the instructions, the handlers, and the names and constants that they refer to. It does not
 * depend on where those lie in the pool, so a method keeps it while the rest of its class changes. It is the
 * same in every run. The method's code is well formed. */
uint32_t fingerprint_of(const ClassFile *file, const MethodInfo *method);
