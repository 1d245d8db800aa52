#include "runtime/thread/stack.h"

#include "base/os.h"
#include "runtime/thread/safepoint.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

enum : size_t {
    MOST_HANDLES = (size_t)1 << 22, /* address space only: JNI sets no limit on local references */
    FEWEST_HANDLES = (size_t)1 << 18,
    STACK_PER_HANDLE = 64, /* the VM's own recursion uses more bytes of stack for each handle */
    FIRST_HANDLES = 2048,
    INTERPRETER_RESERVE = 3 * MB, /* a frame, or the frames of one deoptimization, can take 1 MB */
    FRAME_START_SIZE = 4 * KB,    /* a header and 255 arguments, with some to spare */
    COMMIT_STEP = 64 * KB,
    /* How far stack_borrow_reserve moves a limit. The reserved zone is the first quarter of that. */
    LOAN = 32 * KB,
    RESERVED_ZONES_IN_LOAN = 4,
};

/* Under `ulimit -v`, the address space that each thread takes decides how many there can be. */
static size_t handle_capacity(size_t stack_size)
{
    struct rlimit limit;
    bool is_scarce = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return MAX(is_scarce ? FEWEST_HANDLES : MOST_HANDLES, stack_size / STACK_PER_HANDLE);
}

/* With the flags of a pthread's stack, so that Linux can merge it with its neighbours. */
bool stack_allocate(Thread *thread, size_t size)
{
    size_t capacity = handle_capacity(size);
    size_t mapping_size = size + INTERPRETER_RESERVE + (FIRST_HANDLES + capacity) * sizeof(Object *);
    Object **handles = mmap(NULL, mapping_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (handles == MAP_FAILED)
        return false;
    char *frames = (char *)(handles + FIRST_HANDLES);
    if (!os_commit(handles, (size_t)(frames + COMMIT_STEP - (char *)handles))) {
        os_release(handles, mapping_size);
        return false;
    }
    Object **overflow = (Object **)(frames + size + INTERPRETER_RESERVE);
    thread->handles = (HandleStack){.top = handles,
                                    .base = handles,
                                    .limit = handles + FIRST_HANDLES,
                                    .overflow = overflow,
                                    .overflow_committed = overflow,
                                    .overflow_end = overflow + capacity};
    thread->stack_size = size;
    thread->interpreter_base = (Slot *)frames;
    thread->interpreter_committed = (Slot *)(frames + COMMIT_STEP);
    return stack_commit_frames(thread, frames);
}

void stack_free(Thread *thread)
{
    os_release(thread->handles.base,
               (size_t)(thread->handles.overflow_end - thread->handles.base) * sizeof(Object *));
    thread->interpreter_base = thread->interpreter_limit = thread->interpreter_committed = NULL;
    thread->handles = (HandleStack){0};
}

/* The new end of a committed range that must reach `wanted` and may reach `most`, or NULL. */
static void *commit_through(void *committed, const void *wanted, const void *most)
{
    uintptr_t from = (uintptr_t)committed, to = (uintptr_t)wanted;
    if (to <= from)
        return committed;
    if (to > (uintptr_t)most)
        return NULL;
    to = MIN(from + align_up(to - from, COMMIT_STEP), (uintptr_t)most);
    return os_commit(committed, to - from) ? (void *)to : NULL;
}

bool stack_commit_frames(Thread *thread, const void *end)
{
    char *committed = commit_through(thread->interpreter_committed, (const char *)end + FRAME_START_SIZE,
                                     thread->handles.overflow);
    if (!committed)
        return false;
    thread->interpreter_committed = (Slot *)committed;
    thread->interpreter_limit =
        (Slot *)MIN(committed - FRAME_START_SIZE, (char *)thread->interpreter_base + thread->stack_size);
    return true;
}

bool stack_commit_handles(Thread *thread, size_t count)
{
    HandleStack *handles = &thread->handles;
    Object **committed = commit_through(handles->overflow_committed,
                                        MAX(handles->top, handles->overflow) + count, handles->overflow_end);
    if (committed)
        handles->overflow_committed = committed;
    return committed;
}

void thread_grow_handles(Thread *thread)
{
    if (!stack_commit_handles(thread, 1))
        FATAL("no memory is left for a thread's handles");
    thread->handles.top = MAX(thread->handles.top, thread->handles.overflow);
}

Object **thread_begin_handle_array(Thread *thread, size_t count)
{
    HandleStack *handles = &thread->handles;
    if (handles->top <= handles->limit && count > (size_t)(handles->limit - handles->top)) {
        memset(handles->top, 0, (size_t)(handles->limit - handles->top) * sizeof *handles->top);
        handles->top = handles->overflow;
    }
    return handles->top;
}

bool stack_call_on_new(size_t size, void (*function)(void *argument), void *argument)
{
    enum : size_t { GUARD_SIZE = 64 * KB };
    size = align_up(size, OS_PAGE_SIZE);
    char *memory = os_reserve(NULL, GUARD_SIZE + size, OS_PAGE_SIZE);
    if (!memory)
        return false;
    os_prefer_small_pages(memory, GUARD_SIZE + size);
    bool has_stack = os_commit(memory + GUARD_SIZE, size);
    if (has_stack) {
        ucontext_t caller, callee;
        REQUIRE(getcontext(&callee) == 0);
        callee.uc_stack = (stack_t){.ss_sp = memory + GUARD_SIZE, .ss_size = size};
        callee.uc_link = &caller;
        /* glibc passes a pointer as well as an int. */
        makecontext(&callee, (void (*)(void))function, 1, argument);
        REQUIRE(swapcontext(&caller, &callee) == 0);
    }
    os_release(memory, GUARD_SIZE + size);
    return has_stack;
}

NativeStack stack_find_native(void)
{
    pthread_attr_t attributes;
    void *low;
    size_t size;
    REQUIRE(pthread_getattr_np(pthread_self(), &attributes) == 0);
    REQUIRE(pthread_attr_getstack(&attributes, &low, &size) == 0);
    pthread_attr_destroy(&attributes);
    return (NativeStack){low, size};
}

void stack_measure(Thread *thread)
{
    NativeStack native = stack_find_native();
    thread->stack_low = native.low;
    thread->stack_high = native.low + native.size;

    /* A stack that others made may be too small for the whole reserve, or far larger than -Xss. */
    size_t room = (size_t)((char *)__builtin_frame_address(0) - thread->stack_low);
    size_t wanted = thread->stack_size;
    size_t reserve =
        room > wanted + NATIVE_STACK_RESERVE ? room - wanted : MIN(NATIVE_STACK_RESERVE, room / 2);
    thread->usual_stack_limit = (uintptr_t)native.low + reserve;
    safepoint_set_stack_limit(thread, thread->usual_stack_limit);
}

/* LOAN, for the native stack. A small stack keeps half of its reserve for C. */
static size_t native_loan(const Thread *thread)
{
    return MIN(LOAN, (thread->usual_stack_limit - (uintptr_t)thread->stack_low) / 2);
}

/* `excess` is how many bytes lie beyond the usual limit. */
static StackZone zone_of(const Thread *thread, intptr_t excess, size_t loan)
{
    if (excess <= (intptr_t)(thread->has_borrowed_reserve ? loan : 0))
        return ZONE_USUAL;
    return excess <= (intptr_t)(loan / RESERVED_ZONES_IN_LOAN) ? ZONE_RESERVED : ZONE_FORBIDDEN;
}

StackZone stack_interpreter_zone(const Thread *thread, const void *frame)
{
    return zone_of(thread, (const char *)frame - ((char *)thread->interpreter_base + thread->stack_size),
                   LOAN);
}

StackZone stack_native_zone(const Thread *thread, const void *frame)
{
    return zone_of(thread, (intptr_t)thread->usual_stack_limit - (intptr_t)frame, native_loan(thread));
}

static void update_native_limit(Thread *thread)
{
    size_t loan = native_loan(thread);
    size_t lent = thread->has_borrowed_reserve  ? loan
                  : thread->is_in_reserved_zone ? loan / RESERVED_ZONES_IN_LOAN
                                                : 0;
    safepoint_set_stack_limit(thread, thread->usual_stack_limit - lent);
}

void stack_open_reserved_zone(Thread *thread, bool is_open)
{
    ASSERT(thread->is_in_reserved_zone != is_open);
    thread->is_in_reserved_zone = is_open;
    update_native_limit(thread);
}

bool stack_borrow_reserve(Thread *thread)
{
    if (thread->has_borrowed_reserve)
        return false;
    thread->has_borrowed_reserve = true;
    update_native_limit(thread);
    return true;
}

void stack_repay_reserve(Thread *thread)
{
    ASSERT(thread->has_borrowed_reserve);
    thread->has_borrowed_reserve = false;
    update_native_limit(thread);
}
