/* Finds an object's monitor by its identity hash, which does not change when it moves. Readers take no lock:
 * a chain changes only by growing at its head, except at a safepoint, when there are no readers. */
#include "base/c_heap.h"
#include "runtime/sync/lock_log.h"
#include "runtime/sync/monitor.h"
#include "runtime/thread/safepoint.h"

/* The table is resized only at a safepoint, and asks for one at MOST_LOAD monitors to a bucket. A lower load
 * means shorter chains and more safepoints. Chosen, not measured. */
enum { LEAST_BUCKETS = 512, MOST_LOAD = 4, FIRST_SPINS = 4 };

typedef _Atomic(InflatedLock *) Bucket;

static struct {
    pthread_mutex_t lock; /* of writers; no safepoint passes under it */
    Bucket *buckets;
    uint32_t bucket_count;
    _Atomic uint32_t count;
    uint64_t inflations;
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Bucket *bucket_of(uint32_t hash)
{
    return &table.buckets[hash & (table.bucket_count - 1)];
}

static void insert(InflatedLock *lock)
{
    Bucket *bucket = bucket_of(lock->hash);
    atomic_store_explicit(&lock->next, *bucket, memory_order_relaxed);
    atomic_store_explicit(bucket, lock, memory_order_release);
}

InflatedLock *monitor_find(const Object *object)
{
    InflatedLock *lock = *bucket_of(mark_payload(mark_of(object)));
    while (handle_get(lock->object) != object)
        lock = lock->next;
    return lock;
}

void lock_cache_monitor(Thread *thread, Object *object)
{
    thread->cached_monitor = &monitor_find(object)->monitor;
    thread->cached_object = object;
}

static bool is_idle(const InflatedLock *lock)
{
    return lock->monitor.word == 0 && lock->sleepers == 0 && lock->waiter_count == 0;
}

static void deflate(InflatedLock *lock)
{
    Object *object = handle_get(lock->object);
    object->mark = mark_with_state(mark_of(object), LOCK_UNLOCKED);
    lock_log_deflation(object);
    handle_free_global(lock->object);
    free(lock);
    table.count--;
}

/* Empties the table, and returns the locks that are in use as one chain. */
static InflatedLock *deflate_idle(void)
{
    InflatedLock *busy = NULL;
    for (uint32_t i = 0; i < table.bucket_count; i++) {
        for (InflatedLock *lock = table.buckets[i], *next; lock; lock = next) {
            next = lock->next;
            if (is_idle(lock)) {
                deflate(lock);
            } else {
                atomic_store_explicit(&lock->next, busy, memory_order_relaxed);
                busy = lock;
            }
        }
    }
    return busy;
}

static void make_buckets(void)
{
    free((void *)table.buckets);
    for (table.bucket_count = LEAST_BUCKETS; table.bucket_count < table.count;)
        table.bucket_count *= 2;
    table.buckets = c_heap_allocate(table.bucket_count, sizeof(Bucket));
}

void monitor_deflate_idle(void)
{
    if (table.count == 0)
        return;
    for (uint32_t i = 0; i < registry_thread_count(); i++)
        registry_thread_at(i)->cached_object = NULL;
    InflatedLock *busy = deflate_idle();
    make_buckets();
    for (InflatedLock *next; busy; busy = next) {
        next = busy->next;
        insert(busy);
    }
}

void monitor_trim_table(Thread *thread)
{
    if (LIKELY(table.count <= MOST_LOAD * LEAST_BUCKETS || table.count <= MOST_LOAD * table.bucket_count))
        return;
    /* The work is done by monitor_deflate_idle, which is among every safepoint's tasks. */
    safepoint_begin(thread, "DeflateMonitors");
    safepoint_end();
}

static InflatedLock *add_lock(Object *object)
{
    if (!table.buckets)
        make_buckets();
    InflatedLock *lock = aligned_alloc(alignof(InflatedLock), sizeof *lock);
    REQUIRE(lock);
    *lock = (InflatedLock){.spins = FIRST_SPINS,
                           .object = handle_new_global(object),
                           .hash = mark_ensure_hash(&(HashBlock){0}, object)};
    TAILQ_INIT(&lock->waiting);
    TAILQ_INIT(&lock->notified);
    insert(lock);
    table.count++;
    table.inflations++;
    return lock;
}

InflatedLock *monitor_inflate(Object *object, const char *cause)
{
    pthread_mutex_lock(&table.lock);
    if (mark_state(mark_of(object)) != LOCK_INFLATED) {
        /* Nobody looks for the lock until the mark says that it is there. */
        InflatedLock *lock = add_lock(object);
        /* A lightweight holder may come or go meanwhile. The swap succeeds only if the mark still agrees with
         * the owner that the monitor was given. */
        uint32_t mark;
        do {
            mark = mark_of(object);
            lock->monitor.word = mark_state(mark) == LOCK_LIGHTWEIGHT ? MONITOR_ANONYMOUS : 0;
        } while (!lock_swap_mark(object, mark, mark_with_state(mark, LOCK_INFLATED)));
        lock_log_inflation(object, cause);
    }
    pthread_mutex_unlock(&table.lock);
    return monitor_find(object);
}

LockTotals lock_totals(void)
{
    pthread_mutex_lock(&table.lock);
    LockTotals totals = {table.inflations, table.count, monitor_blocked_entries};
    pthread_mutex_unlock(&table.lock);
    return totals;
}
