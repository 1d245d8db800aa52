/* runtime/jni/invocation.h: the JavaVM that native code sees, and JNI's start. */
#pragma once
#include "runtime/thread/thread.h"

#include <jni.h>

extern JavaVM jni_vm;

/* Kiln is built with the jni.h of Java 17. Later releases append to its table. */
struct JniFunctions {
    struct JNINativeInterface_ table;
    jboolean (*IsVirtualThread)(JNIEnv *env, jobject object);
    jlong (*GetStringUTFLengthAsLong)(JNIEnv *env, jstring string);
};

static_assert(offsetof(struct JniFunctions, IsVirtualThread) == 234 * sizeof(void *),
              "its index in the JNI specification");

/* hooks.jni_functions. */
extern struct JniFunctions jni_function_table;

/* Loads libjava, and fills jni_function_table. It needs the options, and the caller is about to attach as the
 * first thread. Returns NULL, or what went wrong. */
const char *jni_start(void);

bool jni_supports_version(jint version);

typedef enum VmEnding : uint8_t { ENDING_NONE, ENDING_HALT, ENDING_DESTROY } VmEnding;

/* For the VM's end. From then on detaching does nothing, and `thread`, which may go on to run exit handlers,
 * gets no JNIEnv. After DestroyJavaVM no thread gets one. After a halt the others are not told, since
 * libraries take a refusal for a fatal error: they stop at the last safepoint, as on HotSpot. */
void jni_close(Thread *thread, VmEnding how);
VmEnding jni_ending(void);
