/* tools/measure/scratch.h: the temporary files, which are removed at exit. */
#pragma once
#include <glib.h>

typedef struct ScratchFiles {
    char *output, *errors; /* of the last command that ran to its end */
    char *expected;        /* the output of the program's first run */
    char *service;         /* both streams of the service */
    char *logs;            /* a folder, with a file for each JVM of the last run */
} ScratchFiles;

extern ScratchFiles scratch;

void scratch_make(void);
void scratch_clear_logs(void);

/* The path for one more file. The caller frees it. */
char *scratch_path(const char *name);

/* Leaves the file there, and empty. */
void scratch_clear(const char *path);

/* Ends the process if the file cannot be read. */
GBytes *scratch_read(const char *path);
