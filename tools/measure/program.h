/* tools/measure/program.h: the user's program, which must do the same under every configuration. */
#pragma once
#include "tools/measure/run.h"

enum { EXIT_USAGE = 2, EXIT_SIGNALLED = 128 };

typedef struct Program {
    char **arguments; /* all that followed -- */
    char *jdk;        /* as --jdk names it, or NULL */
    char *java;       /* Kiln's launcher over that JDK */
    char *input;
    double timeout;
    int status;
    gboolean ignores_output;
} Program;

extern Program program;

/* Reads `tool [options] -- JAVA-ARGUMENTS`, of which `entries` are the tool's own options. Ends the process
 * on a mistake, or after printing the help. */
void program_start(char **argv, const char *summary, const GOptionEntry *entries);

/* Runs it once, for at most `timeout` or the user's. The first run's standard output is what all must print.
 * NULL if the run failed, hung or printed something else, with a message in `*fault`; or if the user
 * interrupted it, with none. */
Run *program_try(const Configuration *configuration, bool is_traced, double timeout, char **fault);

/* The same with the user's timeout, but a fault ends the process. */
Run *program_run(const Configuration *configuration, bool is_traced);

/* Adds a timed run to each configuration, in a random order. False, with none added, if interrupted. */
bool program_run_round(Configuration *configurations, size_t count);

/* Finds out whether another JVM can log its pauses. */
Insight program_probe(const char *java);

/* A line on stderr. On a terminal the next one replaces it, and an empty one clears it. */
void program_show_progress(const char *format, ...) G_GNUC_PRINTF(1, 2);
