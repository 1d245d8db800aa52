/* runtime/frame/x86_64/stubs.c: the stubs of code/convention.h.
 *
 * A stub that calls C first builds a FrameLink. If that call may reach a safepoint, the stub also stores the
 * link as the `exit` of the thread's compiled activation, where stack walks start. Compiled code keeps the
 * stack aligned to 16 bytes at its calls, and so do the stubs.
 */
#include "runtime/frame/x86_64/stubs.h"

#include "runtime/code/convention.h"
#include "runtime/code/linked_call.h"
#include "runtime/frame/adapter.h"
#include "runtime/frame/continuation.h"
#include "runtime/frame/deoptimize.h"
#include "runtime/frame/thaw.h"
#include "runtime/frame/unwind.h"

enum { GENERAL_COUNT = 16, VECTOR_COUNT = 16 };

/* Lies just below the stub's link. */
typedef struct SavedRegisters {
    uint64_t general[GENERAL_COUNT]; /* by DWARF's number */
    uint64_t low[VECTOR_COUNT][2];   /* xmm */
    uint64_t high[VECTOR_COUNT][2];  /* the rest of ymm */
} SavedRegisters;

const size_t stub_saved_word_count = sizeof(SavedRegisters) / sizeof(Slot);

static bool has_avx;

/* The section tells frame/interrupted.c which code is a stub's. */
#define STUB __attribute__((naked, section("kiln_stubs")))

/* What the text of a stub may name. */
#define OPERANDS                                                                                        \
    [self] "i"(offsetof(Thread, self)), [exception] "i"(offsetof(Thread, exception)),                   \
        [activation] "i"(offsetof(Thread, activation)), [exit] "i"(offsetof(CompiledActivation, exit)), \
        [saved] "i"(sizeof(SavedRegisters)), [low] "i"(offsetof(SavedRegisters, low)),                  \
        [high] "i"(offsetof(SavedRegisters, high)), [image] "i"(IMAGE_LINK * sizeof(Slot)),             \
        [floats] "i"(IMAGE_FLOATS * sizeof(Slot)), [has_avx] "Ws"(&has_avx)

// clang-format off
#define EACH_VECTOR(text) ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" text "\n.endr\n"

/* All but rax, r11 and the two that make the frame. */
#define VOLATILE_GENERALS(X) X(rdx, 1) X(rcx, 2) X(rsi, 4) X(rdi, 5) X(r8, 8) X(r9, 9) X(r10, 10)
#define LASTING_GENERALS(X) X(rbx, 3) X(r12, 12) X(r13, 13) X(r14, 14) X(r15, 15)
#define ARGUMENT_GENERALS(X) \
    X(r13, 0) X(r14, 1) X(r15, 2) X(rdi, 3) X(rsi, 4) X(rdx, 5) X(rcx, 6) X(r8, 7) X(r9, 8) X(r11, 9) X(rax, 10)
#define STORE(name, index) "mov %%" #name ", 8*" #index "(%%rsp)\n"
#define LOAD(name, index) "mov 8*" #index "(%%rsp), %%" #name "\n"

#define LINK(size) \
    "push %%rbp\n" \
    "mov %%rsp, %%rbp\n" \
    "sub $%c[" #size "], %%rsp\n"

#define PUBLISH_EXIT \
    "mov %%gs:%c[activation], %%r11\n" \
    "mov %%rbp, %c[exit](%%r11)\n"

#define SAVE_SCALARS \
    LINK(saved) \
    STORE(rax, 0) \
    VOLATILE_GENERALS(STORE) \
    LASTING_GENERALS(STORE)

#define SAVE_LOW_VECTORS EACH_VECTOR("movups %%xmm\\n, %c[low]+16*\\n(%%rsp)")

/* C is compiled for SSE, which is slow on many processors while the upper halves hold anything. */
#define SAVE_ALL \
    SAVE_SCALARS \
    "cmpb $0, %c[has_avx](%%rip)\n" \
    "je 1f\n" \
    EACH_VECTOR("vextractf128 $1, %%ymm\\n, %c[high]+16*\\n(%%rsp)") \
    "vzeroupper\n" \
    "1:\n" \
    SAVE_LOW_VECTORS

