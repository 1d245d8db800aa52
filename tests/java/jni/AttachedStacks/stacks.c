#include <jni.h>
#include <pthread.h>

static JavaVM *vm;
static jclass visitor;
static jint depth, answer;

static void *visit(void *unused)
{
    JNIEnv *env;
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, NULL) == JNI_OK)
        answer = (*env)->CallStaticIntMethod(env, visitor,
                                             (*env)->GetStaticMethodID(env, visitor, "visit", "(I)I"), depth);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

JNIEXPORT jint Java_AttachedStacks_onStack(JNIEnv *env, jclass class, jint kilobytes, jint wanted_depth)
{
    (*env)->GetJavaVM(env, &vm);
    visitor = (*env)->NewGlobalRef(env, class);
    depth = wanted_depth;
    answer = -2;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kilobytes * 1024L);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, visit, NULL) == 0)
        pthread_join(thread, NULL);
    return answer;
}
