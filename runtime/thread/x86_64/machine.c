#include "runtime/thread/machine.h"

#include <asm/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

void machine_set_thread(Thread *thread)
{
    REQUIRE(syscall(SYS_arch_prctl, ARCH_SET_GS, thread) == 0);
}

void machine_resume_at(void *context, void *const *buffer)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RBP] = (greg_t)buffer[0];
    registers[REG_RIP] = (greg_t)buffer[1];
    registers[REG_RSP] = (greg_t)buffer[2];
}
