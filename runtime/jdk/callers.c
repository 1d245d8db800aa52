/* What the library asks about the classes on the current stack. */
#include "runtime/frame/walk.h"
#include "runtime/jni/entry.h"
#include "runtime/link/load.h"
#include "runtime/model/builtin.h"
#include "runtime/model/loader.h"
#include "runtime/object/allocate.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"

static Object *mirror_of_running(Thread *thread, const Method *method)
{
    return barrier_keep_alive(&thread->mutator, method->holder->mirror);
}

static Object *caller_class(Thread *thread)
{
    StackWalk walk = walk_start(thread);
    do {
        if (!walk_next(&walk))
            return NULL;
    } while (walk.method->intrinsic == INTRINSIC_GET_CALLER_CLASS);
    if (!(walk.method->traits & METHOD_CALLER_SENSITIVE)) {
        exception_throw(thread, KNOWN_InternalError, "CallerSensitive annotation expected at frame 1");
        return NULL;
    }
    while (walk_next(&walk))
        if (!walk_is_transparent(walk.method))
            return mirror_of_running(thread, walk.method);
    return NULL;
}

static Slot get_caller_class(Thread *thread, Slot *)
{
    return (Slot){.object = caller_class(thread)};
}

BUILTINS(caller_builtins, "jdk/internal/reflect/Reflection", {"getCallerClass", NULL, get_caller_class});

JVM_EXPORT jclass JVM_GetCallerClass(JNIEnv *env)
{
    JVM_ENTRY(env);
    return JVM_RESULT(caller_class(thread));
}

/* Counts the classes of SecurityManager.getClassContext, and stores them unless `classes` is NULL. */
static int32_t list_class_context(Thread *thread, HeapRef *classes)
{
    int32_t count = 0;
    for (StackWalk walk = walk_start(thread); walk_next(&walk);) {
        if (walk_is_transparent(walk.method) || (walk.method->access & ACC_NATIVE))
            continue;
        if (classes)
            ref_store(&thread->mutator, &classes[count], mirror_of_running(thread, walk.method));
        count++;
    }
    return count;
}

JVM_EXPORT jobjectArray JVM_GetClassContext(JNIEnv *env)
{
    JVM_ENTRY(env);
    Class *class = load_array_class(thread, known_classes[KNOWN_Class]);
    Object *classes = class ? allocate_array(thread, class, list_class_context(thread, NULL)) : NULL;
    if (classes)
        list_class_context(thread, ARRAY_ELEMENTS(HeapRef, classes));
    return JVM_RESULT(classes);
}

JVM_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env)
{
    JVM_ENTRY(env);
    for (StackWalk walk = walk_start(thread); walk_next(&walk);) {
        const Loader *loader = walk.method->holder->loader;
        if (!loader_is_privileged(loader) && loader->kind != LOADER_REFLECTION)
            return JVM_RESULT(barrier_keep_alive(&thread->mutator, loader_object(loader)));
    }
    return NULL;
}

/* The protection domains from the top of the stack down to the newest doPrivileged. */
typedef struct StackContext {
    Arena *arena;
    VECTOR(Handle) domains; /* each once */
    bool is_privileged;
    Handle privileged_context;
} StackContext;

static void add_domain(Thread *thread, StackContext *context, const Object *mirror)
{
    Object *domain = mirror ? KNOWN_REF(mirror, Class_protectionDomain) : NULL;
    if (!domain)
        return;
    VECTOR_EACH (known, context->domains)
        if (handle_get(*known) == domain)
            return;
    ARENA_PUSH(context->arena, context->domains, handle_new(thread, domain));
}

static bool is_execute_privileged(const Method *method)
{
    return method->name == SYMBOL("executePrivileged") &&
           method->holder->name == SYMBOL("java/security/AccessController");
}

/* The method keeps its arguments alive for this purpose: (action, context, caller). */
static void read_privileged_frame(Thread *thread, const StackWalk *walk, StackContext *context)
{
    enum { CONTEXT_SLOT = 1, CALLER_SLOT = 2 };
    BasicType types[walk_slot_count(walk)];
    Slot values[walk_slot_count(walk)];
    walk_read_slots(walk, types, values);
    context->is_privileged = true;
    if (types[CONTEXT_SLOT] == TYPE_OBJECT)
        *context->privileged_context.root = values[CONTEXT_SLOT].object;
    if (types[CALLER_SLOT] == TYPE_OBJECT)
        add_domain(thread, context, values[CALLER_SLOT].object);
}

static StackContext read_stack_context(Thread *thread, Arena *arena)
{
    StackContext context = {.arena = arena, .privileged_context = handle_new(thread, NULL)};
    for (StackWalk walk = walk_start(thread); !context.is_privileged && walk_next(&walk);) {
        if (is_execute_privileged(walk.method))
            read_privileged_frame(thread, &walk, &context);
        else
            add_domain(thread, &context, walk.method->holder->mirror);
    }
    return context;
}

static Object *new_domain_array(Thread *thread, const StackContext *context)
{
    Class *class = call_load_known_class(thread, KNOWN_ProtectionDomain);
    class = class ? load_array_class(thread, class) : NULL;
    Object *array = class ? allocate_array(thread, class, (int32_t)context->domains.count) : NULL;
    for (uint32_t i = 0; array && i < context->domains.count; i++)
        ref_store(&thread->mutator, &ARRAY_ELEMENTS(HeapRef, array)[i], handle_get(context->domains.at[i]));
    return array;
}

/* Null stands for privileged system code. */
static Object *access_control_context(Thread *thread)
{
    SCRATCH_ARENA(arena);
    StackContext context = read_stack_context(thread, &arena);
    if (context.domains.count == 0 && context.is_privileged && !handle_get(context.privileged_context))
        return NULL;
    Handle domains = handle_new(thread, context.domains.count ? new_domain_array(thread, &context) : NULL);
    Class *class = thread->exception ? NULL : call_load_known_class(thread, KNOWN_AccessControlContext);
    Object *result = class ? allocate_instance(thread, class) : NULL;
    if (!result)
        return NULL;
    KNOWN_STORE(thread, result, AccessControlContext_context, handle_get(domains));
    KNOWN_STORE(thread, result, AccessControlContext_privilegedContext,
                handle_get(context.privileged_context));
    KNOWN_FIELD(bool, result, AccessControlContext_isPrivileged) = context.is_privileged;
    KNOWN_FIELD(bool, result, AccessControlContext_isAuthorized) = true;
    return result;
}

JVM_EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass)
{
    JVM_ENTRY(env);
    return JVM_RESULT(access_control_context(thread));
}

JVM_EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass)
{
    JVM_ENTRY(env);
    return JVM_RESULT(KNOWN_REF(thread->current, Thread_inheritedAccessControlContext));
}

/* Does nothing. Being passed to a native method makes the argument escape, so that compiled code allocates it
 * and read_privileged_frame finds a real object. */
static Slot ensure_materialized(Thread *, Slot *)
{
    return NO_RESULT;
}

BUILTINS_IN(RANGE(17, 21), access_controller_builtins, "java/security/AccessController",
            {"ensureMaterializedForStackWalk", NULL, ensure_materialized});
