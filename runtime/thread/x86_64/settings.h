/* runtime/thread/x86_64/settings.h: what a thread can set in the processor, and Java depends on.
 *
 * The thread register is the base of %gs, where compiled code finds its Thread. The floating-point mode is
 * MXCSR's control bits; Java uses no x87 instruction. See thread/border.h.
 */
#pragma once
#include "runtime/thread/thread.h"

#include <xmmintrin.h>

enum : uint32_t {
    MXCSR_STATUS = 0x3f,
    MXCSR_IEEE = 0x1f80, /* round to nearest, keep subnormals, mask every exception */
};

/* Linux allows RDGSBASE and WRGSBASE from 5.9 on. Before that it takes a system call. */
extern bool machine_has_gs_instructions;

/* Start-up calls it before any other function here. */
void machine_start(void);

uintptr_t machine_ask_thread_register(void);
void machine_set_thread_register(uintptr_t value);

static inline uintptr_t machine_thread_register(void)
{
    if (UNLIKELY(!machine_has_gs_instructions))
        return machine_ask_thread_register();
    uintptr_t value;
    __asm__ volatile("rdgsbase %0" : "=r"(value));
    return value;
}

/* thread_current in one instruction, for C that Java has called with no native code in between. */
static inline Thread *machine_java_thread(void)
{
    return *(Thread *const __seg_gs *)offsetof(Thread, self);
}

/* 0 is the mode that Java requires (JLS 15.4). */
static inline uint32_t machine_float_mode(void)
{
    return (_mm_getcsr() ^ MXCSR_IEEE) & ~MXCSR_STATUS;
}

static inline void machine_set_float_mode(uint32_t mode)
{
    _mm_setcsr((_mm_getcsr() & MXCSR_STATUS) | (mode ^ MXCSR_IEEE));
}

/* One step of a busy wait. */
static inline void machine_pause(void)
{
    __builtin_ia32_pause();
}
