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

/* For the VM's end. From then on no thread gets a JNIEnv, and detaching does nothing. */
void jni_close(void);
bool jni_is_closed(void);
