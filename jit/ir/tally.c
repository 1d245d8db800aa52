#include "jit/ir/tally.h"

#include "base/log.h"
#include "base/text.h"
#include "jit/ir/compilation.h"

void tally_add(const Graph *graph, Gain gain)
{
    graph->compilation->gains[gain]++;
}

void tally_log(const Compilation *compilation)
{
    static const char *const titles[GAIN_COUNT] = {
#define X(name, title) title,
        GAINS(X)
#undef X
    };
    if (!log_enabled(LOG_JIT_OPTIMISATION, LOG_INFO))
        return;
    OWNED char *holder = class_external_name(compilation->method->holder), *counts = NULL;
    size_t length;
    FILE *out = open_memstream(&counts, &length);
    for (Gain gain = 0; gain < GAIN_COUNT; gain++)
        if (compilation->gains[gain])
            fprintf(out, " %s=%u", titles[gain], compilation->gains[gain]);
    fclose(out);
    log_line(LOG_JIT_OPTIMISATION, LOG_INFO, "%u tier %d %s::%s%s", compilation->id, compilation->tier,
             holder, compilation->method->name->text, counts);
}
