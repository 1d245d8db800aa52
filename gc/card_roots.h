/* gc/card_roots.h: finding the cards that are a pause's roots, and dealing them to its workers.
 *
 * A "line" is the 64 cards, one cache line of the card table, that share a summary byte. A young pause reads
 * only the lines whose summary is set, so its cost follows the number of dirty cards and not the size of the
 * old generation: docs/collector.md has the figures. A batch spans regions, so that the cache misses of
 * scattered cards overlap.
 */
#pragma once
#include "gc/card.h"

enum {
    CARD_LINE = 1 << (SUMMARY_SHIFT - CARD_SHIFT), /* cards under one summary */
    CARD_BATCH_LINES = 16,
};

typedef struct CardBatch {
    size_t count;
    uint8_t *cards[CARD_BATCH_LINES * CARD_LINE];
} CardBatch;

/* Clears all summaries, and lists the lines below each region's scan_top that may hold a card which is dirty
 * or remembers one of `groups`. Call it before the pause dirties a card. */
void card_roots_list(GroupSet groups);

/* How many lines that listed. */
size_t card_roots_line_count(void);

/* Claims some lines, and fills `batch` with their roots, which may be none. False once all are claimed. */
bool card_roots_claim(CardBatch *batch);
