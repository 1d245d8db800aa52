/* One queue for each back end, and the threads that serve it. */
#include "base/flags.h"
#include "base/os_load.h"
#include "jit/broker/tiering.h"
#include "jit/llvm/llvm.h"
#include "runtime/model/version.h"
#include "runtime/thread/mutex.h"
#include "runtime/thread/registry.h"

typedef struct Waiting {
    Request request;
    Handle class_root; /* the method's version_root, if it has one */
    uint32_t heat_seen;
    float recent_heat;
} Waiting;

typedef struct Queue {
    const char *thread_name;
    Waiting (*take)(void);
    uint32_t backlog_per_thread; /* a longer one is worth another thread */
    uint32_t most_threads;

    Mutex lock;
    Condition has_work, has_finished;
    uint32_t length, threads;
} Queue;

/* Kiln's own passes recurse only as deep as they inline. LLVM runs on a stack of its own. */
#define COMPILER_STACK_SIZE (2 * MB)
/* How long it takes for a waiting method's earlier heat to count half as much. These times and the two
 * factors below were chosen, not measured. */
#define HALF_LIFE_NANOS (300 * NANOS_PER_MILLI)
/* How long the processors count as busy, once they have been seen to be. */
#define BUSY_NANOS (100 * NANOS_PER_MILLI)
/* How long LLVM's queue is empty before its memory goes back to the system. */
#define IDLE_NANOS (500 * NANOS_PER_MILLI)
/* A loop that has not been sampled for this long is taken to have ended. */
#define LOOP_SILENCE_NANOS (20 * NANOS_PER_MILLI)

enum {
    /* A compilation that waited for one part in this many of its time had no processor of its own. */
    NOTABLE_WAIT = 3,
    /* The processors then count as busy for this many times the wait, which bounds the time that
     * opportunistic compilations take from the program. */
    REST_FACTOR = 8,
    /* Waking a thread costs the program a system call, so requests that are not urgent wake it in batches. */
    AHEAD_BATCH = 4,
};

typedef VECTOR(Waiting) WaitingList;

static WaitingList waiting_for[TIER_LLVM + 1]; /* each under its queue's lock */
static WaitingList waiting_ahead;              /* under the quick queue's */
static uint32_t processors;
static _Atomic int64_t busy_until;
static _Atomic uint32_t llvm_at_work; /* threads */

/* Requests that come from tier 2 go first, the newest of them. Of the foreseen ones it takes that which paid
 * best in training, for the heat that it has gained while it waited. */
static Waiting take_for_optimising(void)
{
    WaitingList *list = &waiting_for[TIER_OPTIMISED];
    Waiting *best = &VECTOR_LAST(*list);
    float best_worth = 0;
    for (Waiting *waiting = list->at + list->count; waiting-- != list->at && best->request.is_foreseen;) {
        uint32_t heat = waiting->request.method->tiering->heat - waiting->heat_seen;
        float worth = waiting->request.payback * ((float)heat + 1);
        if (!waiting->request.is_foreseen || worth > best_worth) {
            best = waiting;
            best_worth = worth;
        }
    }
    Waiting taken = *best;
    *best = VECTOR_POP(*list);
    return taken;
}

/* Tier 1 comes first and tier 3 next, since they replace the slowest code: the interpreter and profiling
 * code. Last come the methods that have earned nothing yet. Within a list the newest request is the likeliest
 * to be for a method that is still running. */
static Waiting take_most_urgent(void)
{
    if (waiting_for[TIER_QUICK].count)
        return VECTOR_POP(waiting_for[TIER_QUICK]);
    if (waiting_for[TIER_OPTIMISED].count)
        return take_for_optimising();
    return waiting_for[TIER_PROFILING].count ? VECTOR_POP(waiting_for[TIER_PROFILING])
                                             : VECTOR_POP(waiting_ahead);
}

/* Takes the request that saves the most time for its cost. But a rehearsal comes first: a user waits for it,
 * and its method, whose code has no meter, would lose to every other for as long as the program warms up. */
