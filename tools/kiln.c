/* kiln: java under its own name. */
#include "tools/home.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--home") == 0)
        return puts(home_find()) < 0 || fflush(stdout) != 0;
    if (asprintf(&argv[0], "%s/bin/java", home_find()) >= 0)
        execv(argv[0], argv);
    err(EXIT_FAILURE, "cannot start java");
}
