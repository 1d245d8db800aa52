#include "runtime/service/hprof.h"

#include "base/c_heap.h"
#include "base/os.h"
#include "base/text.h"

#include <endian.h>
#include <errno.h>
#include <zlib.h>

enum { BUFFER_SIZE = 1 << 20, RECORD_HEADER_SIZE = 9 };

Hprof hprof_open(int descriptor, int gzip_level)
{
    static const char format[] = "JAVA PROFILE 1.0.2";
    char mode[] = {'w', gzip_level ? (char)('0' + gzip_level) : 'T', '\0'};
    Hprof out = {.file = gzdopen(descriptor, mode), .buffer = c_heap_allocate(1, BUFFER_SIZE)};
    REQUIRE(out.file);
    out.top = out.buffer;
    out.end = out.buffer + BUFFER_SIZE;
    hprof_put_bytes(&out, format, sizeof format);
    hprof_put_u4(&out, HPROF_ID_SIZE);
    hprof_put(&out, (uint64_t)(os_wall_nanos() / NANOS_PER_MILLI), sizeof(int64_t));
    return out;
}

static void close_segment(Hprof *out)
{
    if (!out->segment)
        return;
    uint32_t length = htobe32((uint32_t)(out->top - out->segment));
    memcpy(out->segment - sizeof length, &length, sizeof length);
    out->segment = NULL;
}

void hprof_flush(Hprof *out)
{
    close_segment(out);
    int size = (int)(out->top - out->buffer);
    if (!out->error && gzwrite(out->file, out->buffer, (unsigned)size) != size)
        out->error = errno ?: EIO;
    out->top = out->buffer;
}

void hprof_put_bytes(Hprof *out, const void *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        if (out->top == out->end)
            hprof_flush(out);
        part = MIN(size - done, (size_t)(out->end - out->top));
        out->top = mempcpy(out->top, (const char *)bytes + done, part);
    }
}

void hprof_begin_record(Hprof *out, HprofRecord tag, size_t size)
{
    close_segment(out);
    hprof_put(out, tag, sizeof tag);
    hprof_put_u4(out, 0); /* microseconds since the header's time */
    hprof_put_u4(out, (uint32_t)size);
}

/* An entry that is larger than the buffer gets a segment to itself. */
void hprof_begin_entry(Hprof *out, HprofEntry tag, size_t size)
{
    size += sizeof tag;
    if (RECORD_HEADER_SIZE + size > (size_t)(out->end - out->top))
        hprof_flush(out);
    if (!out->segment) {
        hprof_begin_record(out, HPROF_SEGMENT, size);
        if (size <= (size_t)(out->end - out->top))
            out->segment = out->top;
    }
    hprof_put(out, tag, sizeof tag);
}

int hprof_close(Hprof *out)
{
    hprof_begin_record(out, HPROF_END, 0);
    hprof_flush(out);
    free(out->buffer);
    if (gzclose(out->file) != Z_OK && !out->error)
        out->error = errno ?: EIO;
    return out->error;
}