/* For the same reason, upper halves that were all zero are left alone. */
#define RESTORE_AND_RETURN \
    "cmpb $0, %c[has_avx](%%rip)\n" \
    "je 2f\n" \
    "vpxor %%xmm0, %%xmm0, %%xmm0\n" \
    EACH_VECTOR("vpor %c[high]+16*\\n(%%rsp), %%xmm0, %%xmm0") \
    "vptest %%xmm0, %%xmm0\n" \
    "jnz 4f\n" \
    "2:\n" \
    EACH_VECTOR("movups %c[low]+16*\\n(%%rsp), %%xmm\\n") \
    "3:\n" \
    VOLATILE_GENERALS(LOAD) \
    "leave\n" \
    "ret\n" \
    "4:\n" \
    EACH_VECTOR("vmovups %c[low]+16*\\n(%%rsp), %%xmm\\n\n" \
                "vinsertf128 $1, %c[high]+16*\\n(%%rsp), %%ymm\\n, %%ymm\\n") \
    "jmp 3b\n"

#define CALL_FUNCTION \
    "mov %%gs:%c[self], %%rdi\n" \
    "call *%%r10\n"

#define UNWIND_IF_THROWN \
    "cmpq $0, %%gs:%c[exception]\n" \
    "jne %c[unwind]\n"

#define CALL_FOR_TRANSFER(function) \
    "mov %%gs:%c[self], %%rdi\n" \
    "mov %%rbp, %%rsi\n" \
    "call %c[" #function "]\n" \
    "jmp %c[transfer]\n"

#define RETURN_SLOT \
    UNWIND_IF_THROWN \
    "movq %%rax, %%xmm0\n" \
    "leave\n" \
    "ret\n"

static void unwind(void);

/* Obeys the Transfer in rax and rdx. */
STUB static void transfer(void)
{
    __asm__("mov %%rax, %%rbp\n"
            "mov %%rax, %%rsp\n"
            "test %%rdx, %%rdx\n"
            "jz 1f\n"
            "pop %%rbp\n"
            "add $8, %%rsp\n"
            "jmp *%%rdx\n"
            "1:\n"
            PUBLISH_EXIT
            "mov %%gs:%c[self], %%rdi\n"
            "call %c[resume]\n"
            RETURN_SLOT
            : : OPERANDS, [resume] "Ws"(adapter_resume), [unwind] "Ws"(unwind));
}

/* A stub jumps here with its frame in place. */
STUB static void unwind(void)
{
    __asm__(CALL_FOR_TRANSFER(function)
            : : OPERANDS, [function] "Ws"(unwind_compiled), [transfer] "Ws"(transfer));
}

/* The same for a stub that saved the registers. If the landing pad is in the stub's own caller, that code
 * expects its registers to survive as on a normal return. So the pad replaces the stub's return address, and
 * the stub restores them and returns. */
STUB static void unwind_preserving(void)
{
    __asm__("mov %%gs:%c[self], %%rdi\n"
            "mov %%rbp, %%rsi\n"
            "call %c[function]\n"
            "cmp %%rax, %%rbp\n"
            "jne %c[transfer]\n"
            "test %%rdx, %%rdx\n"
            "jz %c[transfer]\n"
            "mov %%rdx, 8(%%rbp)\n"
            LOAD(rax, 0)
            RESTORE_AND_RETURN
            : : OPERANDS, [function] "Ws"(unwind_compiled), [transfer] "Ws"(transfer));
}

#define EACH_FLOAT_ARGUMENT(text) ".irp n, 0,1,2,3,4,5,6,7\n" text "\n.endr\n"

#define SAVE_ARGUMENTS \
    LINK(image) \
    ARGUMENT_GENERALS(STORE) \
    EACH_FLOAT_ARGUMENT("movq %%xmm\\n, %c[floats]+8*\\n(%%rsp)")

STUB static void stub_observe(void)
{
    __asm__(SAVE_ARGUMENTS
            "mov 8(%%rbp), %%rdi\n"
            "mov %%r12, %%rsi\n"
            "call %c[function]\n"
            ARGUMENT_GENERALS(LOAD)
            EACH_FLOAT_ARGUMENT("movq %c[floats]+8*\\n(%%rsp), %%xmm\\n")
            "leave\n"
            "jmp *(%%r12)\n"
            : : OPERANDS, [function] "Ws"(linked_call_observe));
}

