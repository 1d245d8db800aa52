/* runtime/service/thread_dump.h: every thread's frames and locks, in the text that dump analysers read. */
#pragma once
#include "runtime/thread/thread.h"

#include <stdio.h>

/* With any deadlocks. Listing the synchronizers that each thread owns, as jstack -l does, walks the heap. The
 * world is running again by the time that `out` is written. Never throws. */
void thread_dump_write(Thread *thread, FILE *out, bool lists_synchronizers);

/* What SIGQUIT asks for: the threads and a summary of the heap, on standard output. */
void thread_dump_on_quit(Thread *thread);
