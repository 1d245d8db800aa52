#include "runtime/frame/fault.h"

#include "base/options.h"
#include "base/release.h"
#include "runtime/code/code.h"
#include "runtime/frame/context.h"
#include "runtime/frame/crash.h"
#include "runtime/frame/signal_chain.h"
#include "runtime/object/exception.h"
#include "runtime/thread/fault.h"
#include "runtime/thread/safepoint.h"

#include <jni.h>

static bool take_null_check(ucontext_t *context)
{
    const uint8_t *pc = context_pc(context);
    const Code *code = code_at(pc);
    const FaultSite *site = code ? site_table_find_fault(&code->sites, (uint32_t)(pc - code->start)) : NULL;
    if (site)
        context_set_pc(context, code->start + site->handler_offset);
    return site;
}

/* Only an Unsafe access can raise a bus error in compiled code, and it never yields a reference. It has no
 * frame state, so the thread runs on with a meaningless value, and throws at its next poll. */
static bool skip_unsafe_access(ucontext_t *context)
{
    const uint8_t *pc = context_pc(context);
    if (!code_at(pc))
        return false;
    context_set_pc(context, context_instruction_end(pc));
    safepoint_arm_poll(thread_current(), POLL_FAULT);
    return true;
}

static bool is_expected(int number, const siginfo_t *signal, void *context)
{
    bool is_from_instruction = signal->si_code > 0;
    switch (number) {
    case SIGSEGV: return is_from_instruction && take_null_check(context);
    case SIGBUS: return is_from_instruction && (fault_recover(context) || skip_unsafe_access(context));
    case SIGABRT: return crash_is_aborting();
    case SIGPIPE:
    case SIGXFSZ: return true; /* the write fails, and Java throws */
    default: return false;
    }
}

static bool try_to_handle(int number, siginfo_t *signal, void *context)
{
    return is_expected(number, signal, context) || signal_chain_pass_on(number, signal, context);
}

static void handle_fault(int number, siginfo_t *signal, void *context)
{
    if (!try_to_handle(number, signal, context))
        crash_with_signal(signal, context);
}

/* For a host that keeps its own handlers in place, under -XX:+AllowUserSignalHandlers. They call this first,
 * and return at once if it says that the signal is dealt with. */
JNIEXPORT int JVM_handle_linux_signal(int number, siginfo_t *signal, void *context, int must_handle);

int JVM_handle_linux_signal(int number, siginfo_t *signal, void *context, int must_handle)
{
    if (!signal || !context)
        return false;
    if (try_to_handle(number, signal, context))
        return true;
    if (must_handle)
        crash_with_signal(signal, context);
    return false;
}

void fault_throw_internal_error(Thread *thread)
{
    exception_throw(thread, KNOWN_InternalError,
                    library_release < 21
                        ? "a fault occurred in a recent unsafe memory access operation in compiled Java code"
                        : "a fault occurred in an unsafe memory access operation");
}

void fault_start(void)
{
    crash_start();
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    const char *failure = signal_chain_install(faults, COUNT_OF(faults), handle_fault);
    if (failure)
        options_abort_start("%s", failure);
    /* Java has no use for these, but a report is better than none. */
    signal_chain_install_if_free(SIGTRAP, handle_fault);
    signal_chain_install_if_free(SIGABRT, handle_fault);
}
