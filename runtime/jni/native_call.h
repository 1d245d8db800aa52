/* runtime/jni/native_call.h: calls from Java to native methods. */
#pragma once
#include "runtime/model/method.h"

/* hooks.call_native. It takes the lock of a synchronized method. */
Slot native_call(Thread *thread, Method *method, Slot *arguments);
