#include "tools/java_home.h"

#include "base/own_library.h"
#include "base/text.h"

#include <limits.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as in Linux */

/* Removes the last `count` names from a path. False if it has too few. */
static bool shorten(char *path, int count)
{
    for (char *slash; count > 0 && (slash = strrchr(path, '/')); count--)
        *slash = '\0';
    return count == 0;
}

/* The folder `levels` above `path`, if a module image shows it to be a JDK; else NULL. */
static char *jdk_above(const char *path, int levels)
{
    OWNED char *home = text_copy(path);
    OWNED char *image = shorten(home, levels) ? text_format("%s/lib/modules", home) : NULL;
    return image && access(image, R_OK) == 0 ? realpath(home, NULL) : NULL;
}

/* The library's place is java.home/lib/server/libjvm.so. A host may reach that through links, and it may
 * itself be a link to a file outside the JDK, so each name along the chain is tried in turn. */
static char *jdk_around_library(const char *file, int links_left)
{
    OWNED char *folder = text_copy(file);
    shorten(folder, 1);
    OWNED char *real_folder = realpath(folder, NULL);
    char *home = jdk_above(folder, 2) ?: real_folder ? jdk_above(real_folder, 2) : NULL;
    char target[PATH_MAX] = "";
    if (home || links_left == 0 || readlink(file, target, sizeof target - 1) < 0)
        return home;
    OWNED char *next = *target == '/' ? text_copy(target) : text_format("%s/%s", folder, target);
    return jdk_around_library(next, links_left - 1);
}

const char *java_home_find(void)
{
    OWNED char *library = own_library_path();
    const char *home = library ? jdk_around_library(library, MOST_LINKS) : NULL;
    if (home)
        return home;
    /* Under -XXaltjvm the library is anywhere, and the launcher is java.home/bin/java. */
    OWNED char *launcher = realpath("/proc/self/exe", NULL);
    return launcher ? jdk_above(launcher, 2) : NULL;
}
