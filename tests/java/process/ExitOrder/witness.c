#include <jvmti.h>
#include <stdio.h>

static void note_death(jvmtiEnv *tool, JNIEnv *env)
{
    puts("death");
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    jvmtiEnv *tool;
    setvbuf(stdout, NULL, _IOLBF, 0);
    (*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION_1_2);
    (*tool)->SetEventCallbacks(tool, &(jvmtiEventCallbacks){.VMDeath = note_death},
                               sizeof(jvmtiEventCallbacks));
    return (jint)(*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
}

JNIEXPORT void Agent_OnUnload(JavaVM *vm)
{
    puts("unload");
}
