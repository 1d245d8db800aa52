/* runtime/service/attach_operations.h: what jcmd, jstack, jmap, jinfo and the attach API ask for. */
#pragma once
#include "runtime/service/attach_request.h"
#include "runtime/thread/thread.h"

#include <stdio.h>

/* `out` is in memory. On failure it ends with the reason. Never throws. */
bool attach_operation_run(Thread *thread, const AttachRequest *request, FILE *out);
