#include "tests/base/scratch.h"

#include "base/text.h"

#include <check.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = P_tmpdir "/kiln-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, FOPEN_MAX, FTW_DEPTH | FTW_PHYS);
}

void scratch_enter(void)
{
    ck_assert(mkdtemp(folder) && chdir(folder) == 0 && atexit(remove_folder) == 0);
}

void scratch_write(const char *path, const char *text)
{
    OWNED char *parent = text_copy(path);
    for (char *slash = parent; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(parent, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fputs(text, file);
    fclose(file);
}
