#include "tools/home.h"

#include <err.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *home_find(void)
{
    static char home[PATH_MAX];
    char path[PATH_MAX + sizeof "/bin/java"];
    if (!realpath("/proc/self/exe", path))
        err(EXIT_FAILURE, "cannot find its own file");
    snprintf(home, sizeof home, "%s/jdk", dirname(dirname(path)));
    snprintf(path, sizeof path, "%s/bin/java", home);
    if (access(path, X_OK) != 0)
        err(EXIT_FAILURE, "the installation is incomplete: %s", path);
    return home;
}
