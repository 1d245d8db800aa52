/* runtime/frame/signal_chain.h: sharing the signals of faults with the handlers of other code.
 *
 * The VM's handler must come first, since compiled code faults on purpose. The handler that it displaced, or
 * one that the JDK's libjsig kept from displacing it, gets whatever is not the VM's.
 */
#pragma once
#include "base/basics.h"

#include <signal.h>

typedef void SignalHandler(int number, siginfo_t *signal, void *context);

/* Installs `handler` for each signal, as the flags allow. Returns NULL, or why the VM cannot start. */
const char *signal_chain_install(const int *numbers, size_t count, SignalHandler *handler);

/* Installs `handler` only if the signal has its default action, and lets later handlers replace it. */
void signal_chain_install_if_free(int number, SignalHandler *handler);

/* Whether a function of anyone's handles the signal now. */
bool signal_chain_has_handler(int number);

/* From a handler. Does what Linux would have done with the signal if the VM had installed no handler. False,
 * with nothing done, if that is to end the process. */
bool signal_chain_pass_on(int number, siginfo_t *signal, void *context);
