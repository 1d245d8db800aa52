/* base/atomic_file.h: replacing a file so that a reader, or a kill at any moment, finds the old contents or
 * the new. A function that returns false has set errno, and changed nothing. */
#pragma once
#include "base/basics.h"

/* Only its owner may write the new file, whatever the umask. A symbolic link is followed, unless it leads
 * nowhere. Anything but a regular file is refused. */
bool atomic_file_write(const char *path, const void *bytes, size_t size);

/* Whether that would work now, as far as can be told without doing it. */
bool atomic_file_can_write(const char *path);
