/* classfile/jimage.h: the JDK's module image, lib/modules.
 *
 * The image is mapped for good, so that a class is parsed where it lies. Any thread may call.
 */
#pragma once
#include "base/basics.h"

typedef struct ClassBytes {
    const uint8_t *bytes; /* NULL if there is no such class */
    size_t length;
    bool is_mapped; /* else they are on the C heap, and the caller frees them */
} ClassBytes;

/* False if the file is missing or is no image. */
bool jimage_open(const char *path);

ClassBytes jimage_find_class(const char *module, const char *class_name);
/* Any other file of a module. `path` leaves out the extension and its dot. */
ClassBytes jimage_find_resource(const char *module, const char *path, const char *extension);

/* The release of Java that the image's Object was compiled for, or 0 if it has none. */
int jimage_release(void);

/* Whether `bytes` point into the mapped file, and so never change or go away. */
bool jimage_holds(const void *bytes);

/* The start of the file, up to the first resource: the name, place and size of each. */
ClassBytes jimage_index(void);

/* The whole of the file, if `path` is the one that was opened; else NULL. */
const void *jimage_mapping(const char *path, size_t *size);
