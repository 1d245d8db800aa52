/* runtime/service/attach.h: the socket /tmp/.java_pid<pid>, through which tools reach the VM.
 *
 * There is none until a tool asks, by making a file and sending SIGQUIT. It answers only root, and
 * clients with the VM's own user and group.
 */
#pragma once
#include "runtime/thread/thread.h"

/* Whether a tool's file is there, so that this SIGQUIT does not ask for a thread dump. */
bool attach_is_requested(void);

/* Starts the Attach Listener, unless it runs and still has its socket. Says on stderr if it cannot; never
 * throws. */
void attach_listen(Thread *thread);

/* Also removes one that an earlier process of this id left. Any thread may call. */
void attach_remove_socket(void);
