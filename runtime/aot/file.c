#include "runtime/aot/file.h"

#include "base/c_heap.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MAGIC[sizeof(AotHeader){}.magic] = "KilnAOT";

/* ---- Reading ---- */

static bool read_at(int file, void *buffer, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

/* Without O_NONBLOCK a named pipe would hold up the start. The file stays open, so it must not become the
 * program's standard input if that was closed. */
int aot_file_open(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0 || file > STDERR_FILENO)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    errno = EMFILE; /* the only way in which that can fail */
    return moved;
}

static AotFormat format_of(int file)
{
    /* A static archive or an AOT cache, a dynamic archive, and an AOT configuration. */
    static const uint32_t hotspot_magics[] = {0xf00baba2, 0xf00baba8, 0xcafea07c};
    char start[sizeof MAGIC] = {0};
    ssize_t count = pread(file, start, sizeof start, 0);
    if (count <= 0)
        return count == 0 ? AOT_FORMAT_EMPTY : AOT_FORMAT_OTHER;
    for (size_t i = 0; i < COUNT_OF(hotspot_magics); i++)
        if (memcmp(start, &hotspot_magics[i], sizeof *hotspot_magics) == 0)
            return AOT_FORMAT_HOTSPOT;
    return memcmp(start, MAGIC, sizeof MAGIC) == 0 ? AOT_FORMAT_KILN : AOT_FORMAT_OTHER;
}

AotFormat aot_file_format_at(const char *path)
{
    int file = aot_file_open(path);
    if (file < 0)
        return errno == ENOENT ? AOT_FORMAT_EMPTY : AOT_FORMAT_OTHER;
    AotFormat format = format_of(file);
    close(file);
    return format;
}

static uint32_t header_checksum(const AotHeader *header)
{
    return aot_checksum(&header->origin, sizeof *header - offsetof(AotHeader, origin));
}

static uint64_t index_size(const AotSectionHeader *section)
{
    return (uint64_t)section->row_count * sizeof(AotIndexRow);
}

#define ENDS_IN_ZERO(text) ((text)[sizeof(text) - 1] == '\0')

static bool header_is_sound(const AotHeader *header)
{
    for (AotSection i = 0; i < AOT_SECTION_COUNT; i++) {
        const AotSectionHeader *section = &header->sections[i];
        if (section->offset + index_size(section) + section->data_size > header->file_size)
            return false;
    }
    const AotOrigin *origin = &header->origin;
    return header->checksum == header_checksum(header) && header->file_size <= AOT_LARGEST_FILE &&
           ENDS_IN_ZERO(origin->build) && ENDS_IN_ZERO(origin->jdk) && ENDS_IN_ZERO(origin->processor) &&
           ENDS_IN_ZERO(origin->layout);
}

const char *aot_file_read_header(int file, AotHeader *header)
{
    switch (format_of(file)) {
    case AOT_FORMAT_KILN: break;
    case AOT_FORMAT_HOTSPOT: return "HotSpot wrote it";
    case AOT_FORMAT_EMPTY: return "it is empty";
    case AOT_FORMAT_OTHER: return "it is not a cache of Kiln's";
    }
    struct stat status;
    if (!read_at(file, header, sizeof *header, 0) || fstat(file, &status) != 0)
        return "it is cut short";
    if (header->header_size != sizeof *header)
        return "another version of Kiln wrote it";
    if (!header_is_sound(header))
        return "its header is damaged";
    if ((uint64_t)status.st_size != header->file_size)
        return (uint64_t)status.st_size < header->file_size ? "it is cut short" : "it has bytes past its end";
    return NULL;
}

static bool index_is_sound(const AotIndexRow *rows, const AotSectionHeader *section)
{
    for (uint32_t i = 0; i < section->row_count; i++)
        if ((uint64_t)rows[i].offset + rows[i].size > section->data_size || rows[i].offset % AOT_ENTRY_ALIGN)
            return false;
    return aot_checksum(rows, index_size(section)) == section->index_checksum;
}

