/* runtime/object/direct_buffer.h: a java.nio.ByteBuffer over native memory. */
#pragma once
#include "runtime/thread/thread.h"

/* The buffer does not own the memory. The library refuses a negative capacity. */
Object *direct_buffer_new(Thread *thread, const void *memory, int32_t capacity);
