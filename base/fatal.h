/* base/fatal.h: who hears of it when the VM cannot go on. FATAL itself is in base/basics.h. */
#pragma once

/* Reports a FATAL and ends the process. While it is NULL, FATAL prints its message and aborts. */
extern void (*fatal_reporter)(const char *message);

/* The `abort` hook of a program that embeds the VM, or NULL. It is called last, just before a crash or a
 * failed start ends the process, and need not return. */
extern void (*fatal_abort_hook)(void);

/* Removes the files by which tools find the process, or is NULL. It does not use the C heap. */
extern void (*fatal_remove_files)(void);

/* Ends the process with status 1, for a caller that has said why the VM cannot start. */
[[noreturn]] void fatal_fail_start(void);
