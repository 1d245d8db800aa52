/* runtime/jni/mangle.h: the C name of a native method (JNI specification, "Resolving Native Method
 * Names"). */
#pragma once

/* The short name if `descriptor` is NULL, and else the long one. The caller frees it. NULL if there is none,
 * because it could be taken for another method's. */
char *mangle_name(const char *class_name, const char *method_name, const char *descriptor);
