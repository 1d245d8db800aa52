/* runtime/invoke/stand_in.h: C functions that the library calls in place of its own factories.
 *
 * From release 21 on, reflection builds a tree of method handles for each member that it uses, and a proxy's
 * class comes from a bytecode library. Starting either takes longer than the rest of a small program. So the
 * library's call of such a factory is linked to a stand-in, which makes something of the same behaviour.
 *
 * A stand-in declines whatever is unusual or wrong, and then the factory runs.
 */
#pragma once
#include "runtime/invoke/shortcut.h"
#include "runtime/model/builtin.h"
#include "runtime/thread/hooks.h"

/* hooks.dynamic_linker.stand_in. */
Method *stand_in_for(Thread *thread, Class *from, uint32_t index);

/* The rest is for the stand-ins themselves. */

typedef struct FactoryCall {
    Thread *thread;
    Arena *arena;
    const LibraryMethod *factory; /* its parameters are references and ints, and it returns an object */
    Slot *arguments;              /* as for a Builtin */
} FactoryCall;

/* Each declines by returning NULL with no exception. */
Object *stand_in_method_accessor(const FactoryCall *call);
Object *stand_in_constructor_accessor(const FactoryCall *call);
Object *stand_in_serialization_accessor(const FactoryCall *call);
Object *stand_in_field_accessor(const FactoryCall *call);
Object *stand_in_proxy_class(const FactoryCall *call);

/* Makes the factory's own call of the static method of its class that has this name. The callee sees the
 * factory's frame below it, at that call. False on an exception, or if the factory has no such call. */
bool stand_in_repeat_call(const FactoryCall *call, const char *name, const char *descriptor,
                          const Argument *arguments, Slot *result);

enum : uint32_t { NO_MENTION = UINT32_MAX };

/* The bci of the first instruction in `method` that uses a field or a method of this name, or NO_MENTION. */
uint32_t stand_in_find_mention(const Method *method, const char *name);
