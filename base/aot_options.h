/* base/aot_options.h: what HotSpot's options for its AOT cache and for class data sharing come to. Both
 * families lead to Kiln's one cache: see docs/aot-cache.md. Start-up fills this in with the other options. */
#pragma once

/* What to do if `input` cannot be used in full. */
typedef enum AotStrictness {
    AOT_WARN,
    /* -Xshare:on, which refuses only a cache of Kiln's that is of no use at all. Scripts that have it name
     * HotSpot's archives, or none that exists, and take an archive to be good for any processor. */
    AOT_INSIST_IF_KILNS,
    AOT_INSIST,
} AotStrictness;

/* Each path is NULL unless it applies. */
typedef struct AotOptions {
    const char *input;
    const char *base_input; /* used in its place if it cannot be */
    AotStrictness strictness;

    const char *output;        /* written at exit */
    const char *configuration; /* the same cache again */
    bool needs_output;         /* the run is for nothing else, and so does not start if it could not write */
    /* The output was named only as the input. So it is written only if it is missing or out of date, and
     * never over a file that is not Kiln's. */
    bool refreshes_input;

    bool trains_on_demand; /* for a cache that jcmd will ask for */
    bool skips_program;    /* the output is written from the input, and the process ends */
} AotOptions;

extern AotOptions aot_options;
