#include "runtime/thread/process_fence.h"

#include "base/os.h"

#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Once a process has a second thread, registering waits milliseconds for a kernel grace period. The launcher
 * loads this library before it starts one, so registering in a constructor avoids the wait. */
__attribute__((constructor)) static void register_for_membarrier(void)
{
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
}

/* For kernels before 4.14, and sandboxes that refuse membarrier. Taking write access from a resident page
 * interrupts each processor that runs this process, to flush its translations. */
static void fence_by_page_protection(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static _Atomic int *page;
    pthread_mutex_lock(&lock);
    if (!page)
        page = os_reserve(NULL, OS_PAGE_SIZE, OS_PAGE_SIZE);
    REQUIRE(page && os_commit((void *)page, OS_PAGE_SIZE));
    ++*page;
    REQUIRE(mprotect((void *)page, OS_PAGE_SIZE, PROT_NONE) == 0);
    pthread_mutex_unlock(&lock);
}

void process_fence(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
        fence_by_page_protection();
}
