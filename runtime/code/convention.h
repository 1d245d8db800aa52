/* runtime/code/convention.h: how compiled code is called, and how it calls the runtime.
 *
 * A Java call is `call *(Method.entry)` under LLVM's preserve_none convention. The Method itself is the
 * first argument, so that one adapter serves every method that has no code.
 *
 *   integers, references  r12 (the Method) r13 r14 r15 rdi rsi rdx rcx r8 r9 r11 rax
 *   float, double         xmm0 to xmm7
 *   the rest              8 bytes each, in order, upward from above the return address; the caller pops
 *   result                rax or xmm0
 *
 * References are whole addresses. Small integers are widened to 32 bits, and the upper half is garbage.
 * Only rbp and rsp survive a call. Every frame starts with `push rbp; mov rbp, rsp`. The callee owns its
 * arguments: the caller's site does not list them.
 *
 * Before it builds a frame, a method that makes calls or has a large frame compares rsp with the thread's
 * entry_limit, and if it is lower jumps to STUB_INTERPRET, which answers a poll or throws
 * StackOverflowError. Frames of up to UNCHECKED_FRAME_SIZE come out of the reserve.
 *
 * On-stack replacement calls (Method *, Slot *values), with no such check. `values` holds max_locals
 * locals, max_stack operands, then the frame's locked objects; the code reads them before any safepoint.
 * The locks stay on the lock stack and become the compiled frame's, which returns for the method.
 */
#pragma once
#include "runtime/model/types.h"

enum { UNCHECKED_FRAME_SIZE = 2048 };

/* A call of C goes through a stub, with the function's address in r10, and up to five arguments after the
 * thread in rsi rdx rcx r8 r9; the stub supplies the thread in rdi. The result comes back in rax. That
 * function is `uint64_t function(Thread *, ...)` over integers and pointers.
 *
 * Every register but r11 and rax survives (LLVM's preserve_all), and rax too for the _VOID stubs. */
typedef enum Stub {
    STUB_INTERPRET, /* the entry of every method without code; a Java call */

    /* The call has a site, and the function may reach a safepoint. If it leaves an exception pending, the
     * stub unwinds; otherwise, if the code was invalidated meanwhile, the frame is deoptimized. */
    STUB_RUNTIME,
    STUB_RUNTIME_VOID,

    /* The function reaches no safepoint and does not throw, and the call has no site. */
    STUB_LEAF,
    STUB_LEAF_VOID,
    /* The same for a function that runs barrier_before_store on its argument. The stub does all of that
     * itself, but for changing a snapshot buffer. */
    STUB_STORE,

    /* These take no function and never return. Each call has a site. */
    STUB_THROW,      /* unwinds with the thread's pending exception */
    STUB_DEOPTIMIZE, /* a guard failed */
    STUB_COUNT
} Stub;

/* Within a 32-bit call of all compiled code. */
const void *stub_address(Stub stub);

/* Start-up names the code behind each stub. */
void stub_define(Stub stub, void (*code)(void));
