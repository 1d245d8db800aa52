#include "jit/ir/context_profile.h"

#include "runtime/model/metaspace.h"
#include "runtime/model/profile.h"

/* These were chosen, not measured. */
enum {
    /* Runs in one recount, which only a place in the hottest few hundred nodes of its method reaches. */
    SETTLING_RUNS = 20000,
    /* A way is unexpected if it has become this many times as frequent, or as rare. */
    RISE_FACTOR = 4,
    FALL_FACTOR = 8,
    /* A call that is bound wrongly costs about as much as this many branches that are laid out wrongly. */
    TYPES_WEIGHT = 3,
};

typedef struct ContextPlace {
    void *counts;
    _Atomic(void *) recount; /* or NULL */
    uint32_t word_count;     /* 0 for a TypeProfile */
    bool is_settled;
} ContextPlace;

static ContextPlace *place_at(const ContextProfile *profile, uintptr_t key)
{
    return shared_map_get(&profile->places, key);
}

const void *context_profile_counts(const ContextProfile *profile, uintptr_t key)
{
    const ContextPlace *place = place_at(profile, key);
    return place ? place->counts : NULL;
}

bool context_profile_is_settled(const ContextProfile *profile, uintptr_t key)
{
    const ContextPlace *place = place_at(profile, key);
    return place && place->is_settled;
}

void context_profile_settle(ContextProfile *profile, uintptr_t key)
{
    place_at(profile, key)->is_settled = true;
}

static void *new_counts(Metaspace *space, uint32_t word_count)
{
    return word_count ? metaspace_alloc(space, word_count * sizeof(uint32_t)) : profile_new_types(space);
}

void *context_profile_counts_to_fill(ContextProfile *profile, Metaspace *space, uintptr_t key,
                                     bool is_recount)
{
    uint32_t word_count = context_profile_words_of(key);
    ContextPlace *place = place_at(profile, key);
    if (!place) {
        place = METASPACE_ARRAY(space, ContextPlace, 1);
        *place = (ContextPlace){.counts = new_counts(space, word_count), .word_count = word_count};
        place = shared_map_add(&profile->places, space, key, place);
    }
    if (!is_recount)
        return place->counts;
    void *none = NULL;
    if (!place->recount)
        atomic_compare_exchange_strong(&place->recount, &none, new_counts(space, word_count));
    return place->recount;
}

/* A way out of a place is one of its words, or one of its rows, or else all other classes. */

static uint32_t way_count(const ContextPlace *place)
{
    return place->word_count ? place->word_count : CONTEXT_TYPE_WIDTH + 1;
}

static float runs_of_way(const ContextPlace *place, const void *counts, uint32_t way)
{
    const TypeProfile *types = counts;
    return (float)(place->word_count           ? ((const uint32_t *)counts)[way]
                   : way == CONTEXT_TYPE_WIDTH ? types->others
                                               : types->rows[way].count);
}

/* Of the way that has this number in `named_by`. A class may be in different rows of the two. */
static float runs_of_same_way(const ContextPlace *place, const void *counts, const void *named_by,
                              uint32_t way)
{
    if (place->word_count || way == CONTEXT_TYPE_WIDTH)
        return runs_of_way(place, counts, way);
    const TypeProfile *types = counts;
    for (uint32_t row = 0; row < CONTEXT_TYPE_WIDTH; row++)
        if (types->rows[row].class == ((const TypeProfile *)named_by)->rows[way].class)
            return (float)types->rows[row].count;
    return (float)types->others / CONTEXT_TYPE_WIDTH;
}

typedef struct Runs {
    float all;
    uint32_t ways_taken;
} Runs;

static Runs runs_of(const ContextPlace *place, const void *counts)
{
    Runs runs = {0};
    for (uint32_t way = 0; counts && way < way_count(place); way++) {
        runs.all += runs_of_way(place, counts, way);
        runs.ways_taken += runs_of_way(place, counts, way) > 0;
    }
    return runs;
}

bool context_profile_was_reached(const ContextProfile *profile, uintptr_t key)
{
    const ContextPlace *place = place_at(profile, key);
    return runs_of(place, place->counts).ways_taken ||
           (!place->word_count && ((const TypeProfile *)place->counts)->nulls);
}

/* Word by word, so that a thread that is counting never sees a part of a class. */
static void copy_types(volatile TypeProfile *to, const TypeProfile *from)
{
    to->others = from ? from->others : 0;
    to->nulls = from ? from->nulls : 0;
    for (uint32_t i = 0; i < CONTEXT_TYPE_WIDTH; i++) {
        TypeRow row = from ? profile_read_row(from, i) : (TypeRow){0};
        to->rows[i].class = row.class;
        to->rows[i].count = row.count;
    }
}

