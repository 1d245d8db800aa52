/* runtime/jni/tool_entry.h: what the files that make up JVMTI's function table share. */
#pragma once
#include "runtime/jni/entry.h"
#include "runtime/jni/tool_interface.h"

/* Enters the VM, or returns the reason why an agent may not. */
#define TOOL_ENTRY()                          \
    if (tool_phase() != JVMTI_PHASE_LIVE)     \
        return JVMTI_ERROR_WRONG_PHASE;       \
    if (!thread_current())                    \
        return JVMTI_ERROR_UNATTACHED_THREAD; \
    JVM_ENTRY(jni_env(thread_current()))

/* Those that the environment has added. */
const jvmtiCapabilities *tool_capabilities(jvmtiEnv *env);

void tool_add_class_functions(struct jvmtiInterface_1_ *table);
void tool_add_redefinition_functions(struct jvmtiInterface_1_ *table);
