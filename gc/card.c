#include "gc/card.h"

#include "gc/scan.h"

#include <string.h>

CardTables card_tables;

enum { REMEMBERED_HEAP_BYTES = CARD_SIZE / sizeof(GroupSet) };

static_assert(1 << SUMMARY_SHIFT <= REGION_SIZE_LEAST);

bool cards_reserve(void)
{
    uint8_t *cards = regions_reserve_low_table(CARD_SIZE);
    bool *summaries = regions_reserve_table(1 << SUMMARY_SHIFT);
    uint8_t *starts = regions_reserve_table(CARD_SIZE);
    GroupSet *remembered = regions_reserve_table(REMEMBERED_HEAP_BYTES);
    if (!cards || !summaries || !starts || !remembered)
        return false;
    barrier_layout.summaries = summaries - ((uintptr_t)regions.start >> SUMMARY_SHIFT);
    size_t bias = card_index(regions.start);
    barrier_layout.cards = cards - bias;
    card_tables = (CardTables){starts - bias, remembered - bias};
    return true;
}

void cards_fill(const char *from, const char *to, uint8_t value)
{
    if (from < to)
        memset(card_of(from), value, card_index(to - 1) + 1 - card_index(from));
}

void cards_mark(const void *from, const void *to)
{
    for (const char *at = card_address(card_of(from)); at < (const char *)to; at += CARD_SIZE)
        barrier_mark_card((const HeapRef *)at);
}

bool cards_take_summary(const Region *region)
{
    bool *first = &barrier_layout.summaries[(uintptr_t)region->bottom >> SUMMARY_SHIFT];
    bool was_set = false;
    for (bool *summary = first; summary < first + (regions.size >> SUMMARY_SHIFT); summary++) {
        was_set |= *summary;
        *summary = false;
    }
    return was_set;
}

uint8_t *cards_find_dirty(uint8_t *from, const uint8_t *to)
{
    typedef uint64_t Word __attribute__((aligned(1)));
    typedef uint64_t Line __attribute__((vector_size(64), aligned(1)));
    static_assert(CARD_CLEAN == UINT8_MAX);
    while (to - from >= (ptrdiff_t)sizeof(Line) && !~*(Word *)from && !~__builtin_reduce_and(*(Line *)from))
        from += sizeof(Line);
    for (; to - from >= (ptrdiff_t)sizeof(Word); from += sizeof(Word))
        if (~*(Word *)from)
            return from + __builtin_ctzll(~*(Word *)from) / 8;
    while (from < to && *from == CARD_CLEAN)
        from++;
    return from;
}

void cards_dirty_remembered(const char *from, const char *to, GroupSet groups)
{
    uint8_t *restrict cards = card_of(from);
    const GroupSet *restrict remembered = &card_tables.remembered[card_index(from)];
    size_t count = card_index(to - 1) + 1 - card_index(from);
    for (size_t i = 0; i < count; i++)
        cards[i] = remembered[i] & groups ? CARD_DIRTY : cards[i];
}

void cards_forget_remembered(void)
{
    regions_clear_table(&card_tables.remembered[card_index(regions.start)], REMEMBERED_HEAP_BYTES);
}

void cards_record_crossing(const char *object, const char *end)
{
    size_t first = card_index(object + CARD_SIZE - 1);
    size_t last = card_index(end - 1);
    uint8_t *starts = card_tables.starts;
    starts[first] = (uint8_t)(((first << CARD_SHIFT) - (uintptr_t)object) / OBJECT_ALIGN);
    for (size_t back = 1; back <= last - first; back++)
        starts[first + back] = (uint8_t)MIN(back + CARD_WORDS - 1, (size_t)UINT8_MAX);
}

void cards_record_filler(char *from, const char *to)
{
    if (from < to) {
        filler_write(from, to);
        cards_record_object(from, to);
    }
}