STUB static void stub_interpret(void)
{
    __asm__(SAVE_ARGUMENTS
            PUBLISH_EXIT
            "mov %%gs:%c[self], %%rdi\n"
            "mov %%r12, %%rsi\n"
            "mov %%rsp, %%rdx\n"
            "call %c[function]\n"
            RETURN_SLOT
            : : OPERANDS, [function] "Ws"(adapter_interpret), [unwind] "Ws"(unwind));
}

STUB static void stub_runtime(void)
{
    __asm__(SAVE_ALL PUBLISH_EXIT CALL_FUNCTION UNWIND_IF_THROWN RESTORE_AND_RETURN
            : : OPERANDS, [unwind] "Ws"(unwind_preserving));
}

STUB static void stub_runtime_void(void)
{
    __asm__(SAVE_ALL PUBLISH_EXIT CALL_FUNCTION UNWIND_IF_THROWN LOAD(rax, 0) RESTORE_AND_RETURN
            : : OPERANDS, [unwind] "Ws"(unwind_preserving));
}

/* It stores the registers that C preserves only so that a stack walk can read the values in them. */
STUB static void stub_native(void)
{
    __asm__(LINK(saved)
            LASTING_GENERALS(STORE)
            PUBLISH_EXIT
            "lea 16(%%rbp), %%rax\n"
            "mov %%rax, (%%rsp)\n"
            "call *%%r10\n"
            UNWIND_IF_THROWN
            "leave\n"
            "ret\n"
            : : OPERANDS, [unwind] "Ws"(unwind));
}

STUB static void stub_leaf(void)
{
    __asm__(SAVE_ALL CALL_FUNCTION RESTORE_AND_RETURN : : OPERANDS);
}

STUB static void stub_leaf_void(void)
{
    __asm__(SAVE_ALL CALL_FUNCTION LOAD(rax, 0) RESTORE_AND_RETURN : : OPERANDS);
}

static void enter_java_slowly(Thread *thread)
{
    thread_enter_java_slowly(thread, THREAD_IN_NATIVE);
}

/* Does thread_leave_java and thread_enter_java around the call. A level of calls takes four cycles on Zen 3,
 * and with an entry in C a downcall of strlen took 7.5 ns. */
STUB static void stub_native_leaf(void)
{
    __asm__(LINK(saved)
            LASTING_GENERALS(STORE)
            PUBLISH_EXIT
            "movl $%c[in_native], %%gs:%c[state]\n"
            "cmpl $0, %%gs:%c[poll]\n"
            "jne 2f\n"
            "1:\n"
            "mov $8, %%eax\n" /* for a variadic function */
            "call *%%r10\n"
            "movl $%c[running], %%gs:%c[state]\n"
            "cmpl $0, %%gs:%c[poll]\n"
            "jne 3f\n"
            "leave\n"
            "ret\n"
            "2:\n"
            "mov %%r10, (%%rsp)\n"
            "lea %c[announce](%%rip), %%r10\n"
            "call %c[preserving]\n"
            "mov (%%rsp), %%r10\n"
            "jmp 1b\n"
            "3:\n"
            "lea %c[enter](%%rip), %%r10\n"
            "call %c[preserving]\n"
            "leave\n"
            "ret\n"
            : : OPERANDS, [state] "i"(offsetof(Thread, state)), [poll] "i"(offsetof(Thread, poll)),
                [in_native] "i"(THREAD_IN_NATIVE), [running] "i"(THREAD_RUNNING),
                [announce] "Ws"(thread_announce_stop), [enter] "Ws"(enter_java_slowly),
                [preserving] "Ws"(stub_leaf_void));
}

/* Sets the byte, in the table of barrier_layout at `table`, that stands for the address in rax. */
#define RAISE_FLAG(table, shift) \
    "mov %%rax, %%r11\n" \
    "shr $%c[" shift "], %%r11\n" \
    "add %c[layout]+%c[" table "](%%rip), %%r11\n" \
    "cmpb $0, (%%r11)\n" \
    "jne 9f\n" \
    "movb $1, (%%r11)\n" \
    "9:\n"

/* Follows the dirtying of the card of the address in rax. */
#define NOTE_DIRTY_CARD \
    RAISE_FLAG("summaries", "summary_shift") \
    RAISE_FLAG("sectors", "sector_shift") \
    "incl %%gs:%c[dirtied]\n"

