#include "tests/java/support/host.h"

#include <sched.h>
#include <sys/resource.h>

int main(int count, char **words)
{
    JNIEnv *env = create_vm(count, words);
    call_guest(env, "before");
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert(sched_setaffinity(0, sizeof one, &one) == 0);
    assert(setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 1) == 0);
    assert(sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) == 0);
    call_guest(env, "after");
    return (*vm)->DestroyJavaVM(vm);
}
