#include "runtime/sync/lock_log.h"

#include "base/c_heap.h"
#include "base/log.h"
#include "base/map.h"
#include "base/text.h"

#include <inttypes.h>

enum { MOST_LISTED = 10, MOST_TALLIED_MONITORS = 4096 };

/* Of a class, or of one monitor. It outlasts both, and so knows them only by name. */
typedef struct Tally {
    char *class_name;
    uint32_t hash;
    uint64_t revocations, bulk_revocations, inflations, sleeps;
    int64_t nanos;
} Tally;

static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
static Map by_class, by_monitor;

bool lock_log_is_enabled(void)
{
    return log_enabled(LOG_LOCKS, LOG_INFO);
}

/* `hash` is 0 for a class's tally. NULL once the map has `most`. The caller holds the lock. */
static Tally *find_tally(Map *map, const Class *class, uint32_t hash, uint32_t most)
{
    uintptr_t key = (uintptr_t)class->name->hash << 32 | hash << 1 | 1;
    Tally *tally = map_get(map, key);
    if (!tally && map->count < most) {
        tally = c_heap_allocate(1, sizeof *tally);
        *tally = (Tally){.class_name = class_external_name(class), .hash = hash};
        map_put(map, key, tally);
    }
    return tally;
}

static void note(const Object *object, Tally added, const char *event, const char *detail)
{
    if (!lock_log_is_enabled())
        return;
    pthread_mutex_lock(&tally_lock);
    Tally *tally = find_tally(&by_class, object_class(object), 0, UINT32_MAX);
    tally->revocations += added.revocations;
    tally->bulk_revocations += added.bulk_revocations;
    tally->inflations += added.inflations;
    log_line(LOG_LOCKS, LOG_DEBUG, "%s %s (%s)", event, tally->class_name, detail);
    pthread_mutex_unlock(&tally_lock);
}

void lock_log_revocation(const Object *object, Revocation revocation)
{
    static const char *const details[] = {
        [REVOCATION_SINGLE] = "one object",
        [REVOCATION_BULK] = "all of its owner's",
        [REVOCATION_FINAL] = "all of its owner's; the class is no longer biased",
    };
    note(object, (Tally){.revocations = 1, .bulk_revocations = revocation != REVOCATION_SINGLE},
         "Revoked the bias of a", details[revocation]);
}

void lock_log_inflation(const Object *object, const char *cause)
{
    note(object, (Tally){.inflations = 1}, "Inflated the lock of a", cause);
}

void lock_log_deflation(const Object *object)
{
    note(object, (Tally){0}, "Deflated the lock of a", "idle");
}

void lock_log_contention(const Object *object, int64_t nanos)
{
    pthread_mutex_lock(&tally_lock);
    Tally *tally = find_tally(&by_monitor, object_class(object), (uint32_t)lock_peek_hash(object),
                              MOST_TALLIED_MONITORS);
    if (tally) {
        tally->sleeps++;
        tally->nanos += nanos;
    }
    pthread_mutex_unlock(&tally_lock);
}

static int64_t weight(const Tally *tally)
{
    return tally->nanos + (int64_t)(tally->revocations + tally->inflations);
}

static int heaviest_first(const void *one, const void *other)
{
    return (weight(one) < weight(other)) - (weight(one) > weight(other));
}

static Tally *sorted_tallies(const Map *map)
{
    Tally *tallies = c_heap_allocate(map->count + 1, sizeof *tallies);
    size_t count = 0;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            tallies[count++] = *(Tally *)map->entries[i].value;
    qsort(tallies, count, sizeof *tallies, heaviest_first);
    return tallies;
}

void lock_log_summary(void)
{
    if (!lock_log_is_enabled())
        return;
    pthread_mutex_lock(&tally_lock);
    OWNED Tally *classes = sorted_tallies(&by_class);
    for (const Tally *tally = classes; tally->class_name; tally++)
        log_line(LOG_LOCKS, LOG_INFO,
                 "%s: %" PRIu64 " revocations (%" PRIu64 " in bulk), %" PRIu64 " inflations",
                 tally->class_name, tally->revocations, tally->bulk_revocations, tally->inflations);
    OWNED Tally *monitors = sorted_tallies(&by_monitor);
    for (const Tally *tally = monitors; tally->class_name && tally < monitors + MOST_LISTED; tally++)
        log_line(LOG_LOCKS, LOG_INFO, "Contended %s@%x: %" PRIu64 " times, blocked for %.3f ms",
                 tally->class_name, tally->hash, tally->sleeps, (double)tally->nanos / 1e6);
    pthread_mutex_unlock(&tally_lock);
}
