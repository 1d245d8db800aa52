/* The checksums of java.util.zip, and Base64. */
#include "runtime/routine/kernels.h"
#include "runtime/routine/support.h"
#include "runtime/thread/fault.h"

/* `inversion` turns the Java method's sum into the kernel's, and back. */
static int64_t sum_array(Checksum *checksum, uint32_t inversion, uint32_t sum, Object *array, int32_t from,
                         int32_t count)
{
    const uint8_t *bytes = byte_span(array, from, count);
    if (!bytes)
        return ROUTINE_DECLINED;
    return BOUNDED(count, checksum(sum ^ inversion, bytes, (size_t)count) ^ inversion, array);
}

/* A buffer may be the mapping of a file that has since been cut short. */
static int64_t sum_or_fault(Checksum *checksum, uint32_t inversion, uint32_t sum, const uint8_t *bytes,
                            size_t size)
{
    Thread *thread = machine_java_thread();
    volatile int64_t result = ROUTINE_DECLINED;
    (void)WITHOUT_FAULT(thread, result = checksum(sum ^ inversion, bytes, size) ^ inversion);
    return result;
}

static int64_t sum_memory(Checksum *checksum, uint32_t inversion, uint32_t sum, const uint8_t *bytes,
                          int32_t count)
{
    if (count < 0)
        return ROUTINE_DECLINED;
    return BOUNDED(count, sum_or_fault(checksum, inversion, sum, bytes, (size_t)count), NULL);
}

int64_t routine_crc32_byte(uint32_t sum, int32_t value)
{
    return ~kernel_crc32(~sum, &(uint8_t){(uint8_t)value}, 1);
}

int64_t routine_crc32_array(uint32_t sum, Object *array, int32_t from, int32_t count)
{
    return sum_array(kernel_crc32, UINT32_MAX, sum, array, from, count);
}

int64_t routine_crc32_memory(uint32_t sum, const uint8_t *bytes, int32_t from, int32_t count)
{
    return sum_memory(kernel_crc32, UINT32_MAX, sum, bytes + from, count);
}

int64_t routine_crc32c_array(uint32_t sum, Object *array, int32_t from, int32_t end)
{
    return sum_array(kernel_crc32c, 0, sum, array, from, end - from);
}

int64_t routine_crc32c_memory(uint32_t sum, const uint8_t *bytes, int32_t from, int32_t end)
{
    return sum_memory(kernel_crc32c, 0, sum, bytes + from, end - from);
}

int64_t routine_adler32_byte(uint32_t sum, int32_t value)
{
    return kernel_adler32(sum, &(uint8_t){(uint8_t)value}, 1);
}

int64_t routine_adler32_array(uint32_t sum, Object *array, int32_t from, int32_t count)
{
    return sum_array(kernel_adler32, 0, sum, array, from, count);
}

int64_t routine_adler32_memory(uint32_t sum, const uint8_t *bytes, int32_t from, int32_t count)
{
    return sum_memory(kernel_adler32, 0, sum, bytes + from, count);
}

int64_t routine_base64_encode(Object *source, int32_t from, int32_t end, Object *target, int32_t to,
                              int32_t is_url)
{
    int32_t count = end - from;
    const uint8_t *in = byte_span(source, from, count);
    uint8_t *out = byte_span(target, to, count / 3 * 4);
    if (!in || !out || count % 3 || source == target)
        return ROUTINE_DECLINED;
    return BOUNDED(count, (kernel_base64_encode(in, out, (size_t)count / 3, is_url), 0), source, target);
}

/* The Java caller decodes on from wherever this stops, and then calls again. So this does at most
 * MOST_UNINTERRUPTED bytes, and needs no ASIDE. */
int64_t routine_base64_decode(Object *source, int32_t from, int32_t end, Object *target, int32_t to,
                              int32_t is_url)
{
    const uint8_t *in = byte_span(source, from, end - from);
    uint8_t *out = byte_span(target, to, 0);
    if (!in || !out || (source == target && to > from))
        return ROUTINE_DECLINED;
    int32_t size = MIN(end - from, (int32_t)MOST_UNINTERRUPTED), room = array_length(target) - to;
    return 3 * (int64_t)kernel_base64_decode(in, out, (size_t)MIN(size / 4, room / 3), is_url);
}
