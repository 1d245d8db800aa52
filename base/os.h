/* base/os.h: what Kiln asks of Linux. */
#pragma once
#include "base/basics.h"
#include "base/machine.h"

enum { OS_PAGE_SIZE = MACHINE_PAGE_SIZE };

/* Address space with no memory behind it, at exactly `address` unless that is NULL. NULL on failure. */
void *os_reserve(void *address, size_t size, size_t alignment);
/* The same, but it reads as zero before it is committed, and still counts against no limit on data. */
void *os_reserve_zeros(void *address, size_t size);
void os_release(void *address, size_t size);
/* Committed memory reads as zero at first. */
bool os_commit(void *address, size_t size);
bool os_commit_executable(void *address, size_t size);
/* Gives committed memory back, and leaves its addresses reserved. False if the system refuses. */
bool os_uncommit(void *address, size_t size);
/* Brings committed pages in at once, if the kernel can. */
void os_populate(void *address, size_t size);
/* The same by a fault for each page, which is slower, but lets other threads map memory meanwhile. They may
 * be writing there too. */
void os_touch(void *address, size_t size);
/* Gives committed memory back but leaves it usable: it reads as zero. */
void os_discard(void *address, size_t size);
/* How much of the pages that a range touches is in memory. Where it is not all mapped, some may be missed. */
size_t os_resident_size(const void *address, size_t size);
/* Whether a load of the aligned word at `address` would succeed. Safe in a signal handler, but sets errno. */
bool os_is_readable(const void *address);
/* Hints. The third also replaces the pages that are there, if the kernel can. */
void os_prefer_huge_pages(void *address, size_t size);
void os_prefer_small_pages(void *address, size_t size);
void os_make_huge_pages(void *address, size_t size);

enum : int64_t { NANOS_PER_MICRO = 1000, NANOS_PER_MILLI = 1000000, NANOS_PER_SECOND = 1000000000 };

int64_t os_monotonic_nanos(void);
int64_t os_thread_cpu_nanos(void);
int64_t os_process_cpu_nanos(void);
int64_t os_wall_nanos(void);   /* since 1970 */
int64_t os_uptime_nanos(void); /* since the VM was loaded */
int64_t os_load_nanos(void);   /* when that was, by os_monotonic_nanos */

/* Both keep within the container's limits. The first obeys -XX:ActiveProcessorCount, and follows changes. The
 * second stays as it was at start-up, like the heap's bounds that derive from it. */
int os_processor_count(void);
size_t os_memory_size(void);
/* Whether the process is in a container, or has less memory or processor time than the machine by other means
 * that use cgroups, such as a systemd slice. */
bool os_is_containerized(void);

enum { OS_FOREVER = -1 };

/* Sleeps while `*word` is `expected`, for at most `nanos` or OS_FOREVER. May return early. */
void os_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t nanos);
void os_futex_wake(_Atomic uint32_t *word, int count);
