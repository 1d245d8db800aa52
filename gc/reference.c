#include "gc/reference.h"

#include "base/os.h"
#include "gc/barrier.h"
#include "gc/heap.h"
#include "gc/scan.h"
#include "gc/world.h"

static Object *pending;              /* a root; running mutators take it atomically */
static _Atomic uint32_t has_pending; /* the same, as a word to sleep on */
static int64_t clock_origin;
static int64_t soft_clock;
static int64_t soft_lifetime;

void references_set_soft_policy(size_t free_bytes)
{
    if (!clock_origin)
        clock_origin = os_monotonic_nanos();
    soft_lifetime = free_bytes ? (int64_t)(free_bytes / MB) * flags.SoftRefLRUPolicyMSPerMB : INT64_MIN;
}

void references_tick(void)
{
    soft_clock = (os_monotonic_nanos() - clock_origin) / NANOS_PER_MILLI;
    world.embedder->set_soft_clock(soft_clock);
}

static HeapRef *next_slot(const Object *reference)
{
    return &OBJECT_FIELD(HeapRef, reference, scan_reference_layout.next);
}

static bool was_used_lately(const Object *reference)
{
    int64_t *timestamp = &OBJECT_FIELD(int64_t, reference, scan_reference_layout.timestamp);
    return soft_clock - __atomic_load_n(timestamp, __ATOMIC_RELAXED) <= soft_lifetime;
}

bool references_discover(Discoveries *found, Object *reference)
{
    ShapeKind kind = object_shape(reference)->kind;
    if (kind == SHAPE_SOFT_REFERENCE && was_used_lately(reference))
        return false;
    if (kind == SHAPE_FINAL_REFERENCE && slot_bits(next_slot(reference)))
        return false;
    VECTOR_PUSH(*found, reference);
    return true;
}

void references_gather(Discoveries *to, Discoveries *from)
{
    VECTOR_EACH (reference, *from)
        VECTOR_PUSH(*to, *reference);
    VECTOR_FREE(*from);
}

/* A store by the collector. Dirtying the card is always enough, whatever region `value` is in: the next pause
 * scans the card, and remembers it if it must. */
static void store(HeapRef *slot, const Object *value)
{
    *slot = ref_encode(value);
    if (value)
        barrier_mark_card(slot);
}

static void enqueue(Object *reference)
{
    store(&OBJECT_FIELD(HeapRef, reference, scan_reference_layout.discovered), pending);
    pending = reference;
    has_pending = true;
}

/* Says whether the referent has died, and otherwise follows it to where it now is. */
static bool referent_is_dead(const Object *reference, RootVisitor *test)
{
    Object *referent = ref_load(referent_slot(reference));
    if (!root_visit_weak(test, &referent))
        return true;
    store(referent_slot(reference), referent);
    return false;
}

static void clear_dead(const Discoveries *found, ShapeKind first, ShapeKind last, RootVisitor *test)
{
    VECTOR_EACH (reference, *found) {
        ShapeKind kind = object_shape(*reference)->kind;
        if (kind >= first && kind <= last && referent_is_dead(*reference, test)) {
            store(referent_slot(*reference), NULL);
            enqueue(*reference);
        }
    }
}

/* All dead referents are found before any is revived, so that a finalizable object that only another such
 * object reaches is finalized in the same round. */
static void revive_finalizable(const Discoveries *found, const ReferenceTrace *trace)
{
    Discoveries dead = {0};
    VECTOR_EACH (reference, *found)
        if (object_shape(*reference)->kind == SHAPE_FINAL_REFERENCE &&
            referent_is_dead(*reference, trace->test))
            VECTOR_PUSH(dead, *reference);
    VECTOR_EACH (reference, dead) {
        Object *referent = ref_load(referent_slot(*reference));
        root_visit(trace->revive, &referent);
        store(referent_slot(*reference), referent);
        store(next_slot(*reference), *reference);
        enqueue(*reference);
    }
    if (dead.count)
        trace->drain();
    VECTOR_FREE(dead);
}

void references_process(Discoveries *found, const ReferenceTrace *trace)
{
    *trace->may_discover = false;
    clear_dead(found, SHAPE_SOFT_REFERENCE, SHAPE_WEAK_REFERENCE, trace->test);
    revive_finalizable(found, trace);
    clear_dead(found, SHAPE_PHANTOM_REFERENCE, SHAPE_PHANTOM_REFERENCE, trace->test);
    VECTOR_FREE(*found);
}

void references_visit_pending(RootVisitor *visitor)
{
    root_visit(visitor, &pending);
}

void references_announce(void)
{
    if (has_pending)
        os_futex_wake(&has_pending, INT32_MAX);
}

bool heap_has_pending_references(void)
{
    return has_pending;
}

Object *heap_take_pending_references(Mutator *mutator)
{
    has_pending = false;
    return barrier_keep_alive(mutator, __atomic_exchange_n(&pending, NULL, __ATOMIC_SEQ_CST));
}

void heap_await_pending_references(void)
{
    while (!has_pending)
        os_futex_wait(&has_pending, false, OS_FOREVER);
}
