#include "runtime/thread/border.h"

void border_take_settings(Thread *thread)
{
    NativeSettings *settings = &thread->native_settings;
    uint32_t float_mode = machine_float_mode();
    if (float_mode) {
        settings->float_mode = float_mode;
        machine_set_float_mode(0);
    }
    uintptr_t thread_register = machine_thread_register();
    if (thread_register != (uintptr_t)thread) {
        settings->thread_register = thread_register;
        settings->has_thread_register = true;
        machine_set_thread_register((uintptr_t)thread);
    }
}

void border_give_float_mode(Thread *thread)
{
    machine_set_float_mode(thread->native_settings.float_mode);
    thread->native_settings.float_mode = 0;
}

void border_give_thread_register(Thread *thread)
{
    NativeSettings *settings = &thread->native_settings;
    if (settings->has_thread_register)
        machine_set_thread_register(settings->thread_register);
    settings->has_thread_register = false;
}
