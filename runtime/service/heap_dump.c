#include "runtime/service/heap_dump.h"

#include "base/os.h"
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
static int create_file(Thread *thread, HeapDumpRequest request)
{
    thread_leave_java(thread, THREAD_BLOCKED);
    int mode = O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC | (request.overwrites ? O_TRUNC : O_EXCL);
    int file = open(request.path, mode, OWNER_ONLY);
    struct stat status;
    if (file < 0)
        file = -errno;
    else if (fstat(file, &status) == 0 && S_ISREG(status.st_mode))
        fchmod(file, OWNER_ONLY);
    thread_enter_java(thread);
    return file;
}

int heap_dump(Thread *thread, HeapDumpRequest request, FILE *out)
{
    int64_t start = os_monotonic_nanos();
    report(out, "Dumping heap to %s ...\n", request.path);
    int file = create_file(thread, request);
    if (file < 0) {
        report(out, "Unable to create %s: %s\n", request.path, strerror(-file));
        return -file;
    }
    if (request.collects_first)
        heap_collect(&thread->mutator, GC_CAUSE_HEAP_DUMP);
    Hprof hprof = hprof_open(file, request.gzip_level);
    heap_begin_inspection(&thread->mutator);
    heap_records_write(&hprof);
    heap_end_inspection(&thread->mutator);

    thread_leave_java(thread, THREAD_BLOCKED);
    int error = hprof_close(&hprof);
    struct stat status;
    if (error)
        report(out, "Dump file is incomplete: %s\n", strerror(error));
    else
        report(out, "Heap dump file created [%jd bytes in %.3f secs]\n",
               stat(request.path, &status) == 0 ? (intmax_t)status.st_size : 0,
               (double)(os_monotonic_nanos() - start) / NANOS_PER_SECOND);
    thread_enter_java(thread);
    return error;
}

void heap_dump_for_out_of_memory(Thread *thread)
{
    const char *given = flags.HeapDumpPath ?: "";
    int gzip_level = (int)flags.HeapDumpGzipLevel;
    struct stat status;
    bool is_folder = stat(given, &status) == 0 && S_ISDIR(status.st_mode);
    OWNED char *path = *given && !is_folder
                           ? text_copy(given)
                           : format_text("%s%sjava_pid%d.hprof%s", given, is_folder ? "/" : "", getpid(),
                                         gzip_level ? ".gz" : "");
    heap_dump(thread, (HeapDumpRequest){.path = path, .gzip_level = gzip_level}, stdout);
}
