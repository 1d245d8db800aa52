#include "runtime/thread/fault.h"

#include "runtime/thread/machine.h"

bool fault_recover(void *context)
{
    const Thread *thread = thread_current();
    if (!thread || !thread->fault_recovery)
        return false;
    machine_resume_at(context, thread->fault_recovery);
    return true;
}
