#include "gc/card.h"

#include "gc/scan.h"

#include <string.h>

CardTables card_tables;

enum { REMEMBERED_HEAP_BYTES = CARD_SIZE / sizeof(GroupSet) };

bool cards_reserve(void)
{
    uint8_t *cards = regions_reserve_table(CARD_SIZE);
    uint8_t *starts = regions_reserve_table(CARD_SIZE);
    GroupSet *remembered = regions_reserve_table(REMEMBERED_HEAP_BYTES);
    if (!cards || !starts || !remembered)
        return false;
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

uint8_t *cards_find_dirty(uint8_t *from, uint8_t *to)
{
    if (from < to && *from == CARD_DIRTY)
        return from;
    uint8_t *found = memchr(from, CARD_DIRTY, (size_t)(to - from));
    return found ? found : to;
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
