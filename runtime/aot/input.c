#include "runtime/aot/input.h"

#include "base/c_heap.h"
#include "base/log.h"
#include "base/options.h"
#include "base/text.h"
#include "runtime/aot/cache.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

/* Enough for a program with several kinds of run to keep what each needs, while the entries of its old
 * versions still go. Chosen, not measured. */
enum { MOST_IDLE_RUNS = 8 };

typedef enum SectionState : uint8_t { SECTION_UNUSABLE, SECTION_UNREAD, SECTION_READY } SectionState;

typedef struct Section {
    _Atomic SectionState state;
    AotIndex index;          /* it and the next are set before the state is SECTION_READY, and never freed */
    _Atomic bool *was_found; /* for each row */
} Section;

static struct {
    const char *path;
    int file;
    AotHeader header;
    pthread_mutex_t lock; /* for reading an index */
    Section sections[AOT_SECTION_COUNT];
    _Atomic(const char *) loss;
    bool is_quiet;
} input = {.lock = PTHREAD_MUTEX_INITIALIZER};

void aot_input_keep_quiet(bool is_quiet)
{
    input.is_quiet = is_quiet;
}

/* The log's warnings go to standard output, where they would spoil the program's. So this is a warning like
 * those about options, but the log's level for its tag can still turn it off, as scripts for HotSpot expect.
 */
void aot_input_complain(const char *line, bool is_quiet)
{
    if (!is_quiet && log_enabled(LOG_AOT, LOG_WARNING))
        options_warn("%s", line);
    else
        log_line(LOG_AOT, LOG_INFO, "%s", line);
}

/* ---- Opening ---- */

/* Whoever can write a cache can run code in this process. */
static const char *why_untrusted(const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return "it is not a regular file";
    if (status->st_uid != geteuid() && status->st_uid != 0)
        return "it belongs to another user, who could put any code in it";
    if (status->st_mode & (S_IWGRP | S_IWOTH))
        return "other users can write to it (chmod go-w stops that)";
    return NULL;
}

static char *why_unusable(int file, const AotOrigin *here)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return text_copy(strerror(errno));
    const char *fault = S_ISREG(status.st_mode) ? aot_file_read_header(file, &input.header) : NULL;
    if (fault || (fault = why_untrusted(&status)))
        return text_copy(fault);
    const AotOrigin *there = &input.header.origin;
    if (!text_equals(there->build, here->build))
        return text_format("another build of Kiln wrote it (%s, and this is %s)", there->build, here->build);
    if (!text_equals(there->jdk, here->jdk))
        return text_format("it is for another JDK (%s, and this is %s)", there->jdk, here->jdk);
    return NULL;
}

static void check_machine(AotSection section, const AotOrigin *here)
{
    const AotOrigin *there = &input.header.origin;
    if (!text_equals(there->processor, here->processor))
        aot_pass_over(section, "it is for another processor (%s, and this is %s)", there->processor,
                      here->processor);
    if (!text_equals(there->layout, here->layout))
        aot_pass_over(section, "it is for another heap layout (%s, and this has %s)", there->layout,
                      here->layout);
}

char *aot_input_open(const char *path, const AotOrigin *here)
{
    int file = aot_file_open(path);
    if (file < 0)
        return text_copy(errno == ENOENT ? "it does not exist" : strerror(errno));
    char *fault = why_unusable(file, here);
    if (fault) {
        close(file);
        return fault;
    }
    input.path = path;
    input.file = file;
    log_line(LOG_AOT, LOG_INFO, "Opened %s (%zu KB)", path, (size_t)input.header.file_size / KB);
    for (AotSection i = 0; i < AOT_SECTION_COUNT; i++) {
        input.sections[i].state = input.header.sections[i].row_count ? SECTION_UNREAD : SECTION_UNUSABLE;
        if (aot_section_info[i].traits & AOT_NATIVE)
            check_machine(i, here);
    }
    return NULL;
}

/* ---- Sections ---- */

void aot_pass_over(AotSection section, const char *format, ...)
{
    if (atomic_exchange(&input.sections[section].state, SECTION_UNUSABLE) == SECTION_UNUSABLE)
        return;
    va_list arguments;
    va_start(arguments, format);
    OWNED char *reason = text_vformat(format, arguments);
    va_end(arguments);
    char *loss = text_format("The %s in the AOT cache %s cannot be used: %s.", aot_section_info[section].name,
                             input.path, reason);
    /* A file that is overwritten loses every section, and one line is enough for that. */
    bool is_first = atomic_compare_exchange_strong(&input.loss, &(const char *){NULL}, loss);
    aot_input_complain(loss, input.is_quiet || !is_first);
    if (!is_first)
        free(loss);
}

