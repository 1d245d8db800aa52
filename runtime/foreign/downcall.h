/* runtime/foreign/downcall.h: calls from Java to a foreign function, which is MethodHandle.linkToNative.
 *
 * Its last argument is a NativeEntryPoint, which owns a Downcall. A builtin follows that plan for the
 * interpreter. The compiler follows it as it parses, and builds a call of one of the entries below.
 *
 * The thread is in native code during the call, unless that is critical. A critical call holds up
 * safepoints, and so may be given addresses within arrays.
 */
#pragma once
#include "runtime/foreign/moves.h"
#include "runtime/model/known.h"

/* What a call needs to know besides its arguments. It fits a word, so compiled code has it as a constant, and
 * does not depend on the Downcall, which is freed with its entry point. */
typedef union DowncallShape {
    struct {
        uint16_t stack_count;
        ResultMoves results;
        bool captures_errno;
        bool is_critical;
        /* The function is a leaf (frame/native_leaf.h), and native code has no settings of its own on this
         * thread. Only the compiler sets this. */
        bool is_leaf;
    };
    uint64_t bits;
} DowncallShape;

typedef struct Downcall {
    DowncallShape shape;
    bool may_be_variadic;
    uint16_t argument_count;
    CArgument arguments[];
} Downcall;

static inline const Downcall *downcall_of(const Object *entry_point)
{
    return KNOWN_FIELD(const Downcall *, entry_point, NativeEntryPoint_downcallStubAddress);
}

/* The entry for STUB_NATIVE to a function with no stack argument, no buffer, no errno and an integer register
 * to spare. Its address takes the first, so that its own integers come one later. */
const void *downcall_simple_entry(DowncallShape shape);

/* The entry to any function. Each argument is in its place, and those from FOREIGN_TARGET_PLACE on are the
 * stack. */
const void *downcall_general_entry(DowncallShape shape);
