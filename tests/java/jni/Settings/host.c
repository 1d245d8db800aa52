#undef NDEBUG
#include "settings.h"

#include <assert.h>
#include <jni.h>

int main(int count, char **words)
{
    JavaVMOption options[count];
    for (int i = 1; i < count; i++)
        options[i - 1] = (JavaVMOption){.optionString = words[i]};
    JavaVM *vm;
    JNIEnv *env;
    unsigned mode = (UPWARD | FLUSHING) & (TRAPPING | ~IEEE);
    set_settings(mode, 0x1000);
    JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = count - 1, .options = options};
    assert(JNI_CreateJavaVM(&vm, (void **)&env, &arguments) == JNI_OK);
    assert(has_settings(mode, 0x1000));

    /* These collections run in the host's mode. */
    for (int i = 0; i < 2000; i++)
        (*env)->DeleteLocalRef(env, (*env)->NewByteArray(env, 100000));

    jclass class = (*env)->FindClass(env, "Settings");
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "run", "()V"));
    (*env)->ExceptionDescribe(env);
    assert(has_settings(mode, 0x5000));
    return (*vm)->DestroyJavaVM(vm);
}
