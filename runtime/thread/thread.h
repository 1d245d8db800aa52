/* runtime/thread/thread.h: a thread that runs Java. Compiled code finds it at %gs.
 *
 * A running thread may touch the heap, and stops only at a safepoint: a poll, an allocation, or a change of
 * state. In any other state it touches no object, and the heap may move.
 *
 * Throughout the runtime, a function that takes the current Thread * may reach a safepoint and may throw,
 * unless it says otherwise. It throws by setting `exception` and returning NULL, false or zero.
 */
#pragma once
#include "gc/barrier.h"
#include "runtime/model/handle.h"

typedef enum ThreadState : uint32_t {
    THREAD_RUNNING,
    THREAD_IN_NATIVE,
    THREAD_BLOCKED,
} ThreadState;

/* Every hold that bytecode has on a monitor, oldest first, recursive ones too. The entries are roots. */
typedef struct LockStack {
    Object **top;
    Object **limit;
    Object **base;
} LockStack;

struct Thread {
    const struct JNINativeInterface_ *jni_functions; /* first, so that a JNIEnv * is its thread */
    Thread *self;                                    /* for code that has only %gs */
    Mutator mutator;

    /* To stop the thread, another sets `poll` and raises `entry_limit` to UINTPTR_MAX. Loops test the
     * first; a compiled method's entry compares the stack pointer with the second. */
    _Atomic uint32_t poll;
    _Atomic ThreadState state;
    _Atomic uintptr_t entry_limit;
    uintptr_t stack_limit; /* Java's frames stay above this; below lies the runtime's reserve */

    Object *exception; /* pending; a root */
    Object *object;    /* its java.lang.Thread; a root */
    LockStack locks;
    HandleStack handles;
    struct LocalFrame *local_frame; /* the newest, or NULL: see local_frame.h */
    uint32_t id;                    /* small, not zero, and unique among live threads */

    struct Activation *activation; /* the newest: see frame/activation.h */
    Slot *interpreter_base;        /* the interpreter's own stack, which grows upward */
    Slot *interpreter_limit;
};

/* NULL on a thread that is not attached. Safe in a signal handler. */
Thread *thread_current(void);

void thread_answer_poll(Thread *thread);

/* A safepoint. Never throws. */
static inline void thread_poll(Thread *thread)
{
    if (UNLIKELY(atomic_load_explicit(&thread->poll, memory_order_relaxed)))
        thread_answer_poll(thread);
}

/* Leave THREAD_RUNNING for `state`, and come back, waiting out any safepoint. Neither throws. */
void thread_leave_java(Thread *thread, ThreadState state);
void thread_enter_java(Thread *thread);

/* A handle that lasts until the enclosing HANDLE_SCOPE ends. Never reaches a safepoint. */
static inline Handle handle_new(Thread *thread, Object *object)
{
    REQUIRE(thread->handles.top < thread->handles.limit);
    *thread->handles.top = object;
    return (Handle){thread->handles.top++};
}

typedef struct HandleScope {
    Thread *thread;
    Object **top;
} HandleScope;

static inline void handle_scope_end(const HandleScope *scope)
{
    scope->thread->handles.top = scope->top;
}

#define HANDLE_SCOPE(thread)                   \
    __attribute__((cleanup(handle_scope_end))) \
    const HandleScope handle_scope = {thread, (thread)->handles.top}

/* Stores into a known reference field. Never reaches a safepoint. */
#define KNOWN_STORE(thread, object, name, value) \
    ref_store(&(thread)->mutator, &KNOWN_FIELD(HeapRef, object, name), value)
