/* tools/bench/plots.h: the report's plots, each appended to a page as one SVG element. */
#pragma once
#include "tools/bench/comparison.h"

void plot_comparison(GString *page, Comparison comparison);

/* `run` has slices. */
void plot_warm_up(GString *page, const Run *run);

/* `run` has pauses. */
void plot_heap(GString *page, const Run *run);
void plot_pauses(GString *page, const Run *run);
