/* An AOT cache. An input whose first byte is a section's number is one entry of that section. Any other is a
 * whole file, which is read as it is, and again with its checksums made right so that what lies behind them
 * is reached.
 *
 * With CACHE_TO_SPLIT=FILE, the program only writes seeds from that cache into its working folder. */
#include "base/atomic_file.h"
#include "base/c_heap.h"
#include "runtime/aot/file.h"
#include "tests/fuzz/cache_entries.h"
#include "tests/fuzz/target.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);

typedef void EntryVisitor(AotSection section, const AotIndexRow *row, const uint8_t *bytes);

static void read_file(int file, EntryVisitor *visit)
{
    AotHeader header;
    if (aot_file_read_header(file, &header))
        return;
    for (AotSection section = 0; section < AOT_SECTION_COUNT; section++) {
        AotIndex index;
        if (!aot_file_read_index(file, &header, section, &index))
            continue;
        for (const AotIndexRow *row = index.rows; row < index.rows + index.count; row++) {
            const AotIndexRow *found = aot_file_search(&index, row->key);
            REQUIRE(!found || aot_key_equals(found->key, row->key));
            OWNED uint8_t *copy = aot_file_copy_entry(file, &index, row);
            REQUIRE(!index.data || !copy == !aot_file_view_entry(&index, row));
            if (copy)
                visit(section, row, copy);
        }
        free(index.rows);
    }
}

/* ---- Fuzzing ---- */

/* The copy is aligned, as an entry is, and has no byte to spare. */
static void decode(AotSection section, const uint8_t *bytes, size_t size)
{
    OWNED uint8_t *copy = malloc(size); // NOLINT(clang-analyzer-optin.portability.UnixAPI)
    cache_entry_decode(section, memcpy(copy, bytes, size), size);
}

static void decode_row(AotSection section, const AotIndexRow *row, const uint8_t *bytes)
{
    decode(section, bytes, row->size);
}

static void read_bytes(const uint8_t *bytes, size_t size)
{
    int file = memfd_create("cache", MFD_CLOEXEC);
    REQUIRE(write(file, bytes, size) == (ssize_t)size);
    read_file(file, decode_row);
    close(file);
}

static void mend_section(uint8_t *file, size_t size, AotSectionHeader *section)
{
    size_t index_size = (size_t)section->row_count * sizeof(AotIndexRow), data = section->offset + index_size;
    if (data > size || section->offset < sizeof(AotHeader))
        return;
    for (size_t at = section->offset; at < data; at += sizeof(AotIndexRow)) {
        AotIndexRow row;
        memcpy(&row, file + at, sizeof row);
        if (data + row.offset + row.size <= size)
            row.checksum = aot_checksum(file + data + row.offset, row.size);
        memcpy(file + at, &row, sizeof row);
    }
    section->index_checksum = aot_checksum(file + section->offset, index_size);
}

static void read_mended(const uint8_t *bytes, size_t size)
{
    OWNED uint8_t *file = memcpy(c_heap_allocate(size, 1), bytes, size);
    AotHeader *header = (AotHeader *)file;
    for (AotSection i = 0; i < AOT_SECTION_COUNT; i++)
        mend_section(file, size, &header->sections[i]);
    header->file_size = size;
    header->checksum = aot_checksum(&header->origin, sizeof *header - offsetof(AotHeader, origin));
    read_bytes(file, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size > 0 && *bytes < AOT_SECTION_COUNT) {
        decode(*bytes, bytes + 1, size - 1);
        return 0;
    }
    read_bytes(bytes, size);
    if (size >= sizeof(AotHeader))
        read_mended(bytes, size);
    return 0;
}

/* ---- Seeds ---- */

static Arena sample_arena;
static AotEntries sample[AOT_SECTION_COUNT]; /* for a small file with all the sections */

static void save_seed(AotWriter *seed)
{
    static int count;
    OWNED char *name = text_format("seed%d", count++);
    REQUIRE(atomic_file_write(name, seed->at, seed->count));
    VECTOR_FREE(*seed);
}

static void save_entry(AotSection section, const AotIndexRow *row, const uint8_t *bytes)
{
    enum { SEEDS_EACH = 60, SAMPLES_EACH = 2, LARGEST_SAMPLE = 1000 };
    static int counts[AOT_SECTION_COUNT];
    if (row->size <= LARGEST_SAMPLE && sample[section].count < SAMPLES_EACH)
        VECTOR_PUSH(sample[section],
                    (AotEntry){row->key, arena_copy(&sample_arena, bytes, row->size), row->size, 0});
    if (counts[section]++ >= SEEDS_EACH)
        return;
    AotWriter seed = {0};
    aot_write_byte(&seed, (uint8_t)section);
    aot_write_bytes(&seed, bytes, row->size);
    save_seed(&seed);
}

int LLVMFuzzerInitialize(int *, char ***)
{
    const char *path = getenv("CACHE_TO_SPLIT");
    if (!path)
        return 0;
    read_file(aot_file_open(path), save_entry);
    AotWriter file = aot_file_encode(&(AotOrigin){}, sample);
    save_seed(&file);
    exit(EXIT_SUCCESS);
}