#define CARD_OPERANDS \
    [layout] "Ws"(&barrier_layout), [cards] "i"(offsetof(BarrierLayout, cards)), [card_shift] "i"(CARD_SHIFT), \
    [summaries] "i"(offsetof(BarrierLayout, summaries)), [summary_shift] "i"(SUMMARY_SHIFT), \
    [sectors] "i"(offsetof(BarrierLayout, sectors)), [sector_shift] "i"(SECTOR_SHIFT), \
    [dirtied] "i"(offsetof(Thread, mutator.dirtied_cards)), [per_report] "i"(CARDS_PER_REPORT)

#define SATB_OPERANDS \
    [marking] "i"(offsetof(Thread, mutator.marking)), [top] "i"(offsetof(Thread, mutator.satb_top)), \
    [end] "i"(offsetof(Thread, mutator.satb_end)), [ref_size] "i"(sizeof(RefBits))

#ifdef KILN_WIDE_REFS
#define REF_IN_RAX "%%rax"
#else
#define REF_IN_RAX "%%eax"
#endif

/* Does barrier_before_store (gc/barrier.h) on the slot in rsi: returns if the card is not armed, dirties the
 * card, and while marking runs adds the old reference to the SATB buffer. Only a full buffer, or a report of
 * cards, needs C. It uses no vector register, and so saves none. The same function compiled as preserve_all saves
 * four registers where this saves one, and a loop of stores during marking then took 6.5 ns for each in place
 * of 5.8. */
STUB static void stub_store(void)
{
    __asm__("push %%rax\n"
            "mov %%rsi, %%r11\n"
            "shr $%c[card_shift], %%r11\n"
            "add %c[layout]+%c[cards](%%rip), %%r11\n"
            "cmpb $0, (%%r11)\n"
            "jns 2f\n"
            "movzbl %c[layout]+%c[dirty](%%rip), %%eax\n"
            "cmp %%al, (%%r11)\n"
            "je 1f\n"
            "cmpl $%c[per_report], %%gs:%c[dirtied]\n"
            "jae 3f\n"
            "mov %%al, (%%r11)\n"
            "mov %%rsi, %%rax\n"
            NOTE_DIRTY_CARD
            "1:\n"
            "cmpb $0, %%gs:%c[marking]\n"
            "je 2f\n"
            "mov (%%rsi), " REF_IN_RAX "\n"
            "test %%rax, %%rax\n"
            "jz 2f\n"
            "mov %%gs:%c[top], %%r11\n"
            "cmp %%gs:%c[end], %%r11\n"
            "je 3f\n"
            "mov " REF_IN_RAX ", (%%r11)\n"
            "add $%c[ref_size], %%r11\n"
            "mov %%r11, %%gs:%c[top]\n"
            "2:\n"
            "pop %%rax\n"
            "ret\n"
            "3:\n"
            "pop %%rax\n"
            "jmp %c[in_c]\n"
            : : CARD_OPERANDS, SATB_OPERANDS, [dirty] "i"(offsetof(BarrierLayout, dirty)),
                [in_c] "Ws"(stub_leaf_void));
}

/* Gives the card of the address in rax that `value`. */
#define MARK_CARD(value) \
    "mov %%rax, %%r11\n" \
    "shr $%c[card_shift], %%r11\n" \
    "add %c[layout]+%c[cards](%%rip), %%r11\n" \
    "cmpb $%c[" value "], (%%r11)\n" \
    "je 1f\n" \
    "movb $%c[" value "], (%%r11)\n" \
    NOTE_DIRTY_CARD \
    "1:\n"

/* For the object in rsi, whose size is in r11. Its cards get that `value`. Pops rax, and returns. */
#define DISARM_AND_RETURN(value) \
    "lock andl $~%c[armed], (%%rsi)\n" \
    "lea -1(%%rsi, %%r11), %%rax\n" \
    MARK_CARD(value) \
    "mov %%rsi, %%rax\n" \
    MARK_CARD(value) \
    "pop %%rax\n" \
    "ret\n"

/* Adds the references of the object in rsi to the SATB buffer, which has room. Whether one is null cannot be
 * foreseen, so there is no branch on that. Keeps all registers but rax. */
