#include "runtime/model/handle.h"
#include "base/vector.h"
#include "runtime/model/model_roots.h"

#include <pthread.h>

enum { BLOCK_ROOTS = 256 };

/* Roots lie in blocks that never move. A free root is null. */
typedef struct HandlePool {
    pthread_mutex_t lock;
    VECTOR(Object **) blocks;
    VECTOR(Object **) freed;
    uint32_t unused; /* at the end of the last block */
} HandlePool;

static HandlePool global_handles = {.lock = PTHREAD_MUTEX_INITIALIZER};
static HandlePool weak_handles = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Object **take_root(HandlePool *pool)
{
    if (pool->freed.count)
        return VECTOR_POP(pool->freed);
    if (!pool->unused) {
        VECTOR_PUSH(pool->blocks, allocate_zeroed(BLOCK_ROOTS, sizeof(Object *)));
        pool->unused = BLOCK_ROOTS;
    }
    return &VECTOR_LAST(pool->blocks)[BLOCK_ROOTS - pool->unused--];
}

static Handle new_handle(HandlePool *pool, Object *object)
{
    pthread_mutex_lock(&pool->lock);
    Object **root = take_root(pool);
    *root = object;
    pthread_mutex_unlock(&pool->lock);
    return (Handle){root};
}

static void free_handle(HandlePool *pool, Handle handle)
{
    if (!handle.root)
        return;
    pthread_mutex_lock(&pool->lock);
    *handle.root = NULL;
    VECTOR_PUSH(pool->freed, handle.root);
    pthread_mutex_unlock(&pool->lock);
}

Handle handle_new_global(Object *object)
{
    return new_handle(&global_handles, object);
}

Handle handle_new_weak(Object *object)
{
    return new_handle(&weak_handles, object);
}

void handle_free_global(Handle handle)
{
    free_handle(&global_handles, handle);
}

void handle_free_weak(Handle handle)
{
    free_handle(&weak_handles, handle);
}

void handle_visit_globals(RootVisitor *visitor)
{
    VECTOR_EACH (block, global_handles.blocks)
        for (size_t i = 0; i < BLOCK_ROOTS; i++)
            root_visit(visitor, *block + i);
}

void handle_visit_weak(RootVisitor *visitor)
{
    VECTOR_EACH (block, weak_handles.blocks)
        for (size_t i = 0; i < BLOCK_ROOTS; i++)
            root_visit_weak(visitor, *block + i);
}
