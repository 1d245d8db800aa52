#include "runtime/object/direct_buffer.h"

#include "runtime/object/call.h"

Object *direct_buffer_new(Thread *thread, const void *memory, int32_t capacity)
{
    Argument address = {.j = (intptr_t)memory};
    if (library_release >= 21)
        return call_library_constructor(thread, UPCALL_DirectByteBuffer_newFromLong,
                                        ARGUMENTS(address, {.j = capacity}));
    return call_library_constructor(thread, UPCALL_DirectByteBuffer_new, ARGUMENTS(address, {.i = capacity}));
}
