#include "runtime/thread/stack.h"

#include "runtime/thread/safepoint.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum : size_t {
    MOST_HANDLES = (size_t)1 << 22, /* address space only: JNI sets no limit on local references */
    FEWEST_HANDLES = (size_t)1 << 18,
    STACK_PER_HANDLE = 64, /* bytes; the VM's own recursion takes more */
    LOAN = 32 * KB,
    LOAN_SLOTS = LOAN / sizeof(Slot),
};

static size_t java_stack_size(const Thread *thread)
{
    return (size_t)((char *)thread->interpreter_limit - (char *)thread->interpreter_base);
}

/* Under `ulimit -v`, the address space that each thread takes decides how many there can be. */
static size_t handle_capacity(size_t stack_size)
{
    struct rlimit limit;
    bool is_scarce = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return MAX(is_scarce ? FEWEST_HANDLES : MOST_HANDLES, stack_size / STACK_PER_HANDLE);
}

/* One mapping for both, since a process may have only some 65,000. */
bool stack_map(Thread *thread, size_t size)
{
    size_t capacity = handle_capacity(size);
    size_t mapping_size = size + INTERPRETER_STACK_RESERVE + capacity * sizeof(Object *);
    char *memory = mmap(NULL, mapping_size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    madvise(memory, mapping_size, MADV_NOHUGEPAGE);
    thread->interpreter_base = (Slot *)memory;
    thread->interpreter_limit = (Slot *)(memory + size);
    Object **handles = (Object **)(memory + size + INTERPRETER_STACK_RESERVE);
    thread->handles = (HandleStack){.top = handles, .base = handles, .limit = handles + capacity};
    return true;
}

void stack_unmap(Thread *thread)
{
    char *memory = (char *)thread->interpreter_base;
    REQUIRE(munmap(memory, (size_t)((char *)thread->handles.limit - memory)) == 0);
    thread->interpreter_base = thread->interpreter_limit = NULL;
    thread->handles = (HandleStack){0};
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
    size_t wanted = java_stack_size(thread);
    size_t reserve =
        room > wanted + NATIVE_STACK_RESERVE ? room - wanted : MIN(NATIVE_STACK_RESERVE, room / 2);
    poll_set_stack_limit(thread, (uintptr_t)native.low + reserve);
}

bool stack_borrow_reserve(Thread *thread)
{
    if (thread->has_borrowed_reserve)
        return false;
    thread->has_borrowed_reserve = true;
    thread->interpreter_limit += LOAN_SLOTS;
    poll_set_stack_limit(thread, thread->stack_limit - LOAN);
    return true;
}

void stack_repay_reserve(Thread *thread)
{
    ASSERT(thread->has_borrowed_reserve);
    thread->has_borrowed_reserve = false;
    thread->interpreter_limit -= LOAN_SLOTS;
    poll_set_stack_limit(thread, thread->stack_limit + LOAN);
}
