#include "base/c_heap.h"
#include "base/hash_table.h"
#include "tests/check_main.h"

#include <stdlib.h>

/* A set of non-zero keys, each of which is its own hash, so that a test chooses the collisions. */
typedef struct KeySet {
    uint32_t *keys;
    size_t capacity;
    size_t count;
} KeySet;

static bool key_is_used(const void *entry)
{
    return *(const uint32_t *)entry != 0;
}

static uint32_t key_hash(const void *entry)
{
    return *(const uint32_t *)entry;
}

static void copy_key(void *to, const void *from)
{
    *(uint32_t *)to = *(const uint32_t *)from;
}

static const HashEntryType key_type = {sizeof(uint32_t), key_is_used, key_hash};

static size_t find(const KeySet *set, uint32_t key)
{
    HASH_TABLE_PROBE (i, key, set->capacity - 1)
        if (!set->keys[i] || set->keys[i] == key)
            return i;
}

static void add(KeySet *set, uint32_t key, HashLoad load)
{
    if (hash_table_is_full(set->count, set->capacity, load)) {
        KeySet old = *set;
        set->capacity = hash_table_grown_capacity(old.capacity, 4);
        set->keys = c_heap_allocate(set->capacity, sizeof *set->keys);
        hash_table_rehash(key_type, set->keys, set->capacity - 1, old.keys, old.capacity);
        free(old.keys);
    }
    set->keys[hash_table_free_index(key_type, set->keys, set->capacity - 1, key)] = key;
    set->count++;
}

static void drop(KeySet *set, uint32_t key)
{
    set->keys[hash_table_shift_back(key_type, set->keys, set->capacity - 1, find(set, key), copy_key)] = 0;
    set->count--;
}

/* Homes crowd round the end of the array at every capacity, so that runs are long and wrap. */
START_TEST(table_agrees_with_an_array_under_random_changes)
{
    enum { KEYS = 48, STEPS = 500 };
    unsigned seed = (unsigned)_i;
    HashLoad load = _i % 2 ? HASH_LOAD_HALF : HASH_LOAD_THREE_QUARTERS;
    uint32_t keys[KEYS];
    for (uint32_t k = 0; k < KEYS; k++)
        keys[k] = ((k + 1) << 16) + (uint32_t)rand_r(&seed) % 32 - 16;
    bool is_present[KEYS] = {0};
    KeySet set = {0};
    for (int step = 0; step < STEPS; step++) {
        int chosen = rand_r(&seed) % KEYS;
        if (is_present[chosen])
            drop(&set, keys[chosen]);
        else
            add(&set, keys[chosen], load);
        is_present[chosen] = !is_present[chosen];

        size_t used = 0, wrong = 0;
        for (size_t i = 0; i < set.capacity; i++)
            used += set.keys[i] != 0;
        ck_assert(used == set.count && used * 4 <= set.capacity * load);
        for (int k = 0; k < KEYS; k++)
            wrong += (set.keys[find(&set, keys[k])] != 0) != is_present[k];
        ck_assert_msg(!wrong, "seed %d, step %d: %zu keys are wrong", _i, step, wrong);
    }
    free(set.keys);
}
END_TEST

/* Compiled code looks for an interface's method at its home alone, without this header. */
START_TEST(search_starts_at_the_masked_hash_and_wraps)
{
    KeySet set = {.keys = (uint32_t[8]){0}, .capacity = 8};
    for (uint32_t key = 0x16; key <= 0x36; key += 0x10)
        set.keys[find(&set, key)] = key;
    ck_assert(set.keys[6] == 0x16 && set.keys[7] == 0x26 && set.keys[0] == 0x36);
}
END_TEST

START_TEST(table_grows_no_sooner_than_its_load_says)
{
    ck_assert(!hash_table_is_full(3, 8, HASH_LOAD_HALF));
    ck_assert(hash_table_is_full(4, 8, HASH_LOAD_HALF));
    ck_assert(!hash_table_is_full(5, 8, HASH_LOAD_THREE_QUARTERS));
    ck_assert(hash_table_is_full(6, 8, HASH_LOAD_THREE_QUARTERS));
    ck_assert(hash_table_is_full(0, 1, HASH_LOAD_HALF));
    ck_assert_uint_eq(hash_table_grown_capacity(1, 8), 8);
    ck_assert_uint_eq(hash_table_grown_capacity(8, 8), 16);
}
END_TEST

START_TEST(capacity_for_a_count_is_the_least_that_is_under_half_full)
{
    ck_assert_uint_eq(hash_table_capacity_for(0), 2);
    for (size_t count = 1; count < 1100; count++) {
        size_t capacity = hash_table_capacity_for(count);
        ck_assert(is_power_of_two(capacity) && capacity > 2 * count && capacity <= 4 * count);
    }
    ck_assert_uint_eq(hash_table_capacity_for(UINT32_MAX), (size_t)1 << 33);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, table_agrees_with_an_array_under_random_changes, 0, 16);
    tcase_add_test(tests, search_starts_at_the_masked_hash_and_wraps);
    tcase_add_test(tests, table_grows_no_sooner_than_its_load_says);
    tcase_add_test(tests, capacity_for_a_count_is_the_least_that_is_under_half_full);
}
