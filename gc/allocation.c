#include "gc/allocation.h"

#include "base/c_heap.h"
#include "base/copy.h"
#include "base/flags.h"
#include "base/log.h"
#include "gc/card.h"
#include "gc/pages.h"
#include "gc/scan.h"
#include "gc/world.h"

#include <sched.h>
#include <string.h>

/* The bounds of a TLAB. A larger one touches eden's shared top less often, but wastes more of eden if its
 * thread goes idle. Only a thread that allocates a great deal gets more than BUFFER_AMPLE. At 30 GB/s the
 * largest come to 7,500 refills a second, and no two threads fault in the same huge page. This file's
 * constants are chosen, not measured. */
#define BUFFER_LEAST (2 * KB)
#define BUFFER_AMPLE (256 * KB)
#define BUFFER_MOST (4 * MB)
/* Zeroing more than this would hold up a safepoint for too long. */
#define MOST_ZEROED_WHILE_RUNNING MB

enum {
    /* A thread's TLAB is sized so that it needs about this many between pauses. A pause wastes half of one on
     * average. */
    BUFFERS_PER_PAUSE = 16,
    LARGE_BUFFERS_PER_PAUSE = 128,
    /* A TLAB with more than one part in this many left is kept, and the object that does not fit is allocated
     * outside it. */
    BUFFER_WASTE_DIVISOR = 32,
    /* Is set in Mutator.allocated, a multiple of 8, while the TLAB is being replaced. */
    REPLACING = 1,
};

/* Each thread that has regions set aside is a reader. A writer that waits keeps new readers out. */
static pthread_rwlock_t setting_aside = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

/* One word, so that a region is counted and opened in one step. */
typedef struct Eden {
    alignas(uint64_t) uint32_t open; /* 1 more than the index of the region where allocation goes on, or 0 */
    uint32_t region_count;
} Eden;

static struct {
    alignas(CACHE_LINE) _Atomic Eden eden;
    uint32_t collections;
    _Atomic bool is_closed;
    bool remnants_are_open;
    bool counts_refills;
    char *(*cuts)[EDEN_PARTS]; /* by region index */
    alignas(CACHE_LINE) _Atomic size_t refills;
} allocation;

void allocation_reserve(void)
{
    allocation.cuts = c_heap_allocate(regions.count, sizeof *allocation.cuts);
}

char *allocation_cut(const Region *region, unsigned part)
{
    return region->kind == REGION_EDEN ? allocation.cuts[region_index(region)][part] : NULL;
}

/* Only one request reaches from one part into a later one. */
static void note_cut(const Region *region, const char *from, char *to)
{
    size_t part_size = regions.size / EDEN_PARTS;
    if (((uintptr_t)(from - region->bottom) ^ (uintptr_t)(to - region->bottom)) >= part_size &&
        to < region_end(region))
        allocation.cuts[region_index(region)][(size_t)(to - region->bottom) / part_size] = to;
}

static size_t room_in(const Region *region)
{
    return regions.size - region_used(region);
}

/* Opens a new region, unless eden is no longer as it was `seen`. Of threads that race here, all but one give
 * their regions back. False if there is no point in trying again. */
static bool open_region(Eden seen, uint32_t budget)
{
    Region *region = seen.region_count < budget ? region_take(REGION_EDEN) : NULL;
    if (!region)
        return atomic_load(&allocation.eden).open != seen.open;
    region->eden_order = seen.region_count;
    cards_fill(region->bottom, region_end(region), CARD_YOUNG);
    memset(allocation.cuts[region_index(region)], 0, sizeof *allocation.cuts);
    Eden next = {region_index(region) + 1, seen.region_count + 1};
    if (!atomic_compare_exchange_strong(&allocation.eden, &seen, next))
        region_give_back(region);
    return true;
}

/* Takes at least `least` bytes and at most `*size`, which it updates. */
static char *take_from_eden(size_t least, size_t *size, uint32_t budget)
{
    if (UNLIKELY(allocation.counts_refills))
        allocation.refills++;
    for (;;) {
        Eden eden = allocation.eden;
        char *memory = eden.open ? region_bump(&regions.table[eden.open - 1], least, size) : NULL;
        if (memory)
            note_cut(&regions.table[eden.open - 1], memory, memory + *size);
        if (memory || !open_region(eden, budget))
            return memory;
    }
}

