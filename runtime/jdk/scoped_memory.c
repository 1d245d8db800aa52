/* Closing a memory scope that threads share. An access checks the scope and then touches the memory with no
 * synchronisation, so the closer must catch every thread between accesses. */
#include "runtime/code/invalidation.h"
#include "runtime/frame/walk.h"
#include "runtime/model/builtin.h"
#include "runtime/thread/safepoint.h"

/* A @Scoped method is never further than this from the access that it guards. */
enum { MOST_SCOPED_DEPTH = 10 };

typedef struct Search {
    RootVisitor visitor;
    const Object *scope;
    bool is_found;
} Search;

static bool compare_root(RootVisitor *visitor, Object **slot)
{
    Search *search = (Search *)visitor;
    search->is_found |= *slot == search->scope;
    return true;
}

static bool is_within_access(Thread *target, const Object *scope)
{
    StackWalk walk = walk_start(target);
    for (int depth = 0; depth < MOST_SCOPED_DEPTH && walk_next(&walk); depth++) {
        if (walk.method->traits & METHOD_SCOPED) {
            Search search = {.visitor = {.visit = compare_root}, .scope = scope};
            frame_visit_roots(target, &search.visitor);
            return search.is_found;
        }
    }
    return false;
}

/* Compiled code may have checked the scope once for a whole loop, but never once for both sides of a call. */
static void invalidate_running_code(Thread *thread)
{
    safepoint_begin(thread, "CloseScopedMemory");
    code_lock();
    for (uint32_t i = 0; i < thread_count(); i++) {
        StackWalk walk = walk_start(thread_at(i));
        if (thread_at(i) != thread && walk_next(&walk) && walk.code)
            code_invalidate((Code *)walk.code);
    }
    code_unlock();
    safepoint_end();
}

/* The second safepoint begins by deoptimizing what the first made invalid. */
static Slot close_scope(Thread *thread, Slot *arguments)
{
    invalidate_running_code(thread);
    bool is_in_use = false;
    safepoint_begin(thread, "CloseScopedMemory");
    for (uint32_t i = 0; i < thread_count(); i++)
        is_in_use |= thread_at(i) != thread && is_within_access(thread_at(i), arguments[1].object);
    safepoint_end();
    return (Slot){.i = !is_in_use};
}

BUILTINS(scoped_memory_builtins, "jdk/internal/misc/ScopedMemoryAccess", {"closeScope0", NULL, close_scope});
