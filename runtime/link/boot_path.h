/* runtime/link/boot_path.h: where the boot loader looks for class files.
 *
 * A class in one of its named modules comes from that module's --patch-module path or else from the image.
 * Any other comes from -Xbootclasspath/a. Any thread may call.
 */
#pragma once
#include "classfile/jimage.h"

typedef struct BootClass {
    ClassBytes file;
    const char *source; /* lasts for good */
    bool is_from_image;
} BootClass;

/* The module image is open. */
void boot_path_start(void);

/* The handle of the JDK's libzip, or NULL with the cause in dlerror. */
void *boot_path_zip_library(void);

BootClass boot_path_find(const char *class_name);

/* Whether --patch-module names java.base. */
bool boot_path_base_is_patched(void);

/* Adds a folder or jar after those of -Xbootclasspath/a, as an agent may. False if it is neither. */
bool boot_path_append(const char *path);

/* Gives no bytes unless it is a regular file. Then errno says why it could not be opened, or is zero. */
ClassBytes boot_path_read_file(const char *path);
