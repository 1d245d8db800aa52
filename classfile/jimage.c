/*   | header | redirects | location offsets | locations | strings | resources ...
 *
 * The first two tables make a perfect hash of "/module/parent/base.extension". A location is a list of
 * attributes, each a byte of kind and length, then a big-endian value.
 */
#include "classfile/jimage.h"
#include "base/c_heap.h"
#include "base/release.h"
#include "base/text.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum : uint32_t { IMAGE_MAGIC = 0xcafedada, IMAGE_VERSION = 0x10000, HASH_MULTIPLIER = 0x01000193 };

typedef struct ImageHeader {
    uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
} ImageHeader;

enum { AT_END, AT_MODULE, AT_PARENT, AT_BASE, AT_EXTENSION, AT_OFFSET, AT_COMPRESSED, AT_SIZE, AT_COUNT };

static struct {
    char *path;
    const ImageHeader *header;
    size_t size;
    const int32_t *redirects;
    const uint32_t *offsets;
    const uint8_t *locations;
    const char *strings;
    const uint8_t *resources;
} image;

static bool map_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat status;
    void *mapping = MAP_FAILED;
    if (fstat(file, &status) == 0 && (size_t)status.st_size >= sizeof(ImageHeader))
        mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    if (mapping == MAP_FAILED)
        return false;
    image.header = mapping;
    image.size = (size_t)status.st_size;
    return true;
}

bool jimage_open(const char *path)
{
    if (!map_file(path))
        return false;
    const ImageHeader *header = image.header;
    image.path = text_copy(path);
    image.redirects = (const int32_t *)(header + 1);
    image.offsets = (const uint32_t *)(image.redirects + header->table_length);
    image.locations = (const uint8_t *)(image.offsets + header->table_length);
    image.strings = (const char *)image.locations + header->locations_size;
    image.resources = (const uint8_t *)image.strings + header->strings_size;
    return header->magic == IMAGE_MAGIC && header->version == IMAGE_VERSION && header->table_length &&
           image.resources <= (const uint8_t *)header + image.size;
}

const void *jimage_mapping(const char *path, size_t *size)
{
    *size = image.size;
    return text_equals(path, image.path) ? image.header : NULL;
}

ClassBytes jimage_index(void)
{
    const uint8_t *start = (const uint8_t *)image.header;
    return (ClassBytes){start, (size_t)(image.resources - start), true};
}

bool jimage_holds(const void *bytes)
{
    return (uintptr_t)bytes - (uintptr_t)image.header < image.size;
}

static uint32_t slot_of(const char *module, const char *path, const char *extension, uint32_t seed)
{
    const char *parts[] = {"/", module, "/", path, ".", extension};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *c = parts[i]; *c; c++)
            seed = seed * HASH_MULTIPLIER ^ (uint8_t)*c;
    return (seed & INT32_MAX) % image.header->table_length;
}

static void read_location(uint32_t slot, uint64_t attributes[static AT_COUNT])
{
    const uint8_t *at = image.locations + image.offsets[slot];
    for (unsigned kind; (kind = *at >> 3) != AT_END && kind < AT_COUNT;)
        for (unsigned length = (*at++ & 7) + 1; length; length--)
            attributes[kind] = attributes[kind] << 8 | *at++;
}

static bool location_is(const uint64_t *attributes, const char *module, const char *path,
                        const char *extension)
{
    const char *parent = image.strings + attributes[AT_PARENT];
    const char *base = text_after(path, parent);
    if (!base || (*parent && *base != '/'))
        return false;
    return text_equals(*parent ? base + 1 : base, image.strings + attributes[AT_BASE]) &&
           text_equals(module, image.strings + attributes[AT_MODULE]) &&
           text_equals(extension, image.strings + attributes[AT_EXTENSION]);
}

/* jlink can compress an image in several ways, which the JDK's own libjimage undoes. */
static struct {
    void *image;
    int64_t (*find)(void *image, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*get)(void *image, int64_t location, uint8_t *buffer, int64_t size);
} library;

static void open_library(void)
{
    int folder_length = (int)(basename(image.path) - image.path);
    OWNED char *path = text_format("%.*slibjimage.so", folder_length, image.path);
    void *handle = dlopen(path, RTLD_LAZY);
    if (!handle)
        FATAL("the module image is compressed, and %s", dlerror());
    void *(*open_image)(const char *path, int *error) = dlsym(handle, "JIMAGE_Open");
    library.find = dlsym(handle, "JIMAGE_FindResource");
    library.get = dlsym(handle, "JIMAGE_GetResource");
    int error = 0;
    library.image = open_image && library.find && library.get ? open_image(image.path, &error) : NULL;
    if (!library.image)
        FATAL("%s cannot open %s (error %d)", path, image.path, error);
}

/* JIMAGE_FindResource takes a version, and ignores it. */
static const char ANY_VERSION[] = "";

static ClassBytes expand(const char *module, const char *path, const char *extension)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_library);
    OWNED char *name = text_format("%s.%s", path, extension);
    int64_t size = 0;
    int64_t location = library.find(library.image, module, ANY_VERSION, name, &size);
    if (!location)
        return (ClassBytes){0};
    uint8_t *bytes = c_heap_allocate((size_t)size, 1);
    library.get(library.image, location, bytes, size);
    return (ClassBytes){bytes, (size_t)size, false};
}

/* A negative redirect encodes the slot itself, and a positive one is the seed for a second hash. A name that
 * is not in the image hashes to some other resource, so the location is compared with it. */
ClassBytes jimage_find_resource(const char *module, const char *path, const char *extension)
{
    int32_t redirect = image.redirects[slot_of(module, path, extension, HASH_MULTIPLIER)];
    if (!redirect)
        return (ClassBytes){0};
    uint64_t attributes[AT_COUNT] = {0};
    read_location(redirect < 0 ? (uint32_t)(-1 - redirect)
                               : slot_of(module, path, extension, (uint32_t)redirect),
                  attributes);
    if (!location_is(attributes, module, path, extension))
        return (ClassBytes){0};
    if (attributes[AT_COMPRESSED])
        return expand(module, path, extension);
    return (ClassBytes){image.resources + attributes[AT_OFFSET], attributes[AT_SIZE], true};
}

ClassBytes jimage_find_class(const char *module, const char *class_name)
{
    return jimage_find_resource(module, class_name, "class");
}

int jimage_release(void)
{
    enum { MAJOR_VERSION_OFFSET = 6 };
    ClassBytes file = jimage_find_class("java.base", "java/lang/Object");
    if (file.length < MAJOR_VERSION_OFFSET + sizeof(uint16_t))
        return 0;
    int major = file.bytes[MAJOR_VERSION_OFFSET] << 8 | file.bytes[MAJOR_VERSION_OFFSET + 1];
    if (!file.is_mapped)
        free((void *)file.bytes);
    return major - CLASS_FILE_VERSION_BIAS;
}
