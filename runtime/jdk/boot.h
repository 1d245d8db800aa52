/* runtime/jdk/boot.h: the VM's start. */
#pragma once
#include "runtime/thread/thread.h"

/* The first starts the VM and the class library on the calling pthread, and returns it as the running main
 * thread. The options are parsed. The second starts the application's class loader and the agents. If the VM
 * cannot start they say why and end the process, as HotSpot does. */
Thread *boot_vm(void);
void boot_application(Thread *thread);
