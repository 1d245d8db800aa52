#include "base/block_pool.h"
#include "base/os.h"
#include "tests/check_main.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum : size_t { NUMBERS = 2000, GRANULE = 64 * KB, POOL_SIZE = 4 * MB };

static size_t first_fit(const bool *is_taken, size_t length)
{
    for (size_t at = 0, run = 0; at < NUMBERS; at++) {
        run = is_taken[at] ? 0 : run + 1;
        if (run == length)
            return at + 1 - length;
    }
    return EXTENTS_NO_ROOM;
}

START_TEST(extents_give_the_lowest_fit_after_any_history)
{
    static bool is_taken[NUMBERS];
    struct {
        size_t start, length;
    } held[200] = {0};
    Extents extents = {0};
    extents_give(&extents, 0, NUMBERS);
    unsigned seed = 1, refusals = 0;
    for (int step = 0; step < 20000; step++) {
        auto slot = &held[(size_t)rand_r(&seed) % COUNT_OF(held)];
        if (slot->length) {
            extents_give(&extents, slot->start, slot->length);
            memset(is_taken + slot->start, false, slot->length);
            slot->length = 0;
            continue;
        }
        size_t length = 1 + (size_t)rand_r(&seed) % 40, start = extents_take(&extents, length);
        ck_assert_uint_eq(start, first_fit(is_taken, length));
        if (start == EXTENTS_NO_ROOM) {
            refusals++;
        } else {
            *slot = (typeof(*slot)){start, length};
            memset(is_taken + start, true, length);
        }
    }
    ck_assert_uint_gt(refusals, 0);
}
END_TEST

static BlockPool pool;

static void fill_pool_with_blocks_of(size_t size)
{
    block_pool_init(&pool, os_reserve(NULL, POOL_SIZE, OS_PAGE_SIZE), POOL_SIZE, GRANULE, false);
    ck_assert_uint_eq(pool.committed, 0);
    for (char *block; (block = block_pool_take(&pool, size));)
        memset(block, 1, size);
    ck_assert_uint_eq(pool.used, POOL_SIZE);
}

START_TEST(small_freed_blocks_serve_a_large_one_and_are_zeroed)
{
    fill_pool_with_blocks_of(KB);
    for (size_t parity = 0; parity < 2; parity++) {
        ck_assert_ptr_null(block_pool_take(&pool, 2 * KB));
        for (size_t at = parity * KB; at < POOL_SIZE; at += 2 * KB)
            block_pool_give(&pool, pool.start + at, KB);
    }
    char *whole = block_pool_take(&pool, POOL_SIZE);
    ck_assert_ptr_eq(whole, pool.start);
    ck_assert_ptr_null(memchr(whole, 1, POOL_SIZE));
}
END_TEST

START_TEST(trimming_returns_all_granules_but_those_in_use)
{
    fill_pool_with_blocks_of(KB);
    char *kept = pool.start + MB + KB;
    for (char *block = pool.start; block < pool.start + POOL_SIZE; block += KB)
        if (block != kept)
            block_pool_give(&pool, block, KB);
    block_pool_trim(&pool);
    ck_assert_uint_eq(pool.committed, GRANULE);
    ck_assert_int_eq(*kept, 1);

    unsigned char is_resident[POOL_SIZE / OS_PAGE_SIZE];
    ck_assert_int_eq(mincore(pool.start, POOL_SIZE, is_resident), 0);
    size_t resident = 0;
    for (size_t page = 0; page < COUNT_OF(is_resident); page++)
        resident += is_resident[page] & 1 ? OS_PAGE_SIZE : 0;
    ck_assert_uint_eq(resident, GRANULE);
    ck_assert_ptr_null(memchr(block_pool_take(&pool, 2 * MB), 1, 2 * MB));
}
END_TEST

START_TEST(prefaulting_brings_in_new_pages_and_leaves_blocks_alone)
{
    block_pool_init(&pool, os_reserve(NULL, POOL_SIZE, OS_PAGE_SIZE), POOL_SIZE, GRANULE, false);
    os_prefer_small_pages(pool.start, POOL_SIZE);
    char *earlier = memset(block_pool_take(&pool, GRANULE), 1, GRANULE);
    block_pool_prefault(&pool, MB);
    ck_assert_uint_eq(pool.committed, MB);
    ck_assert_uint_eq(os_resident_size(pool.start, POOL_SIZE), MB);
    ck_assert_ptr_null(memchr(earlier, 0, GRANULE));
    ck_assert_ptr_null(memchr(block_pool_take(&pool, MB), 1, MB));
    ck_assert_uint_eq(pool.committed, MB + GRANULE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, extents_give_the_lowest_fit_after_any_history);
    tcase_add_test(tests, small_freed_blocks_serve_a_large_one_and_are_zeroed);
    tcase_add_test(tests, trimming_returns_all_granules_but_those_in_use);
    tcase_add_test(tests, prefaulting_brings_in_new_pages_and_leaves_blocks_alone);
}
