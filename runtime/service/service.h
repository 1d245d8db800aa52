/* runtime/service/service.h: what start-up wires in for the tools. */
#pragma once
#include "runtime/thread/thread.h"

/* Before the VM boots; once the library has, so that the counter file is made while the application's loader
 * and the agents start; and at the end, by when tools can find the process. None throws. */
void service_prepare(void);
void service_start_counters(void);
void service_start(Thread *thread);

/* What the flags ask to be saved as the VM ends. */
void service_report(void);

/* For the VM's end, on any thread: removes the files by which tools find this process. */
void service_withdraw(void);
