#include "runtime/jni/agent.h"

#include "base/options.h"
#include "base/text.h"
#include "runtime/jni/binding.h"
#include "runtime/jni/invocation.h"

#include <dlfcn.h>

typedef jint AgentOnLoad(JavaVM *vm, char *options, void *reserved);
typedef void AgentOnUnload(JavaVM *vm);

static VECTOR(AgentOnUnload *) unloaders;

static void *open_agent(const Agent *agent)
{
    if (agent->is_path)
        return dlopen(agent->library, RTLD_LAZY);
    OWNED char *file = format_text("lib%s.so", agent->library);
    OWNED char *path = format_text("%s/lib/%s", options.java_home, file);
    void *library = dlopen(path, RTLD_LAZY);
    return library ? library : dlopen(file, RTLD_LAZY);
}

static const char *load_agent(const Agent *agent)
{
    if (text_equals(agent->library, "jdwp"))
        return "Debugging (JDWP) is not supported by this VM";
    void *library = open_agent(agent);
    if (!library)
        return format_text("Could not find agent library %s %s, with error: %s", agent->library,
                           agent->is_path ? "in absolute path" : "on the library path", dlerror());
    AgentOnLoad *on_load = dlsym(library, "Agent_OnLoad");
    if (!on_load)
        return format_text("Could not find Agent_OnLoad function in the agent library: %s", agent->library);
    if (on_load(&jni_vm, (char *)agent->options, NULL) != JNI_OK)
        return format_text("agent library failed to init: %s", agent->library);
    binding_add_agent(library);
    AgentOnUnload *on_unload = dlsym(library, "Agent_OnUnload");
    if (on_unload)
        VECTOR_PUSH(unloaders, on_unload);
    return NULL;
}

const char *agent_load_all(void)
{
    VECTOR_EACH (agent, options.agents) {
        const char *failure = load_agent(agent);
        if (failure)
            return failure;
    }
    return NULL;
}

void agent_unload_all(Thread *thread)
{
    thread_leave_java(thread, THREAD_IN_NATIVE);
    VECTOR_EACH (on_unload, unloaders)
        (*on_unload)(&jni_vm);
    thread_enter_java(thread);
}
