/* gc/remembered.h: the remembered sets of all candidates (gc/candidate.h), in two bytes for each card.
 *
 * Candidates are collected in a fixed order, highest rank first. So a card need not name all that it refers
 * to. It is filed under the highest rank alone. The pause that collects that candidate scans the card anyway,
 * and files it again under the highest rank that is left. However many candidates there are, no card is filed
 * twice, and the cards filed under the next ranks are just those that the next pause needs.
 *
 * (1) If an old slot refers to a candidate that ranks above the slot's own region, its card is dirty, awaits
 *     scrubbing, or is filed under at least that rank. Any other slot needs no record: its object is copied
 *     no later than the target, and scanned then.
 * (2) Between pauses, the ranks of a line and of a sector are at least those of their cards.
 *     So a search reads only the parts of the tables where it will find something.
 *
 * Only the holder of the collection lock and its workers come here.
 */
#pragma once
#include "gc/card.h"
#include "gc/scan.h"

/* Zero stands for none. It is signed because every x86-64 can compare vectors of those. */
typedef int16_t Rank;

enum { RANK_MOST = INT16_MAX };

/* All are biased as the cards are. */
typedef struct RememberedTables {
    Rank *cards;
    Rank *lines;
    Rank *sectors;
} RememberedTables;

extern RememberedTables remembered_tables;

/* By region number; zero for all but the candidates that wait for their turn. */
extern Rank remembered_region_ranks[REGION_NUMBER_LIMIT];

bool remembered_reserve(void);

/* Faults the tables in before a remark, if a pause could not afford to. Such tables also stay resident
 * between cycles. False if it stopped early. */
bool remembered_prepare(bool (*should_stop)(void));

/* Bracket the time in which ranks up to `highest` are in use. `is_drained` if all cards have been taken. */
void remembered_begin(Rank highest);
void remembered_end(bool is_drained);

static inline Rank rank_of(RefBits bits)
{
    return remembered_region_ranks[region_number_of(bits)];
}

static inline Rank *card_rank_of(const void *address)
{
    return &remembered_tables.cards[card_index(address)];
}

static inline Rank *line_rank_of(const void *address)
{
    return &remembered_tables.lines[(uintptr_t)address >> SUMMARY_SHIFT];
}

static inline Rank *sector_rank_of(const void *address)
{
    return &remembered_tables.sectors[(uintptr_t)address >> SECTOR_SHIFT];
}

void remembered_file(const void *address, Rank rank);

/* Keeps (1) for a slot on the card of `address`, which refers to a region of that rank. */
static inline void remembered_add(const void *address, Rank rank)
{
    if (rank > rank_of(address_to_bits(address)) &&
        rank > __atomic_load_n(card_rank_of(address), __ATOMIC_RELAXED))
        remembered_file(address, rank);
}

/* How many cards are filed under a rank that has not been taken. */
size_t remembered_count(Rank rank);

/* A pause takes the cards of `last` and all higher ranks out of the sets, in three steps. The leader
 * flags the sectors that have any, as if they were dirty. A worker then gets the lines of a sector
 * that have any, and takes the cards of those that fall to it. Several workers may share a sector. */
void remembered_take_sectors(Rank last);
LineSet remembered_take_lines(const char *sector, Rank last);
CardSet remembered_take_cards(const char *line, Rank last);
