#include "base/c_heap.h"
#include "runtime/interp/patch.h"
#include "tests/check_main.h"

#include <stdlib.h>

enum { LENGTH, TEST, LOAD, STEP, BACK, CELL_COUNT };

#define WHOLE_ITERATION DO_IADD_SK__LOOP__ARRAYLENGTH_S__IF_INT_GE_SA

/* for (; i < a.length; i++) x = a[i]; before its back edge has run. */
static Decoded *new_loop(void)
{
    static const Op ops[] = {DO_ARRAYLENGTH_S, DO_IF_INT_GE_SA, DO_SALOAD_SS, DO_IADD_SK, DO_LOOP_UNRESOLVED};
    Decoded *decoded = c_heap_allocate(1, sizeof *decoded + CELL_COUNT * (sizeof(Cell) + sizeof(uint32_t)));
    decoded->cell_count = CELL_COUNT;
    decoded->entry = ENTRY_COLD;
    for (size_t i = 0; i < CELL_COUNT; i++)
        decoded->cells[i].op = ops[i];
    decoded->cells[BACK].c = (uint32_t)((LENGTH - BACK) * (int)sizeof(Cell));
    patch_start();
    return decoded;
}

START_TEST(a_method_is_fused_only_once_it_is_warm)
{
    Decoded *decoded = new_loop();
    patch_resolved(decoded, &decoded->cells[BACK], DO_LOOP);
    ck_assert_int_eq(decoded->cells[STEP].op, DO_IADD_SK);
    ck_assert_int_eq(decoded->cells[BACK].op, DO_LOOP);
    patch_warm(decoded);
    ck_assert_int_eq(decoded->cells[STEP].op, WHOLE_ITERATION);
    free(decoded);
}
END_TEST

START_TEST(resolving_an_instruction_lengthens_the_runs_before_it)
{
    Decoded *decoded = new_loop();
    patch_warm(decoded);
    ck_assert_int_eq(decoded->cells[STEP].op, DO_IADD_SK);
    patch_resolved(decoded, &decoded->cells[BACK], DO_LOOP);
    ck_assert_int_eq(decoded->cells[STEP].op, WHOLE_ITERATION);
    free(decoded);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_method_is_fused_only_once_it_is_warm);
    tcase_add_test(tests, resolving_an_instruction_lengthens_the_runs_before_it);
}
