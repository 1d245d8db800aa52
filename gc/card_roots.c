#include "gc/card_roots.h"

#include "base/flags.h"
#include "base/vector.h"
#include "gc/workers.h"

#include <stdatomic.h>
#include <string.h>

/* Workers claim parts of sectors, so that the dense cards of one large array divide among them too. They take
 * many at once while many are left, since each claim takes the counter's line from another processor. Chosen,
 * not measured. */
enum {
    PART_LINES = CARD_BATCH_LINES,
    SECTOR_PARTS = SECTOR_LINES / PART_LINES,
    MOST_CLAIMED = 8 * SECTOR_PARTS,
    CLAIMS_PER_WORKER = 8, /* to which it divides the parts that are left */
};

static struct {
    Rank last_rank;
    VECTOR(const char *) sectors;
    alignas(CACHE_LINE) _Atomic size_t next_part;
} roots;

void card_roots_list(Rank last_rank)
{
    roots.last_rank = last_rank;
    roots.sectors.count = 0;
    roots.next_part = 0;
    const char *end = cards_end();
    if (last_rank)
        remembered_take_sectors(last_rank);
    for (const char *sector = regions.start; (sector = cards_next_flagged_sector(sector, end)) < end;
         sector += SECTOR_SIZE) {
        *sector_flag_of(sector) = false;
        VECTOR_PUSH(roots.sectors, sector);
    }
}

size_t card_roots_sector_count(void)
{
    return roots.sectors.count;
}

/* Adds those of the parts from `first` up to `end`, which lie in one sector. */
static void add_lines(CardBatch *batch, size_t first, size_t end)
{
    const char *sector = roots.sectors.at[first / SECTOR_PARTS];
    LineSet claimed = UINT64_MAX >> (SECTOR_LINES - (end - first) * PART_LINES)
                                        << first % SECTOR_PARTS * PART_LINES;
    LineSet filed = roots.last_rank ? remembered_take_lines(sector, roots.last_rank) : 0;
    EACH_MEMBER (i, (cards_summarised_lines(sector) | filed) & claimed) {
        const char *line = sector + i * LINE_SIZE;
        batch->lines[batch->line_count++] = line;
        __builtin_prefetch(card_of(line), 1);
        __builtin_prefetch(&region_of(line)->scan_top);
        __builtin_prefetch(&card_tables.starts[card_index(line)]);
        if (roots.last_rank) {
            __builtin_prefetch(card_rank_of(line), 1);
            __builtin_prefetch((char *)card_rank_of(line) + CACHE_LINE, 1);
        }
    }
}

/* A line that reaches past scan_top keeps its summary, since another worker may be promoting into it. */
static void add_line(CardBatch *batch, const char *line)
{
    Rank last = roots.last_rank;
    bool has_filed = last && __atomic_load_n(line_rank_of(line), __ATOMIC_RELAXED) >= last;
    CardSet filed = has_filed ? remembered_take_cards(line, last) : 0;
    const char *top = region_of(line)->scan_top;
    if (!top || top <= line)
        return;
    CardSet dirty = cards_dirty_in(line);
    if (top >= line + LINE_SIZE)
        __atomic_store_n(summary_of(line), false, __ATOMIC_RELAXED);
    else
        dirty &= UINT64_MAX >> (LINE_CARDS - 1 - (card_index(top - 1) - card_index(line)));
    batch->clean_count += (size_t)__builtin_popcountll(filed & ~dirty);
    EACH_MEMBER (i, dirty | filed)
        batch->cards[batch->count++] = card_of(line) + i;
}

/* When it fails, it leaves the batch ready for the next pause. */
static bool claim_parts(CardBatch *batch)
{
    size_t count = (size_t)roots.sectors.count * SECTOR_PARTS;
    size_t share = (count - batch->end_part) / (CLAIMS_PER_WORKER * (size_t)flags.ParallelGCThreads);
    size_t wanted = MIN(share + 1, (size_t)MOST_CLAIMED);
    size_t first = atomic_fetch_add(&roots.next_part, wanted);
    batch->next_part = first < count ? first : 0;
    batch->end_part = first < count ? MIN(first + wanted, count) : 0;
    for (size_t part = batch->next_part; part < batch->end_part; part += SECTOR_PARTS)
        __builtin_prefetch(summary_of(roots.sectors.at[part / SECTOR_PARTS]), 1);
    return first < count;
}

bool card_roots_claim(CardBatch *batch)
{
    while (batch->line_count < CARD_BATCH_LINES &&
           (batch->next_part < batch->end_part || claim_parts(batch))) {
        size_t end = MIN(align_up(batch->next_part + 1, SECTOR_PARTS), batch->end_part);
        add_lines(batch, batch->next_part, end);
        batch->next_part = end;
    }
    size_t searched = MIN(batch->line_count, (size_t)CARD_BATCH_LINES);
    batch->count = batch->clean_count = 0;
    for (size_t i = 0; i < searched; i++)
        add_line(batch, batch->lines[i]);
    batch->line_count -= searched;
    memmove(batch->lines, batch->lines + searched, batch->line_count * sizeof *batch->lines);
    return searched > 0;
}
