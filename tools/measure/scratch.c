#include "tools/measure/scratch.h"

#include <err.h>
#include <stdio.h>
#include <sys/stat.h>

ScratchFiles scratch;

static char *folder;
static pid_t owner; /* a fork that exits must leave the files */

static void empty(const char *path)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        remove(entry);
    }
}

void scratch_clear_logs(void)
{
    empty(scratch.logs);
}

void scratch_clear(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
}

static void remove_all(void)
{
    if (getpid() != owner)
        return;
    empty(scratch.logs);
    empty(folder);
    remove(folder);
}

void scratch_make(void)
{
    GError *error = NULL;
    g_autofree char *made = g_dir_make_tmp("kiln-XXXXXX", &error);
    if (!made)
        errx(EXIT_FAILURE, "cannot make a temporary folder: %s", error->message);
    /* A script may change its working folder before it starts a JVM. */
    folder = g_canonicalize_filename(made, NULL);
    scratch = (ScratchFiles){.output = scratch_path("output"),
                             .errors = scratch_path("errors"),
                             .expected = scratch_path("expected"),
                             .service = scratch_path("service"),
                             .logs = scratch_path("logs")};
    owner = getpid();
    atexit(remove_all);
    if (mkdir(scratch.logs, 0700) != 0)
        err(EXIT_FAILURE, "%s", scratch.logs);
}

char *scratch_path(const char *name)
{
    return g_build_filename(folder, name, NULL);
}

GBytes *scratch_read(const char *path)
{
    GError *error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &error);
    if (!file)
        errx(EXIT_FAILURE, "%s", error->message);
    return g_mapped_file_get_bytes(file);
}
