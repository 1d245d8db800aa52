#include "runtime/interp/op_trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A prime, so that stretches do not keep starting at the same place in a loop. */
enum { STRETCH = 251, LONGEST_OP_NAME = 47 };

static FILE *out;
static uint64_t period;

[[gnu::constructor]] static void open_trace(void)
{
    const char *path = getenv("KILN_OP_TRACE"), *stretches = getenv("KILN_OP_TRACE_PERIOD");
    out = path && stretches ? fopen(path, "we") : NULL;
    if (!out)
        FATAL("this build needs KILN_OP_TRACE, a file that it can write, and KILN_OP_TRACE_PERIOD");
    period = strtoull(stretches, NULL, 10) * STRETCH;
}

void op_trace_note(const char *name, const Cell *cell, const Cell *next)
{
    static thread_local struct {
        uint64_t position; /* within the period */
        const Cell *expected;
        size_t length;
        char text[STRETCH * (LONGEST_OP_NAME + 1) + 1];
    } own;
    if (own.position < STRETCH) {
        /* A slow op in between is not noted, but shows as a gap. */
        own.text[own.length++] = own.position > 0 && cell == own.expected ? ' ' : '\n';
        own.length = (size_t)(stpcpy(own.text + own.length, name) - own.text);
        own.expected = next;
    }
    if (++own.position == STRETCH) {
        fputs(own.text, out);
        own.length = 0;
    }
    if (own.position == period)
        own.position = 0;
}