static Waiting take_best(void)
{
    static int64_t last_choice;
    int64_t now = os_monotonic_nanos();
    float decay = __builtin_exp2f((float)(last_choice - now) / HALF_LIFE_NANOS), best_worth = 0;
    last_choice = now;
    Waiting *best = waiting_for[TIER_LLVM].at;
    VECTOR_EACH (waiting, waiting_for[TIER_LLVM]) {
        const Tiering *tiering = waiting->request.method->tiering;
        uint32_t heat = tiering->heat;
        waiting->recent_heat = waiting->recent_heat * decay + (float)(heat - waiting->heat_seen);
        waiting->heat_seen = heat;
        float worth = waiting->request.is_rehearsal
                          ? __builtin_inff()
                          : waiting->recent_heat * tiering->llvm_gain / (tiering->llvm_cost + 1);
        if (worth > best_worth) {
            best = waiting;
            best_worth = worth;
        }
    }
    Waiting taken = *best;
    *best = VECTOR_POP(waiting_for[TIER_LLVM]);
    return taken;
}

static Queue quick_queue = {
    .thread_name = "Quick CompilerThread", .take = take_most_urgent, .backlog_per_thread = 50};
static Queue llvm_queue = {.thread_name = "LLVM CompilerThread", .take = take_best, .backlog_per_thread = 3};

/* A third of the threads go to the quick back end, as the stock JVM gives a third to C1. */
void tiering_start_queues(void)
{
    processors = (uint32_t)os_processor_count();
    uint32_t count = (uint32_t)flags.CICompilerCount;
    uint32_t quick = !flags.TieredCompilation              ? 0
                     : flags.TieredStopAtLevel < TIER_LLVM ? count
                                                           : MAX(count / 3, 1U);
    quick_queue.most_threads = quick;
    llvm_queue.most_threads = MAX(count - quick, 1U);
}

bool tiering_has_idle_processor(void)
{
    return processors > 1 && os_monotonic_nanos() >= busy_until;
}

static void note_busy(int64_t nanos)
{
    busy_until = MAX(os_monotonic_nanos() + nanos, (int64_t)busy_until);
}

/* Counts the caller, the program's running threads and LLVM's. The quick compiler's work is brief, and shows
 * only in how long other compilations wait for a processor. */
static uint32_t count_running_threads(Thread *thread)
{
    uint32_t running = llvm_at_work;
    registry_lock(thread);
    for (uint32_t i = 0; i < registry_thread_count(); i++)
        running += thread_is_running(registry_thread_at(i)) &&
                   (registry_thread_at(i) == thread || !registry_thread_at(i)->name);
    registry_unlock();
    return running;
}

/* Whether the program has lately left less than a quarter of a processor unused. This sees what counting
 * threads cannot: a server's spend most of their time in the kernel, and are in native code whether they work
 * or wait. */
static bool others_fill_processors(void)
{
    static thread_local LoadSample sample;
    static thread_local bool did_fill;
    if (os_uptime_nanos() - sample.at >= BUSY_NANOS)
        did_fill = os_load_spare_processors(&sample) < 0.25;
    return did_fill;
}

/* The call that asked may have ended while the request waited. */
static bool is_for_finished_loop(Request request)
{
    return request.osr_bci != NOT_OSR && !request.is_rehearsal && flags.TieredCompilation &&
           flags.BackgroundCompilation &&
           os_monotonic_nanos() - request.method->tiering->looped_at > LOOP_SILENCE_NANOS;
}

/* A request that is dropped comes again, if its code goes on running. */
static void compile_with_llvm(Thread *thread, Request request)
{
    if (is_for_finished_loop(request))
        return;
    if (request.is_opportunistic && (count_running_threads(thread) > processors || others_fill_processors()))
        note_busy(BUSY_NANOS);
    if (request.is_opportunistic && !tiering_has_idle_processor())
        return;
    int64_t start = os_monotonic_nanos(), start_of_work = os_thread_cpu_nanos();
    llvm_at_work++;
    tiering_compile(thread, request);
    llvm_at_work--;
    int64_t taken = os_monotonic_nanos() - start, waited = taken - (os_thread_cpu_nanos() - start_of_work);
    if (waited > taken / NOTABLE_WAIT)
        note_busy(MIN(waited, BUSY_NANOS) * REST_FACTOR);
}

