/* Closing a memory scope that threads share. An access checks the scope and then touches the memory with no
 * synchronisation, so the closer must catch every thread between accesses. The library has marked the scope
 * before it calls the VM, so a thread that has once been caught there fails its next check. */
#include "base/os.h"
#include "runtime/frame/compiled.h"
#include "runtime/frame/walk.h"
#include "runtime/model/builtin.h"
#include "runtime/thread/safepoint.h"

typedef VECTOR(Thread *) ThreadList;

static bool frame_refers_to(const StackWalk *walk, const Object *object)
{
    uint32_t count = walk_slot_count(walk);
    BasicType types[count];
    Slot values[count];
    walk_read_slots(walk, types, values);
    for (uint32_t i = 0; i < count; i++)
        if (types[i] == TYPE_OBJECT && values[i].object == object)
            return true;
    return false;
}

/* Whether the thread may be between the check and the access. A @Scoped method makes both, and keeps its
 * scope in a live local until it is done. It may lie deep, as when the access is the first to need a
 * class. */
static bool is_within_access(Thread *target, const Object *scope)
{
    for (StackWalk walk = walk_start(target); walk_next(&walk);)
        if (walk.method->traits & METHOD_SCOPED && frame_refers_to(&walk, scope))
            return true;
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

/* The threads that may be within an access. All others will find the scope closed. The caller frees the
 * list. */
static ThreadList find_users(Thread *thread, Handle scope)
{
    ThreadList users = {0};
    safepoint_begin(thread, "CloseScopedMemory");
    for (uint32_t i = 0; i < registry_thread_count(); i++) {
        Thread *target = registry_thread_at(i);
        if (target == thread)
            continue;
        deoptimize_scoped_frames(target);
        if (is_within_access(target, handle_get(scope)))
            VECTOR_PUSH(users, target);
    }
    safepoint_end();
    return users;
}

/* If this gives false, the library opens the scope again and throws. */
static Slot try_to_close(Thread *thread, Slot *arguments)
{
    ThreadList users = find_users(thread, argument_handle(arguments, 1));
    bool is_unused = users.count == 0;
    VECTOR_FREE(users);
    return (Slot){.i = is_unused};
}

typedef struct AccessQuery {
    Handle scope;
    bool is_within;
} AccessQuery;

static void answer_query(Thread *target, void *context)
{
    AccessQuery *query = context;
    query->is_within = is_within_access(target, handle_get(query->scope));
}

/* Most accesses end in nanoseconds, but one may copy gigabytes or wait for a disk. So the pauses between
 * looks at the thread grow. Their bounds were chosen, not measured. */
static void await_end_of_access(Thread *thread, Thread *user, Handle scope)
{
    enum : int64_t { FIRST_PAUSE = 20000, LONGEST_PAUSE = 2 * NANOS_PER_MILLI };
    AccessQuery query = {.scope = scope};
    _Atomic uint32_t never_woken = 0;
    for (int64_t pause = FIRST_PAUSE;; pause = MIN(2 * pause, LONGEST_PAUSE)) {
        safepoint_handshake(thread, user, answer_query, &query);
        if (!query.is_within)
            return;
        thread_leave_java(thread, THREAD_BLOCKED);
        os_futex_wait(&never_woken, 0, pause);
        thread_enter_java(thread);
    }
}

/* This form cannot fail. It offers an error to throw in the threads that are within an access. Kiln lets each
 * finish instead, as if its access had come just before the close. */
static Slot close_when_unused(Thread *thread, Slot *arguments)
{
    Handle scope = argument_handle(arguments, 1);
    ThreadList users = find_users(thread, scope);
    VECTOR_EACH (user, users)
        await_end_of_access(thread, *user, scope);
    VECTOR_FREE(users);
    return NO_RESULT;
}

// clang-format off
BUILTINS_IN(RANGE(17, 21), failing_close_builtins, "jdk/internal/misc/ScopedMemoryAccess",
            {"closeScope0", NULL, try_to_close});
BUILTINS_IN(SINCE(25), waiting_close_builtins, "jdk/internal/misc/ScopedMemoryAccess",
            {"closeScope0",
             "(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V",
             close_when_unused});
// clang-format on
