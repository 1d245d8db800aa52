#include "tests/java/support/host.h"

#include <signal.h>
#include <unistd.h>

static void leave(void)
{
    puts("the abort hook ran");
    fflush(stdout);
    _exit(9);
}

static void crash_with_hook(int count, char **words)
{
    JavaVMOption options[count];
    options[0] = (JavaVMOption){"abort", (void *)leave};
    for (int i = 2; i < count; i++)
        options[i - 1].optionString = words[i];
    void *env;
    JNI_CreateJavaVM(&vm, &env, &(JavaVMInitArgs){JNI_VERSION_10, count - 1, options, JNI_FALSE});
    raise(SIGSEGV);
}

static int quote(FILE *stream, const char *format, va_list arguments)
{
    printf("the VM says: ");
    return vprintf(format, arguments);
}

/* None of these may reach the second attempt. */
static void fail_once(void)
{
    JavaVMOption options[] = {{"vfprintf", (void *)quote},
                              {"-Dleft=over", NULL},
                              {"-Xmx1k", NULL},
                              {"-Xlog:class+load", NULL},
                              {"-Xno-such-option", NULL}};
    void *env;
    printf("refused with %d\n",
           JNI_CreateJavaVM(&vm, &env, &(JavaVMInitArgs){JNI_VERSION_10, 5, options, JNI_FALSE}));
}

int main(int count, char **words)
{
    if (strcmp(words[1], "hook") == 0)
        crash_with_hook(count, words);
    if (strcmp(words[1], "again") == 0)
        fail_once();
    fflush(stdout);
    assert(chdir("/") == 0); /* the library's path may be relative */
    call_guest(create_vm(count, words), "describe");
    return (*vm)->DestroyJavaVM(vm);
}
