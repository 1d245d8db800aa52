/* tools/measure/child.h: runs one process at a time, and leaves none of its descendants behind. */
#pragma once
#include <sys/resource.h>

typedef enum Ending { ENDING_EXIT, ENDING_SIGNAL, ENDING_TIMEOUT, ENDING_INTERRUPT } Ending;

typedef struct Child {
    Ending ending;
    int code; /* the exit status, or the signal */
    double seconds;
    struct rusage usage;
} Child;

/* From here on SIGINT, SIGTERM, SIGHUP, SIGQUIT and SIGPIPE end the child instead of this process. */
void child_start(void);

/* The first of those signals to have arrived, or 0. */
int child_interruption(void);

/* Runs `command` through no shell, with its standard streams from and to the three `files`. If that is
 * impossible, says why and ends this process. */
Child child_run(char **command, const char *const files[3], double timeout);

double child_clock_seconds(void);
