/* Closing a memory scope that threads share. An access checks the scope and then touches the memory with no
 * synchronisation, so the closer must catch every thread between accesses. */
#include "runtime/frame/compiled.h"
#include "runtime/frame/walk.h"
#include "runtime/model/builtin.h"
#include "runtime/thread/safepoint.h"

/* A @Scoped method is never further than this from the access that it guards. */
enum { MOST_SCOPED_DEPTH = 10 };

typedef struct ScopeSearch {
    RootVisitor visitor;
    const Object *scope;
    bool is_found;
} ScopeSearch;

static bool compare_root(RootVisitor *visitor, Object **slot)
{
    ScopeSearch *search = (ScopeSearch *)visitor;
    search->is_found |= *slot == search->scope;
    return true;
}

static bool has_constant(const Code *code, const Object *object)
{
    for (uint32_t i = 0; i < code->object_count; i++)
        if (code->objects[i] == object)
            return true;
    return false;
}

/* Whether the thread may be between the check and the access. This errs towards yes: it takes any reference
 * to the scope in the thread's frames, once a @Scoped method is among the newest. A scope that the method's
 * compiled code has as a constant is in no frame. */
static bool is_within_access(Thread *target, const Object *scope)
{
    StackWalk walk = walk_start(target);
    for (int depth = 0; depth < MOST_SCOPED_DEPTH && walk_next(&walk); depth++) {
        if (walk.method->traits & METHOD_SCOPED) {
            ScopeSearch search = {.visitor = {.visit = compare_root}, .scope = scope};
            walk_visit_roots(target, &search.visitor);
            return search.is_found || (walk.code && has_constant(walk.code, scope));
        }
    }
    return false;
}

/* Compiled code may have hoisted its check of the scope out of a loop, and so has to be deoptimized to see
 * the scope closed. It never carries a check across a Java call, so only the frames that are calling the
 * runtime matter. Those are the newest frame of each activation. */
static void deoptimize_scoped_frames(Thread *target)
{
    for (const Activation *activation = target->activation; activation; activation = activation->previous) {
        if (activation->kind != ACTIVATION_COMPILED)
            continue;
        CompiledFrame frame = compiled_frame_above(target, ((const CompiledActivation *)activation)->exit);
        if (frame.code && frame.code->has_scoped_access)
            compiled_divert(target, &frame);
    }
}

static Slot close_scope(Thread *thread, Slot *arguments)
{
    bool is_in_use = false;
    safepoint_begin(thread, "CloseScopedMemory");
    for (uint32_t i = 0; i < registry_thread_count(); i++) {
        Thread *target = registry_thread_at(i);
        if (target == thread)
            continue;
        deoptimize_scoped_frames(target);
        is_in_use |= is_within_access(target, arguments[1].object);
    }
    safepoint_end();
    return (Slot){.i = !is_in_use};
}

BUILTINS(scoped_memory_builtins, "jdk/internal/misc/ScopedMemoryAccess", {"closeScope0", NULL, close_scope});
