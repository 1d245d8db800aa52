/* runtime/jdk/signals.h: the signals that Java handles. */
#pragma once
#include "runtime/thread/thread.h"

/* Starts the Signal Dispatcher and takes SIGQUIT, unless -Xrs. System.initPhase1 has run. */
bool signals_start(Thread *thread);

/* What the Signal Dispatcher does on SIGQUIT. */
extern void (*signals_on_quit)(Thread *thread);
