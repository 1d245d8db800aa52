/* runtime/jni/native_call.h: calls from Java to native methods. */
#pragma once
#include "runtime/model/method.h"

/* What upcalls.call_native promises. It takes the lock of a synchronized method. */
Slot native_call(Thread *thread, Method *method, Slot *arguments);
