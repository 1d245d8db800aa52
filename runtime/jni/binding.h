/* runtime/jni/binding.h: finding the C behind a native method.
 *
 * A builtin comes first, then what RegisterNatives gave, then a function with the method's JNI name: in
 * libjava for a boot class, in the libraries of the class's loader, and in the agents.
 */
#pragma once
#include "base/machine.h"
#include "runtime/model/builtin.h"

#include MACHINE_HEADER(direct_call.h)
#include "runtime/thread/thread.h"

typedef struct JniParameter {
    BasicType type;
    uint8_t slot;   /* among the Java arguments */
    uint16_t place; /* in a direct call */
} JniParameter;

/* A NativeBinding, with what a call of its JNI function needs to know. */
typedef struct JniBinding {
    NativeBinding base;
    DirectWidth width;
    uint8_t parameter_count; /* without the receiver */
    JniParameter parameters[];
} JniBinding;

/* Loads libjava. Returns NULL, or what went wrong. */
const char *binding_start(void);

/* Made at the first request. Looks into no library, never throws and never reaches a safepoint. */
JniBinding *binding_of(Method *method);

/* Sets the JNI function, or with NULL forgets it. Never reaches a safepoint. */
void binding_register(Method *method, void *function);

/* Finds the JNI function by its name and records it, or throws UnsatisfiedLinkError. */
void *binding_look_up(Thread *thread, Method *method);
