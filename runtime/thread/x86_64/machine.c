#include "runtime/thread/machine.h"

#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

bool machine_has_gs_instructions;

void machine_start(void)
{
    machine_has_gs_instructions = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE;
}

uintptr_t machine_ask_thread_register(void)
{
    uintptr_t value = 0;
    REQUIRE(syscall(SYS_arch_prctl, ARCH_GET_GS, &value) == 0);
    return value;
}

void machine_set_thread_register(uintptr_t value)
{
    if (machine_has_gs_instructions)
        __asm__ volatile("wrgsbase %0" : : "r"(value) : "memory");
    else
        REQUIRE(syscall(SYS_arch_prctl, ARCH_SET_GS, value) == 0);
}

void machine_resume_at(void *context, void *const *buffer)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RBP] = (greg_t)buffer[0];
    registers[REG_RIP] = (greg_t)buffer[1];
    registers[REG_RSP] = (greg_t)buffer[2];
}