/* The object starts young, so pauses ignore its cards. They are set when a pause first finds it alive. */
static char *take_humongous(size_t size, uint32_t budget)
{
    Eden eden = allocation.eden;
    if (eden.region_count >= budget || size > (size_t)(regions.end - regions.start))
        return NULL;
    Region *region = region_take_humongous(size);
    if (!region)
        return NULL;
    region->is_young = true;
    while (!atomic_compare_exchange_weak(&allocation.eden, &eden,
                                         ((Eden){eden.open, eden.region_count + region->length})))
        continue;
    return region->bottom;
}

/* For a thread that allocates this much between pauses. */
static size_t fitting_buffer_size(size_t bytes)
{
    size_t large = MIN(bytes / LARGE_BUFFERS_PER_PAUSE, MIN(BUFFER_MOST, regions.size / 4));
    return MAX(MIN(bytes / BUFFERS_PER_PAUSE, BUFFER_AMPLE), large);
}

/* Each thread takes note of collections for itself, so that a pause need not visit those that are idle. */
static size_t resize_buffer(Mutator *mutator)
{
    size_t fitting = fitting_buffer_size(mutator->allocated - mutator->allocated_at_pause);
    uint32_t missed = allocation.collections - mutator->collections_seen;
    if (!missed)
        return MAX(fitting, mutator->tlab_size);
    mutator->collections_seen = allocation.collections;
    mutator->allocated_at_pause = mutator->allocated;
    return mutator->tlab_size = missed == 1 ? fitting : 0;
}

static size_t next_buffer_size(Mutator *mutator)
{
    if (!flags.UseTLAB || flags.StressGCInterval)
        return 0;
    size_t size = flags.TLABSize;
    if (flags.ResizeTLAB) {
        size_t resized = resize_buffer(mutator);
        size = MAX(size, resized);
    } else if (size == 0) {
        size = BUFFER_AMPLE / 8;
    }
    return align_down(MIN(MAX(size, BUFFER_LEAST), regions.size / 2), object_alignment);
}

/* Mutator.allocated doubles as the sequence number of a seqlock, whose reader is allocation_total. */
static void replace_buffer(Mutator *mutator, Tlab tlab, size_t allocated)
{
    atomic_store_explicit(&mutator->allocated, allocated | REPLACING, memory_order_relaxed);
    __atomic_store_n(&mutator->tlab.top, tlab.top, __ATOMIC_RELEASE);
    __atomic_store_n(&mutator->buffer_end, tlab.end, __ATOMIC_RELEASE);
    mutator->tlab.end = tlab.end;
    atomic_store_explicit(&mutator->allocated, allocated, memory_order_release);
}

/* The owner raises `top` with plain stores: that race is deliberate. */
__attribute__((no_sanitize("thread"))) size_t allocation_total(const Mutator *mutator)
{
    for (;; sched_yield()) {
        size_t allocated = mutator->allocated;
        const char *top = *(char *const volatile *)&mutator->tlab.top;
        const char *end = *(char *const volatile *)&mutator->buffer_end;
        atomic_thread_fence(memory_order_acquire);
        /* Emptying a full TLAB, and allocation_undo, leave the number as it was, but make one end null. */
        if (!(allocated & REPLACING) && allocated == mutator->allocated &&
            (size_t)(end - top) <= regions.size)
            return allocated - (size_t)(end - top);
    }
}

void allocation_retire_buffer(Mutator *mutator)
{
    if (!mutator->buffer_end)
        return;
    filler_write(mutator->tlab.top, mutator->buffer_end);
    replace_buffer(mutator, (Tlab){0},
                   mutator->allocated - (size_t)(mutator->buffer_end - mutator->tlab.top));
}

void allocation_undo(Mutator *mutator, char *memory, size_t size)
{
    replace_buffer(mutator, (Tlab){memory, mutator->tlab.end ? mutator->tlab.end : memory + size},
                   mutator->allocated);
}

