#include "runtime/aot/footprint.h"

#include "base/arena_pool.h"
#include "base/flags.h"
#include "base/log.h"
#include "base/os.h"
#include "base/os_thread.h"
#include "gc/pages.h"
#include "runtime/aot/cache.h"

/* Bounds what is wasted if this run needs less. Chosen, not measured. */
enum : size_t { MOST_METADATA = 24 * MB };

/* The booting thread is at work in the pool's first part, and would have to wait for a huge page there. */
enum : size_t { SMALL_PAGES_SIZE = 4 * MB };

static void *prefault_metadata(void *argument)
{
    size_t size = (size_t)argument;
    BlockPool *pool = arena_pool();
    if (flags.UseTransparentHugePages)
        os_prefer_huge_pages(pool->start + SMALL_PAGES_SIZE,
                             align_down(size - SMALL_PAGES_SIZE, HUGE_PAGE_SIZE));
    block_pool_prefault(pool, size);
    return NULL;
}

static void start(void)
{
    if (!aot_role.is_using || !flags.AOTPrefault)
        return;
    AotReader reader = aot_find(AOT_FOOTPRINT, AOT_SOLE_KEY);
    if (reader.has_failed)
        return;
    size_t metadata = aot_read_number(&reader);
    size_t heap = aot_read_number(&reader);
    if (!aot_reader_is_done(&reader)) {
        aot_pass_over(AOT_FOOTPRINT, "its entry is malformed");
        return;
    }
    if (os_processor_count() < 2) {
        log_line(LOG_AOT, LOG_INFO, "Footprint: not used, since there is one processor");
        return;
    }
    metadata = MIN(MIN(metadata, arena_pool()->size), (size_t)MOST_METADATA);
    if (metadata > SMALL_PAGES_SIZE)
        os_thread_start(OS_THREAD_INTERNAL, "AOT Prefaulter", 0, prefault_metadata, (void *)metadata);
    pages_expect(heap);
    log_line(LOG_AOT, LOG_INFO, "Footprint: %zu MB of metadata and %zu MB of heap are expected",
             metadata / MB, heap / MB);
}

static void gather(Thread *)
{
    if (!flags.AOTPrefault)
        return;
    AotWriter writer = {0};
    aot_write_number(&writer, arena_pool_usage().used);
    aot_write_number(&writer, pages_peak());
    aot_put(AOT_FOOTPRINT, AOT_SOLE_KEY, writer.at, writer.count);
    VECTOR_FREE(writer);
}

const AotPart aot_footprint_part = {.start = start, .gather = gather};
