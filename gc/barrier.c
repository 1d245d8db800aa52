#include "gc/barrier.h"

#include "gc/card.h"
#include "gc/mark.h"
#include "gc/scan.h"
#include "gc/snapshot.h"
#include "gc/world.h"

#include <pthread.h>
#include <stdlib.h>

BarrierLayout barrier_layout;

enum { SNAPSHOT_CAPACITY = 1020 };

/* An entry may be stale, if a young pause has moved its object. It then lies above its region's limit. */
typedef struct SnapshotBuffer {
    struct SnapshotBuffer *next;
    uint32_t count;
    uint32_t entries[SNAPSHOT_CAPACITY];
} SnapshotBuffer;

static pthread_mutex_t handed_over_lock = PTHREAD_MUTEX_INITIALIZER;
static SnapshotBuffer *handed_over;

void snapshot_flush(Mutator *mutator)
{
    SnapshotBuffer *buffer = mutator->snapshot;
    if (!buffer)
        return;
    buffer->count = (uint32_t)(mutator->snapshot_top - buffer->entries);
    mutator->snapshot = NULL;
    mutator->snapshot_top = mutator->snapshot_end = NULL;
    pthread_mutex_lock(&handed_over_lock);
    buffer->next = handed_over;
    handed_over = buffer;
    pthread_mutex_unlock(&handed_over_lock);
}

bool snapshot_drain_one(RootVisitor *visitor)
{
    pthread_mutex_lock(&handed_over_lock);
    SnapshotBuffer *buffer = handed_over;
    if (buffer)
        handed_over = buffer->next;
    pthread_mutex_unlock(&handed_over_lock);
    if (!buffer)
        return false;
    for (uint32_t i = 0; visitor && i < buffer->count; i++) {
        Object *object = bits_to_object(buffer->entries[i]);
        root_visit(visitor, &object);
    }
    free(buffer);
    return true;
}

/* Most entries are marked already or too new to judge. Testing them in bulk lets the cache misses overlap. */
static void sift_full_buffer(Mutator *mutator)
{
    uint32_t *entries = mutator->snapshot->entries;
    size_t kept = 0;
    for (size_t i = 0; i < SNAPSHOT_CAPACITY; i++) {
        entries[kept] = entries[i];
        kept += !mark_is_live(bits_to_object(entries[i]));
    }
    mutator->snapshot_top = entries + kept;
    if (kept > SNAPSHOT_CAPACITY / 2)
        snapshot_flush(mutator);
}

void barrier_remember(Mutator *mutator, Object *object)
{
    if (mutator->snapshot && mutator->snapshot_top == mutator->snapshot_end)
        sift_full_buffer(mutator);
    if (!mutator->snapshot) {
        mutator->snapshot = allocate_zeroed(1, sizeof(SnapshotBuffer));
        mutator->snapshot_top = mutator->snapshot->entries;
        mutator->snapshot_end = mutator->snapshot_top + SNAPSHOT_CAPACITY;
    }
    *mutator->snapshot_top++ = address_to_bits(object);
}

void barrier_keep_all_alive(Object *const *objects, size_t count)
{
    Mutator stand_in = {.marking = world.is_marking};
    for (size_t i = 0; i < count; i++)
        barrier_keep_alive(&stand_in, objects[i]);
    snapshot_flush(&stand_in);
}

/* In both, no safepoint can come between the store and its barriers, so the barriers may follow it. */
Object *ref_compare_exchange(Mutator *mutator, HeapRef *slot, Object *expected, Object *value)
{
    HeapRef found = ref_encode(expected);
    if (!__atomic_compare_exchange_n(&slot->bits, &found.bits, ref_encode(value).bits, false,
                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        return barrier_keep_alive(mutator, ref_decode(found)); /* it may be a referent */
    barrier_mark_card(slot);
    return barrier_keep_alive(mutator, expected);
}

Object *ref_exchange(Mutator *mutator, HeapRef *slot, Object *value)
{
    HeapRef found = {__atomic_exchange_n(&slot->bits, ref_encode(value).bits, __ATOMIC_SEQ_CST)};
    barrier_mark_card(slot);
    return barrier_keep_alive(mutator, ref_decode(found));
}

/* Four references that move as one. The processor may split the access, but never within a reference. */
typedef uint32_t RefBlock __attribute__((vector_size(4 * sizeof(HeapRef)), aligned(sizeof(HeapRef))));
enum { BLOCK_REFS = sizeof(RefBlock) / sizeof(HeapRef) };

/* Volatile accesses keep the compiler from calling memmove, which may copy byte by byte. */
__attribute__((no_sanitize("thread"))) static void copy_whole_references(HeapRef *to, const HeapRef *from,
                                                                         size_t count)
{
    size_t blocks_end = align_down(count, BLOCK_REFS);
    if ((uintptr_t)to - (uintptr_t)from >= count * sizeof(HeapRef)) {
        for (size_t i = 0; i < blocks_end; i += BLOCK_REFS)
            *(volatile RefBlock *)&to[i] = *(const volatile RefBlock *)&from[i];
        for (size_t i = blocks_end; i < count; i++)
            *(volatile uint32_t *)&to[i] = *(const volatile uint32_t *)&from[i];
    } else {
        for (size_t i = count; i > blocks_end; i--)
            *(volatile uint32_t *)&to[i - 1] = *(const volatile uint32_t *)&from[i - 1];
        for (size_t i = blocks_end; i > 0; i -= BLOCK_REFS)
            *(volatile RefBlock *)&to[i - BLOCK_REFS] = *(const volatile RefBlock *)&from[i - BLOCK_REFS];
    }
}

void ref_copy(Mutator *mutator, HeapRef *to, const HeapRef *from, size_t count)
{
    if (count == 0)
        return;
    /* A young object came after the snapshot, so nothing that it loses was the snapshot's only path. */
    bool is_young = card_is_young(to);
    for (size_t i = 0; mutator->marking && !is_young && i < count; i++)
        barrier_keep_alive(mutator, ref_load(&to[i]));
    copy_whole_references(to, from, count);
    if (!is_young)
        cards_mark(to, to + count);
}
