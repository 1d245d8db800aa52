/* runtime/jni/native_call.h: calls from Java to native methods. */
#pragma once
#include "runtime/jni/binding.h"

/* hooks.call_native. Runs the method's builtin if it has one, else its routine if that accepts the call, else
 * its JNI function. Around a JNI function it takes the lock of a synchronized method. */
Slot native_call(Thread *thread, Method *method, Slot *arguments);

/* The NativeBinding.compiled_entry for a binding that is complete but for that. */
const void *native_call_compiled_entry(const JniBinding *binding);