bool aot_file_read_index(int file, const AotHeader *header, AotSection section, AotIndex *index)
{
    const AotSectionHeader *place = &header->sections[section];
    bool is_streamed = aot_section_info[section].traits & AOT_STREAMED;
    size_t size = index_size(place) + (is_streamed ? 0 : place->data_size);
    AotIndexRow *rows = c_heap_resize(NULL, size + 1, 1);
    if (!read_at(file, rows, size, place->offset) || !index_is_sound(rows, place)) {
        free(rows);
        return false;
    }
    *index = (AotIndex){.rows = rows,
                        .count = place->row_count,
                        .data = is_streamed ? NULL : (const uint8_t *)(rows + place->row_count),
                        .data_offset = place->offset + index_size(place)};
    return true;
}

/* An AotIndexRow and an AotEntry both start with their key. */
static int compare_keys(const void *one, const void *other)
{
    return aot_key_compare(one, other);
}

const AotIndexRow *aot_file_search(const AotIndex *index, AotKey key)
{
    return index->count ? bsearch(&key, index->rows, index->count, sizeof *index->rows, compare_keys) : NULL;
}

const uint8_t *aot_file_view_entry(const AotIndex *index, const AotIndexRow *row)
{
    const uint8_t *bytes = index->data + row->offset;
    return aot_checksum(bytes, row->size) == row->checksum ? bytes : NULL;
}

uint8_t *aot_file_copy_entry(int file, const AotIndex *index, const AotIndexRow *row)
{
    uint8_t *bytes = c_heap_resize(NULL, MAX(row->size, 1U), 1);
    if (index->data)
        memcpy(bytes, index->data + row->offset, row->size);
    if ((index->data || read_at(file, bytes, row->size, index->data_offset + row->offset)) &&
        aot_checksum(bytes, row->size) == row->checksum)
        return bytes;
    free(bytes);
    return NULL;
}

/* ---- Writing ---- */

static size_t file_size(const AotEntries *sections)
{
    size_t size = sizeof(AotHeader);
    for (AotSection i = 0; i < AOT_SECTION_COUNT; i++)
        VECTOR_EACH (entry, sections[i])
            size += sizeof(AotIndexRow) + align_up(entry->size, AOT_ENTRY_ALIGN);
    return size;
}

static AotSectionHeader encode_section(uint8_t *file, uint32_t offset, AotEntries *entries)
{
    if (entries->count)
        qsort(entries->at, entries->count, sizeof *entries->at, compare_keys);
    AotSectionHeader section = {.offset = offset, .row_count = entries->count};
    AotIndexRow *rows = (AotIndexRow *)(file + offset);
    uint8_t *data = (uint8_t *)(rows + entries->count);
    for (uint32_t i = 0; i < entries->count; i++) {
        const AotEntry *entry = &entries->at[i];
        rows[i] = (AotIndexRow){entry->key, section.data_size, entry->size,
                                aot_checksum(entry->bytes, entry->size), entry->idle_runs};
        memcpy(data + section.data_size, entry->bytes, entry->size);
        section.data_size += (uint32_t)align_up(entry->size, AOT_ENTRY_ALIGN);
    }
    section.index_checksum = aot_checksum(rows, index_size(&section));
    return section;
}

AotWriter aot_file_encode(const AotOrigin *origin, AotEntries sections[static AOT_SECTION_COUNT])
{
    size_t size = file_size(sections);
    if (size > AOT_LARGEST_FILE)
        return (AotWriter){0};
    uint8_t *file = c_heap_allocate(size, 1);
    AotHeader *header = (AotHeader *)file;
    *header = (AotHeader){.header_size = sizeof *header, .origin = *origin, .file_size = size};
    memcpy(header->magic, MAGIC, sizeof MAGIC);
    uint32_t offset = sizeof *header;
    for (AotSection i = 0; i < AOT_SECTION_COUNT; i++) {
        AotSectionHeader section = header->sections[i] = encode_section(file, offset, &sections[i]);
        offset += (uint32_t)index_size(&section) + section.data_size;
    }
    header->checksum = header_checksum(header);
    return (AotWriter){file, (uint32_t)size, (uint32_t)size};
}
