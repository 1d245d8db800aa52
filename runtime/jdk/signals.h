/* runtime/jdk/signals.h: the signals that Java handles. */
#pragma once
#include "runtime/thread/thread.h"

/* Takes SIGQUIT, unless -Xrs, so that one that comes early waits for the Signal Dispatcher. */
void signals_prepare(void);

/* Starts the Signal Dispatcher, unless -Xrs. System.initPhase1 has run. */
bool signals_start(Thread *thread);

/* For a host that outlives the VM: each signal that Java handled gets back the action that it had before. */
void signals_give_back(void);