#define LOG_REFERENCES \
    "push %%rcx\n" "push %%rdx\n" "push %%rdi\n" "push %%r8\n" "push %%r11\n" \
    "mov %%gs:%c[top], %%rdi\n" \
    "mov %c[shape](%%rsi), %%eax\n" \
    "movzwl %c[run_count](%%rax), %%r8d\n" \
    "mov %c[runs](%%rax), %%r11\n" \
    "jmp 7f\n" \
    "3:\n" \
    "mov %c[run_offset](%%r11), %%edx\n" \
    "mov %c[run_length](%%r11), %%ecx\n" \
    "add $%c[run_size], %%r11\n" \
    "jmp 6f\n" \
    "5:\n" \
    "mov (%%rsi, %%rdx), " REF_IN_RAX "\n" \
    "add $%c[ref_size], %%edx\n" \
    "mov " REF_IN_RAX ", (%%rdi)\n" \
    "test %%rax, %%rax\n" \
    "lea %c[ref_size](%%rdi), %%rax\n" \
    "cmovnz %%rax, %%rdi\n" \
    "6:\n" \
    "sub $1, %%ecx\n" \
    "jae 5b\n" \
    "7:\n" \
    "sub $1, %%r8d\n" \
    "jae 3b\n" \
    "mov %%rdi, %%gs:%c[top]\n" \
    "pop %%r11\n" "pop %%r8\n" "pop %%rdi\n" "pop %%rdx\n" "pop %%rcx\n"

/* Does barrier_disarm on the object in rsi, if it lies on at most two cards, no report is due, and any SATB
 * buffer has room for all of its bytes. Saving every register for C keeps the processor from running ahead to
 * the program's next cache miss, which made a large hash map half again as slow while marking ran. */
STUB static void stub_disarm(void)
{
    __asm__("cmpl $%c[per_report], %%gs:%c[dirtied]\n"
            "jae %c[in_c]\n"
            "mov %c[shape](%%rsi), %%r11d\n"
            "mov %c[size](%%r11), %%r11d\n"
            "cmp $(1 << %c[card_shift]), %%r11d\n"
            "ja %c[in_c]\n"
            "push %%rax\n"
            "cmpb $%c[traces], %%gs:%c[marking]\n"
            "je 2f\n"
            DISARM_AND_RETURN("dirty")
            "2:\n"
            "mov %%gs:%c[top], %%rax\n"
            "add %%r11, %%rax\n"
            "cmp %%gs:%c[end], %%rax\n"
            "ja 4f\n"
            LOG_REFERENCES
            DISARM_AND_RETURN("watched")
            "4:\n"
            "pop %%rax\n"
            "jmp %c[in_c]\n"
            : : CARD_OPERANDS, SATB_OPERANDS, [dirty] "i"(CARD_DIRTY), [watched] "i"((int8_t)CARD_WATCHED),
                [armed] "i"(MARK_ARMED), [traces] "i"(MARKING_TRACES), [shape] "i"(offsetof(Object, shape)),
                [size] "i"(offsetof(Shape, instance_size)), [run_count] "i"(offsetof(Shape, run_count)),
                [runs] "i"(offsetof(Shape, runs)), [run_offset] "i"(offsetof(ReferenceRun, offset)),
                [run_length] "i"(offsetof(ReferenceRun, count)), [run_size] "i"(sizeof(ReferenceRun)),
                [in_c] "Ws"(stub_leaf_void));
}

/* For stubs that never return. A frame state has only scalars, so the upper halves of vectors are not
 * saved. */
#define SAVE_FOR_GOOD \
    SAVE_SCALARS \
    "cmpb $0, %c[has_avx](%%rip)\n" \
    "je 1f\n" \
    "vzeroupper\n" \
    "1:\n" \
    SAVE_LOW_VECTORS \
    PUBLISH_EXIT

STUB static void stub_throw(void)
{
    __asm__(SAVE_FOR_GOOD "jmp %c[unwind]\n" : : OPERANDS, [unwind] "Ws"(unwind));
}

STUB static void stub_deoptimize(void)
{
    __asm__(SAVE_FOR_GOOD CALL_FOR_TRANSFER(function)
            : : OPERANDS, [function] "Ws"(deoptimize_at_guard), [transfer] "Ws"(transfer));
}

/* A `ret` arrives here, and has popped the return address. Pushing it again puts this stub's link just where
 * the callee's was, which is the key of Thread.diverted_returns, and leaves the frame marked as diverted. */
STUB void stub_diverted_return(void)
{
    __asm__("0:\n"
            "lea 0b(%%rip), %%r11\n"
            "push %%r11\n"
            SAVE_FOR_GOOD CALL_FOR_TRANSFER(function)
            : : OPERANDS, [function] "Ws"(deoptimize_at_return), [transfer] "Ws"(transfer));
}

