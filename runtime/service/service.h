/* runtime/service/service.h: what start-up wires in for the tools. */
#pragma once
#include "runtime/thread/thread.h"

/* Before the VM boots, and once it has. Neither throws. */
void service_prepare(void);
void service_start(Thread *thread);

/* For an exit that runs no hooks: removes the files by which tools find this process. */
void service_withdraw(void);
