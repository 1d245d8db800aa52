#include "runtime/jdk/boot.h"

#include "base/console.h"
#include "base/fatal.h"
#include "base/flags.h"
#include "base/options.h"
#include "base/os.h"
#include "base/text.h"
#include "runtime/frame/adapter.h"
#include "runtime/frame/backtrace.h"
#include "runtime/frame/fault.h"
#include "runtime/interp/interpreter.h"
#include "runtime/jdk/contract.h"
#include "runtime/jdk/embedder.h"
#include "runtime/jdk/signals.h"
#include "runtime/jdk/system.h"
#include "runtime/jni/agent.h"
#include "runtime/jni/invocation.h"
#include "runtime/link/load.h"
#include "runtime/link/message.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"
#include "runtime/routine/routine.h"
#include "runtime/sync/java_thread.h"
#include "runtime/sync/lock.h"

#include <stdio.h>

static void require_started(const char *failure)
{
    if (failure)
        options_abort_start("%s", failure);
}

void boot_machinery(void)
{
    fault_start();
    signals_prepare();
    require_started(console_start());
    metaspace_start();
    require_started(embedder_start());
    if (flags.PrintCommandLineFlags)
        flags_print_changed(console_stream());
    if (flags.PrintFlagsFinal)
        flags_print_all(console_stream());
    adapter_start();
    routine_start();
    interpreter_start();
    require_started(jni_start());
    require_started(agent_load_all());
}

Thread *boot_main_thread(void)
{
    registry_start();
    lock_start();
    Thread *thread = registry_attach();
    require_started(thread ? NULL : "There is no memory for the main thread's stacks");
    load_start(thread);
    return thread;
}

/* Tells Unsafe about the machine. The class's own initialiser writes only placeholders. */
static bool describe_machine(Thread *thread)
{
    const Class *class = call_load_known_class(thread, KNOWN_UnsafeConstants);
    if (!class)
        return false;
    KNOWN_FIELD(int32_t, class->mirror, UnsafeConstants_ADDRESS_SIZE0) = sizeof(void *);
    KNOWN_FIELD(int32_t, class->mirror, UnsafeConstants_PAGE_SIZE) = OS_PAGE_SIZE;
    KNOWN_FIELD(bool, class->mirror, UnsafeConstants_BIG_ENDIAN) = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    KNOWN_FIELD(bool, class->mirror, UnsafeConstants_UNALIGNED_ACCESS) = true;
    return true;
}

/* Its initialiser, too, writes only a placeholder. */
static bool start_strings(Thread *thread)
{
    const Class *class = call_load_known_class(thread, KNOWN_String);
    if (class && !flags.CompactStrings)
        KNOWN_FIELD(bool, class->mirror, String_COMPACT_STRINGS) = false;
    return class;
}

static bool run_static(Thread *thread, KnownUpcall method)
{
    call_library(thread, method, NULL);
    return !thread->exception;
}

/* From Java 21 reflection runs on method handles, but only once this class's initialiser has said that it
 * may. */
static bool start_method_handles(Thread *thread)
{
    return library_release == 17 || call_load_known_class(thread, KNOWN_MethodHandleNatives);
}

/* Phase 1 gives the library its properties and standard streams. The order of classes is the one in which
 * their initialisers can run: each finds what it needs of the others. */
static bool start_core(Thread *thread)
{
    return start_strings(thread) && call_load_known_class(thread, KNOWN_System) &&
           call_load_known_class(thread, KNOWN_Class) && java_thread_start_main(thread) &&
           call_load_known_class(thread, KNOWN_Module) && describe_machine(thread) &&
           call_load_known_class(thread, KNOWN_Method) && call_load_known_class(thread, KNOWN_Finalizer) &&
           run_static(thread, UPCALL_System_initPhase1) && exception_start(thread) &&
           system_name_vendor(thread) && backtrace_start(thread) && signals_start(thread) &&
           start_method_handles(thread);
}

/* Phase 2 builds the module graph. It reports its own failures. */
static bool start_modules(Thread *thread)
{
    Slot status = call_library(thread, UPCALL_System_initPhase2, ARGUMENTS({.i = false}, {.i = false}));
    if (!thread->exception && status.i != 0)
        fatal_fail_start();
    return !thread->exception;
}

/* Phase 3 installs the security manager and the application's class loader. */
static bool start_application(Thread *thread)
{
    return run_static(thread, UPCALL_System_initPhase3) &&
           (!options.management_agent || run_static(thread, UPCALL_Agent_startAgent));
}

static const char *describe_with_trace(Arena *arena, const Object *exception)
{
    enum : uint32_t { MOST_FRAMES = 64 };
    const char *text = message_exception(arena, exception);
    const Object *backtrace = KNOWN_REF(exception, Throwable_backtrace);
    for (uint32_t i = 0; i < MIN(backtrace_depth(backtrace), MOST_FRAMES); i++) {
        TraceFrame frame = backtrace_frame(backtrace, i);
        text = message_format(arena, "%s\n\tat %s", text, message_frame(arena, frame.method, frame.bci));
    }
    return text;
}

/* The library may be too far from ready to print it, so this reads the fields. */
[[noreturn]] static void report_failure(const Object *exception)
{
    enum { MOST_CAUSES = 16 };
    SCRATCH_ARENA(arena);
    VECTOR(const char *) lines = {0};
    for (const Object *reported = NULL; exception && exception != reported && lines.count < MOST_CAUSES;) {
        VECTOR_PUSH(lines, describe_with_trace(&arena, exception));
        reported = exception;
        exception = KNOWN_REF(exception, Throwable_cause);
    }
    options_abort_start("%s", text_join(lines.at, lines.count, "\nCaused by: "));
}

void boot_core(Thread *thread)
{
    if (!start_core(thread))
        report_failure(thread->exception);
}

void boot_modules(Thread *thread)
{
    if (!start_modules(thread))
        report_failure(thread->exception);
}

void boot_application(Thread *thread)
{
    if (!start_application(thread) || (flags.VerifyClassLibrary && !contract_verify(thread)))
        report_failure(thread->exception);
}
