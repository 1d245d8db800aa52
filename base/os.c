#include "base/os.h"

#include "base/cgroup.h"
#include "base/flags.h"
#include "base/os_thread.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { RESERVED = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

static void *reserve_at(void *address, size_t size)
{
    void *memory = mmap(address, size, PROT_NONE, RESERVED | MAP_FIXED_NOREPLACE, -1, 0);
    /* Kernels before 4.17, and Valgrind, take the address as a hint. */
    if (memory != address && memory != MAP_FAILED)
        os_release(memory, size);
    return memory == address ? memory : NULL;
}

void *os_reserve(void *address, size_t size, size_t alignment)
{
    size = align_up(size, OS_PAGE_SIZE);
    if (address)
        return reserve_at(address, size);
    size_t slack = alignment > OS_PAGE_SIZE ? alignment - OS_PAGE_SIZE : 0;
    char *memory =
        size > SIZE_MAX - slack ? MAP_FAILED : mmap(NULL, size + slack, PROT_NONE, RESERVED, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    size_t head = slack ? align_up((uintptr_t)memory, alignment) - (uintptr_t)memory : 0;
    os_release(memory, head);
    os_release(memory + head + size, slack - head);
    return memory + head;
}

void *os_reserve_zeros(void *address, size_t size)
{
    void *memory = os_reserve(address, size, OS_PAGE_SIZE);
    return memory && mprotect(memory, size, PROT_READ) == 0 ? memory : NULL;
}

void os_release(void *address, size_t size)
{
    if (size)
        REQUIRE(munmap(address, size) == 0);
}

bool os_commit(void *address, size_t size)
{
    return mprotect(address, size, PROT_READ | PROT_WRITE) == 0;
}

bool os_commit_executable(void *address, size_t size)
{
    // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): new code shares pages with code that is running.
    return mprotect(address, size, PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
}

bool os_uncommit(void *address, size_t size)
{
    return mmap(address, size, PROT_NONE, RESERVED | MAP_FIXED, -1, 0) != MAP_FAILED;
}

size_t os_resident_size(const void *address, size_t size)
{
    unsigned char pages[4 * KB];
    size_t count = 0;
    uintptr_t end = align_up((uintptr_t)address + size, OS_PAGE_SIZE);
    for (uintptr_t at = align_down((uintptr_t)address, OS_PAGE_SIZE); at < end;) {
        size_t length = MIN(end - at, sizeof pages * OS_PAGE_SIZE);
        if (mincore((void *)at, length, pages) == 0)
            for (size_t i = 0; i < length / OS_PAGE_SIZE; i++)
                count += pages[i] & 1;
        at += length;
    }
    return count * OS_PAGE_SIZE;
}

void os_discard(void *address, size_t size)
{
    /* Locked memory (mlockall) refuses. */
    if (madvise(address, size, MADV_DONTNEED) != 0)
        memset(address, 0, size);
}

void os_populate(void *address, size_t size)
{
    (void)madvise(address, size, MADV_POPULATE_WRITE);
}

/* Each page gets a write that changes nothing. */
__attribute__((disable_sanitizer_instrumentation)) void os_touch(void *address, size_t size)
{
    for (char *page = address; page < (char *)address + size; page += OS_PAGE_SIZE)
        __sync_val_compare_and_swap(page, 0, 0);
}

/* The kernel copies the mask in before it looks at the operation, which is none that exists. Unlike the calls
 * that are meant for reading memory, no sandbox forbids this one. */
bool os_is_readable(const void *address)
{
    return address &&
           (syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) == 0 || errno != EFAULT);
}

void os_prefer_huge_pages(void *address, size_t size)
{
    (void)madvise(address, size, MADV_HUGEPAGE);
}

void os_prefer_small_pages(void *address, size_t size)
{
    (void)madvise(address, size, MADV_NOHUGEPAGE);
}

void os_make_huge_pages(void *address, size_t size)
{
    enum { COLLAPSE = 25 }; /* MADV_COLLAPSE of Linux 6.1, which older headers lack */
    os_prefer_huge_pages(address, size);
    (void)madvise(address, size, COLLAPSE);
}

static int64_t clock_nanos(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

int64_t os_monotonic_nanos(void)
{
    return clock_nanos(CLOCK_MONOTONIC);
}

int64_t os_thread_cpu_nanos(void)
{
    return clock_nanos(CLOCK_THREAD_CPUTIME_ID);
}

int64_t os_process_cpu_nanos(void)
{
    return clock_nanos(CLOCK_PROCESS_CPUTIME_ID);
}

int64_t os_wall_nanos(void)
{
    return clock_nanos(CLOCK_REALTIME);
}

static int64_t load_time;

__attribute__((constructor)) static void note_load_time(void)
{
    load_time = os_monotonic_nanos();
}

int64_t os_load_nanos(void)
{
    return load_time;
}

int64_t os_uptime_nanos(void)
{
    return os_monotonic_nanos() - load_time;
}

/* How long a count of processors is believed. Reading a container's files takes tens of microseconds, and
 * programs ask in their inner loops. A longer time would be slower to notice a changed limit. Chosen, not
 * measured. */
#define RECOUNT_NANOS (20 * NANOS_PER_MILLI)

static struct {
    pthread_mutex_t lock;
    Cgroups groups;
    size_t memory;
    _Atomic int processors;
    _Atomic int64_t recount_at;
} machine = {.lock = PTHREAD_MUTEX_INITIALIZER, .groups.root = ""};

int os_processor_count(void)
{
    if (flags.ActiveProcessorCount > 0)
        return (int)flags.ActiveProcessorCount;
    int64_t now = os_monotonic_nanos();
    if (now < machine.recount_at)
        return machine.processors;
    pthread_mutex_lock(&machine.lock);
    if (now >= machine.recount_at) {
        int quota = flags.UseContainerSupport ? cgroup_processor_limit(&machine.groups) : INT_MAX;
        machine.processors = MIN(os_thread_allowed_processors(), quota);
        machine.recount_at = now + RECOUNT_NANOS;
    }
    pthread_mutex_unlock(&machine.lock);
    return machine.processors;
}

static size_t physical_memory_size(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) * OS_PAGE_SIZE;
}

size_t os_memory_size(void)
{
    pthread_mutex_lock(&machine.lock);
    if (!machine.memory)
        machine.memory = MIN(physical_memory_size(),
                             flags.UseContainerSupport ? cgroup_memory_limit(&machine.groups) : SIZE_MAX);
    pthread_mutex_unlock(&machine.lock);
    return machine.memory;
}

bool os_is_containerized(void)
{
    if (!flags.UseContainerSupport)
        return false;
    pthread_mutex_lock(&machine.lock);
    bool is_confined = cgroup_is_read_only(&machine.groups) ||
                       cgroup_memory_limit(&machine.groups) < physical_memory_size() ||
                       cgroup_processor_limit(&machine.groups) < os_thread_allowed_processors();
    pthread_mutex_unlock(&machine.lock);
    return is_confined;
}

void os_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t nanos)
{
    struct timespec timeout = {nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, nanos == OS_FOREVER ? NULL : &timeout, NULL, 0);
}

void os_futex_wake(_Atomic uint32_t *word, int count)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count, NULL, NULL, 0);
}
