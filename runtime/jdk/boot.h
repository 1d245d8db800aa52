/* runtime/jdk/boot.h: the VM's start. */
#pragma once
#include "runtime/thread/thread.h"

/* The first starts the heap and all else that needs no Java, on the calling pthread, and returns that as the
 * running main thread. The options are parsed. The second starts the class library and the agents. If the VM
 * cannot start they say why and end the process, as HotSpot does. */
Thread *boot_machinery(void);
void boot_library(Thread *thread);
