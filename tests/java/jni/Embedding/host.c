#include <assert.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, VISITS = 10, CALLS = 1000 };

static JavaVM *vm;

static void call(JNIEnv *env, const char *name, const char *descriptor, jobject argument)
{
    jclass class = (*env)->FindClass(env, "Embedded");
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, name, descriptor),
                                 argument);
}

/* The results are never deleted, so the heap runs out unless detaching lets go of them. */
static void visit(int as_daemon)
{
    JNIEnv *env, *again;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "visitor", NULL};
    assert((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_EDETACHED);
    assert((as_daemon ? (*vm)->AttachCurrentThreadAsDaemon
                      : (*vm)->AttachCurrentThread)(vm, (void **)&env, &arguments) == JNI_OK);
    assert((*vm)->AttachCurrentThread(vm, (void **)&again, NULL) == JNI_OK && again == env);
    call(env, "arrive", "(Ljava/lang/String;)V", (*env)->NewStringUTF(env, arguments.name));
    jclass class = (*env)->FindClass(env, "Embedded");
    jmethodID work = (*env)->GetStaticMethodID(env, class, "work", "()Ljava/lang/Object;");
    for (int i = 0; i < CALLS; i++)
        assert((*env)->CallStaticObjectMethod(env, class, work));
    (*env)->MonitorEnter(env, class); /* detaching gives it up */
    (*env)->PushLocalFrame(env, 1);
    assert((*vm)->DetachCurrentThread(vm) == JNI_OK);
}

static void *run_visitor(void *unused)
{
    for (int i = 0; i < VISITS; i++)
        visit(i % 2);
    return NULL;
}

int main(int count, char **words)
{
    JavaVMOption options[count];
    for (int i = 1; i < count; i++)
        options[i - 1].optionString = words[i];
    JavaVMInitArgs arguments = {JNI_VERSION_10, count - 1, options, JNI_FALSE};
    JNIEnv *env;
    JavaVM *other;
    void *unused;
    jsize vm_count;
    assert(JNI_GetCreatedJavaVMs(&other, 1, &vm_count) == JNI_OK && vm_count == 0);
    assert(JNI_CreateJavaVM(&vm, (void **)&env, &arguments) == JNI_OK);
    assert(JNI_CreateJavaVM(&other, &unused, &arguments) == JNI_EEXIST);
    assert((*env)->GetJavaVM(env, &other) == JNI_OK && other == vm);
    assert((*vm)->GetEnv(vm, &unused, 0x00630000) == JNI_EVERSION);

    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert(pthread_create(&threads[i], NULL, run_visitor, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    call(env, "fail", "()V", NULL);
    (*env)->ExceptionDescribe(env);
    call(env, "finish", "()V", NULL);
    assert((*vm)->DetachCurrentThread(vm) == JNI_OK);
    assert((*vm)->DestroyJavaVM(vm) == JNI_OK);
    assert(JNI_GetCreatedJavaVMs(&other, 1, &vm_count) == JNI_OK && vm_count == 0);
    printf("destroyed; attaching gives %d\n", (*vm)->AttachCurrentThread(vm, &unused, NULL));
    return 0;
}
