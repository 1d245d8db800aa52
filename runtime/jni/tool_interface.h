/* runtime/jni/tool_interface.h: the part of JVMTI that -javaagent needs, and little more.
 *
 * Its events are VMInit, VMDeath and ClassFileLoadHook. Every other function and event
 * answers JVMTI_ERROR_NOT_AVAILABLE, and no capability that it would need is on offer.
 */
#pragma once
#include "runtime/link/define.h"
#include "runtime/thread/thread.h"

#include <jvmti.h>

/* GetEnv's answer for a version of JVMTI: a new environment. */
jint tool_get_env(void **env, jint version);

/* These begin and end the live phase, with their events. They leave no exception. */
void tool_announce_init(Thread *thread);
void tool_announce_death(Thread *thread);

/* hooks.transform_class: posts ClassFileLoadHook. */
uint8_t *tool_transform_class(Thread *thread, const Definition *definition, Module *module,
                              bool can_retransform, size_t *length);

jvmtiPhase tool_phase(void);
