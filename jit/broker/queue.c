/* One queue and one thread for each tier. */
#include "base/flags.h"
#include "jit/broker/tiering.h"
#include "runtime/thread/mutex.h"
#include "runtime/thread/registry.h"

typedef struct Waiting {
    Request request;
    Handle keeper; /* the mirror of a class that could be unloaded */
    uint32_t heat_seen;
    float priority;
} Waiting;

typedef struct Queue {
    const char *thread_name;
    Mutex lock;
    Condition has_work, has_finished;
    VECTOR(Waiting) waiting;
    bool has_thread;
    int64_t last_choice;
} Queue;

static Queue queues[TIER_LLVM + 1] = {
    [TIER_QUICK] = {.thread_name = "Quick CompilerThread"},
    [TIER_LLVM] = {.thread_name = "LLVM CompilerThread"},
};

/* LLVM recurses over long chains of values. Only the pages that are used cost anything. */
#define COMPILER_STACK_SIZE (64 * MB)
/* How long it takes for a waiting method's earlier heat to count half as much. */
#define HALF_LIFE_NANOS (300 * NANOS_PER_MILLI)
/* In bytes of bytecode: LLVM's cost for the smallest of methods. */
enum { FIXED_COST = 150 };

static bool *queued_flag(Request request)
{
    return &request.method->tiering->is_queued[request.tier][request.osr_bci != NOT_OSR];
}

/* Takes the request that saves the most time for its cost. Quick requests have no heat, and so the newest
 * wins: it is the likeliest to be running. */
static Waiting take_best(Queue *queue)
{
    if (queue == &queues[TIER_QUICK])
        return VECTOR_POP(queue->waiting);
    int64_t now = os_monotonic_nanos();
    float decay = __builtin_exp2f((float)(queue->last_choice - now) / HALF_LIFE_NANOS);
    queue->last_choice = now;
    Waiting *best = queue->waiting.at;
    VECTOR_EACH (waiting, queue->waiting) {
        Method *method = waiting->request.method;
        uint32_t heat = method->tiering->heat;
        waiting->priority =
            waiting->priority * decay +
            (float)(heat - waiting->heat_seen) / (float)(FIXED_COST + method_bytecode(method)->length);
        waiting->heat_seen = heat;
        if (waiting->priority > best->priority)
            best = waiting;
    }
    Waiting taken = *best;
    *best = VECTOR_POP(queue->waiting);
    return taken;
}

static void serve(Thread *thread, void *argument)
{
    Queue *queue = argument;
    mutex_lock(thread, &queue->lock);
    for (;;) {
        while (queue->waiting.count == 0)
            condition_wait(thread, &queue->has_work, &queue->lock, OS_FOREVER);
        Waiting next = take_best(queue);
        mutex_unlock(&queue->lock);
        policy_compile(thread, next.request);

        mutex_lock(thread, &queue->lock);
        *queued_flag(next.request) = false;
        if (next.keeper.root)
            handle_free_global(next.keeper);
        condition_broadcast(&queue->has_finished);
    }
}

void queue_submit(Thread *thread, Request request)
{
    Queue *queue = &queues[request.tier == TIER_LLVM ? TIER_LLVM : TIER_QUICK];
    const Class *holder = request.method->holder;
    bool *is_queued = queued_flag(request);
    if (*is_queued && flags.BackgroundCompilation)
        return;
    mutex_lock(thread, &queue->lock);
    if (!queue->has_thread)
        queue->has_thread = thread_start_internal(queue->thread_name, COMPILER_STACK_SIZE, serve, queue);
    if (queue->has_thread && !*is_queued) {
        *is_queued = true;
        uint32_t heat = request.method->tiering->heat;
        VECTOR_PUSH(queue->waiting,
                    (Waiting){request,
                              class_is_permanent(holder) ? NULL_HANDLE : handle_new_global(holder->mirror),
                              heat ? heat - 1 : 0, 0});
        condition_signal(&queue->has_work);
    }
    while (*is_queued && !flags.BackgroundCompilation)
        condition_wait(thread, &queue->has_finished, &queue->lock, OS_FOREVER);
    mutex_unlock(&queue->lock);
}
