#include "runtime/link/boot_path.h"
#include "base/c_heap.h"
#include "base/options.h"
#include "base/text.h"
#include "runtime/model/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

/* A folder or jar. The list only grows. */
typedef struct PathEntry {
    _Atomic(struct PathEntry *) next;
    const char *module; /* that it patches, or NULL if it is appended */
    const char *path;
    bool is_jar;
    _Atomic(void *) jar; /* opened at its first use */
} PathEntry;

static _Atomic(PathEntry *) entries;

static struct {
    void *(*open)(const char *path, char **error);
    void *(*find)(void *jar, const char *name, int32_t *size, int32_t *name_length);
    uint8_t (*read)(void *jar, void *entry, uint8_t *bytes, char *name);
} zip;

void *boot_path_zip_library(void)
{
    OWNED char *path = text_format("%s/lib/libzip.so", options.java_home);
    return dlopen(path, RTLD_LAZY);
}

static void load_zip_library(void)
{
    void *handle = boot_path_zip_library();
    if (!handle)
        FATAL("the boot class path has a jar, and %s", dlerror());
    zip.open = dlsym(handle, "ZIP_Open");
    zip.find = dlsym(handle, "ZIP_FindEntry");
    zip.read = dlsym(handle, "ZIP_ReadEntry");
    REQUIRE(zip.open && zip.find && zip.read);
}

static ClassBytes read_from_jar(PathEntry *entry, const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_zip_library);
    char *error = NULL; /* without a place for one, libzip opens nothing */
    if (!entry->jar)
        entry->jar = zip.open(entry->path, &error);
    int32_t size = 0, name_length = 0;
    void *found = entry->jar ? zip.find(entry->jar, name, &size, &name_length) : NULL;
    if (!found || size < 0)
        return (ClassBytes){0};
    OWNED char *found_name = c_heap_allocate((size_t)name_length + 1, 1);
    uint8_t *bytes = c_heap_allocate((size_t)size + 1, 1);
    if (zip.read(entry->jar, found, bytes, found_name))
        return (ClassBytes){bytes, (size_t)size, false};
    free(bytes);
    return (ClassBytes){0};
}

ClassBytes boot_path_read_file(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return (ClassBytes){0};
    ClassBytes result = {0};
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode)) {
        uint8_t *bytes = c_heap_allocate((size_t)status.st_size + 1, 1);
        result = (ClassBytes){bytes, fread(bytes, 1, (size_t)status.st_size, file), false};
    }
    fclose(file);
    errno = 0;
    return result;
}

static ClassBytes read_from_folder(const PathEntry *entry, const char *name)
{
    OWNED char *path = text_format("%s/%s", entry->path, name);
    return boot_path_read_file(path);
}

static bool add_entry(const char *module, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    PathEntry *entry = c_heap_allocate(1, sizeof *entry);
    entry->module = module;
    entry->path = text_copy(path);
    entry->is_jar = !S_ISDIR(status.st_mode);
    _Atomic(PathEntry *) *link = &entries;
    for (PathEntry *next = NULL; !atomic_compare_exchange_strong(link, &next, entry); next = NULL)
        link = &next->next;
    return true;
}

static void add_entries(const char *module, const char *paths)
{
    OWNED char *copy = text_copy(paths);
    for (char *rest = copy, *path; (path = strsep(&rest, ":"));)
        add_entry(module, path);
}

bool boot_path_append(const char *path)
{
    return add_entry(NULL, path);
}

bool boot_path_base_is_patched(void)
{
    VECTOR_EACH (patch, options.patches)
        if (text_equals(patch->module, "java.base"))
            return true;
    return false;
}

void boot_path_start(void)
{
    VECTOR_EACH (patch, options.patches)
        add_entries(patch->module, patch->path);
    if (options.boot_append)
        add_entries(NULL, options.boot_append);
}

static BootClass search_entries(const Symbol *module, const char *class_name)
{
    for (PathEntry *entry = entries; entry; entry = entry->next) {
        if (module ? !entry->module || !text_equals(entry->module, module->text) : entry->module != NULL)
            continue;
        OWNED char *name = text_format("%s.class", class_name);
        ClassBytes file = entry->is_jar ? read_from_jar(entry, name) : read_from_folder(entry, name);
        if (file.bytes)
            return (BootClass){file, entry->path, false};
    }
    return (BootClass){0};
}

BootClass boot_path_find(const char *class_name)
{
    const Module *module = &module_java_base;
    if (module_system_has_started()) {
        const Package *package = module_find_package_of_class(&loader_boot, class_name);
        module = package ? package->module : &loader_boot.unnamed_module;
    }
    BootClass found = search_entries(module->name, class_name);
    if (found.file.bytes || !module->name)
        return found;
    return (BootClass){jimage_find_class(module->name->text, class_name), module->location, true};
}
