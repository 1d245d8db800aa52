#include "runtime/service/heap_dump.h"

#include "base/console.h"
#include "base/os.h"
#include "base/release.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/service/heap_records.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OWNER_ONLY = S_IRUSR | S_IWUSR };

PRINTF_LIKE(2, 3) static void report(FILE *out, const char *format, ...)
{
    if (!out)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fflush(out);
}

/* Returns a descriptor, or minus an errno. Opening a pipe waits for its reader. */
static int create_file(HeapDumpRequest request, FILE *out)
{
    report(out, "Dumping heap to %s ...\n", request.path);
    int mode = O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | (request.overwrites ? O_TRUNC : O_EXCL);
    int file = open(request.path, mode, OWNER_ONLY);
    struct stat status;
    if (file < 0) {
        file = -errno;
        report(out, "Unable to create %s: %s\n", request.path, strerror(-file));
    } else if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        fchmod(file, OWNER_ONLY);
    }
    return file;
}

static int finish_file(Hprof *hprof, const char *path, int64_t start, FILE *out)
{
    int error = hprof_close(hprof);
    struct stat status;
    if (error)
        report(out, "Dump file is incomplete: %s\n", strerror(error));
    else
        report(out, "Heap dump file created [%jd bytes in %.3f secs]\n",
               stat(path, &status) == 0 ? (intmax_t)status.st_size : 0,
               (double)(os_monotonic_nanos() - start) / NANOS_PER_SECOND);
    return error;
}

int heap_dump(Thread *thread, HeapDumpRequest request, FILE *out)
{
    int64_t start = os_monotonic_nanos();
    thread_leave_java(thread, THREAD_BLOCKED);
    int file = create_file(request, out);
    thread_enter_java(thread);
    if (file < 0)
        return -file;
    if (request.collects_first)
        heap_collect(&thread->mutator, GC_CAUSE_HEAP_DUMP);
    Hprof hprof = hprof_open(file, request.gzip_level);
    heap_begin_inspection(&thread->mutator);
    heap_records_write(&hprof);
    heap_end_inspection(&thread->mutator);

    thread_leave_java(thread, THREAD_BLOCKED);
    int error = finish_file(&hprof, request.path, start, out);
    thread_enter_java(thread);
    return error;
}

/* What the flags ask for. Each file after the first has its number added. The caller frees the path. */
static HeapDumpRequest next_request(void)
{
    static _Atomic uint32_t count;
    uint32_t number = count++;
    OWNED char *given = (library_release >= 25 ? text_with_process_id : text_copy)(flags.HeapDumpPath ?: "");
    int gzip_level = (int)flags.HeapDumpGzipLevel;
    struct stat status;
    bool is_folder = stat(given, &status) == 0 && S_ISDIR(status.st_mode);
    OWNED char *path = *given && !is_folder
                           ? text_copy(given)
                           : text_format("%s%sjava_pid%d.hprof%s", given, is_folder ? "/" : "", getpid(),
                                         gzip_level ? ".gz" : "");
    return (HeapDumpRequest){.path = number ? text_format("%s.%u", path, number) : text_copy(path),
                             .gzip_level = gzip_level};
}

void heap_dump_for_out_of_memory(Thread *thread)
{
    HeapDumpRequest request = next_request();
    heap_dump(thread, request, console_stream());
    free((char *)request.path);
}

void heap_dump_in_pause(void)
{
    static int64_t count;
    if (flags.FullGCHeapDumpLimit && count >= flags.FullGCHeapDumpLimit)
        return;
    count++;
    int64_t start = os_monotonic_nanos();
    HeapDumpRequest request = next_request();
    int file = create_file(request, console_stream());
    if (file >= 0) {
        Hprof hprof = hprof_open(file, request.gzip_level);
        heap_records_write(&hprof);
        finish_file(&hprof, request.path, start, console_stream());
    }
    free((char *)request.path);
}
