#include "runtime/code/keeper.h"

#include "runtime/code/invalidation.h"
#include "runtime/object/allocate.h"
#include "runtime/object/array.h"

/* The code that has a keeper. Guarded by the cache's lock. */
static VECTOR(Code *) kept;

static Object *new_keeper(Thread *thread, const Code *code)
{
    Object *keeper = allocate_objects_quietly(thread, (int32_t)code->object_count + 1);
    for (uint32_t i = 0; keeper && i <= code->object_count; i++) {
        Object *object = i < code->object_count ? code->objects[i] : code->method->holder->mirror;
        array_set(thread, keeper, (int32_t)i, barrier_keep_alive(&thread->mutator, object));
    }
    return keeper;
}

Object *keeper_ensure(Thread *thread, Code *code)
{
    Object *keeper = keeper_peek(code) ? NULL : new_keeper(thread, code);
    if (keeper) {
        code_lock();
        if (!code->keeper) {
            __atomic_store_n(&code->keeper, keeper, __ATOMIC_RELEASE);
            VECTOR_PUSH(kept, code);
        }
        code_unlock();
    }
    return barrier_keep_alive(&thread->mutator, keeper_peek(code));
}

void keeper_visit_all(RootVisitor *visitor)
{
    code_lock();
    uint32_t count = 0;
    VECTOR_EACH (code, kept) {
        if (root_visit_weak(visitor, &(*code)->keeper))
            kept.at[count++] = *code;
        else
            code_note_lost_keeper(*code);
    }
    kept.count = count;
    code_unlock();
}
