#include "tests/java/support/host.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

int JVM_handle_linux_signal(int number, siginfo_t *signal, void *context, int must_handle);

static sigjmp_buf recovery;
static volatile int calls, forwarded;
static char other_stack[1 << 17];

static int is_blocked(int number)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, number);
}

static void handle(int number, void (*handler)(int), int flags)
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void touch_forbidden_page(void)
{
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

static void count_call(int number)
{
    calls++;
}

static void describe(int number)
{
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("own signal blocked %d, SIGUSR1 blocked %d, on the other stack %d\n", is_blocked(number),
           is_blocked(SIGUSR1), stack.ss_flags == SS_ONSTACK);
}

static void test_masks(int count, char **words)
{
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
    struct sigaction action = {.sa_handler = describe};
    sigaddset(&action.sa_mask, SIGUSR1);
    sigaction(SIGSEGV, &action, NULL);
    handle(SIGBUS, describe, SA_NODEFER | SA_ONSTACK);
    call_guest(create_vm(count, words), "meetNull");
    printf("with a mask: ");
    raise(SIGSEGV);
    printf("with SA_NODEFER and SA_ONSTACK: ");
    raise(SIGBUS);
}

static void announce(int number)
{
    assert(calls == 0);
    calls++;
    puts("handled once");
}

static void test_one_shot(int count, char **words)
{
    handle(SIGSEGV, announce, SA_RESETHAND);
    create_vm(count, words);
    touch_forbidden_page();
}

static _Atomic int is_sending = 1;

static void *send_signals(void *target)
{
    static const int numbers[] = {SIGFPE, SIGABRT, SIGTRAP, SIGSEGV};
    for (int i = 0; i < 4; i++) {
        usleep(10000);
        pthread_kill(*(pthread_t *)target, numbers[i]);
    }
    is_sending = 0;
    return NULL;
}

/* They arrive while the thread runs Java. */
static void test_sent(int count, char **words)
{
    handle(SIGFPE, SIG_IGN, 0);
    handle(SIGABRT, count_call, 0);
    handle(SIGTRAP, count_call, 0);
    handle(SIGSEGV, count_call, 0);
    JNIEnv *env = create_vm(count, words);
    pthread_t self = pthread_self(), sender;
    pthread_create(&sender, NULL, send_signals, &self);
    while (is_sending)
        call_guest(env, "makeGarbage");
    pthread_join(sender, NULL);
    sched_yield(); /* a system call delivers whatever is still pending */
    printf("handled %d\n", calls);
}

static void block_everything(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
}

static void *visit(void *unused)
{
    JNIEnv *env;
    block_everything();
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    call_guest(env, "meetNull");
    (*vm)->DetachCurrentThread(vm);
    printf("blocked again after detaching: %d\n", is_blocked(SIGSEGV));
    return NULL;
}

static void test_blocked(int count, char **words)
{
    block_everything();
    create_vm(count, words);
    assert(!is_blocked(SIGSEGV));
    pthread_t visitor;
    pthread_create(&visitor, NULL, visit, NULL);
    pthread_join(visitor, NULL);
}

static void forward(int number, siginfo_t *signal, void *context)
{
    if (!JVM_handle_linux_signal(number, signal, context, 0))
        siglongjmp(recovery, ++calls);
    forwarded = 1;
}

static void test_forwarding(int count, char **words)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = forward, .sa_flags = SA_SIGINFO}, NULL);
    call_guest(create_vm(count, words), "meetNull");
    if (!sigsetjmp(recovery, 1))
        touch_forbidden_page();
    printf("forwarded %d, declined %d\n", forwarded, calls);
}

static void test_waiting(int count, char **words)
{
    JNIEnv *env = create_vm(count, words);
    call_guest(env, "makeGarbage");
    call_guest(env, "countOpenThreads");
}

static void test_borrowed(int count, char **words)
{
    handle(SIGWINCH, describe, SA_NODEFER);
    call_guest(create_vm(count, words), "borrowSignal");
    raise(SIGWINCH);
}

static void test_stray(int count, char **words)
{
    create_vm(count, words);
    raise(SIGUSR2);
}

static void test_profiled(int count, char **words)
{
    handle(SIGPROF, count_call, 0);
    create_vm(count, words);
    raise(SIGPROF);
    printf("handled %d\n", calls);
}

static void test_after_destroy(int count, char **words)
{
    handle(SIGINT, count_call, 0);
    handle(SIGUSR2, count_call, 0);
    call_guest(create_vm(count, words), "meetNull");
    (*vm)->DestroyJavaVM(vm);
    raise(SIGINT);
    raise(SIGUSR2);
    printf("handled %d\n", calls);
    raise(SIGTERM);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(int count, char **words);
    } scenarios[] = {
        {"masks", test_masks},      {"one-shot", test_one_shot}, {"sent", test_sent},
        {"blocked", test_blocked},  {"waiting", test_waiting},   {"forwarding", test_forwarding},
        {"stray", test_stray},      {"borrowed", test_borrowed}, {"after-destroy", test_after_destroy},
        {"profiled", test_profiled}};
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (strcmp(scenarios[i].name, words[1]) == 0)
            scenarios[i].run(count, words);
    return 0;
}
