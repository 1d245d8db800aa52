/* gc/pages.h: which size of page backs each two megabytes of the heap. Any thread may call.
 *
 * A huge page speeds up every later access, and usually arrives sooner than its small pages would. But it
 * takes milliseconds if the kernel must compact memory for it, or if a hypervisor has taken that memory back.
 * So faults are timed. While huge ones are slow the heap grows by small pages, which a background thread
 * replaces later.
 */
#pragma once
#include "base/basics.h"

#define HUGE_PAGE_SIZE (2 * MB)

bool pages_reserve(void);

/* Comes before the first write to [from, to), which is committed. Changes no byte. */
void pages_prepare(const char *from, const char *to);
/* For memory that has been given back. */
void pages_forget(const char *from, const char *to);

/* The recent cost of page faults. {0} is the state before the first. */
typedef struct PageCosts {
    int64_t small_nanos;        /* for as many small pages as make a huge one */
    unsigned small_chunks_left; /* chunks that get small pages before a huge one is tried again */
} PageCosts;

void pages_record_cost(PageCosts *costs, bool is_huge, int64_t nanos);
