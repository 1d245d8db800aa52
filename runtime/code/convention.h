/* runtime/code/convention.h: how compiled code is called, and how it calls the runtime.
 *
 * A Java call goes through Method.entry, under LLVM's preserve_none convention. The Method itself is the
 * first argument, so that one adapter serves every method that has no code. The runtime turns optimised
 * code's calls into quicker ones with the same effect: see linked_call.h.
 *
 * References are whole addresses. Small integers are widened to 32 bits, and the upper half is garbage. Only
 * the frame pointer and the stack pointer survive a call, and every frame starts with a FrameLink. The callee
 * owns its arguments: the caller's site does not list them. The machine's convention.h names the registers.
 *
 * Before it builds a frame, every method, even a small leaf, compares the stack pointer with the thread's
 * entry_limit, and if it is lower jumps to STUB_INTERPRET, which answers a poll or throws StackOverflowError.
 * The optimiser counts on that: it leaves the poll out of a loop that always makes a call. A frame of up to
 * UNCHECKED_FRAME_SIZE need not add its size, since it fits in the reserve below the limit (thread/stack.h);
 * a larger one's size is counted in the comparison.
 *
 * On-stack replacement calls (Method *, Slot *values), with no such check. `values` holds max_locals locals,
 * max_stack operands, then the frame's locked objects; the code reads them before any safepoint. The locks
 * stay on the lock stack and become the compiled frame's, which returns for the method.
 */
#pragma once
#include "base/machine.h"
#include "runtime/model/types.h"

#include MACHINE_HEADER(convention.h)

enum { UNCHECKED_FRAME_SIZE = 2048 };

/* A call of C goes through a stub, which is given the function's address and up to five arguments, and
 * supplies the thread. That function is `uint64_t function(Thread *, ...)` over integers and pointers. The
 * stub saves registers as LLVM's preserve_all convention asks. */
typedef enum Stub {
    STUB_INTERPRET, /* the entry of every method without code; a Java call */
    STUB_OBSERVE,   /* a Java call too: runs linked_call_observe, and goes on through Method.entry */

    /* The call has a site, and the function may reach a safepoint. If it leaves an exception pending, the
     * stub unwinds; otherwise, if the code was invalidated meanwhile, the frame is deoptimized. */
    STUB_RUNTIME,
    STUB_RUNTIME_VOID,

    /* The function reaches no safepoint and does not throw, and the call has no site. */
    STUB_LEAF,
    STUB_LEAF_VOID,
    /* The same for a function that runs barrier_before_store on its argument. The stub does the barrier
     * itself, and calls the function only when the thread's SATB buffer is full. */
    STUB_STORE,
    /* The same for barrier_disarm. It calls the function only if that buffer is nearly full, or for a large
     * object. */
    STUB_DISARM,

    /* A call of native code, with a site as for STUB_RUNTIME. The function is an entry that passes its
     * arguments on, so they are in C's convention, with no thread. They may fill the registers and go on to
     * the stack. After the registers, the entry gets the address of those on the stack. It returns a CResult
     * (thread/c_call.h), and only the registers that C preserves survive. */
    STUB_NATIVE,
    /* The same for a leaf (frame/native_leaf.h) with no stack arguments, which needs no entry: the stub
     * changes the thread's state itself. */
    STUB_NATIVE_LEAF,

    /* These take no function and never return. Each call has a site. */
    STUB_THROW,      /* unwinds with the thread's pending exception */
    STUB_DEOPTIMIZE, /* a guard failed */
    STUB_COUNT
} Stub;

/* Within a direct call of all compiled code. */
const void *stub_address(Stub stub);

/* Start-up names the code behind each stub. */
void stub_define(Stub stub, void (*code)(void));
