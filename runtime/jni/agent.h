/* runtime/jni/agent.h: the native agents of -agentlib and -agentpath. -javaagent's is the JDK's
 * libinstrument. */
#pragma once
#include "runtime/thread/thread.h"

/* Loads each agent and runs its Agent_OnLoad. After jni_start, and before the boot loader opens its sources.
 * Returns NULL, or what went wrong. */
const char *agent_load_all(void);

/* Runs each Agent_OnUnload, after tool_announce_death. */
void agent_unload_all(Thread *thread);
