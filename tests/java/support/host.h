/* For C programs that embed the VM. Their arguments are a scenario and then the VM's options. */
#pragma once
#include <assert.h>
#include <jni.h>
#include <stdio.h>
#include <string.h>

static JavaVM *vm;

static inline JNIEnv *create_vm(int count, char **words)
{
    JavaVMOption options[count];
    for (int i = 2; i < count; i++)
        options[i - 2].optionString = words[i];
    JNIEnv *env;
    setvbuf(stdout, NULL, _IOLBF, 0);
    JavaVMInitArgs arguments = {JNI_VERSION_10, count - 2, options, JNI_FALSE};
    assert(JNI_CreateJavaVM(&vm, (void **)&env, &arguments) == JNI_OK);
    return env;
}

/* Calls `static void name()` of the class Guest, which must not throw. */
static inline void call_guest(JNIEnv *env, const char *name)
{
    static jclass _Atomic guest; /* FindClass would not see it from beneath a native method of the JDK's */
    if (!guest)
        guest = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "Guest"));
    (*env)->CallStaticVoidMethod(env, guest, (*env)->GetStaticMethodID(env, guest, name, "()V"));
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionDescribe(env);
        (*env)->FatalError(env, name);
    }
}
