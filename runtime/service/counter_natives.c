/* jdk.internal.perf.Perf: the library's own counters, and its view of other VMs' counters. */
#include "base/os.h"
#include "base/text.h"
#include "runtime/jni/entry.h"
#include "runtime/link/load.h"
#include "runtime/model/builtin.h"
#include "runtime/object/call.h"
#include "runtime/object/direct_buffer.h"
#include "runtime/object/exception.h"
#include "runtime/object/java_string.h"
#include "runtime/service/counter_block.h"
#include "runtime/service/counter_file.h"
#include "runtime/service/counters.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static Slot direct_buffer(Thread *thread, void *memory, size_t size)
{
    return (Slot){.object = direct_buffer_new(thread, memory, (int32_t)size)};
}

/* `arguments` are the Perf, a name, a variability and units. `text_size` is 0 for a long. */
static Slot create(Thread *thread, const Slot *arguments, const void *value, size_t value_size,
                   int64_t text_size)
{
    int32_t variability = arguments[2].i;
    int32_t units = arguments[3].i;
    if (!arguments[1].object) {
        exception_throw_plain(thread, KNOWN_NullPointerException);
        return NO_RESULT;
    }
    if (variability < COUNTER_CONSTANT || variability > COUNTER_VARIABLE || units < UNITS_NONE ||
        units > UNITS_HERTZ ||
        (text_size && (units != UNITS_STRING || variability == COUNTER_MONOTONIC || text_size > INT32_MAX))) {
        exception_throw_plain(thread, KNOWN_IllegalArgumentException);
        return NO_RESULT;
    }
    OWNED char *name = java_string_to_utf8(arguments[1].object);
    CounterShape shape = {(CounterUnits)units, (CounterVariability)variability, (uint32_t)text_size};
    void *place = counter_block_add(name, shape, value, value_size);
    if (place)
        return direct_buffer(thread, place, (size_t)text_size ?: sizeof(int64_t));
    exception_throw(thread, KNOWN_IllegalArgumentException, "The counter %s already exists", name);
    return NO_RESULT;
}

static Slot create_long(Thread *thread, Slot *arguments)
{
    return create(thread, arguments, &arguments[4].j, sizeof(int64_t), 0);
}

static Slot create_byte_array(Thread *thread, Slot *arguments)
{
    const Object *bytes = arguments[4].object;
    if (!bytes) {
        exception_throw_plain(thread, KNOWN_NullPointerException);
        return NO_RESULT;
    }
    return create(thread, arguments, ARRAY_ELEMENTS(char, bytes), (size_t)array_length(bytes),
                  (int64_t)(uint32_t)arguments[5].i + 1);
}

/* Where the tools look for VMs, whatever java.io.tmpdir says. A tool that runs in this VM asks just before it
 * lists them, so the refresh makes sure that this VM's own file is there. */
JVM_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env)
{
    counters_refresh();
    JVM_ENTRY(env);
    return JVM_RESULT(java_string_from_utf8(thread, P_tmpdir));
}

/* `user_name` may be null, for any user. */
static Slot map_counters(Thread *thread, Handle user_name, int32_t process, bool writes)
{
    thread_leave_java(thread, THREAD_BLOCKED);
    counters_refresh();
    thread_enter_java(thread);
    if (process == 0 || process == getpid())
        return direct_buffer(thread, counter_block_memory(), COUNTER_BLOCK_SIZE);
    OWNED char *user = handle_get(user_name) ? java_string_to_utf8(handle_get(user_name)) : NULL;
    size_t size;
    void *memory = writes ? NULL : counter_file_map(user, process, &size);
    if (memory)
        return direct_buffer(thread, memory, size);
    exception_throw(thread, KNOWN_IllegalArgumentException,
                    writes ? "Unsupported access mode" : "Process not found");
    return NO_RESULT;
}

static Slot attach_with_mode(Thread *thread, Slot *arguments)
{
    return map_counters(thread, argument_handle(arguments, 1), arguments[2].i, arguments[3].i != 0);
}

static Slot attach(Thread *thread, Slot *arguments)
{
    return map_counters(thread, NULL_HANDLE, arguments[1].i, false);
}

static Slot detach(Thread *thread, Slot *arguments)
{
    const Argument *buffer = ARGUMENTS({.handle = argument_handle(arguments, 1)});
    void *memory = (void *)call_library(thread, UPCALL_DirectByteBuffer_address, buffer).j;
    int32_t size = thread->exception ? 0 : call_library(thread, UPCALL_Buffer_capacity, buffer).i;
    if (!thread->exception && memory != counter_block_memory())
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
         {"createByteArray", NULL, create_byte_array}, {"detach", NULL, detach},
         {"highResCounter", NULL, ticks}, {"highResFrequency", NULL, ticks_per_second});

BUILTINS_IN(RANGE(17, 17), old_attach_builtins, "jdk/internal/perf/Perf",
            {"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", attach_with_mode});

BUILTINS_IN(SINCE(21), attach_builtins, "jdk/internal/perf/Perf", {"attach0", NULL, attach});
