/* STUB_STORE is barrier_before_store in assembly. This runs both from every state, and compares them. */
#include "gc/barrier.h"
#include "runtime/code/cache.h"
#include "runtime/code/convention.h"
#include "runtime/frame/x86_64/stubs.h"
#include "runtime/thread/thread.h"
#include "tests/check_main.h"

#include <asm/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* All that the barrier may change. */
typedef struct Outcome {
    uint8_t card;
    bool summary;
    uint32_t snapshot[2];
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
    HeapRef slot = {state & 16 ? 0x1234 : 0};
    barrier_layout = (BarrierLayout){
        .cards = (uintptr_t)&outcome.card - ((uintptr_t)&slot >> CARD_SHIFT),
        .summaries = (bool *)((uintptr_t)&outcome.summary - ((uintptr_t)&slot >> SUMMARY_SHIFT)),
        .dirty = marking ? CARD_WATCHED : CARD_DIRTY};
    thread.mutator = (Mutator){.marking = marking,
                               .satb_buffer = (struct SatbBuffer *)outcome.snapshot,
                               .satb_top = outcome.snapshot,
                               .satb_end = outcome.snapshot + COUNT_OF(outcome.snapshot)};
    barrier(&thread, &slot);
    outcome.remembered = thread.mutator.satb_top - outcome.snapshot;
    thread.mutator = (Mutator){0};
    barrier_layout = (BarrierLayout){0};
    return outcome;
}

START_TEST(the_stub_does_what_the_barrier_in_c_does)
{
    code_cache_start(2 * MB);
    stub_start();
    ck_assert_int_eq(syscall(SYS_arch_prctl, ARCH_SET_GS, &thread), 0);
    Outcome expected = outcome_of(store_in_c, _i), found = outcome_of(store_by_stub, _i);
    ck_assert_uint_eq(found.card, expected.card);
    ck_assert_int_eq(found.summary, expected.summary);
    ck_assert_int_eq(found.remembered, expected.remembered);
    ck_assert_mem_eq(found.snapshot, expected.snapshot, sizeof found.snapshot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_stub_does_what_the_barrier_in_c_does, 0, 32);
}
