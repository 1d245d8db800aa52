#include "tools/vm.h"

#include "gc/extent.h"
#include "jit/broker/broker.h"
#include "jit/explain/explain.h"
#include "runtime/jdk/boot.h"
#include "runtime/jni/entry.h"
#include "runtime/jni/invocation.h"
#include "runtime/jvmti/tool.h"
#include "runtime/service/flight_commands.h"
#include "runtime/service/service.h"
#include "tools/aot_parts.h"
#include "tools/vm_exit.h"

static JNIEnv *start(void (*host_exit)(int status))
{
    vm_exit_prepare(host_exit);
    service_prepare();
    boot_machinery();
    aot_start(aot_parts);
    tool_end_loading();
    Thread *thread = boot_main_thread();
    service_start_counters();
    boot_core(thread);
    tool_announce_early_start(thread);
    boot_modules(thread);
    tool_announce_start(thread);
    boot_application(thread);
    explain_start();
    jit_start(thread);
    service_start(thread);
    /* Late, since an agent may run long here, or wait for a debugger. */
    tool_announce_init(thread);
    flight_commands_obey_flags(thread);
    thread_leave_java(thread, THREAD_IN_NATIVE);
    return jni_env(thread);
}

static bool is_destroyed(void)
{
    return jni_ending() == ENDING_DESTROY;
}

const Vm vm = {&jni_vm, jni_supports_version, extent_needs_wide_refs, start, is_destroyed};
