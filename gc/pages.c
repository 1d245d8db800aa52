#include "gc/pages.h"

#include "base/c_heap.h"
#include "base/flags.h"
#include "base/os.h"
#include "base/os_load.h"
#include "gc/allocation.h"
#include "gc/heap.h"
#include "gc/region.h"
#include "gc/sizing.h"
#include "gc/workers.h"

#include <pthread.h>

/* The heap is backed in chunks of one huge page. Faulting in a chunk as small pages is taken to cost at least
 * this much, and is timed on a sample of it. The times and counts in this file are chosen, not measured. */
#define SMALL_NANOS_LEAST (NANOS_PER_MILLI / 2)
#define SAMPLE_SIZE (128 * KB)
/* Less than the library allocates as it boots. Asking for these pages at once costs half of what faults
 * would. */
#define BOOT_SIZE (384 * KB)
/* A short program is over before huge pages could repay their cost. */
#define UPGRADE_DELAY_NANOS (250 * NANOS_PER_MILLI)
/* Several times what clearing a huge page takes. */
#define NOTICEABLE_NANOS (NANOS_PER_MILLI / 2)

enum {
    TOLERATED_SLOWNESS = 3, /* of a huge page, against its small ones */
    /* Chunks that get small pages after a slow huge fault. */
    SMALL_CHUNKS = 32,
    /* So that a program that is always busy still gets its huge pages in the end. */
    MOST_RESTS = 16,
    UPGRADE_REST = 3, /* times as long as the work, so that the thread takes a quarter of a processor */
    /* Pages that are faulted in ahead may never be used, so they are a small part of the heap. */
    AHEAD_DIVISOR = 32,
    MOST_AHEAD = 8,
    /* Committing waits for every fault under way, so it is done in steps that grow with the heap. */
    COMMIT_DIVISOR = 8,
    /* Of a large array's chunks, one in this many is timed. The others fault as the program comes to them, so
     * that allocating it is no single long stall. */
    TIMED_STRIDE = 8,
};

typedef enum Backing : uint8_t {
    BACKING_NONE,
    BACKING_AHEAD, /* the background thread has faulted it in, or is doing so */
    BACKING_SMALL, /* and awaits upgrading */
    BACKING_FINAL,
} Backing;

static struct {
    _Atomic Backing *chunks;
    int processors;
    _Atomic size_t committed;
    _Atomic uint32_t bell;
    _Atomic bool prefers_small;
    _Atomic size_t expected; /* chunks: see pages_expect */

    pthread_mutex_t lock; /* for the rest; never held through a fault */
    PageCosts costs;
    size_t frontier;     /* the chunk that the heap is likely to grow into next */
    size_t peak;         /* the furthest that it has been */
    size_t lowest_small; /* no chunk below it is BACKING_SMALL */
    bool has_thread;
} pages = {.lock = PTHREAD_MUTEX_INITIALIZER, .lowest_small = SIZE_MAX};

void pages_reserve(void)
{
    pages.chunks = c_heap_allocate(regions.count * regions.size / HUGE_PAGE_SIZE + 1, sizeof(Backing));
    pages.processors = os_processor_count();
    /* Many programs use only a part of the first chunk. */
    if (!flags.AlwaysPreTouch)
        pages.chunks[0] = BACKING_FINAL;
}

static bool commit_to(size_t size)
{
    size = MIN(align_up(size, HUGE_PAGE_SIZE), (size_t)(regions.end - regions.start));
    size_t from = pages.committed;
    if (size <= from)
        return true;
    if (!os_commit(regions.start + from, size - from + PAGES_OVERREAD_MARGIN))
        return false;
    from = MAX(from, flags.AlwaysPreTouch ? 0 : HUGE_PAGE_SIZE);
    if (flags.UseTransparentHugePages && from < size)
        os_prefer_huge_pages(regions.start + from, size - from);
    pages.committed = size;
    return true;
}