static bool *queued_flag(Request request)
{
    Tiering *tiering = request.method->tiering;
    return request.is_ahead ? &tiering->is_queued_ahead
                            : &tiering->is_queued[request.tier][request.osr_bci != NOT_OSR];
}

/* With the lock held. One of LLVM's threads, while it has nothing else to do, watches the code that they
 * made. */
static void wait_and_watch(Thread *thread, Queue *queue, int64_t nanos)
{
    static _Atomic(Thread *) watcher;
    static int64_t period = NANOS_PER_MILLI;
    Thread *none = NULL;
    bool watches = queue == &llvm_queue && tiering_reprofiles() &&
                   (watcher == thread || atomic_compare_exchange_strong(&watcher, &none, thread));
    mutex_condition_wait(thread, &queue->has_work, &queue->lock,
                         watches && (nanos == OS_FOREVER || period < nanos) ? period : nanos);
    if (!watches || queue->length)
        return;
    mutex_unlock(&queue->lock);
    period = tiering_watch(thread);
    mutex_lock(thread, &queue->lock);
}

/* With the lock held. Compilations come in bursts, between which LLVM's memory can go back to the system. */
static void rest_if_idle(Thread *thread, Queue *queue)
{
    for (int64_t idle_at = os_monotonic_nanos() + IDLE_NANOS;
         queue->length == 0 && os_monotonic_nanos() < idle_at;)
        wait_and_watch(thread, queue, IDLE_NANOS);
    if (queue->length)
        return;
    mutex_unlock(&queue->lock);
    thread_leave_java(thread, THREAD_BLOCKED);
    llvm_rest();
    thread_enter_java(thread);
    mutex_lock(thread, &queue->lock);
}

static void serve(Thread *thread, void *argument)
{
    Queue *queue = argument;
    mutex_lock(thread, &queue->lock);
    for (;;) {
        if (queue == &llvm_queue)
            rest_if_idle(thread, queue);
        while (queue->length == 0)
            wait_and_watch(thread, queue, OS_FOREVER);
        Waiting next = queue->take();
        queue->length--;
        mutex_unlock(&queue->lock);
        (queue == &llvm_queue ? compile_with_llvm : tiering_compile)(thread, next.request);

        mutex_lock(thread, &queue->lock);
        *queued_flag(next.request) = false;
        if (next.class_root.root)
            handle_free_global(next.class_root);
        mutex_condition_broadcast(&queue->has_finished);
    }
}

static void add(Queue *queue, Request request)
{
    Object *root = version_root(request.method->version);
    Handle class_root = root ? handle_new_global(root) : NULL_HANDLE;
    VECTOR_PUSH(*(request.is_ahead ? &waiting_ahead : &waiting_for[request.tier]),
                (Waiting){request, class_root, request.method->tiering->heat, 1});
    queue->length++;
    *queued_flag(request) = true;
    if (!request.is_ahead || waiting_ahead.count >= AHEAD_BATCH || !flags.BackgroundCompilation)
        mutex_condition_signal(&queue->has_work);
}

static void add_thread_if_needed(Queue *queue)
{
    if (queue->threads < queue->most_threads && queue->length >= queue->threads * queue->backlog_per_thread &&
        registry_start_internal_thread(queue->thread_name, COMPILER_STACK_SIZE, serve, queue))
        queue->threads++;
}

void tiering_start_watching(Thread *thread)
{
    mutex_lock(thread, &llvm_queue.lock);
    add_thread_if_needed(&llvm_queue);
    mutex_unlock(&llvm_queue.lock);
}

void tiering_submit(Thread *thread, Request request)
{
    Queue *queue = request.tier == TIER_LLVM ? &llvm_queue : &quick_queue;
    const bool *is_queued = queued_flag(request);
    bool waits = !flags.BackgroundCompilation || request.is_rehearsal;
    if (*is_queued && !waits)
        return;
    mutex_lock(thread, &queue->lock);
    add_thread_if_needed(queue);
    if (queue->threads && !*is_queued)
        add(queue, request);
    while (*is_queued && waits)
        mutex_condition_wait(thread, &queue->has_finished, &queue->lock, OS_FOREVER);
    mutex_unlock(&queue->lock);
}