STUB void stub_watermarks(void)
{
    __asm__("0:\n"
            ".set .Lwatermark, 0\n"
            ".rept %c[count]\n"
            "jmp *%%gs:%c[returns] + 8 * .Lwatermark\n"
            ".set .Lwatermark, .Lwatermark + 1\n"
            ".org 0b + %c[size] * .Lwatermark\n"
            ".endr\n"
            : : [count] "i"(WATERMARK_LIMIT), [size] "i"(STUB_WATERMARK_SIZE),
                [returns] "i"(offsetof(Thread, watermarked_returns)));
}

#define CONTINUATION_OPERANDS \
    OPERANDS, [continuation] "i"(offsetof(Thread, continuation)), \
    [continuation_exit] "i"(offsetof(ContinuationActivation, exit)), [entry_limit] "i"(offsetof(Thread, entry_limit)), \
    [interpret] "Ws"(stub_interpret), [thaw] "Ws"(thaw_compiled)

#define LINK_AS_CONTINUATION_EXIT \
    "push %%rbp\n" \
    "mov %%rsp, %%rbp\n" \
    "mov %%gs:%c[continuation], %%rax\n" \
    "mov %%rbp, %c[continuation_exit](%%rax)\n"

/* Afterwards the frame pointer is the link of the newest frame's callee, as if this were the stub that it called. */
#define THAW \
    LINK_AS_CONTINUATION_EXIT \
    "sub %%r13, %%rsp\n" \
    "mov %%gs:%c[self], %%rdi\n" \
    "mov %%r12, %%rsi\n" \
    "mov %%rsp, %%rdx\n" \
    "mov %%rbp, %%rcx\n" \
    "call %c[thaw]\n" \
    "mov %%rax, %%rbp\n"

/* It leaves by a jump, which can be predicted. A `ret` could not be, since no call matches it. */
STUB JAVA_CONVENTION ResultRegisters stub_thaw_in_call(const Object *, size_t, uint64_t)
{
    __asm__(THAW UNWIND_IF_THROWN
            "mov %%r14, %%rax\n"
            "movq %%rax, %%xmm0\n"
            "leave\n"
            "pop %%r11\n"
            "jmp *%%r11\n"
            : : CONTINUATION_OPERANDS, [unwind] "Ws"(unwind));
}

/* No C function has kept the lasting registers for this frame, so they are loaded too. */
STUB JAVA_CONVENTION ResultRegisters stub_thaw_in_stub(const Object *, size_t)
{
    __asm__(THAW LASTING_GENERALS(LOAD) UNWIND_IF_THROWN LOAD(rax, 0) RESTORE_AND_RETURN
            : : CONTINUATION_OPERANDS, [unwind] "Ws"(unwind_preserving));
}

STUB JAVA_CONVENTION Slot stub_call_freezable(const void *, const void *, Slot)
{
    __asm__(LINK_AS_CONTINUATION_EXIT
            "mov %%gs:%c[self], %%rdi\n"
            "mov %%r13, %%rsi\n"
            "mov %%r14, %%rdx\n"
            "call *%%r12\n"
            "leave\n"
            "ret\n"
            : : CONTINUATION_OPERANDS);
}

STUB void stub_leave_continuation(void)
{
    __asm__("mov %%gs:%c[continuation], %%rax\n"
            "mov %c[continuation_exit](%%rax), %%rbp\n"
            "xor %%eax, %%eax\n"
            "xorps %%xmm0, %%xmm0\n"
            "leave\n"
            "ret\n"
            : : CONTINUATION_OPERANDS);
}

/* As a compiled method begins. */
#define CHECK_ENTRY_LIMIT \
    "cmp %%gs:%c[entry_limit], %%rsp\n" \
    "jb %c[interpret]\n"

STUB void stub_enter_continuation(void)
{
    __asm__(CHECK_ENTRY_LIMIT LINK(arguments) STORE(r13, 0) STORE(r14, 1) STORE(r15, 2) PUBLISH_EXIT
            "mov %%gs:%c[self], %%rdi\n"
            "mov %%r12, %%rsi\n"
            "mov %%rsp, %%rdx\n"
            "call %c[function]\n"
            UNWIND_IF_THROWN
            "leave\n"
            "ret\n"
            : : CONTINUATION_OPERANDS, [arguments] "i"(4 * sizeof(Slot)), [unwind] "Ws"(unwind),
                [function] "Ws"(continuation_enter_from_compiled));
}

