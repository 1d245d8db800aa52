#include "runtime/jdk/signals.h"

#include "base/flags.h"
#include "base/os.h"
#include "base/text.h"
#include "runtime/jni/entry.h"
#include "runtime/object/call.h"
#include "runtime/sync/java_thread.h"
#include "runtime/thread/hooks.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

/* How the library names the handler that calls Java, and a refusal. */
#define JAVA_HANDLER ((void *)2)
#define REFUSED ((void *)-1)

static struct sigaction before_java[NSIG];
static bool was_installed[NSIG];
static _Atomic uint32_t pending[NSIG];
static _Atomic uint32_t arrivals; /* the dispatcher's futex */

static void note_arrival(int number)
{
    int saved_errno = errno;
    pending[number]++;
    arrivals++;
    os_futex_wake(&arrivals, 1);
    errno = saved_errno;
}

static void *install(int number, void *handler)
{
    struct sigaction action = {.sa_handler = handler == JAVA_HANDLER ? note_arrival : (sighandler_t)handler,
                               .sa_flags = SA_RESTART};
    struct sigaction old;
    sigfillset(&action.sa_mask);
    /* Java remembers a native handler only by its address. When it puts one back, the flags and mask come
     * from the action that was saved here. */
    if (handler == (void *)before_java[number].sa_handler)
        action = before_java[number];
    if (sigaction(number, &action, &old) != 0)
        return REFUSED;
    was_installed[number] = true;
    if (old.sa_handler == note_arrival)
        return JAVA_HANDLER;
    before_java[number] = old;
    return (void *)old.sa_handler;
}

static bool is_shutdown_signal(int number)
{
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

static sighandler_t handler_of(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 ? action.sa_handler : SIG_ERR;
}

static bool is_ignored(int number)
{
    return handler_of(number) == SIG_IGN;
}

JVM_EXPORT jint JVM_FindSignal(const char *name)
{
    static const struct {
        const char *name;
        int number;
    } aliases[] = {{"CLD", SIGCHLD}, {"IO", SIGIO}, {"IOT", SIGABRT}};
    for (int number = 1; number < NSIG; number++)
        if (sigabbrev_np(number) && text_equals(sigabbrev_np(number), name))
            return number;
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_equals(aliases[i].name, name))
            return aliases[i].number;
    return -1;
}

/* A shutdown signal that the parent ignores, as nohup does, stays ignored. */
JVM_EXPORT void *JVM_RegisterSignal(jint number, void *handler)
{
    if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGBUS || number == SIGQUIT)
        return REFUSED;
    if (is_shutdown_signal(number) && flags.ReduceSignalUsage)
        return REFUSED;
    if (is_shutdown_signal(number) && is_ignored(number))
        return (void *)SIG_IGN;
    return install(number, handler);
}

JVM_EXPORT jboolean JVM_RaiseSignal(jint number)
{
    bool has_no_handler = flags.ReduceSignalUsage ? is_shutdown_signal(number) || number == SIGQUIT
                                                  : is_shutdown_signal(number) && is_ignored(number);
    return !has_no_handler && raise(number) == 0;
}

static void dispatch(Thread *thread, int number)
{
    if (number != SIGQUIT)
        call_library(thread, UPCALL_Signal_dispatch, ARGUMENTS({.i = number}));
    else
        hooks.on_quit_signal(thread);
    if (!thread->exception)
        return;
    OWNED char *name = class_external_name(object_class(thread->exception));
    thread->exception = NULL;
    (void)fprintf(stderr, "Exception %s occurred dispatching signal %d to its handler\n", name, number);
}

/* The parent may have blocked them. Threads that start later inherit this mask. */
static void unblock_own_signals(void)
{
    sigset_t own;
    sigemptyset(&own);
    for (int number = 1; number < NSIG; number++)
        if (number == SIGQUIT || is_shutdown_signal(number))
            sigaddset(&own, number);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
}

static void run_dispatcher(Thread *thread, void *)
{
    unblock_own_signals();
    for (;;) {
        uint32_t seen = arrivals;
        for (int number = 1; number < NSIG; number++)
            for (; pending[number]; pending[number]--)
                dispatch(thread, number);
        thread_leave_java(thread, THREAD_BLOCKED);
        os_futex_wait(&arrivals, seen, OS_FOREVER);
        thread_enter_java(thread);
    }
}

static void do_nothing(int)
{
}

/* A write to a closed socket, or past the file size limit, must fail with an error and not end the process.
 * Nor must SIGUSR2, which supervisors send and HotSpot survives. SIG_IGN would do that too, but child
 * processes would inherit it. */
static void survive_harmless_signals(void)
{
    static const int numbers[] = {SIGPIPE, SIGXFSZ, SIGUSR2};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (handler_of(numbers[i]) == SIG_DFL)
            install(numbers[i], do_nothing);
}

void signals_prepare(void)
{
    survive_harmless_signals();
    if (!flags.ReduceSignalUsage)
        install(SIGQUIT, JAVA_HANDLER);
}

bool signals_start(Thread *thread)
{
    if (flags.ReduceSignalUsage)
        return true;
    unblock_own_signals();
    return java_thread_start_service(thread, "Signal Dispatcher", run_dispatcher);
}

/* SIGQUIT keeps the VM's handler if its earlier action was the default: a tool may be just about to send it,
 * and that action would dump core. */
void signals_give_back(void)
{
    for (int number = 1; number < NSIG; number++)
        if (was_installed[number] && handler_of(number) == note_arrival &&
            (number != SIGQUIT || before_java[number].sa_handler != SIG_DFL))
            sigaction(number, &before_java[number], NULL);
}