/* Of the chunks from `index` on, how many to have ready because they are expected to be needed. */
static size_t expected_ahead(size_t index)
{
    size_t expected = pages.expected;
    return expected > index ? MIN(expected - index, (size_t)MOST_AHEAD) : 0;
}

bool pages_commit(size_t size)
{
    size_t step = MAX(align_down(size / COMMIT_DIVISOR, HUGE_PAGE_SIZE),
                      2 * expected_ahead(size / HUGE_PAGE_SIZE) * HUGE_PAGE_SIZE);
    return size + step / 2 <= pages.committed || commit_to(size + step) || commit_to(size);
}

size_t pages_wanted_ahead(const PageCosts *costs, size_t used, int processors)
{
    bool is_worthwhile = processors > 1 && costs->huge_nanos > NOTICEABLE_NANOS;
    return is_worthwhile ? MIN(used / HUGE_PAGE_SIZE / AHEAD_DIVISOR, (size_t)MOST_AHEAD) : 0;
}

void pages_record_cost(PageCosts *costs, bool is_huge, int64_t nanos)
{
    if (is_huge) {
        costs->huge_nanos = MAX(nanos, costs->huge_nanos - costs->huge_nanos / 8);
        if (nanos > TOLERATED_SLOWNESS * MAX(costs->small_nanos, SMALL_NANOS_LEAST))
            costs->small_chunks_left = SMALL_CHUNKS;
        costs->small_nanos -= costs->small_nanos / 8; /* so that small pages get another try */
        return;
    }
    costs->small_nanos = nanos;
    /* If small pages are slow too, avoiding huge ones gains nothing. */
    if (costs->small_chunks_left > 0)
        costs->small_chunks_left =
            nanos > SMALL_NANOS_LEAST * TOLERATED_SLOWNESS * 2 ? 0 : costs->small_chunks_left - 1;
}

static size_t chunk_index(const char *address)
{
    return (size_t)(address - regions.start) / HUGE_PAGE_SIZE;
}

static char *chunk_address(size_t index)
{
    return regions.start + index * HUGE_PAGE_SIZE;
}

static int64_t time_touching(char *from, size_t size)
{
    int64_t start = os_thread_cpu_nanos();
    os_touch(from, size);
    return os_thread_cpu_nanos() - start;
}

static bool change_backing(size_t index, Backing from, Backing to)
{
    return atomic_compare_exchange_strong(&pages.chunks[index], &from, to);
}

/* With the lock held. */
static size_t end_of_ahead(void)
{
    size_t count = pages_wanted_ahead(&pages.costs, pages.frontier * HUGE_PAGE_SIZE, pages.processors);
    count = MAX(count, expected_ahead(pages.frontier));
    return MIN(pages.frontier + count, pages.committed / HUGE_PAGE_SIZE);
}

/* Returns whether there was a chunk to fault in. It takes the furthest, so that a mutator that outruns this
 * thread is seldom faulting on the same one. */
static bool fault_ahead(void)
{
    pthread_mutex_lock(&pages.lock);
    size_t first = pages.frontier, index = end_of_ahead();
    pthread_mutex_unlock(&pages.lock);
    while (index-- > first) {
        if (change_backing(index, BACKING_NONE, BACKING_AHEAD)) {
            int64_t nanos = time_touching(chunk_address(index), OS_PAGE_SIZE);
            pthread_mutex_lock(&pages.lock);
            pages_record_cost(&pages.costs, true, nanos);
            pages.prefers_small = pages.costs.small_chunks_left > 0;
            pthread_mutex_unlock(&pages.lock);
            return true;
        }
    }
    return false;
}

/* The lowest chunk that awaits upgrading, or NULL. */
static char *take_small_chunk(void)
{
    pthread_mutex_lock(&pages.lock);
    size_t index = pages.lowest_small, end = pages.committed / HUGE_PAGE_SIZE;
    while (index < end && !change_backing(index, BACKING_SMALL, BACKING_FINAL))
        index++;
    pages.lowest_small = index < end ? index : SIZE_MAX;
    pthread_mutex_unlock(&pages.lock);
    return index < end ? chunk_address(index) : NULL;
}

