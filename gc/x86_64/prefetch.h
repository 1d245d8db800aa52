/* gc/x86_64/prefetch.h: asking for a line of the cache that is about to be written. */
#pragma once

/* Unlike __builtin_prefetch, which stays within the first x86-64's instructions, this also takes the line
 * away from other processors, so that the write need not wait for that. Intel's before Broadwell ignore it.
 */
static inline void prefetch_to_write(const void *address)
{
    __asm__ volatile("prefetchw %0" : : "m"(*(const char *)address));
}
