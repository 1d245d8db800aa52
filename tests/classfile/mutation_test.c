/* Spoils real classes at random. Whatever passes one stage must be safe to give to the next. Each file ends
 * at a page that cannot be read. KILN_MUTATIONS sets the number of files for each class. */
#include "base/os.h"
#include "base/text.h"
#include "tests/check_main.h"
#include "tests/classfile/library.h"
#include "tests/classfile/stages.h"

static const char *const subjects[] = {
    "java/util/Map$Entry",
    "java/util/DualPivotQuicksort$Merger",
    "java/util/concurrent/FutureTask",
    "java/lang/ApplicationShutdownHooks",
    "java/lang/ConditionalSpecialCasing$Entry",
    "java/time/Month",
    "java/lang/constant/ConstantDesc",
    "java/util/stream/Collectors$CollectorImpl",
};

/* Half of the changes fall among the methods, since most that fall in the pool end at once. */
static void mutate(uint64_t *state, uint8_t *bytes, const ClassFile *original)
{
    for (uint32_t count = 1 + random_below(state, 3); count > 0; count--) {
        uint32_t first = random_below(state, 2) ? original->interfaces_offset : 0;
        uint8_t *at = bytes + first + random_below(state, original->length - first);
        uint32_t step = random_below(state, 5);
        *at = (uint8_t)(step == 2 ? random_below(state, 256) : *at + step - 2);
    }
}

START_TEST(no_spoiled_class_crashes_any_stage)
{
    SCRATCH_ARENA(arena);
    const ClassFile *original = library_parse(&arena, library_read(&arena, subjects[_i]));
    size_t room = align_up(original->length, OS_PAGE_SIZE);
    uint8_t *pages = os_reserve(NULL, room + OS_PAGE_SIZE, OS_PAGE_SIZE);
    ck_assert(pages && os_commit(pages, room));
    uint8_t *bytes = memcpy(pages + room - original->length, original->bytes, original->length);
    uint64_t state = (uint64_t)_i;
    ck_assert_int_eq(stages_run(bytes, original->length, &state), VALID);

    uint32_t outcomes[OUTCOME_COUNT] = {0};
    const char *wish = getenv("KILN_MUTATIONS");
    for (long count = wish ? strtol(wish, NULL, 10) : 2000; count > 0; count--) {
        memcpy(bytes, original->bytes, original->length);
        mutate(&state, bytes, original);
        outcomes[stages_run(bytes, original->length, &state)]++;
    }
    ck_assert(outcomes[MALFORMED] > 0 && outcomes[VALID] > 0);
    ck_assert(outcomes[UNVERIFIED] > 0 || !original->methods[0].code_offset);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_spoiled_class_crashes_any_stage, 0, COUNT_OF(subjects));
}
