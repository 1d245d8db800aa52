#include "gc/placement.h"

#include "base/flags.h"
#include "base/os.h"
#include "base/text.h"

/* The first 4 GB hold the classes, which have taken the lowest room that they found, then the cards, and then
 * as much as fits of a heap of compressed references. */
#define UNSCALED_END (4 * GB)
#define LOWEST_HEAP_START (5 * GB / 4) /* above a class range of the default size */
#define LOW_TABLE_ROOM (64 * MB)       /* for the cards of 32 GB */
/* A heap of wide or based references starts here, at 32 TB. Linux puts nothing near, nor where its cards then
 * belong. And no address in it fits in 32 bits, so code that cuts one short fails in any test. */
#define HIGH_HEAP_START ((size_t)32 * 1024 * GB)

enum { PROBE_COUNT = 128 };

static size_t grain(void)
{
    return MAX(regions.size, PLACEMENT_GRAIN);
}

/* The addresses over which region numbers are distinct. */
static size_t numbered_span(void)
{
    return REGION_NUMBER_LIMIT * regions.size;
}

/* Tries a few places in [from, limit), leaving the last region out. */
static char *reserve_between(uintptr_t from, uintptr_t limit, size_t size)
{
    size_t step = align_up(256 * MB, grain());
    uintptr_t at = align_up(from, grain());
    for (int i = 0; i < PROBE_COUNT && at + size + regions.size <= limit; i++, at += step) {
        char *start = os_reserve((void *)at, size, grain());
        if (start)
            return start;
    }
    return NULL;
}

static bool encoding_allowed(const char *name)
{
    return text_equals(flags.ReferenceEncoding, "best") || text_equals(flags.ReferenceEncoding, name);
}

#ifdef KILN_WIDE_REFS

/* (2) holds if the heap lies within one numbered span, and not at its start. */
static char *reserve_addressable(size_t size)
{
    uintptr_t from = MAX(flags.HeapBaseMinAddress ?: HIGH_HEAP_START, LOWEST_HEAP_START);
    uintptr_t span = align_down(from, numbered_span()), next_span = span + numbered_span();
    char *start = reserve_between(MAX(from, span + grain()), next_span, size)
                      ?: reserve_between(next_span + grain(), next_span + numbered_span(), size);
    if (start)
        return start;
    size_t power_of_two = (size_t)2 << (63 - __builtin_clzll(size + grain()));
    start = os_reserve(NULL, size + grain(), power_of_two);
    return start ? start + grain() : NULL;
}

void placement_scale_references(void)
{
    FATAL("wide references are never scaled");
}

#else

RefEncoding object_ref_encoding;

/* A user who gives the heap's size expects it to be used, and is spared the pause: see gc/rescaling.h. */
static void consider_starting_unscaled(uintptr_t start)
{
    size_t room = align_down(UNSCALED_END - MIN(start + regions.size, UNSCALED_END), regions.size);
    if (encoding_allowed("unscaled") && !flag_was_given(FLAG_MaxHeapSize) &&
        !flag_was_given(FLAG_MaxRAMPercentage) && flags.InitialHeapSize < room / 2) {
        object_ref_encoding.shift = 0;
        regions.reach = MIN(regions.count, (uint32_t)(room >> regions.shift));
    }
}

/* Any place would do. But the AOT cache's code holds the base, so each run should have the same. */
static char *reserve_for_base(uintptr_t from, size_t size)
{
    return reserve_between(MAX(from, HIGH_HEAP_START), 2 * HIGH_HEAP_START, size)
               ?: os_reserve(NULL, size, grain());
}

/* Prefers the encoding that is cheapest to decode: the address itself, then a shift, then a shift and a
 * base. */
static char *reserve_addressable(size_t size)
{
    uintptr_t from = MAX(flags.HeapBaseMinAddress, LOWEST_HEAP_START);
    uintptr_t scaled_end = MIN(placement_compressed_reach(object_alignment), numbered_span());
    char *start = NULL;
    if (encoding_allowed("unscaled") && (start = reserve_between(from, UNSCALED_END, size))) {
        object_ref_encoding = (RefEncoding){0, 0};
    } else if (encoding_allowed("zero-based") && (start = reserve_between(from, scaled_end, size))) {
        object_ref_encoding = (RefEncoding){0, scaled_ref_shift()};
        consider_starting_unscaled((uintptr_t)start);
    } else if (encoding_allowed("based") && (start = reserve_for_base(from, size + grain()))) {
        /* The first region's worth stays inaccessible, so that null decoded without a test faults. */
        start += grain();
        object_ref_encoding = (RefEncoding){(uintptr_t)start - regions.size, scaled_ref_shift()};
    }
    return start;
}

void placement_scale_references(void)
{
    object_ref_encoding.shift = scaled_ref_shift();
}

#endif

const char *placement_reserve_heap(size_t size)
{
    if (!encoding_allowed("unscaled") && !encoding_allowed("zero-based") && !encoding_allowed("based"))
        return "ReferenceEncoding must be best, unscaled, zero-based or based";
    regions.reach = regions.count;
    regions.start = reserve_addressable(size);
    return regions.start ? NULL
                         : text_format("Could not reserve enough space for %zuKB object heap",
                                       regions.count * regions.size / KB);
}

/* Code adds a bias to a shifted address, and an instruction can hold a bias below 2 GB. For a heap that lies
 * high enough the table can do with none. */
void *placement_of_table(size_t size, size_t heap_bytes)
{
    uintptr_t unbiased = (uintptr_t)regions.start / heap_bytes;
    if (unbiased >= 2 * GB)
        return (void *)unbiased;
    uintptr_t end = MIN((uintptr_t)regions.start, 2 * GB), room = MAX(size, LOW_TABLE_ROOM);
    return room < end ? (void *)(end - room) : NULL;
}
