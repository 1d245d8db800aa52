/* Closing a memory scope that threads share. An access checks the scope and then touches the memory with no
 * synchronisation, so the closer must catch every thread between accesses. */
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

static Slot close_scope(Thread *thread, Slot *arguments)
{
    bool is_in_use = false;
    safepoint_begin(thread, "CloseScopedMemory");
    for (uint32_t i = 0; i < thread_count(); i++)
        is_in_use |= thread_at(i) != thread && is_within_access(thread_at(i), arguments[1].object);
    safepoint_end();
    return (Slot){.i = !is_in_use};
}

BUILTINS(scoped_memory_builtins, "jdk/internal/misc/ScopedMemoryAccess", {"closeScope0", NULL, close_scope});
