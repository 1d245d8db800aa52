#include "base/own_library.h"

#include "base/text.h"

#include <dlfcn.h>
#include <limits.h>

/* The name that the library was loaded by may be relative to a working folder that the host has since left,
 * so the folder comes from RTLD_DI_ORIGIN, which is absolute. */
char *own_library_path(void)
{
    Dl_info library;
    void *handle;
    char origin[PATH_MAX];
    if (!dladdr1((void *)own_library_path, &library, &handle, RTLD_DL_LINKMAP) ||
        dlinfo(handle, RTLD_DI_ORIGIN, origin) != 0)
        return NULL;
    return text_format("%s/%s", origin, basename(library.dli_fname));
}

char *own_library_sibling(const char *name)
{
    OWNED char *path = own_library_path();
    OWNED char *file = path ? realpath(path, NULL) : NULL;
    return file ? text_format("%.*s%s", (int)(basename(file) - file), file, name) : NULL;
}
