#include "base/bitset.h"
#include "base/map.h"
#include "base/vector.h"
#include "tests/check_main.h"

START_TEST(map_agrees_with_an_array_under_random_changes)
{
    enum { KEYS = 300, STEPS = 20000 };
    static char values[STEPS];
    void *model[KEYS] = {0};
    Map map = {0};
    unsigned seed = 1;
    for (int step = 0; step < STEPS; step++) {
        uintptr_t key = 1 + (uintptr_t)rand_r(&seed) % (KEYS - 1);
        model[key] = rand_r(&seed) % 2 ? &values[step] : NULL;
        if (model[key])
            map_put(&map, key, model[key]);
        else
            map_remove(&map, key);
        uintptr_t other = 1 + (uintptr_t)rand_r(&seed) % (KEYS - 1);
        ck_assert_ptr_eq(map_get(&map, other), model[other]);
    }
    map_release(&map);
}
END_TEST

START_TEST(arena_blocks_are_zeroed_aligned_and_apart)
{
    SCRATCH_ARENA(arena);
    for (size_t size = 1; size < 200 * KB; size = size * 3 / 2 + 1) {
        char *block = arena_alloc(&arena, size);
        ck_assert_uint_eq((uintptr_t)block % ARENA_ALIGN, 0);
        ck_assert(block[0] == 0 && memcmp(block, block + 1, size - 1) == 0);
        memset(block, 0xff, size);
    }
}
END_TEST

START_TEST(vector_keeps_its_items_as_it_grows_in_an_arena)
{
    SCRATCH_ARENA(arena);
    VECTOR(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        ARENA_PUSH(&arena, numbers, i);
    int expected = 0;
    VECTOR_EACH (number, numbers)
        ck_assert_int_eq(*number, expected++);
    ck_assert_int_eq(expected, 1000);
}
END_TEST

START_TEST(bitset_lists_members_across_words)
{
    SCRATCH_ARENA(arena);
    Bitset set = bitset_new(&arena, 192);
    Bitset other = bitset_new(&arena, 192);
    bitset_add(set, 63);
    bitset_add(other, 191);
    ck_assert(bitset_merge(set, other));
    ck_assert(!bitset_merge(set, other));
    ck_assert_uint_eq(bitset_next(set, 0), 63);
    ck_assert_uint_eq(bitset_next(set, 64), 191);
    ck_assert_uint_eq(bitset_next(set, 192), BITSET_END);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, map_agrees_with_an_array_under_random_changes);
    tcase_add_test(tests, arena_blocks_are_zeroed_aligned_and_apart);
    tcase_add_test(tests, vector_keeps_its_items_as_it_grows_in_an_arena);
    tcase_add_test(tests, bitset_lists_members_across_words);
}
