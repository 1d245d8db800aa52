/* tests/check_main.h: the main() that every Check test shares.
 *
 * A test file defines add_tests, and takes one line in its floor's meson.build:
 *
 *     void add_tests(TCase *tests)
 *     {
 *         tcase_add_test(tests, refused_allocation_leaves_the_buffer_usable);
 *     }
 *
 * Each test runs in a process of its own, so it may change globals, flags included.
 */
#pragma once
#include <check.h>

void add_tests(TCase *tests);
