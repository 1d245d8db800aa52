/* tools/bench/plan.h: the configurations that the user has asked for. */
#pragma once
#include "tools/bench/comparison.h"

/* From the values of --config and --jvm, either of which may be NULL, and of --warm. The configurations have
 * no runs yet, and their JVMs are probed. A mistake ends the process. */
Comparison plan_comparison(char **flag_sets, char **jvms, bool adds_warm);

/* Runs the program once to write the cache of a configuration that has one. A fault ends the process. */
void plan_train(Configuration *configuration);
