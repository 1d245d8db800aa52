/* runtime/thread/stack.h: a thread's stacks, and the reserves beyond their limits.
 *
 *   native   stack_low [ reserve | stack_limit      <- Java's frames ] stack_high
 *   Kiln's   [ handles | interpreted frames -> | not committed ... | reserve | more handles ]
 *
 * The reserves serve the runtime's C, native methods, deoptimization and the making of a StackOverflowError.
 *
 * Writable memory counts against `ulimit -d` and strict overcommit, and mlockall makes it resident, so Kiln's
 * part is committed as it is used. It has one committed range at first, and not one for each stack, because a
 * process may have only some 65,000 mappings.
 *
 * (1) Beyond `interpreter_limit`, enough is committed for the header and arguments of one more frame.
 * (2) `interpreter_limit` is at most `stack_size` bytes from `interpreter_base`.
 *
 * Only the thread itself calls these, but for mapping and unmapping. None throws or reaches a safepoint.
 */
#pragma once
#include "runtime/thread/thread.h"

/* Native methods and the runtime's C run in this with no check of their own. A larger one is safer for them,
 * and costs every thread address space. Chosen, not measured. */
enum : size_t { NATIVE_STACK_RESERVE = 160 * KB };

/* Commits the interpreter's stack for a frame that ends at `end`, and raises `interpreter_limit` as far as it
 * may. False if the system refuses, or if the reserve is used up too. */
bool stack_commit_frames(Thread *thread, const void *end);

/* Where an interpreted frame that starts at `frame`, or a native one, lies. The reserved zone (JEP 270) is
 * the first part of the reserve, and is only for @ReservedStackAccess methods and what they call. */
typedef enum StackZone : uint8_t { ZONE_USUAL, ZONE_RESERVED, ZONE_FORBIDDEN } StackZone;
StackZone stack_interpreter_zone(const Thread *thread, const void *frame);
StackZone stack_native_zone(const Thread *thread, const void *frame);

/* Moves the native limit to the end of the reserved zone, for compiled code's sake, and back. */
void stack_open_reserved_zone(Thread *thread, bool is_open);

/* Moves both limits further into the reserves, so that an error's constructor can run, and back. This does
 * not nest: stack_borrow_reserve returns false, and changes nothing, if the reserve is already borrowed. */
bool stack_borrow_reserve(Thread *thread);
void stack_repay_reserve(Thread *thread);

/* Whether `count` more handles can be made, which then cannot fail for want of memory. */
bool stack_commit_handles(Thread *thread, size_t count);

/* Runs C that may recurse deeply on a stack of its own, which lasts for the call. It must not run Java. False
 * if there is no memory for `size` bytes. */
bool stack_call_on_new(size_t size, void (*function)(void *argument), void *argument);

typedef struct NativeStack {
    char *low;
    size_t size;
} NativeStack;

/* That of the calling pthread. */
NativeStack stack_find_native(void);

/* For the registry. Maps the interpreter's stack and the handles, for `size` bytes of Java's frames. */
bool stack_allocate(Thread *thread, size_t size);
void stack_free(Thread *thread);
/* Finds the bounds of the calling pthread's stack, and sets the limit. */
void stack_measure(Thread *thread);
