/* gc/pages.h: committing the heap's memory, and which size of page backs each two megabytes of it. Any thread
 * may call.
 *
 * Each thread faults in the memory that it is about to use, with no lock and usually no system call. So the
 * heap can grow as fast as there are threads to fill it.
 *
 * A huge page speeds up every later access, and usually arrives sooner than its small pages would. But it
 * takes milliseconds if the kernel must compact memory for it, or if a hypervisor has taken that memory back.
 * So faults are timed. While huge ones are slow, a background thread takes a few of them ahead of need. Where
 * it falls behind, the heap grows by small pages, which it replaces later. Nobody ever waits for it.
 */
#pragma once
#include "base/basics.h"

#define HUGE_PAGE_SIZE (2 * MB)

/* Follows what is committed of the heap, and is only ever read. */
#define PAGES_OVERREAD_MARGIN OS_PAGE_SIZE

void pages_reserve(void);

/* Makes the heap's first `size` bytes usable, if it can. One thread calls at a time. */
bool pages_commit(size_t size);

/* Comes before the first write to [from, to), which is committed. Changes no byte. */
void pages_prepare(const char *from, const char *to);
/* The most of the heap that has been backed. */
size_t pages_peak(void);
/* Says that the heap is likely to grow to `size`, as it did in an earlier run. Until then, or until it
 * shrinks, the background thread keeps a few pages ahead even if they are quick. Comes before the first
 * allocation. */
void pages_expect(size_t size);

/* Whether the page at `address` has been faulted in ahead of need, and not prepared since. */
bool pages_are_ahead(const char *address);
/* Gives back all such pages from `from` on, where no region can be taken meanwhile. */
void pages_discard_ahead(const char *from);
/* For memory that has been given back. A huge page's upper part comes before its lower. */
void pages_forget(const char *from, const char *to);

/* The recent cost of page faults. {0} is the state before the first. */
typedef struct PageCosts {
    int64_t huge_nanos;
    int64_t small_nanos;        /* for as many small pages as make a huge one */
    unsigned small_chunks_left; /* chunks that get small pages before a huge one is tried again */
} PageCosts;

void pages_record_cost(PageCosts *costs, bool is_huge, int64_t nanos);

/* How many huge pages are worth having ready beyond the first `used` bytes of the heap. */
size_t pages_wanted_ahead(const PageCosts *costs, size_t used, int processors);
