#include "runtime/service/counter_file.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_FORMAT P_tmpdir "/hsperfdata_%s"

enum { SAFELY = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, PASSWORD_ENTRY_SIZE = 4096 };

static _Atomic(const char *) own_folder; /* NULL unless the file was made */

/* Every later step goes through the descriptor, so nobody can swap the folder for a link after the check. */
static int open_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | SAFELY);
    struct stat status;
    if (folder < 0 || (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
                       !(status.st_mode & (S_IWGRP | S_IWOTH))))
        return folder;
    close(folder);
    return -1;
}

static void remove_unless_locked(int folder, const char *name)
{
    int file = openat(folder, name, O_RDONLY | SAFELY);
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    if (file >= 0)
        close(file);
}

static int create_new(int folder, const char *name)
{
    return openat(folder, name, O_RDWR | O_CREAT | O_EXCL | SAFELY, S_IRUSR | S_IWUSR);
}

/* The blocks are allocated now, or a full disk would later show as a bus error. The mapping keeps the
 * lock. */
static void *create_in(int folder, size_t size)
{
    OWNED char *name = text_format("%d", getpid());
    int file = create_new(folder, name);
    if (file < 0 && errno == EEXIST) {
        remove_unless_locked(folder, name);
        file = create_new(folder, name);
    }
    if (file < 0)
        return NULL;
    void *memory = flock(file, LOCK_EX | LOCK_NB) == 0 && posix_fallocate(file, 0, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    if (memory != MAP_FAILED)
        return memory;
    unlinkat(folder, name, 0);
    return NULL;
}

void *counter_file_create(size_t size)
{
    char texts[PASSWORD_ENTRY_SIZE];
    struct passwd entry, *user;
    if (getpwuid_r(geteuid(), &entry, texts, sizeof texts, &user) != 0 || !user)
        return NULL;
    OWNED char *path = text_format(FOLDER_FORMAT, user->pw_name);
    mkdir(path, 0755);
    int folder = open_folder(path);
    if (folder < 0)
        return NULL;
    void *memory = create_in(folder, size);
    close(folder);
    if (memory)
        own_folder = text_copy(path);
    return memory;
}

void counter_file_remove(void)
{
    int folder = own_folder ? open_folder(own_folder) : -1;
    if (folder < 0)
        return;
    char name[sizeof "2147483647"];
    (void)snprintf(name, sizeof name, "%d", getpid());
    unlinkat(folder, name, 0);
    close(folder);
}

static bool names_dead_process(const char *name)
{
    char *end;
    long process = strtol(name, &end, 10);
    return !*end && process > 0 && process <= INT32_MAX && kill((pid_t)process, 0) != 0 && errno == ESRCH;
}

void counter_file_remove_stale(void)
{
    int folder = own_folder ? open_folder(own_folder) : -1;
    DIR *listing = folder < 0 ? NULL : fdopendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (names_dead_process(entry->d_name))
            remove_unless_locked(folder, entry->d_name);
    closedir(listing);
}

bool counter_file_save(const char *path, const void *counters, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | SAFELY, S_IRUSR | S_IWUSR);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        return false;
    bool is_written = fwrite(counters, 1, size, file) == size;
    return fclose(file) == 0 && is_written;
}

void *counter_file_map(const char *user, int32_t process, size_t *size)
{
    OWNED char *pattern = text_format(FOLDER_FORMAT "/%d", user ?: "*", process);
    glob_t found;
    int file = glob(pattern, 0, NULL, &found) == 0 ? open(found.gl_pathv[0], O_RDONLY | SAFELY) : -1;
    globfree(&found);
    if (file < 0)
        return NULL;
    struct stat status;
    *size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX
                ? (size_t)status.st_size
                : 0;
    void *memory = *size ? mmap(NULL, *size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}
