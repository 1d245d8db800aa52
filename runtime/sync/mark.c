#include "runtime/sync/mark.h"

#include "base/map.h"

/* Marsaglia's xorshift, one for each thread. The seeds do not depend on the time or on addresses, so a
 * program with one thread sees the same hashes on every run. */
uint32_t mark_new_hash(void)
{
    static _Atomic uint64_t seeds;
    static _Thread_local uint64_t state;
    uint64_t next = state ? state : ++seeds * 0x9e3779b97f4a7c15U;
    uint32_t hash;
    do {
        next ^= next << 13;
        next ^= next >> 7;
        next ^= next << 17;
        hash = hash_word(next) >> MARK_PAYLOAD_SHIFT;
    } while (hash == 0);
    state = next;
    return hash;
}

uint32_t mark_ensure_hash(Object *object)
{
    for (;;) {
        uint32_t mark = mark_of(object);
        ASSERT(mark_state(mark) != LOCK_BIASED);
        if (mark_payload(mark))
            return mark_payload(mark);
        lock_swap_mark(object, mark, mark | mark_new_hash() << MARK_PAYLOAD_SHIFT);
    }
}
