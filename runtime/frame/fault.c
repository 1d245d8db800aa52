#include "runtime/frame/fault.h"

#include "runtime/code/code.h"
#include "runtime/frame/crash.h"
#include "runtime/frame/x86_64/context.h"
#include "runtime/object/exception.h"
#include "runtime/thread/fault.h"
#include "runtime/thread/safepoint.h"
#include "runtime/thread/upcalls.h"

#include <dlfcn.h>

_Thread_local Method *fault_compiling;

/* Those of a program that embeds the VM. */
static struct sigaction earlier_actions[NSIG];

/* With the JDK's libjsig preloaded, a handler that a library installs later is only recorded, and found here.
 */
static const struct sigaction *(*chained_action)(int number);

static void tell_libjsig(const char *function_name)
{
    void (*function)(void) = dlsym(RTLD_DEFAULT, function_name);
    if (function)
        function();
}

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
    poll_arm(thread_current(), POLL_FAULT);
    return true;
}

static bool pass_on(int number, siginfo_t *signal, void *context)
{
    const struct sigaction *earlier =
        (chained_action ? chained_action(number) : NULL) ?: &earlier_actions[number];
    const Thread *thread = thread_current();
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN ||
        (thread && thread->state == THREAD_RUNNING))
        return false;
    if (earlier->sa_flags & SA_SIGINFO)
        earlier->sa_sigaction(number, signal, context);
    else
        earlier->sa_handler(number);
    return true;
}

static void handle_fault(int number, siginfo_t *signal, void *context)
{
    bool is_from_instruction = signal->si_code > 0;
    if (is_from_instruction && number == SIGSEGV && take_null_check(context))
        return;
    if (is_from_instruction && number == SIGBUS && (fault_recover(context) || skip_unsafe_access(context)))
        return;
    if (!pass_on(number, signal, context))
        crash_report(signal, context);
}

static void throw_memory_fault(Thread *thread)
{
    throw_new(thread, KNOWN_InternalError,
              "a fault occurred in a recent unsafe memory access operation in compiled Java code");
}

void fault_start(void)
{
    crash_start();
    upcalls.throw_memory_fault = throw_memory_fault;
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_sigaction = handle_fault,
                               .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    chained_action = dlsym(RTLD_DEFAULT, "JVM_get_signal_action");
    tell_libjsig("JVM_begin_signal_setting");
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &action, &earlier_actions[faults[i]]);
    tell_libjsig("JVM_end_signal_setting");
}
