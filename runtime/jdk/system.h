/* runtime/jdk/system.h: texts from the command line and the environment, as Java sees them. */
#pragma once
#include "runtime/thread/thread.h"

/* Decodes `text` from the platform's encoding. System.initPhase1 has read the platform's properties. */
Object *system_string(Thread *thread, const char *text);
Object *system_string_array(Thread *thread, const char *const *texts, size_t count);

/* Replaces the vendor that the library was built with. Build tools tell one JDK from another by it, and
 * Gradle's toolchains by nothing else. System.initPhase1 has run. False if it has thrown. */
bool system_name_vendor(Thread *thread);
