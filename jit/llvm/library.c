#include "jit/llvm/library.h"

#include "base/os.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

Library llvm;

enum { MOST_TRIES = 10000 };

typedef struct User {
    struct User *next;
    pthread_t thread;
    _Atomic bool is_inside;
} User;

static _Atomic(User *) users;
static _Thread_local User self;
static _Atomic bool is_halting;
static struct dl_find_object mapping;

const char *library_load(void)
{
    void *library = dlopen(KILN_LLVM_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return dlerror();
#define X(name)                                                         \
    if (!(llvm.name = (typeof(llvm.name))dlsym(library, "LLVM" #name))) \
        return dlerror();
    LLVM_FUNCTIONS(X)
#undef X
    _dl_find_object((void *)llvm.ContextCreate, &mapping);
    return NULL;
}

static int drop_clean_pages(struct dl_phdr_info *object, size_t, void *)
{
    if (object->dlpi_addr != mapping.dlfo_link_map->l_addr)
        return 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum;
         segment++) {
        uintptr_t start = align_up(object->dlpi_addr + segment->p_vaddr, OS_PAGE_SIZE),
                  end = align_down(object->dlpi_addr + segment->p_vaddr + segment->p_filesz, OS_PAGE_SIZE);
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && start < end)
            madvise((void *)start, end - start, MADV_DONTNEED);
    }
    return 1;
}

void library_drop_pages(void)
{
    if (mapping.dlfo_link_map)
        dl_iterate_phdr(drop_clean_pages, NULL);
}

[[noreturn]] static void sleep_forever(void)
{
    self.is_inside = false;
    for (;;)
        pause();
}

void library_enter(void)
{
    if (!self.thread) {
        self.thread = pthread_self();
        while (!atomic_compare_exchange_weak(&users, &self.next, &self))
            continue;
    }
    self.is_inside = true;
    if (is_halting)
        sleep_forever();
}

void library_leave(void)
{
    self.is_inside = false;
}

/* In LLVM's own code the thread holds no lock of libc's, which exit() would need. */
static void halt_if_harmless(int, siginfo_t *, void *context)
{
    const void *pc = (const void *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    if (pc >= mapping.dlfo_map_start && pc < mapping.dlfo_map_end)
        sleep_forever();
}

/* A compilation cannot be cancelled, and waiting for one would add tens of milliseconds to a run. */
void library_halt(void)
{
    is_halting = true;
    for (const User *user = users; user; user = user->next) {
        /* One that waits for a lock which a halted thread holds will never run again either. */
        for (int tries = 0; user->is_inside && (user == users || tries < MOST_TRIES); tries++) {
            sigaction(
                SIGUSR2,
                &(struct sigaction){.sa_sigaction = halt_if_harmless, .sa_flags = SA_SIGINFO | SA_RESTART},
                NULL);
            pthread_kill(user->thread, SIGUSR2);
            usleep(50);
        }
    }
}
