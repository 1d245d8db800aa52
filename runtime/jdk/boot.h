/* runtime/jdk/boot.h: the VM's start and end. */
#pragma once
#include "runtime/thread/thread.h"

/* The first starts the VM and the class library on the calling pthread, and returns it as the running main
 * thread. The options are parsed. The second starts the application's class loader and the agents. If the VM
 * cannot start they say why and end the process, as HotSpot does. */
Thread *boot_vm(void);
void boot_application(Thread *thread);

/* Has `hook` run once as the VM ends, after the program's shutdown hooks, on a running thread. The last added
 * runs first. Once all have run, no other thread runs Java again. For start-up only. */
void boot_at_exit(void (*hook)(Thread *thread));

/* Ends the process from a running thread, as Runtime.halt does. */
[[noreturn]] void boot_halt(Thread *thread, int status);

/* What a program that embeds the VM wants called in place of exit(); may be NULL. */
extern void (*boot_exit_hook)(int status);
