/* jdk.internal.perf.Perf: named counters in a block of memory, in the format that jvmstat reads.
 *
 * This VM's block is private to the process. Another VM's is its file in hsperfdata_<user>.
 */
#include "base/os.h"
#include "base/text.h"
#include "runtime/link/load.h"
#include "runtime/model/builtin.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct BlockHeader {
    uint8_t magic[4];
    uint8_t is_little_endian, major_version, minor_version, is_accessible;
    uint32_t used, overflow;
    int64_t modified;
    uint32_t first_entry;
    _Atomic uint32_t entry_count;
} BlockHeader;

typedef struct Entry {
    uint32_t size, name_offset;
    uint32_t vector_length; /* zero for a long */
    char type;
    uint8_t is_supported, units, variability;
    uint32_t data_offset;
    char name[];
} Entry;

enum {
    BLOCK_SIZE = 32 << 10,
    VARIABILITY_MONOTONIC = 2,
    VARIABILITY_LIMIT = 4,
    UNITS_STRING = 5,
    UNITS_LIMIT = 7
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static union {
    BlockHeader header;
    char bytes[BLOCK_SIZE];
} block;

/* The lock is held. */
static BlockHeader *block_header(void)
{
    if (!block.header.used)
        block.header = (BlockHeader){.magic = {0xca, 0xfe, 0xc0, 0xc0},
                                     .is_little_endian = true,
                                     .major_version = 2,
                                     .is_accessible = true,
                                     .used = sizeof(BlockHeader),
                                     .first_entry = sizeof(BlockHeader)};
    return &block.header;
}

static bool has_entry(const char *name)
{
    for (uint32_t offset = block_header()->first_entry; offset < block.header.used;) {
        const Entry *entry = (const Entry *)&block.bytes[offset];
        if (text_equals(entry->name, name))
            return true;
        offset += entry->size;
    }
    return false;
}

/* Returns where the value lies. A counter that does not fit in the block still counts, out of sight. */
static void *add_entry(const char *name, Entry shape, size_t value_size)
{
    shape.name_offset = offsetof(Entry, name);
    size_t data_offset = align_up(shape.name_offset + strlen(name) + 1, sizeof(int64_t));
    size_t size = align_up(data_offset + value_size, sizeof(int64_t));
    if (size > BLOCK_SIZE - block.header.used) {
        block.header.overflow += (uint32_t)size;
        return allocate_zeroed(1, value_size);
    }
    Entry *entry = (Entry *)&block.bytes[block.header.used];
    shape.data_offset = (uint32_t)data_offset;
    shape.size = (uint32_t)size;
    *entry = shape;
    memcpy(entry->name, name, strlen(name) + 1);
    block.header.used += shape.size;
    block.header.modified = os_uptime_nanos();
    block.header.entry_count++;
    return (char *)entry + data_offset;
}

static Slot direct_buffer(Thread *thread, void *memory, size_t size)
{
    Class *class = load_boot_class(thread, "java/nio/DirectByteBuffer");
    const Argument *arguments = ARGUMENTS({.j = (intptr_t)memory}, {.i = (int32_t)size});
    return (Slot){.object = class ? call_constructor(thread, class, "(JI)V", arguments) : NULL};
}

/* `arguments` are the Perf, a name, a variability and units. */
static Slot create(Thread *thread, const Slot *arguments, char type, const void *value, size_t value_size,
                   size_t size)
{
    int32_t variability = arguments[2].i;
    int32_t units = arguments[3].i;
    if (!arguments[1].object) {
        throw_plain(thread, KNOWN_NullPointerException);
        return NO_RESULT;
    }
    if (variability <= 0 || variability >= VARIABILITY_LIMIT || units <= 0 || units >= UNITS_LIMIT ||
        (type == 'B' &&
         (units != UNITS_STRING || variability == VARIABILITY_MONOTONIC || size > INT32_MAX))) {
        throw_plain(thread, KNOWN_IllegalArgumentException);
        return NO_RESULT;
    }
    OWNED char *name = string_to_utf8(arguments[1].object);
    Entry shape = {.type = type,
                   .vector_length = type == 'B' ? (uint32_t)size : 0,
                   .units = (uint8_t)units,
                   .variability = (uint8_t)variability};
    pthread_mutex_lock(&lock);
    void *data = has_entry(name) ? NULL : memcpy(add_entry(name, shape, size), value, MIN(value_size, size));
    pthread_mutex_unlock(&lock);
    if (data)
        return direct_buffer(thread, data, size);
    throw_new(thread, KNOWN_IllegalArgumentException, "The counter %s already exists", name);
    return NO_RESULT;
}

static Slot create_long(Thread *thread, Slot *arguments)
{
    return create(thread, arguments, 'J', &arguments[4].j, sizeof(int64_t), sizeof(int64_t));
}

static Slot create_byte_array(Thread *thread, Slot *arguments)
{
    const Object *bytes = arguments[4].object;
    if (!bytes) {
        throw_plain(thread, KNOWN_NullPointerException);
        return NO_RESULT;
    }
    return create(thread, arguments, 'B', ARRAY_ELEMENTS(char, bytes), (size_t)array_length(bytes),
                  (size_t)arguments[5].i + 1);
}

/* NULL if the process publishes no counters. */
static void *map_counters(const char *user, int32_t process, size_t *size)
{
    OWNED char *pattern = format_text(P_tmpdir "/hsperfdata_%s/%d", user, process);
    glob_t found;
    int file = glob(pattern, 0, NULL, &found) == 0
                   ? open(found.gl_pathv[0], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                   : -1;
    globfree(&found);
    if (file < 0)
        return NULL;
    struct stat status;
    *size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX
                ? (size_t)status.st_size
                : 0;
    void *memory = mmap(NULL, *size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

static Slot attach(Thread *thread, Slot *arguments)
{
    int32_t process = arguments[2].i;
    if (process == 0 || process == getpid()) {
        pthread_mutex_lock(&lock);
        BlockHeader *own = block_header();
        pthread_mutex_unlock(&lock);
        return direct_buffer(thread, own, BLOCK_SIZE);
    }
    bool writes = arguments[3].i != 0;
    OWNED char *user = arguments[1].object ? string_to_utf8(arguments[1].object) : NULL;
    size_t size;
    void *memory = writes ? NULL : map_counters(user ?: "*", process, &size);
    if (memory)
        return direct_buffer(thread, memory, size);
    throw_new(thread, KNOWN_IllegalArgumentException,
              writes ? "Unsupported access mode" : "Process not found");
    return NO_RESULT;
}

static Slot detach(Thread *thread, Slot *arguments)
{
    const Argument *buffer = ARGUMENTS({.handle = argument_handle(arguments, 1)});
    void *memory = (void *)call_virtual(thread, "address", "()J", buffer).j;
    int32_t size = thread->exception ? 0 : call_virtual(thread, "capacity", "()I", buffer).i;
    if (!thread->exception && memory != &block)
        munmap(memory, (size_t)size);
    return NO_RESULT;
}

static Slot ticks(Thread *, Slot *)
{
    return (Slot){.j = os_uptime_nanos()};
}

static Slot ticks_per_second(Thread *, Slot *)
{
    return (Slot){.j = NANOS_PER_SECOND};
}

BUILTINS(perf_builtins, "jdk/internal/perf/Perf", {"createLong", NULL, create_long},
         {"createByteArray", NULL, create_byte_array}, {"attach", NULL, attach}, {"detach", NULL, detach},
         {"highResCounter", NULL, ticks}, {"highResFrequency", NULL, ticks_per_second});
