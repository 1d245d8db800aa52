/* runtime/thread/process_fence.h: a full memory fence, forced on every thread of the process. */
#pragma once

/* Pairs with a mere compiler barrier in another thread as if both were sequentially consistent fences. */
void process_fence(void);
