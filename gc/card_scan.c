#include "gc/card_scan.h"

#include "base/os.h"
#include "gc/card_walk.h"
#include "gc/copying.h"

/* Chosen, not measured. */
enum {
    CARDS_BETWEEN_LOOKS = 8,
    TIMED_BATCH = 8, /* one batch of cards in this many is timed */
};

typedef struct CardScan {
    Evacuator *self;
    Rank highest; /* of the candidates that the card refers to, and that this pause leaves */
} CardScan;

/* On a card of an array, slots that refer to candidates and slots that do not are mixed at random. So this
 * has no branch that tells them apart. */
ALWAYS_INLINE void scan_card_run(void *context, HeapRef *first, size_t count)
{
    CardScan *scan = context;
    unsigned shift = regions.ref_shift;
    Rank highest = scan->highest;
    while (count--) {
        size_t number = region_number_by(shift, first[count].bits);
        highest = MAX(highest, remembered_region_ranks[number]);
        if (UNLIKELY(__atomic_load_n(&candidate_region_roles[number], __ATOMIC_RELAXED) > ROLE_CANDIDATE))
            copying_scan_slots(scan->self, &first[count], 1);
    }
    scan->highest = highest;
}

/* Cleaning a card cannot undo another worker's dirtying of it. Others reach the card's slots only through
 * work that this worker pushes, which is after it has cleaned the card. */
ALWAYS_INLINE void scan_card(Evacuator *self, uint8_t *card, bool has_candidates)
{
    char *top = region_of(card_address(card))->scan_top;
    *card = CARD_CLEAN;
    if (has_candidates) {
        CardScan scan = {self, 0};
        card_walk(card, top, barrier_arm, scan_card_run, &scan);
        remembered_add(card_address(card), scan.highest);
    } else {
        card_walk(card, top, barrier_arm, copying_scan_run, self);
    }
}

void card_scan_shared(Evacuator *self, uint8_t *card)
{
    scan_card(self, card, candidates_remain());
}

/* Moves the batch's cards from `first` on to the stack, from where they can be stolen. */
static void share_cards(Evacuator *self, CardBatch *batch, size_t first)
{
    while (batch->count > first)
        work_push(&self->stack,
                  (Work)WORK_CARD << WORK_COUNT_SHIFT | (uintptr_t)batch->cards[--batch->count]);
}

/* Returns the time that went to copying objects, if it `is_timed`. The cards that one worker has claimed may
 * lead to half a million objects, so it shares those that are left as soon as another is idle. */
static int64_t scan_cards(Evacuator *self, CardBatch *batch, bool is_timed)
{
    bool has_candidates = candidates_remain();
    int64_t copying_nanos = 0;
    for (size_t i = 0, fetched = 0; i < batch->count; i++) {
        if (i % CARDS_BETWEEN_LOOKS == 0 && work_is_wanted(&copying.pool)) {
            share_cards(self, batch, i);
            break;
        }
        cards_prefetch_ahead(batch->cards, batch->count, i, &fetched);
        scan_card(self, batch->cards[i], has_candidates);
        if (work_depth(&self->stack) >= COPYING_GROUP) {
            copying_nanos -= is_timed ? os_monotonic_nanos() : 0;
            copying_drain(self, COPYING_GROUP);
            copying_nanos += is_timed ? os_monotonic_nanos() : 0;
        }
    }
    return copying_nanos;
}

void card_scan_roots(Evacuator *self)
{
    CardBatch *batch = &self->batch;
    for (unsigned number = 1;; number++) {
        bool is_timed = number % TIMED_BATCH == 0;
        int64_t start = is_timed ? os_monotonic_nanos() : 0;
        if (!card_roots_claim(batch))
            return;
        self->result.dirty_cards += batch->count - batch->clean_count;
        self->result.remembered_cards += batch->clean_count;
        int64_t copying_nanos = scan_cards(self, batch, is_timed);
        if (is_timed) {
            self->result.timed_cards += batch->count;
            self->result.timed_card_nanos += os_monotonic_nanos() - start - copying_nanos;
        }
        workers_poll();
    }
}