/* A continuation that parks in a loop has as many frames now as it was thawed with. So the processor's stack of return
 * addresses has just one too many: that of this call. Leaving by `ret` drops it, and the carrier's returns are then
 * predicted. */
STUB void stub_yield(void)
{
    __asm__(CHECK_ENTRY_LIMIT
            "push %%rbp\n"
            "mov %%rsp, %%rbp\n"
            PUBLISH_EXIT
            "mov %%gs:%c[self], %%rdi\n"
            "call %c[function]\n"
            UNWIND_IF_THROWN
            "test %%eax, %%eax\n"
            "jnz 1f\n"
            "lea %c[leave](%%rip), %%rax\n"
            "push %%rax\n"
            "ret\n"
            "1:\n"
            "leave\n"
            "ret\n"
            : : CONTINUATION_OPERANDS, [unwind] "Ws"(unwind), [leave] "Ws"(stub_leave_continuation),
                [function] "Ws"(continuation_yield_from_compiled));
}

STUB void stub_thawed_return(void)
{
    __asm__("leave\n"
            "ret\n");
}
// clang-format on

void stub_start(void)
{
    __builtin_cpu_init();
    has_avx = __builtin_cpu_supports("avx");
    stub_define(STUB_INTERPRET, stub_interpret);
    stub_define(STUB_OBSERVE, stub_observe);
    stub_define(STUB_RUNTIME, stub_runtime);
    stub_define(STUB_RUNTIME_VOID, stub_runtime_void);
    stub_define(STUB_LEAF, stub_leaf);
    stub_define(STUB_LEAF_VOID, stub_leaf_void);
    stub_define(STUB_STORE, stub_store);
    stub_define(STUB_DISARM, stub_disarm);
    stub_define(STUB_NATIVE, stub_native);
    stub_define(STUB_NATIVE_LEAF, stub_native_leaf);
    stub_define(STUB_THROW, stub_throw);
    stub_define(STUB_DEOPTIMIZE, stub_deoptimize);
}

uint64_t stub_saved_register(const FrameLink *stub, uint32_t number)
{
    const SavedRegisters *saved = (const SavedRegisters *)stub - 1;
    if (number < GENERAL_COUNT)
        return saved->general[number];
    REQUIRE(number - DWARF_XMM0 < VECTOR_COUNT);
    return saved->low[number - DWARF_XMM0][0];
}

void stub_set_saved_result(FrameLink *stub, uint64_t result)
{
    ((SavedRegisters *)stub - 1)->general[DWARF_RAX] = result;
}

Slot stub_saved_result(const FrameLink *stub, BasicType type)
{
    bool is_floating = type == TYPE_FLOAT || type == TYPE_DOUBLE;
    return (Slot){stub_saved_register(stub, is_floating ? DWARF_XMM0 : DWARF_RAX)};
}

#define REGISTER_PARAMETERS INTEGER_PARAMETERS, double, double, double, double, double, double, double, double
#define FLOAT_ARGUMENTS(floats)                                                                              \
    (floats)[0].d, (floats)[1].d, (floats)[2].d, (floats)[3].d, (floats)[4].d, (floats)[5].d, (floats)[6].d, \
        (floats)[7].d

/* A structure this large is passed on the stack, which lays its slots out as arguments. */
typedef struct StackArguments {
    Slot slots[IMAGE_MAX_STACK_COUNT];
} StackArguments;

__attribute__((noinline)) static ResultRegisters enter_with_stack(const void *entry, Method *method,
                                                                  const Slot *image)
{
    auto function = (JAVA_CONVENTION ResultRegisters (*)(REGISTER_PARAMETERS, StackArguments))entry;
    return function(method, INTEGER_ARGUMENTS(image), FLOAT_ARGUMENTS(image + IMAGE_FLOATS),
                    *(const StackArguments *)(image + IMAGE_STACK));
}

ResultRegisters stub_enter(const void *entry, Method *method, const Slot *image, bool has_stack_arguments)
{
    if (UNLIKELY(has_stack_arguments))
        return enter_with_stack(entry, method, image);
    auto function = (JAVA_CONVENTION ResultRegisters (*)(REGISTER_PARAMETERS))entry;
    return function(method, INTEGER_ARGUMENTS(image), FLOAT_ARGUMENTS(image + IMAGE_FLOATS));
}
