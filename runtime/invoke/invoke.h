/* runtime/invoke/invoke.h: links the constants and calls that java.lang.invoke gives their meaning. */
#pragma once
#include "runtime/link/resolve.h"

/* hooks.dynamic_linker. */
Object *invoke_link_constant(Thread *thread, ClassVersion *from, uint32_t index);
Adapter invoke_link_call_site(Thread *thread, ClassVersion *from, uint32_t index);
Adapter invoke_link_polymorphic_call(Thread *thread, Class *from, Method *declared, const Symbol *descriptor);
