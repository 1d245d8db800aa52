#include "gc/refiner.h"

#include "gc/card_walk.h"
#include "gc/workers.h"
#include "gc/world.h"

#include <stdatomic.h>

/* A worker's batch is full at either number. A larger one troubles the mutators less often, but keeps a pause
 * waiting for longer, and may leave the caches before its second scan. Chosen, not measured. */
enum { BATCH_CARDS = 2048, BATCH_SECTORS = 256 };

/* What stage 1 did to a sector. */
typedef struct Cleaning {
    const char *sector;
    LineSet lines; /* whose summaries it cleared */
    size_t card_count;
} Cleaning;

typedef struct Batch {
    alignas(CACHE_LINE) size_t sector_count;
    size_t card_count;
    CardSweep tally;
    Cleaning sectors[BATCH_SECTORS];
    uint8_t *cards[BATCH_CARDS + SECTOR_LINES * LINE_CARDS];
} Batch;

static struct {
    Batch *batches; /* by worker */
    unsigned batch_count;
    const char *end;
    _Atomic(const char *) next_sector;
    _Atomic unsigned next_batch;
} step;

void refiner_note_regions(void)
{
    EACH_REGION (region)
        region_set_scan_top(region,
                            region->kind >= REGION_OLD && !region->head->is_young ? region->top : NULL);
}

/* What a card refers to. */
typedef struct Targets {
    bool has_young;
    Rank highest;
} Targets;

ALWAYS_INLINE void note_targets(void *context, HeapRef *first, size_t count)
{
    Targets *targets = context;
    for (const HeapRef *slot = first; slot < first + count; slot++) {
        RefBits bits = slot_bits(slot);
        const void *target = bits ? bits_to_object(bits) : (const void *)slot;
        targets->has_young |= !region_of(target)->scan_top;
        targets->highest = MAX(targets->highest, rank_of(bits));
    }
}

ALWAYS_INLINE void arm_instance(Object *object)
{
    if (object_shape(object)->kind < SHAPE_PRIMITIVE_ARRAY && !(object->mark & MARK_ARMED))
        object->mark |= MARK_ARMED;
}

/* Files the cards that can stay clean, moves them to the front, and returns their number. */
ALWAYS_INLINE size_t scan_cards(uint8_t **cards, size_t count, void (*meet)(Object *object))
{
    size_t clean_count = 0;
    for (size_t i = 0, fetched = 0; i < count; i++) {
        cards_prefetch_ahead(cards, count, i, &fetched);
        char *from = card_address(cards[i]);
        Targets targets = {0};
        card_walk(cards[i], from + CARD_SIZE, meet, note_targets, &targets);
        if (targets.has_young) {
            __atomic_store_n(cards[i], barrier_layout.dirty | CARD_HELD, __ATOMIC_RELAXED);
        } else {
            remembered_add(from, targets.highest);
            cards[clean_count++] = cards[i];
        }
    }
    return clean_count;
}

/* Leaves out a card that reaches past scan_top, since heap_allocate_urgently may add objects to it. */
static void clean_line(Batch *batch, const char *line, const char *top)
{
    EACH_MEMBER (i, cards_dirty_in(line)) {
        uint8_t *card = card_of(line) + i;
        if (card_address(card) + CARD_SIZE > top)
            return;
        if (card_is_held(__atomic_load_n(card, __ATOMIC_RELAXED))) {
            batch->tally.found_held++;
        } else {
            __atomic_store_n(card, CARD_CLEAN, __ATOMIC_RELAXED);
            batch->cards[batch->card_count++] = card;
        }
    }
}

static void clean_sector(Batch *batch, const char *sector)
{
    Cleaning *cleaning = &batch->sectors[batch->sector_count++];
    *cleaning = (Cleaning){.sector = sector};
    __atomic_store_n(sector_flag_of(sector), false, __ATOMIC_RELAXED);
    EACH_MEMBER (i, cards_summarised_lines(sector)) {
        const char *line = sector + i * LINE_SIZE;
        const char *top = region_of(line)->scan_top;
        __atomic_store_n(summary_of(line), false, __ATOMIC_RELAXED);
        if (top) {
            cleaning->lines |= (LineSet)1 << i;
            __builtin_prefetch(&card_tables.starts[card_index(line)]);
            clean_line(batch, line, top);
        }
    }
}

static const char *claim_sector(void)
{
    const char *from = step.next_sector;
    const char *sector;
    do
        sector = cards_next_flagged_sector(from, step.end);
    while (!atomic_compare_exchange_weak(&step.next_sector, &from, MIN(sector + SECTOR_SIZE, step.end)));
    return sector < step.end ? sector : NULL;
}

/* Stage 1. Its scan spares most of the cards that must be held the wait and a second scan. */
static void clean_and_arm(unsigned worker)
{
    Batch *batch = &step.batches[worker];
    size_t first = batch->card_count;
    for (const char *sector;
         batch->card_count < BATCH_CARDS && batch->sector_count < BATCH_SECTORS && (sector = claim_sector());)
        clean_sector(batch, sector);
    /* The partner of the read-modify-write in barrier_disarm. */
    atomic_thread_fence(memory_order_seq_cst);
    size_t clean_count = scan_cards(batch->cards + first, batch->card_count - first, arm_instance);
    batch->tally.newly_held += batch->card_count - first - clean_count;
    batch->card_count = first + clean_count;
}

/* A mutator may have dirtied a card and found the flags above it still set, just before they were cleared. */
static void restore_flags(const Cleaning *cleaning)
{
    EACH_MEMBER (i, cleaning->lines)
        if (cards_dirty_in(cleaning->sector + i * LINE_SIZE))
            barrier_raise_flag(summary_of(cleaning->sector + i * LINE_SIZE));
    if (cards_summarised_lines(cleaning->sector))
        barrier_raise_flag(sector_flag_of(cleaning->sector));
}

static void finish_batch(Batch *batch)
{
    size_t clean_count = scan_cards(batch->cards, batch->card_count, NULL);
    batch->tally.cleaned += clean_count;
    batch->tally.newly_held += batch->card_count - clean_count;
    for (size_t i = 0; i < batch->sector_count; i++)
        restore_flags(&batch->sectors[i]);
    batch->card_count = batch->sector_count = 0;
}

/* Stage 3. */
static void finish_batches(unsigned)
{
    for (unsigned index; (index = step.next_batch++) < step.batch_count;)
        finish_batch(&step.batches[index]);
}

bool refiner_step(CardSweep *sweep, unsigned worker_count)
{
    static WorkerPhase cleaning = {.name = "Clean Cards", .task = clean_and_arm, .is_long = true};
    static WorkerPhase finishing = {.name = "Refine Cards", .task = finish_batches, .is_long = true};
    if (!step.batches)
        step.batches = workers_allocate(sizeof(Batch));
    step.end = cards_end();
    step.next_sector = cards_next_flagged_sector(regions.start + sweep->position, step.end);
    if (step.next_sector == step.end)
        return true;
    workers_run(&cleaning, worker_count);
    step.batch_count = workers_seen();
    world.embedder->await_polls();
    step.next_batch = 0;
    workers_run(&finishing, step.batch_count);

    for (Batch *batch = step.batches; batch < step.batches + step.batch_count; batch++) {
        sweep->cleaned += batch->tally.cleaned;
        sweep->newly_held += batch->tally.newly_held;
        sweep->found_held += batch->tally.found_held;
        batch->tally = (CardSweep){0};
    }
    sweep->position = (size_t)(step.next_sector - regions.start);
    return step.next_sector == step.end;
}
