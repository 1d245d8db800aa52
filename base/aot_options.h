/* base/aot_options.h: what the options of the AOT cache and of class data sharing come to. */
#pragma once

typedef struct AotOptions {
    const char *input;  /* the cache to use, or NULL */
    const char *output; /* the one to write at exit, or NULL */
} AotOptions;

extern AotOptions aot_options;
