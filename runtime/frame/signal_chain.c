#include "runtime/frame/signal_chain.h"

#include "base/flags.h"
#include "base/text.h"

#include <dlfcn.h>
#include <string.h>

/* The kernel applies these before any handler runs, so the VM's must have them as the displaced one had. */
enum { DELIVERY_FLAGS = SA_ONSTACK | SA_RESTART };

static struct sigaction displaced[NSIG];

/* With libjsig preloaded, it keeps the displaced handlers, and any that a library installs later. */
static struct sigaction *(*libjsig_action)(int number);

static void tell_libjsig(const char *function_name)
{
    void (*function)(void) = dlsym(RTLD_DEFAULT, function_name);
    if (function)
        function();
}

static bool is_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

/* It blocks nothing, so that a displaced handler can be given exactly the mask that it asked for. */
static void install(int number, SignalHandler *handler, int delivery_flags)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_NODEFER | delivery_flags};
    sigaction(number, &action, NULL);
}

const char *signal_chain_install(const int *numbers, size_t count, SignalHandler *handler)
{
    for (const int *number = numbers; number < numbers + count; number++) {
        sigaction(*number, NULL, &displaced[*number]);
        if (is_handler(&displaced[*number]) && !flags.AllowUserSignalHandlers && !flags.UseSignalChaining)
            return text_format("SIG%s has a handler already, which -XX:-UseSignalChaining would lose",
                               sigabbrev_np(*number));
    }
    if (flags.UseSignalChaining)
        libjsig_action = dlsym(RTLD_DEFAULT, "JVM_get_signal_action");
    tell_libjsig("JVM_begin_signal_setting");
    for (const int *number = numbers; number < numbers + count; number++) {
        struct sigaction *earlier = &displaced[*number];
        if (!is_handler(earlier))
            install(*number, handler, DELIVERY_FLAGS);
        else if (!flags.AllowUserSignalHandlers)
            install(*number, handler, earlier->sa_flags & DELIVERY_FLAGS);
        else
            earlier->sa_handler = SIG_DFL; /* it stays in place and calls the VM, which must not call back */
    }
    tell_libjsig("JVM_end_signal_setting");
    return NULL;
}

void signal_chain_install_if_free(int number, SignalHandler *handler)
{
    struct sigaction present;
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
        install(number, handler, DELIVERY_FLAGS);
}

bool signal_chain_has_handler(int number)
{
    struct sigaction present;
    return sigaction(number, NULL, &present) == 0 && is_handler(&present);
}

static void deliver(const struct sigaction *action, int number, siginfo_t *signal, void *context)
{
    sigset_t blocked = action->sa_mask, before;
    if (!(action->sa_flags & SA_NODEFER))
        sigaddset(&blocked, number);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, signal, context);
    else
        action->sa_handler(number);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool signal_chain_pass_on(int number, siginfo_t *signal, void *context)
{
    struct sigaction *kept = (libjsig_action ? libjsig_action(number) : NULL) ?: &displaced[number];
    struct sigaction action = *kept;
    /* A signal that was sent can be ignored, but a fault would only come again. */
    if (!is_handler(&action))
        return action.sa_handler == SIG_IGN && signal->si_code <= 0;
    if (action.sa_flags & SA_RESETHAND)
        kept->sa_handler = SIG_DFL;
    deliver(&action, number, signal, context);
    return true;
}