/* Mutators that touch a chunk wait while it is replaced. So this first takes the slow fault on a spare huge
 * page and frees it, which leaves the kernel a huge page at hand for the chunk. Returns the time that it
 * took, or OS_FOREVER if no chunk awaits it. */
static int64_t upgrade_one(char *spare)
{
    char *chunk = take_small_chunk();
    if (!chunk)
        return OS_FOREVER;
    int64_t start = os_thread_cpu_nanos();
    if (spare) {
        time_touching(spare, OS_PAGE_SIZE);
        os_discard(spare, HUGE_PAGE_SIZE);
    }
    os_make_huge_pages(chunk, HUGE_PAGE_SIZE);
    return os_thread_cpu_nanos() - start;
}

static char *reserve_spare(void)
{
    char *spare = os_reserve(NULL, HUGE_PAGE_SIZE, HUGE_PAGE_SIZE);
    if (!spare || !os_commit(spare, HUGE_PAGE_SIZE))
        return NULL;
    os_prefer_huge_pages(spare, HUGE_PAGE_SIZE);
    return spare;
}

/* Nothing interrupts a slow fault, so a pause that began during one would lack a processor for milliseconds.
 * When eden is nearly full, this waits a little for the pause. Says whether there is none now. */
static bool is_between_pauses(void)
{
    enum { NEARLY_DIVISOR = 8, MOST_WAITS = 8 };
    _Atomic uint32_t never_woken = 0;
    for (unsigned waits = 0; waits < MOST_WAITS && !heap_pause_cause(); waits++) {
        uint32_t budget = sizing_eden_regions();
        if (allocation_region_count() + MAX(budget / NEARLY_DIVISOR, 1U) <= budget)
            break;
        os_futex_wait(&never_woken, 0, NANOS_PER_MILLI);
    }
    return !heap_pause_cause();
}

/* The background thread. A pause has use for every processor, so it does nothing during one. Faulting ahead
 * only moves work that has to be done anyway, and comes first. Upgrading adds work, and so waits for an idle
 * processor. */
static void *run(void *)
{
    char *spare = reserve_spare();
    int64_t rest = UPGRADE_DELAY_NANOS, rest_end = os_monotonic_nanos() + rest;
    LoadSample load = os_load_sample();
    for (unsigned rests = 0;;) {
        uint32_t bell = pages.bell;
        while (is_between_pauses() && fault_ahead())
            continue;
        int64_t now = os_monotonic_nanos();
        if (now >= rest_end) {
            bool is_busy = os_load_spare_processors(&load) < 0.5 || heap_pause_cause();
            if ((!is_busy || ++rests >= MOST_RESTS) && is_between_pauses()) {
                int64_t nanos = upgrade_one(spare);
                if (nanos == OS_FOREVER) {
                    os_futex_wait(&pages.bell, bell, OS_FOREVER);
                    nanos = UPGRADE_DELAY_NANOS / UPGRADE_REST;
                }
                rest = UPGRADE_REST * nanos;
                rests = 0;
            }
            rest_end = os_monotonic_nanos() + rest;
        } else {
            os_futex_wait(&pages.bell, bell, rest_end - now);
        }
    }
}

/* Notes that a chunk has been backed, which took `nanos` unless that is 0, and calls the thread if that
 * leaves it work. */
