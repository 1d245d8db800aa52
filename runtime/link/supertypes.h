/* runtime/link/supertypes.h: loading a new class's direct supertypes, and checking that it may have them
 * (JVMS 5.3.5, steps 3 and 4). */
#pragma once
#include "runtime/model/class.h"
#include "runtime/thread/thread.h"

/* `draft` has its file, name, loader, package and access, and room for its interfaces. The JDK's
 * own classes, which are trusted, were compiled together and need few checks. */
bool supertypes_resolve(Thread *thread, Class *draft, Handle protection_domain, bool is_trusted);