const char *aot_input_loss(void)
{
    return input.loss;
}

static void read_index(AotSection id)
{
    Section *section = &input.sections[id];
    pthread_mutex_lock(&input.lock);
    if (section->state == SECTION_UNREAD) {
        if (aot_file_read_index(input.file, &input.header, id, &section->index)) {
            section->was_found = c_heap_allocate(section->index.count, sizeof *section->was_found);
            atomic_compare_exchange_strong(&section->state, &(SectionState){SECTION_UNREAD}, SECTION_READY);
        } else {
            aot_pass_over(id, "an index is damaged");
        }
    }
    pthread_mutex_unlock(&input.lock);
}

bool aot_has(AotSection section)
{
    if (UNLIKELY(input.sections[section].state == SECTION_UNREAD))
        read_index(section);
    return input.sections[section].state == SECTION_READY;
}

uint32_t aot_entry_count(AotSection section)
{
    return aot_has(section) ? input.sections[section].index.count : 0;
}

AotKey aot_entry_key(AotSection section, uint32_t position)
{
    REQUIRE(position < input.sections[section].index.count);
    return input.sections[section].index.rows[position].key;
}

/* ---- Entries ---- */

bool aot_contains(AotSection section, AotKey key)
{
    return aot_has(section) && aot_file_search(&input.sections[section].index, key);
}

static const AotIndexRow *find_row(AotSection id, AotKey key)
{
    Section *section = &input.sections[id];
    const AotIndexRow *row = aot_has(id) ? aot_file_search(&section->index, key) : NULL;
    if (row)
        atomic_store_explicit(&section->was_found[row - section->index.rows], true, memory_order_relaxed);
    return row;
}

static uint8_t *copy_entry(AotSection section, const AotIndexRow *row)
{
    uint8_t *bytes = aot_file_copy_entry(input.file, &input.sections[section].index, row);
    if (!bytes)
        aot_pass_over(section, "an entry is damaged");
    return bytes;
}

AotReader aot_find(AotSection section, AotKey key)
{
    ASSERT(!(aot_section_info[section].traits & AOT_STREAMED));
    const AotIndexRow *row = find_row(section, key);
    const uint8_t *bytes = row ? aot_file_view_entry(&input.sections[section].index, row) : NULL;
    if (row && !bytes)
        aot_pass_over(section, "an entry is damaged");
    return aot_reader_of(bytes, bytes ? row->size : 0);
}

uint8_t *aot_fetch(AotSection section, AotKey key, size_t *size)
{
    const AotIndexRow *row = find_row(section, key);
    uint8_t *bytes = row ? copy_entry(section, row) : NULL;
    *size = bytes ? row->size : 0;
    return bytes;
}

void aot_input_check_all(void)
{
    for (AotSection section = 0; section < AOT_SECTION_COUNT; section++)
        for (uint32_t i = 0; i < aot_entry_count(section); i++)
            free(copy_entry(section, &input.sections[section].index.rows[i]));
}

void aot_input_carry_over(AotSection section, Arena *arena, AotEntries *entries)
{
    const Section *old = &input.sections[section];
    for (uint32_t i = 0; i < aot_entry_count(section); i++) {
        const AotIndexRow *row = &old->index.rows[i];
        bool was_found = old->was_found[i];
        OWNED uint8_t *bytes = was_found || row->idle_runs < MOST_IDLE_RUNS ? copy_entry(section, row) : NULL;
        if (bytes)
            ARENA_PUSH(arena, *entries,
                       (AotEntry){row->key, arena_copy(arena, bytes, row->size), row->size,
                                  was_found ? 0 : row->idle_runs + 1});
    }
}

void aot_input_report(void)
{
    for (AotSection id = 0; id < AOT_SECTION_COUNT; id++) {
        const AotSectionHeader *place = &input.header.sections[id];
        if (id == AOT_CLASSES)
            continue;
        uint32_t found = 0;
        for (uint32_t i = 0; i < aot_entry_count(id); i++)
            found += input.sections[id].was_found[i];
        log_line(LOG_AOT, LOG_INFO, "Read %u of %u entries of %s (%zu KB in all)", found, place->row_count,
                 aot_section_info[id].name, place->data_size / KB);
    }
}