static void copy_counts(const ContextPlace *place, void *to, const void *from)
{
    if (!place->word_count)
        copy_types(to, from);
    for (uint32_t i = 0; i < place->word_count; i++)
        ((volatile uint32_t *)to)[i] = from ? ((const volatile uint32_t *)from)[i] : 0;
}

void context_profile_begin_recount(ContextProfile *profile)
{
    SHARED_MAP_EACH (entry, profile->places) {
        const ContextPlace *place = entry->value;
        if (place->recount)
            copy_counts(place, place->recount, NULL);
    }
}

/* Those of ways that have become much more frequent within the method. `scale` makes the sums of the old and
 * the new counts equal. */
static float risen_runs(const ContextPlace *place, float scale)
{
    enum { BY_CHANCE = 2 };
    float risen = 0;
    for (uint32_t way = 0; way < way_count(place); way++) {
        float now = runs_of_way(place, place->recount, way),
              before = runs_of_same_way(place, place->counts, place->recount, way);
        risen += now > RISE_FACTOR * scale * (before + BY_CHANCE) ? now : 0;
    }
    return risen;
}

/* Those that the old counts promised to ways which are now rare here; or all, if one way is left and new code
 * could speculate on it for the first time. */
static float fallen_runs(const ContextPlace *place, Runs recounted)
{
    Runs counted = runs_of(place, place->counts);
    if (recounted.all < AMPLE_IN_CONTEXT || counted.all < LEAST_IN_CONTEXT)
        return 0;
    bool is_branch = place->word_count == sizeof(BranchProfile) / sizeof(uint32_t);
    if (recounted.ways_taken == 1 && recounted.all >= SETTLING_RUNS &&
        (counted.ways_taken > 1 || (is_branch && !place->is_settled)))
        return recounted.all;
    float fallen = 0;
    for (uint32_t way = 0; way < way_count(place); way++) {
        float promised = runs_of_way(place, place->counts, way) / counted.all * recounted.all;
        fallen += promised > FALL_FACTOR * runs_of_same_way(place, place->recount, place->counts, way)
                      ? promised
                      : 0;
    }
    return fallen;
}

float context_profile_drift(const ContextProfile *profile, bool are_outdated)
{
    float counted = 1, recounted = 1, unexpected = 0;
    SHARED_MAP_EACH (entry, profile->places) {
        const ContextPlace *place = entry->value;
        counted += place->recount ? runs_of(place, place->counts).all : 0;
        recounted += runs_of(place, place->recount).all;
    }
    SHARED_MAP_EACH (entry, profile->places) {
        const ContextPlace *place = entry->value;
        Runs runs = runs_of(place, place->recount);
        if (runs.ways_taken)
            unexpected +=
                (risen_runs(place, recounted / counted) + (are_outdated ? fallen_runs(place, runs) : 0)) *
                (place->word_count ? 1.0F : TYPES_WEIGHT);
    }
    return unexpected / recounted;
}

static void add_row(TypeProfile *types, TypeRow added)
{
    TypeRow *rarest = types->rows;
    for (TypeRow *row = types->rows; row < types->rows + CONTEXT_TYPE_WIDTH; row++) {
        if (row->class == added.class) {
            row->count += added.count;
            return;
        }
        rarest = row->count < rarest->count ? row : rarest;
    }
    types->others += MIN(rarest->count, added.count);
    if (rarest->count < added.count)
        *rarest = added;
}

static void add_recount(const ContextPlace *place)
{
    for (uint32_t i = 0; i < place->word_count; i++)
        ((uint32_t *)place->counts)[i] += ((const uint32_t *)place->recount)[i];
    if (place->word_count)
        return;
    TypeProfile *types = place->counts;
    const TypeProfile *added = place->recount;
    types->others += added->others;
    types->nulls += added->nulls;
    for (uint32_t i = 0; i < CONTEXT_TYPE_WIDTH; i++) {
        TypeRow row = profile_read_row(added, i);
        if (row.class)
            add_row(types, row);
    }
}

void context_profile_adopt_recount(ContextProfile *profile, bool are_outdated)
{
    SHARED_MAP_EACH (entry, profile->places) {
        ContextPlace *place = entry->value;
        float runs = runs_of(place, place->recount).all;
        if (are_outdated && runs >= AMPLE_IN_CONTEXT) {
            copy_counts(place, place->counts, place->recount);
            place->is_settled = runs >= SETTLING_RUNS;
        } else if (place->recount) {
            add_recount(place);
        }
    }
}
