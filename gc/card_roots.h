/* gc/card_roots.h: finding the cards that are a pause's roots, and dealing them to its workers.
 *
 * The roots are the dirty cards, and in a mixed pause those that are filed under its candidates
 * (gc/remembered.h). The search goes down from sectors to lines to cards, so its cost follows the number of
 * roots and not the size of the old generation. A batch spans sectors, so that the cache misses of scattered
 * cards overlap.
 */
#pragma once
#include "gc/remembered.h"

enum { CARD_BATCH_LINES = 16 };

/* One worker's. */
typedef struct CardBatch {
    size_t count;
    size_t clean_count; /* those of them that are roots only by their rank */
    uint8_t *cards[CARD_BATCH_LINES * LINE_CARDS];

    /* What the worker has claimed, and is yet to search: parts of sectors, and the lines found in others. */
    size_t next_part, end_part;
    size_t line_count;
    const char *lines[CARD_BATCH_LINES + SECTOR_LINES];
} CardBatch;

/* Lists the sectors that may hold roots, and clears their flags. `last_rank` is 0 for a young pause. Call it
 * before the pause dirties or files a card. Only the cards below a region's scan_top are roots. */
void card_roots_list(Rank last_rank);

/* How many sectors that listed. */
size_t card_roots_sector_count(void);

/* Fills `batch` with some roots, which may be none. False once all are claimed. */
bool card_roots_claim(CardBatch *batch);
