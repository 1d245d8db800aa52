#include "jit/llvm/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

Library llvm;

typedef enum Presence { OUTSIDE, INSIDE, HALTED } Presence;

static _Atomic Presence presence;
static pthread_t user;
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

[[noreturn]] static void sleep_forever(void)
{
    presence = HALTED;
    for (;;)
        pause();
}

void library_enter(void)
{
    user = pthread_self();
    if (atomic_exchange(&presence, INSIDE) == HALTED)
        sleep_forever();
}

void library_leave(void)
{
    presence = OUTSIDE;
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
    Presence expected = OUTSIDE;
    for (; !atomic_compare_exchange_strong(&presence, &expected, HALTED) && expected != HALTED;
         expected = OUTSIDE) {
        sigaction(SIGUSR2,
                  &(struct sigaction){.sa_sigaction = halt_if_harmless, .sa_flags = SA_SIGINFO | SA_RESTART},
                  NULL);
        pthread_kill(user, SIGUSR2);
        usleep(50);
    }
}