static void note_backed(size_t index, Backing backing, int64_t nanos)
{
    pthread_mutex_lock(&pages.lock);
    if (nanos)
        pages_record_cost(&pages.costs, backing == BACKING_FINAL, nanos);
    pages.prefers_small = pages.costs.small_chunks_left > 0;
    pages.frontier = MAX(pages.frontier, index + 1);
    pages.peak = MAX(pages.peak, pages.frontier);
    if (backing == BACKING_SMALL)
        pages.lowest_small = MIN(pages.lowest_small, index);
    bool has_work = !flags.AlwaysPreTouch && (backing == BACKING_SMALL || end_of_ahead() > pages.frontier);
    if (has_work && !pages.has_thread)
        pages.has_thread = workers_start_thread("GC Pages", run);
    pthread_mutex_unlock(&pages.lock);
    if (has_work) {
        pages.bell++;
        os_futex_wake(&pages.bell, 1);
    }
}

/* Chooses the chunk's pages. If `is_timed` it takes the first fault too, and else leaves that to the first
 * write. Returns whether it has taken one. */
static bool back_chunk(size_t index, bool is_timed)
{
    if (change_backing(index, BACKING_AHEAD, BACKING_FINAL)) {
        note_backed(index, BACKING_FINAL, 0);
        return false;
    }
    if (!change_backing(index, BACKING_NONE, BACKING_FINAL))
        return false;
    char *chunk = chunk_address(index);
    if (!pages.prefers_small || flags.AlwaysPreTouch) {
        note_backed(index, BACKING_FINAL, is_timed ? time_touching(chunk, OS_PAGE_SIZE) : 0);
    } else {
        os_prefer_small_pages(chunk, HUGE_PAGE_SIZE);
        pages.chunks[index] = BACKING_SMALL;
        int64_t nanos = is_timed ? time_touching(chunk, SAMPLE_SIZE) : 0;
        note_backed(index, BACKING_SMALL, nanos * (int64_t)(HUGE_PAGE_SIZE / SAMPLE_SIZE));
    }
    return is_timed;
}

void pages_prepare(const char *from, const char *to)
{
    static atomic_flag has_populated;
    if (UNLIKELY(from == regions.start) && !atomic_flag_test_and_set(&has_populated))
        os_populate(regions.start, BOOT_SIZE);
    if (!flags.UseTransparentHugePages)
        return;
    for (size_t index = chunk_index(from), next_timed = index; chunk_address(index) < to; index++)
        if (UNLIKELY(pages.chunks[index] < BACKING_SMALL) && back_chunk(index, index >= next_timed))
            next_timed = index + TIMED_STRIDE;
}

size_t pages_peak(void)
{
    pthread_mutex_lock(&pages.lock);
    size_t size = pages.peak * HUGE_PAGE_SIZE;
    pthread_mutex_unlock(&pages.lock);
    return size;
}

void pages_expect(size_t size)
{
    if (pages.processors < 2 || !flags.UseTransparentHugePages || flags.AlwaysPreTouch)
        return;
    pages.expected = size / HUGE_PAGE_SIZE;
    if (pages_commit(0))
        note_backed(0, BACKING_FINAL, 0);
}

bool pages_are_ahead(const char *address)
{
    return pages.chunks[chunk_index(address)] == BACKING_AHEAD;
}

void pages_discard_ahead(const char *from)
{
    pages.expected = 0;
    for (size_t index = chunk_index(from); index < pages.committed / HUGE_PAGE_SIZE; index++)
        if (change_backing(index, BACKING_AHEAD, BACKING_NONE))
            os_discard(chunk_address(index), HUGE_PAGE_SIZE);
}

void pages_forget(const char *from, const char *to)
{
    for (size_t index = chunk_index(from); chunk_address(index) < to; index++) {
        if (chunk_address(index) < from && pages.chunks[index] == BACKING_AHEAD)
            continue;
        if (atomic_exchange(&pages.chunks[index], BACKING_NONE) == BACKING_SMALL)
            os_prefer_huge_pages(chunk_address(index), HUGE_PAGE_SIZE);
    }
    pthread_mutex_lock(&pages.lock);
    pages.frontier = MIN(pages.frontier, chunk_index(from));
    pthread_mutex_unlock(&pages.lock);
}
