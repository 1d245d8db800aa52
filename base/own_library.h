/* base/own_library.h: the file of the library that this code is part of, which is libjvm.so.
 *
 * The caller frees each result, which is NULL if the file cannot be found. */
#pragma once

/* The absolute path by which it was loaded. That may be a link, as it is in a folder that make-jdk made. */
char *own_library_path(void);

/* The path of the file `name` in the folder where the library really lies. */
char *own_library_sibling(const char *name);
