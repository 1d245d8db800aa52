/* There are three ways out:
 *
 *   Runtime.halt     JVM_Halt: stop_vm, then exit(). System.exit and the shutdown signals come here too, once
 *                    the library has run the shutdown hooks.
 *   DestroyJavaVM    The shutdown hooks, then stop_vm. The process goes on.
 *   exit() in C      The VM is not told, and runs until the process ends: the host's exit handlers may still
 *                    call Java. Kiln only removes the files by which tools find it.
 *
 * Nothing is stopped while code that might need it can still run.
 */
#include "tools/vm_exit.h"

#include "jit/broker/broker.h"
#include "jit/explain/explain.h"
#include "runtime/aot/part.h"
#include "runtime/jdk/signals.h"
#include "runtime/jni/agent.h"
#include "runtime/jni/entry.h"
#include "runtime/jni/invocation.h"
#include "runtime/jvmti/tool.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/recorder/launch_events.h"
#include "runtime/service/service.h"
#include "runtime/sync/lock_log.h"
#include "runtime/thread/safepoint.h"

#include <stdlib.h>
#include <unistd.h>

static void (*exit_process)(int status);
static pid_t vm_process;

/* Of threads that race to end the VM, the first decides the status, and the others never return. The first
 * may come again, if an agent or an exit handler calls Runtime.halt; then this is false. */
static bool claim_exit(Thread *thread)
{
    static _Atomic(Thread *) first;
    Thread *earlier = NULL;
    if (atomic_compare_exchange_strong(&first, &earlier, thread) || earlier == thread)
        return !earlier;
    thread_leave_java(thread, THREAD_BLOCKED);
    for (;;)
        pause();
}

/* `thread` is running, and is in native code afterwards. */
static void stop_vm(Thread *thread, VmEnding how)
{
    if (claim_exit(thread)) {
        /* 1. Agents may run any Java, so the whole VM still works. */
        tool_announce_death(thread);
        agent_unload_all(thread);
        exception_take(thread);

        /* 2. The AOT cache and the reports that flags ask for. */
        aot_finish(thread);
        jit_report(thread);
        explain_stop(thread);
        lock_log_summary();
        service_report();
    }

    /* 3. Tools no longer find the VM, and exit handlers get no JNIEnv. */
    service_withdraw();
    jni_close(thread, how);

    /* 4. No other thread runs Java, which might call into libraries that their exit handlers tear down. */
    safepoint_begin_last(thread);
}

void vm_exit_destroy(Thread *thread)
{
    launch_events_record_shutdown(thread, "No remaining non-daemon Java threads");
    call_library(thread, UPCALL_Shutdown_shutdown, NULL);
    exception_take(thread);
    stop_vm(thread, ENDING_DESTROY);
    signals_give_back();
}

/* The library calls this before the shutdown hooks, which need the whole VM. */
JVM_EXPORT void JVM_BeforeHalt(void)
{
    JVM_ENTRY(jni_env(thread_current()));
    launch_events_record_shutdown(thread, "Shutdown requested from Java");
}

JVM_EXPORT void JVM_Halt(jint status)
{
    Thread *thread = thread_current();
    thread_enter_java(thread);
    stop_vm(thread, ENDING_HALT);
    if (exit_process)
        exit_process(status);
    exit(status);
}

/* A child of fork inherits this handler, and perhaps locks that no thread of its own will release. */
static void withdraw_at_exit(void)
{
    if (getpid() == vm_process && jni_ending() == ENDING_NONE)
        service_withdraw();
}

void vm_exit_prepare(void (*host_exit)(int status))
{
    exit_process = host_exit;
    vm_process = getpid();
    (void)atexit(withdraw_at_exit);
}
