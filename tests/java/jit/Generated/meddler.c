/* Does all the time what a debugger does now and then, in ways that must not change a program's results. */
#include <jvmti.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEEPEST = 8, MOST_SLOTS = 24 };

static jvmtiEnv *tool;
static long locals_rewritten, events;

static void count_event(void)
{
    __atomic_fetch_add(&events, 1, __ATOMIC_RELAXED);
}

/* A slot has whichever type the VM admits. */
static void rewrite_local(JNIEnv *env, jthread thread, jint depth, jint slot)
{
    jvalue value;
#define REWRITE(Type, member)                                                                  \
    if (!(*tool)->GetLocal##Type(tool, thread, depth, slot, &value.member)) {                  \
        locals_rewritten += !(*tool)->SetLocal##Type(tool, thread, depth, slot, value.member); \
        return;                                                                                \
    }
    REWRITE(Object, l)
    REWRITE(Long, j)
    REWRITE(Double, d)
    REWRITE(Int, i)
    REWRITE(Float, f)
}

static void rewrite_frames(JNIEnv *env, jthread thread)
{
    jint count;
    jobject *monitors;
    if (!(*tool)->GetOwnedMonitorInfo(tool, thread, &count, &monitors))
        (*tool)->Deallocate(tool, (unsigned char *)monitors);
    for (jint depth = 0; depth < DEEPEST; depth++)
        for (jint slot = 0; slot < MOST_SLOTS; slot++)
            rewrite_local(env, thread, depth, slot);
}

static void listen_briefly(jvmtiEvent event, jthread thread)
{
    (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, event, thread);
    usleep(1000);
    (*tool)->SetEventNotificationMode(tool, JVMTI_DISABLE, event, thread);
}

static void meddle_with(JNIEnv *env, jthread thread)
{
    jmethodID method = NULL;
    jlocation location;
    if ((*tool)->SuspendThread(tool, thread))
        return;
    int choice = rand() % 8;
    if (choice < 3)
        rewrite_frames(env, thread);
    (*tool)->GetFrameLocation(tool, thread, rand() % 2, &method, &location);
    (*tool)->NotifyFramePop(tool, thread, 0);
    (*tool)->ResumeThread(tool, thread);
    if (choice == 3 && method && !(*tool)->SetBreakpoint(tool, method, location)) {
        listen_briefly(JVMTI_EVENT_BREAKPOINT, NULL);
        (*tool)->ClearBreakpoint(tool, method, location);
    }
    static const jvmtiEvent kinds[] = {JVMTI_EVENT_SINGLE_STEP, JVMTI_EVENT_METHOD_EXIT,
                                       JVMTI_EVENT_FRAME_POP, JVMTI_EVENT_EXCEPTION};
    if (choice >= 4)
        listen_briefly(kinds[choice - 4], rand() % 2 ? thread : NULL);
}

static void meddle(jvmtiEnv *unused, JNIEnv *env, void *argument)
{
    jthread self;
    (*tool)->GetCurrentThread(tool, &self);
    for (jint count; !(*env)->PushLocalFrame(env, 1000); (*env)->PopLocalFrame(env, NULL)) {
        jthread *threads;
        if ((*tool)->GetAllThreads(tool, &count, &threads))
            return;
        jthread chosen = threads[rand() % 2 ? 0 : rand() % count];
        (*tool)->Deallocate(tool, (unsigned char *)threads);
        if (!(*env)->IsSameObject(env, chosen, self))
            meddle_with(env, chosen);
        usleep(3000);
    }
}

static void start(jvmtiEnv *unused, JNIEnv *env, jthread main_thread)
{
    jclass class = (*env)->FindClass(env, "java/lang/Thread");
    jmethodID constructor = (*env)->GetMethodID(env, class, "<init>", "(Ljava/lang/String;)V");
    jthread thread = (*env)->NewObject(env, class, constructor, (*env)->NewStringUTF(env, "meddler"));
    (*tool)->RunAgentThread(tool, thread, meddle, NULL, JVMTI_THREAD_NORM_PRIORITY);
}

JNIEXPORT jboolean Java_Interrupter_stop(JNIEnv *env, jclass class)
{
    (*env)->EnsureLocalCapacity(env, 1000);
    rewrite_frames(env, NULL);
    return locals_rewritten && events;
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION_1_2);
    jvmtiCapabilities wanted = {.can_generate_single_step_events = 1,
                                .can_generate_breakpoint_events = 1,
                                .can_generate_exception_events = 1,
                                .can_generate_frame_pop_events = 1,
                                .can_generate_method_exit_events = 1,
                                .can_access_local_variables = 1,
                                .can_get_owned_monitor_info = 1,
                                .can_suspend = 1};
    void *counter = count_event;
    jvmtiEventCallbacks callbacks = {.VMInit = start,
                                     .SingleStep = counter,
                                     .Breakpoint = counter,
                                     .MethodExit = counter,
                                     .FramePop = counter,
                                     .Exception = counter};
    return (*tool)->AddCapabilities(tool, &wanted) ||
           (*tool)->SetEventCallbacks(tool, &callbacks, sizeof callbacks) ||
           (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
}
