/* gc/card_roots.h: finding the cards that are a pause's roots, and dealing them to its workers.
 *
 * In a young pause the cost follows the dirty cards, and not the size of the old generation. A summary stands
 * for one cache line of cards, and a batch spans regions, so that the misses of scattered cards overlap.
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
