#include "classfile/jar.h"
#include "base/c_heap.h"
#include "base/hash_table.h"
#include "base/text.h"
#include "classfile/class_file.h"

#include <libdeflate.h>
#include <unistd.h>

/* Where the fields lie in a record of the directory, and in a local header. The name follows each. */
enum : size_t {
    RECORD_METHOD = 10,
    RECORD_CHECKSUM = 16,
    RECORD_STORED_SIZE = 20,
    RECORD_SIZE = 24,
    RECORD_NAME_LENGTH = 28,
    RECORD_EXTRA_LENGTH = 30,
    RECORD_COMMENT_LENGTH = 32,
    RECORD_OFFSET = 42,
    RECORD_NAME = 46,

    HEADER_NAME_LENGTH = 26,
    HEADER_EXTRA_LENGTH = 28,
    HEADER_NAME = 30,
};

enum : uint32_t { HEADER_SIGNATURE = 0x04034b50, METHOD_STORED = 0, METHOD_DEFLATED = 8 };

/* A size or an offset of this value means that the true one is in a ZIP64 extension. */
enum : uint32_t { IN_EXTENSION = UINT32_MAX };

/* Bounds what a wrong size makes us allocate. */
enum : uint32_t { LARGEST_CLASS = 16 * MB };

/* Room for nearly any local header with its name, so that one read gets the data too. */
enum : size_t { USUAL_HEADER_SIZE = 256 };

/* A place of the index is 0 if it is free. Otherwise it holds the offset in the directory of a record's name,
 * perhaps with this bit. */
enum : uint32_t { PLACE_UNUSUAL = 1U << 31 };

struct JarIndex {
    bool is_malformed;
    bool lists_other_jars;
    uint32_t mask;
    uint32_t places[];
};

static uint32_t little_u16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static uint32_t little_u32(const uint8_t *at)
{
    return little_u16(at) | little_u16(at + 2) << 16;
}

/* Zero if the record does not lie within the directory. */
static size_t record_length(JarDirectory directory, size_t offset)
{
    const uint8_t *record = directory.bytes + offset;
    if (directory.size - offset < RECORD_NAME)
        return 0;
    size_t length = RECORD_NAME + little_u16(record + RECORD_NAME_LENGTH) +
                    little_u16(record + RECORD_EXTRA_LENGTH) + little_u16(record + RECORD_COMMENT_LENGTH);
    return length <= directory.size - offset ? length : 0;
}

static Utf8 record_name(const uint8_t *record)
{
    return (Utf8){(const char *)record + RECORD_NAME, little_u16(record + RECORD_NAME_LENGTH)};
}

static bool remove_suffix(Utf8 *name, const char *suffix)
{
    uint32_t length = (uint32_t)strlen(suffix);
    bool has_it = name->length >= length && memcmp(name->text + name->length - length, suffix, length) == 0;
    name->length -= has_it ? length : 0;
    return has_it;
}

/* Makes p/C of META-INF/versions/11/p/C. */
static bool remove_release(Utf8 *name)
{
    static const char versions[] = "META-INF/versions/";
    const size_t length = sizeof versions - 1;
    if (name->length <= length || name->text[0] != 'M' || memcmp(name->text, versions, length) != 0)
        return false;
    const char *slash = memchr(name->text + length, '/', name->length - length);
    if (slash)
        *name = (Utf8){slash + 1, name->length - (uint32_t)(slash + 1 - name->text)};
    return slash;
}

/* The class that the library might take a record for. */
typedef struct JarCandidate {
    Utf8 name;
    bool is_class;
    bool is_unusual;
} JarCandidate;

static JarCandidate candidate_of(const uint8_t *record)
{
    JarCandidate candidate = {.name = record_name(record)};
    candidate.is_unusual = remove_suffix(&candidate.name, "/");
    candidate.is_class = remove_suffix(&candidate.name, ".class");
    candidate.is_unusual |= remove_release(&candidate.name);
    return candidate;
}

static const uint8_t *record_at(JarDirectory directory, uint32_t place)
{
    return directory.bytes + (place & ~PLACE_UNUSUAL) - RECORD_NAME;
}

/* The position of the place that has the name, or else of a free one. */
static size_t probe(const JarIndex *index, JarDirectory directory, Utf8 name)
{
    HASH_TABLE_PROBE (position, libdeflate_crc32(0, name.text, name.length), index->mask) {
        if (!index->places[position])
            return position;
        Utf8 other = candidate_of(record_at(directory, index->places[position])).name;
        if (other.length == name.length && memcmp(other.text, name.text, name.length) == 0)
            return position;
    }
}

