/* tests/fuzz/sandbox.h: keeps fuzzed options from opening files or ending the process. */
#pragma once
#include <setjmp.h>

typedef struct Sandbox {
    char *file_text; /* what any file reads as */
    bool catches_exit;
    jmp_buf exit;
} Sandbox;

extern Sandbox sandbox;