void allocation_close_eden(void)
{
    allocation.is_closed = true;
}

void *allocation_try(Mutator *mutator, size_t size, uint32_t budget)
{
    if (UNLIKELY(allocation.is_closed) && budget != UINT32_MAX)
        return NULL;
    size_t buffer_size = next_buffer_size(mutator);
    size_t left = (size_t)(mutator->buffer_end - mutator->tlab.top);
    bool wants_buffer = size < buffer_size && left <= buffer_size / BUFFER_WASTE_DIVISOR;
    size_t taken = wants_buffer ? buffer_size : size;
    char *memory =
        size_is_humongous(size) ? take_humongous(size, budget) : take_from_eden(size, &taken, budget);
    if (memory && wants_buffer) {
        filler_write(mutator->tlab.top, mutator->buffer_end);
        replace_buffer(mutator, (Tlab){memory + size, memory + taken}, mutator->allocated - left + taken);
    } else if (memory) {
        mutator->allocated += taken;
    }
    return memory;
}

static void zero_run(const Region *first, size_t size)
{
    char *end = first->bottom + size;
    pages_prepare(first->bottom, end);
    for (const Region *region = first; region < first + regions_needed(size); region++)
        if (!region->was_zero)
            copy_zero_cold(region->bottom, (size_t)(MIN(end, region_end(region)) - region->bottom));
}

/* Pauses may run meanwhile, but do not see the object, and so cannot promote it. It is therefore still young
 * on return, and compiled code may leave out the barriers of its first stores, as for any new object. */
static void zero_run_while_stopped(Mutator *mutator, Region *first, size_t size)
{
    region_set_aside(first, size);
    world.embedder->begin_wait(mutator);
    zero_run(first, size);
    world.embedder->end_wait(mutator);
    region_bring_back(first, size);
}

/* If a collection is waiting for set-aside regions to come back, the read lock is refused and the object is
 * zeroed while running, so that the wait has an end. */
void allocation_zero(Mutator *mutator, char *memory, size_t size)
{
    if (!size_is_humongous(size)) {
        pages_prepare(memory, mutator->tlab.top == memory + size ? mutator->tlab.end : memory + size);
        copy_zero_cold(memory, size);
    } else if (size > MOST_ZEROED_WHILE_RUNNING && pthread_rwlock_tryrdlock(&setting_aside) == 0) {
        zero_run_while_stopped(mutator, region_of(memory), size);
        pthread_rwlock_unlock(&setting_aside);
    } else {
        zero_run(region_of(memory), size);
    }
}

void allocation_stop_world_with_none_aside(Mutator *mutator)
{
    world.embedder->begin_wait(mutator);
    pthread_rwlock_wrlock(&setting_aside);
    world.embedder->end_wait(mutator);
    world_stop(mutator);
    pthread_rwlock_unlock(&setting_aside);
}

void allocation_open_remnants(void)
{
    allocation.remnants_are_open = true;
}

void *allocation_try_remnant(Mutator *mutator, size_t size)
{
    if (!allocation.remnants_are_open || size_is_humongous(size))
        return NULL;
    EACH_REGION (region) {
        if (__atomic_load_n(&region->kind, __ATOMIC_RELAXED) != REGION_OLD || room_in(region) < size)
            continue;
        char *memory = region->top;
        region->top += size;
        cards_fill((char *)align_up((uintptr_t)memory, CARD_SIZE), region->top, CARD_CLEAN);
        cards_record_object(memory, region->top);
        mutator->allocated += size;
        barrier_arm(memset(memory, 0, size));
        return memory;
    }
    return NULL;
}

uint32_t allocation_region_count(void)
{
    return atomic_load(&allocation.eden).region_count;
}

size_t allocation_refill_count(void)
{
    return allocation.refills;
}

void allocation_restart(void)
{
    allocation.eden = (Eden){0};
    allocation.is_closed = allocation.remnants_are_open = false;
    allocation.collections++;
    allocation.refills = 0;
    allocation.counts_refills = log_enabled(LOG_GC_PHASES, LOG_DEBUG);
}