static void add_record(JarIndex *index, JarDirectory directory, size_t offset)
{
    const uint8_t *record = directory.bytes + offset;
    JarCandidate candidate = candidate_of(record);
    if (!candidate.is_class) {
        index->lists_other_jars |= utf8_is(candidate.name, "META-INF/INDEX.LIST");
        return;
    }
    uint32_t *place = &index->places[probe(index, directory, candidate.name)];
    *place = (uint32_t)(offset + RECORD_NAME) | (*place || candidate.is_unusual ? PLACE_UNUSUAL : 0);
}

JarIndex *jar_index(JarDirectory directory)
{
    size_t count = 0, end = 0;
    for (size_t length; (length = record_length(directory, end)); end += length)
        count++;
    /* Java 17 and 21 keep the record that ends the directory too, which is shorter than any of these. */
    bool is_malformed = directory.size - end >= RECORD_NAME || directory.size >= PLACE_UNUSUAL;
    size_t capacity = hash_table_capacity_for(is_malformed ? 0 : count);
    JarIndex *index = c_heap_allocate(1, sizeof *index + capacity * sizeof *index->places);
    index->is_malformed = is_malformed;
    index->mask = (uint32_t)capacity - 1;
    for (size_t offset = 0; !is_malformed && offset < end; offset += record_length(directory, offset))
        add_record(index, directory, offset);
    return index;
}

bool jar_lists_other_jars(const JarIndex *index)
{
    return index->lists_other_jars;
}

JarSearch jar_find(const JarIndex *index, JarDirectory directory, const char *name, JarEntry *entry)
{
    uint32_t place = index->places[probe(index, directory, (Utf8){name, (uint32_t)strlen(name)})];
    if (index->is_malformed || place & PLACE_UNUSUAL)
        return JAR_UNUSUAL;
    if (!place)
        return JAR_ABSENT;
    const uint8_t *record = record_at(directory, place);
    uint32_t method = little_u16(record + RECORD_METHOD);
    *entry = (JarEntry){.offset = little_u32(record + RECORD_OFFSET),
                        .stored_size = little_u32(record + RECORD_STORED_SIZE),
                        .size = little_u32(record + RECORD_SIZE),
                        .checksum = little_u32(record + RECORD_CHECKSUM),
                        .is_deflated = method == METHOD_DEFLATED};
    bool is_plain = entry->is_deflated || (method == METHOD_STORED && entry->stored_size == entry->size);
    return is_plain && entry->offset != IN_EXTENSION && MAX(entry->size, entry->stored_size) <= LARGEST_CLASS
               ? JAR_FOUND
               : JAR_UNUSUAL;
}

/* Reads the entry's local header and data into `*buffer`, and returns where the data starts; or NULL. */
static const uint8_t *read_stored(int file, int64_t start, const JarEntry *entry, uint8_t **buffer)
{
    size_t room = USUAL_HEADER_SIZE + entry->stored_size;
    for (;;) {
        *buffer = c_heap_resize(*buffer, room, 1);
        ssize_t count = pread(file, *buffer, room, start + entry->offset);
        if (count < (ssize_t)HEADER_NAME || little_u32(*buffer) != HEADER_SIGNATURE)
            return NULL;
        size_t header = HEADER_NAME + little_u16(*buffer + HEADER_NAME_LENGTH) +
                        little_u16(*buffer + HEADER_EXTRA_LENGTH);
        size_t needed = header + entry->stored_size;
        if (needed <= room)
            return needed <= (size_t)count ? *buffer + header : NULL;
        room = needed;
    }
}

static bool expand(const JarEntry *entry, const uint8_t *stored, uint8_t *bytes)
{
    if (!entry->is_deflated) {
        memcpy(bytes, stored, entry->size);
        return true;
    }
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool is_whole = inflater && libdeflate_deflate_decompress(inflater, stored, entry->stored_size, bytes,
                                                              entry->size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return is_whole;
}

ClassBytes jar_read(int file, int64_t start, const JarEntry *entry)
{
    OWNED uint8_t *buffer = NULL;
    const uint8_t *stored = read_stored(file, start, entry, &buffer);
    if (!stored)
        return (ClassBytes){0};
    uint8_t *bytes = c_heap_resize(NULL, entry->size + 1, 1);
    if (expand(entry, stored, bytes) && libdeflate_crc32(0, bytes, entry->size) == entry->checksum)
        return (ClassBytes){bytes, entry->size, false};
    free(bytes);
    return (ClassBytes){0};
}
