/* runtime/thread/border.h: the processor's settings, at the border between Java and other people's native
 * code.
 *
 * Java needs IEEE arithmetic, and its Thread in the thread register. Native code may change either, and may
 * expect to find its change again after Java has run. So each side has its own settings, and those of native
 * code wait in Thread.native_settings while Java runs. A thread whose native code changes nothing only ever
 * reads them.
 *
 * Reading the floating-point mode takes some 20 cycles on AMD's processors, more than most JNI functions. So
 * the VM's own C runs in either side's settings, and they change only where Java's frames begin or resume.
 *
 * The thread is the current one, and is running. Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "runtime/thread/machine.h"

/* The slow paths of the functions below. The first saves native code's settings and puts Java's in their
 * place. The other two each put one of native code's back. */
void border_take_settings(Thread *thread);
void border_give_float_mode(Thread *thread);
void border_give_thread_register(Thread *thread);

/* Around a call of native code that may return to Java's frames. The JDK's own must not get another library's
 * floating-point mode, since StrictMath is among it. */
static inline void border_before_native(Thread *thread, bool is_jdk_code)
{
    if (UNLIKELY(thread->native_settings.float_mode) && !is_jdk_code)
        border_give_float_mode(thread);
    if (UNLIKELY(thread->native_settings.has_thread_register))
        border_give_thread_register(thread);
}

static inline void border_after_native(Thread *thread)
{
    if (UNLIKELY(machine_float_mode() || machine_thread_register() != (uintptr_t)thread))
        border_take_settings(thread);
}

/* What border_after_java restores: the processor's settings as the caller had them, and the floating-point
 * mode that was saved for an outer native frame. */
typedef struct CallerSettings {
    uint32_t float_mode, waiting_float_mode;
    bool has_thread_register;
} CallerSettings;

/* Around a call of Java from C, which native code may have called. As on HotSpot, the native methods within
 * start from Java's floating-point mode, and what they make of it ends with the call. The calls are counted,
 * because a continuation cannot be frozen with the caller's C frames among its own. */
static inline CallerSettings border_before_java(Thread *thread)
{
    CallerSettings caller = {.float_mode = machine_float_mode(),
                             .waiting_float_mode = thread->native_settings.float_mode,
                             .has_thread_register = machine_thread_register() != (uintptr_t)thread};
    if (UNLIKELY(caller.float_mode || caller.has_thread_register))
        border_take_settings(thread);
    thread->native_settings.float_mode = 0;
    thread->calls_from_c++;
    return caller;
}

static inline void border_after_java(Thread *thread, CallerSettings caller)
{
    thread->calls_from_c--;
    thread->native_settings.float_mode = caller.waiting_float_mode;
    if (UNLIKELY(caller.float_mode))
        machine_set_float_mode(caller.float_mode);
    if (UNLIKELY(caller.has_thread_register))
        border_give_thread_register(thread);
}
