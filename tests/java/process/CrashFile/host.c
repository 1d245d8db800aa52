#include "tests/java/support/host.h"

#include <stdlib.h>
#include <sys/mman.h>

static void store_wildly(JNIEnv *env, jclass class)
{
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

/* glibc aborts with its heap locked, so any later malloc on this thread waits for ever. */
static void free_twice(JNIEnv *env, jclass class)
{
    void *volatile block = malloc(50000), *volatile neighbour = malloc(50000);
    free(block);
    free(block); // NOLINT(clang-analyzer-unix.Malloc): the fault is the test
    free(neighbour);
}

int main(int count, char **words)
{
    JNIEnv *env = create_vm(count, words);
    JNINativeMethod fail = {"fail", "()V", strcmp(words[1], "wild") == 0 ? store_wildly : free_twice};
    (*env)->RegisterNatives(env, (*env)->FindClass(env, "Guest"), &fail, 1);
    call_guest(env, "main");
    return 0;
}
