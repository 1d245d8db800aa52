#include "runtime/service/counter_block.h"

#include "base/c_heap.h"
#include "base/os.h"
#include "base/text.h"

#include <pthread.h>
#include <search.h>

typedef struct BlockHeader {
    uint8_t magic[4];
    uint8_t is_little_endian, major_version, minor_version, is_accessible;
    uint32_t used, overflow;
    int64_t modified;
    uint32_t first_entry, entry_count;
} BlockHeader;

typedef struct CounterHeader {
    uint32_t size, name_offset, text_size;
    char type;
    bool is_supported;
    CounterUnits units;
    CounterVariability variability;
    uint32_t value_offset;
    char name[];
} CounterHeader;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static union {
    BlockHeader header;
    uint64_t words[COUNTER_BLOCK_SIZE / sizeof(uint64_t)];
} memory;
static BlockHeader *const block = &memory.header;
static void *names; /* of the entries, as a tree for tsearch */

static void start_block(void)
{
    *block = (BlockHeader){.magic = {0xca, 0xfe, 0xc0, 0xc0},
                           .is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
                           .major_version = 2,
                           .is_accessible = true,
                           .used = sizeof *block,
                           .first_entry = sizeof *block};
}

void *counter_block_memory(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_block);
    return block;
}

static CounterHeader *entry_at(uint32_t offset)
{
    return (CounterHeader *)((char *)block + offset);
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(one, other);
}

static void *add_entry(const char *name, CounterShape shape, const void *value, size_t value_size)
{
    size_t room = shape.text_size ?: sizeof(int64_t);
    size_t value_offset = align_up(offsetof(CounterHeader, name) + strlen(name) + 1, sizeof(int64_t));
    size_t size = align_up(value_offset + room, sizeof(int64_t));
    value_size = MIN(value_size, room);
    if (size > COUNTER_BLOCK_SIZE - block->used) {
        block->overflow += (uint32_t)size;
        return memcpy(c_heap_allocate(1, room), value, value_size);
    }
    CounterHeader *entry = entry_at(block->used);
    *entry = (CounterHeader){.size = (uint32_t)size,
                             .name_offset = offsetof(CounterHeader, name),
                             .text_size = shape.text_size,
                             .type = shape.text_size ? 'B' : 'J',
                             .is_supported = text_after(name, "java.") != NULL,
                             .units = shape.units,
                             .variability = shape.variability,
                             .value_offset = (uint32_t)value_offset};
    memcpy(entry->name, name, strlen(name) + 1);
    REQUIRE(tsearch(entry->name, &names, compare_names));
    void *place = memcpy((char *)entry + value_offset, value, value_size);
    block->used += entry->size;
    block->modified = os_uptime_nanos();
    block->entry_count++;
    return place;
}

void *counter_block_add(const char *name, CounterShape shape, const void *value, size_t value_size)
{
    counter_block_memory();
    pthread_mutex_lock(&lock);
    void *place = tfind(name, &names, compare_names) ? NULL : add_entry(name, shape, value, value_size);
    pthread_mutex_unlock(&lock);
    return place;
}

/* Copies from the last word to the first, so that a reader never finds an entry counted before it is there.
 * The header has the count of entries, and its first word has the flag that lets tools read at all. */
void counter_block_copy(void *copy)
{
    uint64_t header[sizeof(BlockHeader) / sizeof(uint64_t)];
    pthread_mutex_lock(&lock);
    size_t count = block->used / sizeof(uint64_t);
    memcpy(header, block, sizeof header);
    pthread_mutex_unlock(&lock);
    for (size_t i = count; i-- > 0;) {
        uint64_t word =
            i < COUNT_OF(header) ? header[i] : __atomic_load_n(&memory.words[i], __ATOMIC_RELAXED);
        __atomic_store_n((uint64_t *)copy + i, word, __ATOMIC_RELEASE);
    }
}
