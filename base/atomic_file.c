/* The contents go to a file with no name (O_TMPFILE), so a kill while they are written leaves nothing behind.
 * It then gets a passing name beside the target, which rename replaces. On a file system without such files,
 * or with no /proc, it has the passing name from the start. */
#include "base/atomic_file.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_MODE = S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH };

static char *folder_of(const char *target)
{
    OWNED char *copy = text_copy(target);
    return text_copy(dirname(copy));
}

/* In a sticky folder, such as /tmp, only an owner may replace a file. */
static bool is_guarded(const char *target, uid_t owner)
{
    OWNED char *folder = folder_of(target);
    struct stat status;
    uid_t user = geteuid();
    return user != 0 && user != owner && stat(folder, &status) == 0 && status.st_mode & S_ISVTX &&
           user != status.st_uid;
}

static char *refuse(int error)
{
    errno = error;
    return NULL;
}

/* NULL if a rename would fail, or would do harm: it would put a plain file in the place of /dev/null. */
static char *find_target(const char *path)
{
    struct statx status;
    if (statx(AT_FDCWD, path, 0, STATX_TYPE | STATX_UID, &status) != 0)
        return errno == ENOENT && *path && path[strlen(path) - 1] != '/' ? text_copy(path) : NULL;
    if (!S_ISREG(status.stx_mode))
        return refuse(S_ISDIR(status.stx_mode) ? EISDIR : ENOTSUP);
    /* As when a container is given the one file, and not its folder. */
    if (status.stx_attributes & STATX_ATTR_MOUNT_ROOT)
        return refuse(EBUSY);
    OWNED char *target = realpath(path, NULL);
    return !target ? NULL : is_guarded(target, status.stx_uid) ? refuse(EPERM) : text_copy(target);
}

/* Processes in two containers may share a folder and an id, so the time is in it too. */
static char *passing_name(const char *folder)
{
    return text_format("%s/.kiln-%d-%" PRIx64 ".tmp", folder, getpid(), os_wall_nanos());
}

static bool fill(int file, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    /* Or a loss of power could keep the new name, but not the contents. */
    return !size || fdatasync(file) == 0;
}

static bool close_after(int file, bool has_worked)
{
    int error = errno;
    bool has_closed = close(file) == 0;
    if (!has_worked)
        errno = error;
    return has_worked && has_closed;
}

static bool write_unnamed(const char *folder, const char *name, const void *bytes, size_t size)
{
    int file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, FILE_MODE);
    OWNED char *link = text_format("/proc/self/fd/%d", file);
    return file >= 0 && close_after(file, fill(file, bytes, size) &&
                                              linkat(AT_FDCWD, link, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0);
}

static bool write_named(const char *name, const void *bytes, size_t size)
{
    int file = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, FILE_MODE);
    return file >= 0 && close_after(file, fill(file, bytes, size));
}

static bool write_beside(const char *path, const void *bytes, size_t size, bool replaces)
{
    OWNED char *target = find_target(path);
    if (!target)
        return false;
    OWNED char *folder = folder_of(target);
    OWNED char *name = passing_name(folder);
    bool has_worked = (write_unnamed(folder, name, bytes, size) || write_named(name, bytes, size)) &&
                      (!replaces || rename(name, target) == 0);
    int error = errno;
    if (!has_worked || !replaces)
        unlink(name);
    errno = error;
    return has_worked;
}

bool atomic_file_write(const char *path, const void *bytes, size_t size)
{
    return write_beside(path, bytes, size, true);
}

bool atomic_file_can_write(const char *path)
{
    return write_beside(path, NULL, 0, false);
}
