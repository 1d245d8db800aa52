/* classfile/jar.h: finding and reading the class files of a jar that the class library has opened.
 *
 * This reads the plain cases only. It calls all else unusual and leaves it to the library, which alone
 * reports a jar's faults. Any thread may call.
 */
#pragma once
#include "classfile/jimage.h"

/* A jar's central directory (the ZIP specification, 4.3.12). Any bytes are safe to pass, and they may move
 * between calls. */
typedef struct JarDirectory {
    const uint8_t *bytes;
    size_t size;
} JarDirectory;

typedef struct JarIndex JarIndex;

/* The caller frees it. */
JarIndex *jar_index(JarDirectory directory);

/* Whether it has a META-INF/INDEX.LIST, by which Java 17 finds classes in other jars. */
bool jar_lists_other_jars(const JarIndex *index);

typedef enum JarSearch : uint8_t {
    JAR_ABSENT,
    JAR_FOUND,
    /* The name is there twice, or for several releases, or as a folder's; or its entry is not plain. */
    JAR_UNUSUAL,
} JarSearch;

typedef struct JarEntry {
    uint32_t offset; /* of its local header */
    uint32_t stored_size;
    uint32_t size;
    uint32_t checksum;
    bool is_deflated;
} JarEntry;

/* `name` is a class's, with slashes and no extension. */
JarSearch jar_find(const JarIndex *index, JarDirectory directory, const char *name, JarEntry *entry);

/* `start` is where the jar starts in the file, whose position stays as it is. Gives no bytes unless they have
 * the size and the checksum that the directory says. */
ClassBytes jar_read(int file, int64_t start, const JarEntry *entry);
