/* runtime/aot/file.h: the format of an AOT cache. Nothing here needs a running VM.
 *
 *     | header | index | data | index | data | ...        an index and its data for each section
 *
 * An index is an array of AotIndexRow in the order of their keys, so it is searched as it lies. Numbers are
 * in the machine's byte order: only the build that wrote a cache reads it.
 *
 * (1) Checksums make a chain. The header's covers the header, which holds each index's, whose rows hold each
 *     entry's. Nothing is used before its checksum has been found right.
 * (2) Bytes are copied out of the file and then checked, and the file is never mapped. So whoever truncates
 *     or overwrites it while a VM uses it causes no more than a miss.
 * (3) A file with right checksums and any contents is still safe to read: every offset is checked too.
 */
#pragma once
#include "runtime/aot/section.h"
#include "runtime/aot/stream.h"

/* What a cache was made by and for, in words for the log. Each ends in a zero. */
typedef struct AotOrigin {
    char build[64], jdk[96];        /* the whole cache depends on these */
    char processor[96], layout[64]; /* and its AOT_NATIVE sections on these */
} AotOrigin;

typedef struct AotSectionHeader {
    uint32_t offset; /* of the index, in the file */
    uint32_t row_count;
    uint32_t data_size;
    uint32_t index_checksum;
} AotSectionHeader;

/* Its fields up to `origin` keep their places in every version of Kiln, so that any can name another. */
typedef struct AotHeader {
    char magic[8];
    uint32_t header_size;
    uint32_t checksum; /* of the rest of the header */
    AotOrigin origin;
    uint64_t file_size;
    AotSectionHeader sections[AOT_SECTION_COUNT];
} AotHeader;

typedef struct AotIndexRow {
    AotKey key;
    uint32_t offset; /* in the section's data; a multiple of AOT_ENTRY_ALIGN */
    uint32_t size;
    uint32_t checksum;
    uint32_t idle_runs; /* how many runs in a row have written the cache and had no use for this entry */
} AotIndexRow;

enum : size_t { AOT_ENTRY_ALIGN = 8, AOT_LARGEST_FILE = GB };

typedef enum AotFormat { AOT_FORMAT_KILN, AOT_FORMAT_HOTSPOT, AOT_FORMAT_EMPTY, AOT_FORMAT_OTHER } AotFormat;

/* By its first bytes alone. A missing file counts as empty. */
AotFormat aot_file_format_at(const char *path);

/* For reading; -1, with errno set, on failure. */
int aot_file_open(const char *path);

/* NULL, or why the file is of no use, as a clause such as "it is cut short". */
const char *aot_file_read_header(int file, AotHeader *header);

/* A section in memory. `data` is NULL if it is AOT_STREAMED. */
typedef struct AotIndex {
    AotIndexRow *rows; /* one allocation with `data`, for the caller to free */
    uint32_t count;
    const uint8_t *data;
    uint64_t data_offset; /* in the file */
} AotIndex;

/* False if it is damaged. */
bool aot_file_read_index(int file, const AotHeader *header, AotSection section, AotIndex *index);
/* NULL if there is none. */
const AotIndexRow *aot_file_search(const AotIndex *index, AotKey key);
/* The entry where it lies in `data`, or a copy for the caller to free. Both are NULL if it is damaged. */
const uint8_t *aot_file_view_entry(const AotIndex *index, const AotIndexRow *row);
uint8_t *aot_file_copy_entry(int file, const AotIndex *index, const AotIndexRow *row);

typedef struct AotEntry {
    AotKey key;
    const uint8_t *bytes;
    uint32_t size;
    uint32_t idle_runs;
} AotEntry;

/* No two have the same key. */
typedef VECTOR(AotEntry) AotEntries;

/* A whole file, or an empty writer if it would pass AOT_LARGEST_FILE. Sorts the entries. */
AotWriter aot_file_encode(const AotOrigin *origin, AotEntries sections[static AOT_SECTION_COUNT]);
