/* What ScopedValue asks of the VM. Its cache is a root of the carrier, which the library swaps at each mount.
 */
#include "runtime/frame/walk.h"
#include "runtime/jni/entry.h"
#include "runtime/model/builtin.h"

/* Each binding of values, and each thread's task, runs within such a method. */
static bool runs_with_bindings(const Method *method)
{
    return method->name == SYMBOL("runWith") && (method->holder == known_classes[KNOWN_Thread] ||
                                                 method->holder == known_classes[KNOWN_ScopedValueCarrier]);
}

/* The method keeps its first parameter alive and allocated for this purpose. */
static Object *bindings_of(const StackWalk *walk)
{
    enum { BINDINGS_SLOT = 1 };
    BasicType types[walk_slot_count(walk)];
    Slot values[walk_slot_count(walk)];
    walk_read_slots(walk, types, values);
    return types[BINDINGS_SLOT] == TYPE_OBJECT ? values[BINDINGS_SLOT].object : NULL;
}

/* The library calls it once a VirtualMachineError has cleared Thread.scopedValueBindings. */
JVM_EXPORT jobject JVM_FindScopedValueBindings(JNIEnv *env, jclass)
{
    JVM_ENTRY(env);
    Object *bindings = NULL;
    for (StackWalk walk = walk_start(thread); !bindings && walk_next(&walk);)
        if (runs_with_bindings(walk.method))
            bindings = bindings_of(&walk);
    return JVM_RESULT(bindings);
}

JVM_EXPORT jobject JVM_ScopedValueCache(JNIEnv *env, jclass)
{
    JVM_ENTRY(env);
    return JVM_RESULT(thread->scoped_value_cache);
}

JVM_EXPORT void JVM_SetScopedValueCache(JNIEnv *env, jclass, jobject cache)
{
    JVM_ENTRY(env);
    thread->scoped_value_cache = jni_object(cache);
}

JVM_EXPORT void JVM_EnsureMaterializedForStackWalk_func(JNIEnv *, jobject, jobject)
{
}

/* Only the compilers have anything to do: they let the argument escape. */
static Slot ensure_materialized(Thread *, Slot *)
{
    return NO_RESULT;
}

BUILTINS_IN(SINCE(21), scoped_value_builtins, "java/lang/Thread",
            {"ensureMaterializedForStackWalk", NULL, ensure_materialized});
