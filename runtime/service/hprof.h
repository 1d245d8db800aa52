/* runtime/service/hprof.h: the framing of an HPROF 1.0.2 file, whose ids are addresses.
 *
 * The file is a run of records. Those that describe the heap are segments, each a run of whole entries. A
 * record's length comes first and the output never seeks, so each caller says how much it is going to write.
 * After a failed write the rest is dropped, and closing tells why.
 */
#pragma once
#include "base/basics.h"

enum { HPROF_ID_SIZE = 8 };

typedef enum HprofRecord : uint8_t {
    HPROF_STRING = 0x01,
    HPROF_CLASS_NAME = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_SEGMENT = 0x1c,
    HPROF_END = 0x2c,
} HprofRecord;

typedef enum HprofEntry : uint8_t {
    HPROF_GLOBAL_ROOT = 0x01,
    HPROF_LOCAL_ROOT = 0x02,
    HPROF_FRAME_ROOT = 0x03,
    HPROF_CLASS_ROOT = 0x05,
    HPROF_THREAD_ROOT = 0x08,
    HPROF_CLASS = 0x20,
    HPROF_INSTANCE = 0x21,
    HPROF_OBJECT_ARRAY = 0x22,
    HPROF_PRIMITIVE_ARRAY = 0x23,
    HPROF_OTHER_ROOT = 0xff,
} HprofEntry;

typedef struct Hprof {
    struct gzFile_s *file;
    uint8_t *buffer, *top, *end;
    uint8_t *segment; /* the open one's first entry, or NULL. It lies wholly in the buffer */
    int error;
} Hprof;

/* Takes over `descriptor`, and writes the header. Level 0 does not compress. */
Hprof hprof_open(int descriptor, int gzip_level);
/* Returns 0 or an errno. */
int hprof_close(Hprof *out);

/* `size` is that of what follows the tag. An entry's is below UINT32_MAX. */
void hprof_begin_record(Hprof *out, HprofRecord tag, size_t size);
void hprof_begin_entry(Hprof *out, HprofEntry tag, size_t size);

void hprof_flush(Hprof *out);

/* The low `size` bytes of `value`, the highest first. */
static inline void hprof_put(Hprof *out, uint64_t value, size_t size)
{
    if (UNLIKELY(size > (size_t)(out->end - out->top)))
        hprof_flush(out);
    for (size_t shift = 8 * size; shift;)
        *out->top++ = (uint8_t)(value >> (shift -= 8));
}

static inline void hprof_put_u4(Hprof *out, uint32_t value)
{
    hprof_put(out, value, sizeof value);
}

static inline void hprof_put_id(Hprof *out, const void *id)
{
    hprof_put(out, (uintptr_t)id, HPROF_ID_SIZE);
}

void hprof_put_bytes(Hprof *out, const void *bytes, size_t size);
