/* kiln: java under its own name. Its own options come before any of java's. */
#include "tools/home.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int, char **argv)
{
    const char *stock = NULL;
    bool prints_home = false;
    for (; argv[1]; argv++) {
        if (strcmp(argv[1], "--home") == 0)
            prints_home = true;
        else if (strncmp(argv[1], "--jdk=", strlen("--jdk=")) == 0)
            stock = argv[1] + strlen("--jdk=");
        else if (strcmp(argv[1], "--jdk") == 0)
            stock = argv[2] ? (++argv)[1] : "";
        else
            break;
    }
    if (prints_home && argv[1])
        errx(EXIT_FAILURE, "--home runs nothing, so %s has no place after it", argv[1]);
    const char *home = home_find(stock);
    if (prints_home)
        return puts(home) < 0 || fflush(stdout) != 0;
    if (asprintf(&argv[0], "%s/bin/java", home) >= 0)
        execv(argv[0], argv);
    err(EXIT_FAILURE, "cannot start %s/bin/java", home);
}
