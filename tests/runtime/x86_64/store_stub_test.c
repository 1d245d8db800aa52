/* STUB_STORE and STUB_DISARM are functions of gc/barrier.h in assembly. This runs both forms from every
 * state, and compares them. */
#include "gc/barrier.h"
#include "runtime/code/cache.h"
#include "runtime/code/convention.h"
#include "runtime/frame/x86_64/stubs.h"
#include "runtime/thread/thread.h"
#include "tests/check_main.h"

#include <asm/prctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* All that the barrier may change. */
typedef struct Outcome {
    uint8_t card;
    bool summary;
    bool sector;
    uint32_t dirtied;
    RefBits snapshot[2];
    ptrdiff_t remembered;
} Outcome;

static const uint8_t cards[] = {CARD_DIRTY, CARD_YOUNG, CARD_WATCHED, CARD_CLEAN};
static Thread thread = {.self = &thread};

static void store_in_c(Thread *self, const HeapRef *slot)
{
    barrier_before_store(&self->mutator, slot);
}

static void store_by_stub(Thread *, const HeapRef *slot)
{
    /* With room in the snapshot the stub has no need of the function in r10. */
    ((void (*)(Thread *, const HeapRef *))stub_address(STUB_STORE))(NULL, slot);
}

/* The two lowest bits of `state` choose the card, and each of the next three one more thing. */
static Outcome outcome_of(void (*barrier)(Thread *, const HeapRef *), int state)
{
    bool marking = state & 4;
    Outcome outcome = {.card = cards[state & 3], .summary = state & 8};
    HeapRef slot = {state & 16 ? (RefBits)1 << (8 * sizeof(RefBits) - 1) : 0};
    barrier_layout = (BarrierLayout){
        .cards = (uintptr_t)&outcome.card - ((uintptr_t)&slot >> CARD_SHIFT),
        .summaries = (bool *)((uintptr_t)&outcome.summary - ((uintptr_t)&slot >> SUMMARY_SHIFT)),
        .sectors = (bool *)((uintptr_t)&outcome.sector - ((uintptr_t)&slot >> SECTOR_SHIFT)),
        .dirty = marking ? CARD_WATCHED : CARD_DIRTY};
    thread.mutator = (Mutator){.marking = marking,
                               .satb_buffer = (struct SatbBuffer *)outcome.snapshot,
                               .satb_top = outcome.snapshot,
                               .satb_end = outcome.snapshot + COUNT_OF(outcome.snapshot)};
    barrier(&thread, &slot);
    outcome.remembered = thread.mutator.satb_top - outcome.snapshot;
    outcome.dirtied = thread.mutator.dirtied_cards;
    thread.mutator = (Mutator){0};
    barrier_layout = (BarrierLayout){0};
    return outcome;
}

static void start_stubs(void)
{
    code_cache_start(2 * MB);
    stub_start();
    ck_assert_int_eq(syscall(SYS_arch_prctl, ARCH_SET_GS, &thread), 0);
}

START_TEST(the_stub_does_what_the_barrier_in_c_does)
{
    start_stubs();
    Outcome expected = outcome_of(store_in_c, _i), found = outcome_of(store_by_stub, _i);
    ck_assert_uint_eq(found.card, expected.card);
    ck_assert_int_eq(found.summary, expected.summary);
    ck_assert_int_eq(found.sector, expected.sector);
    ck_assert_uint_eq(found.dirtied, expected.dirtied);
    ck_assert_int_eq(found.remembered, expected.remembered);
    ck_assert_mem_eq(found.snapshot, expected.snapshot, sizeof found.snapshot);
}
END_TEST

/* The two cards around the border between two sectors, and the mark of an object near it. */
typedef struct Disarmed {
    uint8_t cards[2];
    bool summaries[2];
    bool sectors[2];
    uint16_t dirtied;
    uint32_t mark;
    uint32_t logged;
    RefBits snapshot[16];
} Disarmed;

static void disarm_in_c(Thread *self, Object *object)
{
    barrier_disarm(&self->mutator, object);
}

static void disarm_by_stub(Thread *, Object *object)
{
    ((void (*)(Thread *, Object *))stub_address(STUB_DISARM))(NULL, object);
}

/* The two lowest bits of `state` say which cards are dirty already, and the rest how far before the border
 * the object starts, and what marking does. The object has a run of two references, one of them null, and
 * after a gap a run of one. */
static Disarmed disarmed_by(void (*barrier)(Thread *, Object *), int state)
{
    enum : size_t { SPAN = 1 << SECTOR_SHIFT };
    Shape *shape =
        mmap(NULL, 3 * SPAN, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    static const ReferenceRun runs[] = {{OBJECT_HEADER_SIZE, 2},
                                        {OBJECT_HEADER_SIZE + 3 * sizeof(HeapRef), 1}};
    *shape = (Shape){.instance_size = OBJECT_HEADER_SIZE + 4 * sizeof(HeapRef), .run_count = 2, .runs = runs};
    Marking marking = (Marking)(state / 12);
    uint8_t dirty = marking == MARKING_TRACES ? CARD_WATCHED : CARD_DIRTY;
    uintptr_t border = align_up((uintptr_t)shape + SPAN, SPAN);
    Object *object =
        (Object *)(border - (size_t)state / 4 % 3 * align_up(shape->instance_size / 2, HEAP_WORD_SIZE));
    *object = (Object){0x12345681 | MARK_ARMED, (uint32_t)(uintptr_t)shape};
    for (unsigned i = 0; i < 4; i++)
        ((HeapRef *)(object + 1))[i].bits = i == 0 ? 0 : (RefBits)i << (8 * sizeof(RefBits) - 2);
    Disarmed outcome = {.cards = {state & 1 ? dirty : CARD_CLEAN, state & 2 ? dirty : CARD_CLEAN},
                        .summaries = {state & 1, state & 2}};
    barrier_layout =
        (BarrierLayout){.cards = (uintptr_t)&outcome.cards[1] - (border >> CARD_SHIFT),
                        .summaries = (bool *)((uintptr_t)&outcome.summaries[1] - (border >> SUMMARY_SHIFT)),
                        .sectors = (bool *)((uintptr_t)&outcome.sectors[1] - (border >> SECTOR_SHIFT)),
                        .dirty = dirty};
    thread.mutator = (Mutator){.marking = marking,
                               .satb_buffer = (struct SatbBuffer *)outcome.snapshot,
                               .satb_top = outcome.snapshot,
                               .satb_end = outcome.snapshot + COUNT_OF(outcome.snapshot)};
    barrier(&thread, object);
    outcome.logged = (uint32_t)(thread.mutator.satb_top - outcome.snapshot);
    outcome.dirtied = (uint16_t)thread.mutator.dirtied_cards;
    thread.mutator = (Mutator){0};
    barrier_layout = (BarrierLayout){0};
    outcome.mark = object->mark;
    return outcome;
}

START_TEST(the_stub_disarms_as_c_does)
{
    start_stubs();
    Disarmed expected = disarmed_by(disarm_in_c, _i), found = disarmed_by(disarm_by_stub, _i);
    ck_assert_uint_eq(expected.mark, 0x12345681);
    ck_assert_uint_eq(expected.logged, _i / 12 == MARKING_TRACES ? 2 : 0);
    ck_assert_mem_eq(&found, &expected, sizeof found);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_stub_disarms_as_c_does, 0, 36);
    tcase_add_loop_test(tests, the_stub_does_what_the_barrier_in_c_does, 0, 32);
}
