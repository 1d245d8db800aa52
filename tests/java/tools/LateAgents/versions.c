/* An agent that prints which versions of JVMTI it can have. */
#include <jvmti.h>
#include <stdio.h>

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    static const int majors[] = {11, 17, 21, 25, 26};
    printf("%s:", options);
    for (size_t i = 0; i < sizeof majors / sizeof *majors; i++) {
        jvmtiEnv *env;
        jint version = 0;
        jint wanted = JVMTI_VERSION_INTERFACE_JVMTI | majors[i] << JVMTI_VERSION_SHIFT_MAJOR;
        if ((*vm)->GetEnv(vm, (void **)&env, wanted) == JNI_OK)
            (*env)->GetVersionNumber(env, &version);
        printf(" %d gives %#x", majors[i], (unsigned)version);
    }
    printf("\n");
    fflush(stdout);
    return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    return Agent_OnAttach(vm, options, reserved);
}
