#include "tools/home.h"

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Path {
    char text[PATH_MAX];
} Path;

__attribute__((format(printf, 1, 2))) static Path path_of(const char *format, ...)
{
    Path path;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof path.text)
        errx(EXIT_FAILURE, "the path %.60s... is too long", path.text);
    return path;
}

static Path find_installation(void)
{
    Path program;
    if (!realpath("/proc/self/exe", program.text))
        err(EXIT_FAILURE, "cannot find its own file");
    return path_of("%s", dirname(dirname(program.text)));
}

static const char *user_folder(void)
{
    const char *folder = getenv("HOME");
    if (folder && *folder == '/')
        return folder;
    const struct passwd *user = getpwuid(geteuid());
    return user ? user->pw_dir : "/nonexistent";
}

static Path user_cache(void)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    return cache && *cache == '/' ? path_of("%s", cache) : path_of("%s/.cache", user_folder());
}

/* One absolute spelling for the ways to type a folder. Links stay in it, because a JDK is often updated by
 * pointing a link elsewhere. A shell leaves the tilde of --jdk=~/folder as it is. */
static Path absolute_path(const char *typed)
{
    Path names =
        strncmp(typed, "~/", 2) == 0 ? path_of("%s%s", user_folder(), typed + 1) : path_of("%s", typed);
    Path path = {}, parent;
    if (*names.text != '/' && !getcwd(path.text, sizeof path.text))
        err(EXIT_FAILURE, "cannot find the working folder");
    for (char *rest = names.text, *name; (name = strsep(&rest, "/"));) {
        if (!*name || strcmp(name, ".") == 0)
            continue;
        path = path_of("%s/%s", strcmp(path.text, "/") == 0 ? "" : path.text, name);
        if (strcmp(name, "..") == 0 && realpath(path.text, parent.text))
            path = parent;
    }
    return *path.text ? path : path_of("/");
}

/* FNV-1a. */
#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)
static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
    return hash;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

/* Of a file's bytes, or of the names in a folder, in whatever order. */
static uint64_t hash_contents(const char *folder, const char *name)
{
    uint64_t seed = hash_text(EMPTY_HASH, name), hash = seed;
    int file = open(path_of("%s/%s", folder, name).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return 0;
    DIR *entries = fdopendir(file);
    if (entries) {
        for (const struct dirent *entry; (entry = readdir(entries));)
            hash += hash_text(seed, entry->d_name);
        closedir(entries);
        return hash;
    }
    char bytes[1 << 15];
    for (ssize_t count; (count = read(file, bytes, sizeof bytes)) > 0;)
        hash = hash_bytes(hash, bytes, (size_t)count);
    close(file);
    return hash;
}

/* Changes when make-jdk would make something else. It reads no dates, which packages and container images
 * set as they please. One launcher stands for all, since they are built together. */
static uint64_t digest_of_sources(const char *installation, const char *stock)
{
    return hash_contents(stock, ".") + hash_contents(stock, "bin") + hash_contents(stock, "lib") +
           hash_contents(stock, "release") + hash_contents(stock, "bin/java") +
           hash_contents(installation, "tools/make-jdk") + hash_contents(installation, "tools/image-tool") +
           hash_contents(installation, "tools/release");
}

static bool has_launcher(const char *folder)
{
    return access(path_of("%s/jdk/bin/java", folder).text, X_OK) == 0;
}

static bool is_current(const char *folder, uint64_t digest)
{
    uint64_t recorded;
    int file = open(path_of("%s/digest", folder).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool matches = read(file, &recorded, sizeof recorded) == sizeof recorded && recorded == digest;
    close(file);
    return matches && has_launcher(folder);
}

/* Needs no lock: make-jdk may run twice at once, and the digest is written only when all is in place. */
static void make_home(const char *installation, const char *stock, const char *folder, uint64_t digest)
{
    Path script = path_of("%s/tools/make-jdk", installation);
    char *command[] = {script.text, (char *)stock, (char *)folder, SANITIZER_RUNTIME, NULL};
    pid_t child;
    int status;
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, a child leaves no status */
    int error = posix_spawn(&child, script.text, NULL, NULL, command, environ);
    if (error)
        errx(EXIT_FAILURE, "the installation is incomplete: %s: %s", script.text, strerror(error));
    if (waitpid(child, &status, 0) < 0 || status != 0)
        exit(EXIT_FAILURE); /* the script has said why */
    Path record = path_of("%s/digest", folder);
    int file = open(record.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    if (file < 0 || write(file, &digest, sizeof digest) != sizeof digest || close(file) != 0)
        err(EXIT_FAILURE, "cannot write %s", record.text);
}

/* The folder whose jdk/ is up to date with `stock`. */
static Path folder_for(const char *installation, const char *stock)
{
    uint64_t digest = digest_of_sources(installation, stock), key = hash_text(EMPTY_HASH, stock);
    Path folder = path_of("%s/homes/%016" PRIx64, installation, key);
    if (is_current(folder.text, digest))
        return folder;
    if (access(installation, W_OK) != 0) {
        folder = path_of("%s/kiln/homes/%016" PRIx64, user_cache().text, hash_text(key, installation));
        if (is_current(folder.text, digest))
            return folder;
    }
    make_home(installation, stock, folder.text, digest);
    return folder;
}

static bool find_java_on_path(Path *java)
{
    char *folders = strdup(getenv("PATH") ?: "");
    bool found = false;
    for (char *rest = folders, *folder; !found && (folder = strsep(&rest, ":"));) {
        Path candidate = path_of("%s/java", *folder ? folder : ".");
        found = access(candidate.text, X_OK) == 0 && realpath(candidate.text, java->text);
    }
    free(folders);
    return found;
}

/* The JDK that a start script would use. */
static Path jdk_of_environment(void)
{
    const char *named = getenv("JAVA_HOME");
    Path java;
    if (named && *named)
        return absolute_path(named);
    if (!find_java_on_path(&java))
        errx(EXIT_FAILURE, "found no JDK: give --jdk FOLDER, set JAVA_HOME, or put java on the PATH");
    return path_of("%s", dirname(dirname(java.text)));
}

/* A home of Kiln's stands for the JDK that its links lead to, as when JAVA_HOME is what --home printed. */
static Path stock_under(Path jdk)
{
    Path target = {}, modules = {};
    bool is_home =
        readlink(path_of("%s/lib/server/libjvm.so", jdk.text).text, target.text, PATH_MAX - 1) > 0 &&
        readlink(path_of("%s/lib/modules", jdk.text).text, modules.text, PATH_MAX - 1) > 0 &&
        *modules.text == '/';
    return is_home ? path_of("%s", dirname(dirname(modules.text))) : jdk;
}

const char *home_find(const char *stock)
{
    static Path home;
    if (stock && !*stock)
        errx(EXIT_FAILURE, "--jdk needs the folder of a JDK");
    Path installation = find_installation();
    Path folder = installation;
    if (stock || access(path_of("%s/jdk", installation.text).text, F_OK) != 0)
        folder = folder_for(installation.text,
                            stock_under(stock ? absolute_path(stock) : jdk_of_environment()).text);
    home = path_of("%s/jdk", folder.text);
    if (!has_launcher(folder.text))
        err(EXIT_FAILURE, "the installation is incomplete: %s/bin/java", home.text);
    return home.text;
}
