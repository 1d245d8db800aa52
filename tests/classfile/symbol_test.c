#include "classfile/symbol.h"
#include "tests/check_main.h"

#include <pthread.h>
#include <stdio.h>

static const Symbol *numbered(uint32_t number)
{
    char text[32];
    return symbol_intern(text, (size_t)snprintf(text, sizeof text, "%.*s%u", (int)number % 20,
                                                "java/lang/invoke/Name", number));
}

START_TEST(equal_texts_are_one_symbol)
{
    const Symbol *symbol = symbol_intern("nameless", 4);
    ck_assert_ptr_eq(symbol, SYMBOL("name"));
    ck_assert_str_eq(symbol->text, "name");
    ck_assert_ptr_ne(symbol, SYMBOL("nam"));
    ck_assert_uint_eq(SYMBOL("")->length, 0);
}
END_TEST

START_TEST(the_last_release_frees_a_symbol_and_leaves_the_others_findable)
{
    enum { COUNT = 30000 };
    static const Symbol *symbols[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        symbols[i] = numbered(i);
    for (uint32_t i = 0; i < COUNT; i += 2)
        symbol_release(symbols[i]);
    ck_assert_uint_eq(symbol_count(), COUNT / 2);

    uint32_t lost = 0;
    for (uint32_t i = 1; i < COUNT; i += 2) {
        lost += numbered(i) != symbols[i];
        symbol_release(symbols[i]);
        symbol_release(symbols[i]);
    }
    ck_assert_uint_eq(lost, 0);
    ck_assert_uint_eq(symbol_count(), 0);
}
END_TEST

START_TEST(a_counted_symbol_can_become_permanent)
{
    const Symbol *symbol = symbol_intern("kept", 4);
    ck_assert_ptr_eq(symbol_permanent("kept"), symbol);
    symbol_release(symbol);
    ck_assert_uint_eq(symbol_count(), 1);
}
END_TEST

static void *churn(void *mismatches)
{
    for (uint32_t i = 0; i < 50000; i++) {
        const Symbol *first = numbered(i % 7);
        const Symbol *second = numbered(i % 7);
        *(uint32_t *)mismatches += first != second;
        symbol_release(first);
        symbol_release(second);
    }
    return NULL;
}

START_TEST(racing_threads_agree_and_leak_nothing)
{
    pthread_t threads[4];
    uint32_t mismatches[COUNT_OF(threads)] = {0};
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, churn, &mismatches[i]);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(mismatches[i], 0);
    }
    ck_assert_uint_eq(symbol_count(), 0);
}
END_TEST

enum { LASTING = 30000 };

/* Each permanent symbol starts as a counted one, among others that come and go, while the tables grow. */
static void *make_permanent(void *symbols)
{
    for (uint32_t i = 0; i < LASTING; i++) {
        const Symbol *passing = numbered(LASTING + i);
        const Symbol *counted = numbered(i);
        ((const Symbol **)symbols)[i] = symbol_permanent(counted->text);
        symbol_release(counted);
        symbol_release(passing);
    }
    return NULL;
}

START_TEST(racing_threads_find_the_same_permanent_symbols)
{
    static const Symbol *found[3][LASTING];
    pthread_t threads[COUNT_OF(found)];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, make_permanent, (void *)found[i]);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        ck_assert_mem_eq(found[i], found[0], sizeof found[0]);
    }
    ck_assert_uint_eq(symbol_count(), LASTING);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, racing_threads_find_the_same_permanent_symbols);
    tcase_add_test(tests, equal_texts_are_one_symbol);
    tcase_add_test(tests, the_last_release_frees_a_symbol_and_leaves_the_others_findable);
    tcase_add_test(tests, a_counted_symbol_can_become_permanent);
    tcase_add_test(tests, racing_threads_agree_and_leak_nothing);
}
