/* runtime/jni/invocation.h: the JavaVM that native code sees, and JNI's start. */
#pragma once
#include "runtime/thread/thread.h"

#include <jni.h>

extern JavaVM jni_vm;

/* What the rooms above add to the invocation interface. */
typedef struct JniHooks {
    /* The rest of DestroyJavaVM, once `thread` is the last that is not a daemon: runs the shutdown hooks and
     * ends the VM's work. The thread is running, and is in native code afterwards. */
    void (*destroy)(Thread *thread);
} JniHooks;

extern JniHooks jni_hooks;

/* Loads libjava, and sets upcalls.jni_functions and upcalls.call_native. It needs the options, and the
 * caller is about to attach as the first thread. Returns NULL, or what went wrong. */
const char *jni_start(void);

bool jni_supports_version(jint version);

typedef enum VmEnding : uint8_t { ENDING_NONE, ENDING_HALT, ENDING_DESTROY } VmEnding;

/* For the VM's end. From then on detaching does nothing, and `thread`, which may go on to run exit handlers,
 * gets no JNIEnv. After DestroyJavaVM no thread gets one. After a halt the others are not told, since
 * libraries take a refusal for a fatal error: they stop at the last safepoint, as on HotSpot. */
void jni_close(Thread *thread, VmEnding how);
VmEnding jni_ending(void);
