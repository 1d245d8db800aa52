/* runtime/link/remembered_error.h: a LinkageError that a failed resolution must throw again (JVMS 5.4.3).
 *
 * Only its class, message and cause are kept. The error itself would keep alive every class in its
 * backtrace, and so the loader of whichever program happened to meet it first.
 */
#pragma once
#include "runtime/thread/thread.h"

typedef struct RememberedError RememberedError;

/* Never reaches a safepoint. */
RememberedError *remembered_error_new(Metaspace *space, const Object *error);

void remembered_error_throw(Thread *thread, const RememberedError *remembered);
