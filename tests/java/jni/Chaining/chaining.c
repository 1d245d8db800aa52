#include <jni.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static sigjmp_buf recovery;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

JNIEXPORT jboolean Java_Chaining_survivesOwnFault(JNIEnv *env, jclass class)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, NULL);
    if (sigsetjmp(recovery, 1))
        return JNI_TRUE;
    *(volatile int *)8 = 1; // NOLINT(clang-analyzer-core.FixedAddressDereference): the fault is the test
    return JNI_FALSE;
}

/* Asks the kernel, since libjsig stands in for sigaction. */
JNIEXPORT jboolean Java_Chaining_isHandlerInstalled(JNIEnv *env, jclass class)
{
    void *action[4];
    syscall(SYS_rt_sigaction, SIGSEGV, NULL, action, sizeof(long));
    return action[0] == (void *)recover;
}
