#include "runtime/thread/registry.h"

#include "base/c_heap.h"
#include "base/futex_table.h"
#include "base/os_thread.h"
#include "gc/heap.h"
#include "runtime/thread/hooks.h"
#include "runtime/thread/machine.h"
#include "runtime/thread/mutex.h"
#include "runtime/thread/safepoint.h"
#include "runtime/thread/stack.h"

#include <string.h>
#include <unistd.h>

enum : size_t {
    LEAST_STACK_SIZE = 48 * KB,
    DEFAULT_STACK_SIZE = 1 * MB, /* for -Xss0 */
    MOST_STACK_SIZE = 64 * GB,
};

/* A root map takes some microseconds to make. Fewer threads than this stand at too few new places for that to
 * lengthen a pause much, and many a small program never has a pause. Chosen, not measured. */
enum { MANY_THREADS = 64 };

static struct {
    Mutex lock;
    Thread *by_id; /* address space for them all, so that readers need no lock */
    uint32_t highest_id;
    _Atomic bool has_had_many;
    VECTOR(Thread *) live;
    VECTOR(Thread *) spare;
} registry;

static pthread_key_t current_key;

typedef struct Launch {
    Thread *thread;
    ThreadMain *main;
    void *argument;
} Launch;

/* This is also the key's destructor. The C library clears a key as its thread ends, and setting it again
 * keeps thread_current working while other libraries' destructors call Java or detach. */
static void set_current(void *thread)
{
    REQUIRE(pthread_setspecific(current_key, thread) == 0);
}

__attribute__((constructor)) static void create_current_key(void)
{
    REQUIRE(pthread_key_create(&current_key, set_current) == 0);
}

void registry_start(void)
{
    registry.by_id = os_reserve(NULL, THREAD_ID_LIMIT * sizeof(Thread), OS_PAGE_SIZE);
    REQUIRE(registry.by_id);
    machine_start();
}

Thread *thread_current(void)
{
    return pthread_getspecific(current_key);
}

void registry_lock(Thread *thread)
{
    mutex_lock(thread, &registry.lock);
}

void registry_unlock(void)
{
    mutex_unlock(&registry.lock);
}

uint32_t registry_thread_count(void)
{
    return registry.live.count;
}

uint32_t registry_highest_id(void)
{
    return registry.highest_id;
}

Thread *registry_thread_at(uint32_t index)
{
    return registry.live.at[index];
}

void registry_prepare_for_pause(Thread *thread)
{
    thread->has_made_root_maps = true;
    if (atomic_load_explicit(&registry.has_had_many, memory_order_relaxed))
        hooks.make_root_maps(thread);
}

Thread *registry_thread_with_id(uint32_t id)
{
    return &registry.by_id[id];
}

/* Linux encodes a thread's CPU clock as | ~tid:29 | per-thread:1 | kind:2 |, where kind 1 is user time and 2
 * is all time. pthread_getcpuclockid would need a pthread_t, which is unsafe to use after native code has
 * ended a thread without detaching it. */
static int64_t read_clock(const Thread *thread, unsigned kind)
{
    struct timespec used;
    if (!thread->system_id ||
        clock_gettime((clockid_t)(~(unsigned)thread->system_id << 3 | 4 | kind), &used) != 0)
        return 0;
    return used.tv_sec * NANOS_PER_SECOND + used.tv_nsec;
}

int64_t registry_user_nanos(const Thread *thread)
{
    return read_clock(thread, 1);
}

int64_t registry_cpu_nanos(const Thread *thread)
{
    return read_clock(thread, 2);
}

static Thread *find_vacancy(void)
{
    if (registry.spare.count)
        return VECTOR_POP(registry.spare);
    uint32_t id = registry.highest_id + 1;
    if (id == THREAD_ID_LIMIT ||
        !os_commit(registry.by_id, align_up((id + 1) * sizeof(Thread), OS_PAGE_SIZE)))
        return NULL;
    Thread *thread = registry_thread_with_id(registry.highest_id = id);
    thread->self = thread;
    thread->bias_mark = NO_BIAS; /* until its first lock */
    thread->state = THREAD_BLOCKED;
    pthread_mutex_init(&thread->poll_lock, NULL);
    if (flags.StressGCInterval || flags.StressContinuationInterval)
        safepoint_arm_poll(thread, POLL_STRESS);
    return thread;
}

/* Takes the poll lock, because a handshake that was meant for this Thread's previous user may be reading
 * it. A user that was never launched has not done its chores, and marking has passed it by since. */
static void reset(Thread *thread)
{
    safepoint_disarm_poll(thread, POLL_STOP | POLL_SUSPEND | POLL_FAULT | POLL_UNMARKED);
    pthread_mutex_lock(&thread->poll_lock);
    memset(&thread->handles, 0, offsetof(Thread, poll_lock) - offsetof(Thread, handles));
    thread->id = (uint32_t)(thread - registry.by_id);
    thread->created_at = os_monotonic_nanos();
    thread->jni_functions = hooks.jni_functions;
    thread->mutator = (Mutator){0};
    thread->exception = thread->object = thread->cached_object = NULL;
    thread->permit.word = 0;
    pthread_mutex_unlock(&thread->poll_lock);
}

