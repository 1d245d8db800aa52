/* tools/bench/comparison.h: the finished runs, and the forms in which kiln-bench reports them. */
#pragma once
#include "tools/measure/run.h"

/* The first is the baseline. All have the same number of runs, and at least one. */
typedef struct Comparison {
    Configuration *configurations;
    size_t count;
} Comparison;

enum { TABLE_COLUMNS = 9, SPEED_UP_COLUMN = 2 };

/* Row 0 has the titles, and row 1 is the baseline. The caller frees all texts here. */
char *comparison_table_cell(Comparison comparison, size_t row, int column);
/* Sentences on how the figures were taken, and on which configuration is the fastest. */
char *comparison_table_verdict(Comparison comparison);

char *comparison_to_text(Comparison comparison);
char *comparison_to_json(Comparison comparison);
char *comparison_to_page(Comparison comparison);