static size_t choose_stack_size(size_t wanted)
{
    if (wanted == 0)
        wanted = flags.ThreadStackSize ? (size_t)flags.ThreadStackSize * KB : DEFAULT_STACK_SIZE;
    return align_up(MIN(MAX(wanted, LEAST_STACK_SIZE), MOST_STACK_SIZE), OS_PAGE_SIZE);
}

static bool enlist(Thread *thread, size_t stack_size)
{
    reset(thread);
    if (!stack_allocate(thread, choose_stack_size(stack_size))) {
        VECTOR_PUSH(registry.spare, thread);
        return false;
    }
    thread->list_index = registry.live.count;
    VECTOR_PUSH(registry.live, thread);
    if (registry.live.count == MANY_THREADS)
        registry.has_had_many = true;
    futex_table_note_threads(registry.live.count);
    heap_attach(&thread->mutator);
    return true;
}

Thread *registry_create_thread(size_t stack_size)
{
    registry_lock(thread_current());
    Thread *thread = find_vacancy();
    bool is_listed = thread && enlist(thread, stack_size);
    registry_unlock();
    return is_listed ? thread : NULL;
}

/* `thread` is the caller, or was never launched. No collection can start while the list is locked, so this
 * may touch the heap whatever the thread's state. */
static void delist(Thread *thread)
{
    registry_lock(thread_current());
    heap_detach(&thread->mutator);
    Thread *last = VECTOR_POP(registry.live);
    if (last != thread) {
        last->list_index = thread->list_index;
        registry.live.at[last->list_index] = last;
    }
    thread->object = NULL;
    VECTOR_FREE(thread->jni_lock_entries);
    VECTOR_EACH (loan, thread->critical_loans)
        if (loan->pinned)
            heap_unpin(loan->pinned);
    VECTOR_FREE(thread->critical_loans);
    stack_free(thread);
    if (thread == thread_current()) {
        thread_leave_java(thread, THREAD_BLOCKED);
        set_current(NULL);
    }
    VECTOR_PUSH(registry.spare, thread);
    registry_unlock();
}

static void become(Thread *thread)
{
    set_current(thread);
    stack_measure(thread);
    thread_enter_java(thread);
    thread->system_id = gettid();
}

/* Whoever made a pthread chose its stack. But the process's first thread has whatever `ulimit -s` allows,
 * which may be all of memory. */
static size_t attached_stack_size(void)
{
    size_t size = stack_find_native().size;
    return gettid() == getpid() ? MIN(size, choose_stack_size(0)) : size;
}

/* Whether native code has no value of its own in the thread register. A new pthread inherits its creator's
 * register, so the address of another Thread counts as free, just as 0 does. */
static bool is_thread_register_free(void)
{
    uintptr_t value = machine_thread_register();
    return !value || value - (uintptr_t)registry.by_id < THREAD_ID_LIMIT * sizeof(Thread);
}

Thread *registry_attach(void)
{
    REQUIRE(!thread_current());
    Thread *thread = registry_create_thread(attached_stack_size());
    if (thread && is_thread_register_free())
        machine_set_thread_register((uintptr_t)thread);
    if (thread)
        become(thread);
    return thread;
}

void registry_detach(Thread *thread)
{
    ASSERT(thread == thread_current() && thread->locks.top == thread->locks.base);
    delist(thread);
}

static void *run_launched(void *argument)
{
    Launch launch = *(Launch *)argument;
    free(argument);
    machine_set_thread_register((uintptr_t)launch.thread);
    become(launch.thread);
    launch.main(launch.thread, launch.argument);
    registry_detach(launch.thread);
    return NULL;
}

static bool start_pthread(Launch *launch)
{
    const Thread *thread = launch->thread;
    OsThreadKind kind = !thread->name    ? OS_THREAD_PROGRAM
                        : thread->object ? OS_THREAD_SERVICE
                                         : OS_THREAD_INTERNAL;
    return os_thread_start(kind, thread->name, thread->stack_size + NATIVE_STACK_RESERVE, run_launched,
                           launch) == 0;
}

bool registry_launch_thread(Thread *created, ThreadMain *main, void *argument)
{
    Launch *launch = c_heap_allocate(1, sizeof *launch);
    *launch = (Launch){created, main, argument};
    if (start_pthread(launch))
        return true;
    free(launch);
    delist(created);
    return false;
}

bool registry_start_internal_thread(const char *name, size_t stack_size, ThreadMain *main, void *argument)
{
    Thread *created = registry_create_thread(stack_size);
    if (!created)
        return false;
    created->name = name;
    return registry_launch_thread(created, main, argument);
}
