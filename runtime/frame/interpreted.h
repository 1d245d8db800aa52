/* runtime/frame/interpreted.h: the interpreter's frames, as the rest of the runtime sees them.
 *
 * They lie on the thread's interpreter stack, which grows upward. A call copies its arguments, so frames do
 * not overlap, and the callee alone keeps its arguments alive.
 *
 *   | header | locals ... | operands ... | header | locals ...
 *
 * Each entry from C or from compiled code starts an activation. Before the interpreter calls anything that
 * may look at the stack, it stores its newest frame in that activation. Native methods have such frames too.
 */
#pragma once
#include "gc/roots.h"
#include "runtime/code/site.h"

/* The start of the interpreter's own record of a method. */
typedef struct DecodedHeader {
    Method *method;
} DecodedHeader;

typedef struct InterpretedFrame {
    struct InterpretedFrame *caller; /* NULL in the oldest frame of an activation */
    const struct Cell *return_to;    /* the caller's `at` */
    const struct Cell *at;           /* private to the interpreter */
    struct Decoded *decoded;
    size_t lock_floor; /* written only if the method can hold a lock */
    Slot slots[];
} InterpretedFrame;

static inline Method *interpreted_method(const InterpretedFrame *frame)
{
    return ((const DecodedHeader *)frame->decoded)->method;
}

typedef struct ResumedValue {
    uint32_t slot; /* numbered as in classfile/flow.h */
    Slot value;
} ResumedValue;

/* One Java frame of a compiled one that is being deoptimized. Its holds are on the lock stack already. */
typedef struct ResumedFrame {
    Method *method;
    uint32_t bci;
    uint32_t value_count;
    const ResumedValue *values; /* the live slots, in any order */
    size_t lock_floor;          /* the lock stack's depth below this frame's holds */
} ResumedFrame;

typedef struct ResumedFrames {
    uint32_t count;
    const ResumedFrame *frames; /* outermost first */
    Resumption resumption;      /* of the innermost */
    Slot result;                /* for RESUME_AFTER, if the instruction pushes one */
    void *storage;              /* passed to free() once the frames are built; may be NULL */
} ResumedFrames;

/* Start-up fills it in. The queries never reach a safepoint or throw, and any thread may ask them of a
 * thread that is stopped. */
typedef struct Interpreter {
    /* 0 in a native method. Safe in a signal handler. */
    uint32_t (*bci)(const InterpretedFrame *frame);

    /* Whether `pc` is in a handler, and not in the runtime that handlers call. Safe in a signal handler. */
    bool (*holds)(const uint8_t *pc);

    /* Visits each slot that holds a reference, once. The holder's mirror is the walker's business. */
    void (*visit_roots)(InterpretedFrame *frame, RootVisitor *visitor);

    /* Gives max_locals + max_stack slots with their computed types, TYPE_VOID for those that are dead and
     * hold no reference, and returns the operand stack's depth. A native method has its argument_slots and no
     * more. */
    uint32_t (*read_slots)(const InterpretedFrame *frame, BasicType *types, Slot *values);

    /* The frame's holds are the lock stack's entries from the result up to `ceiling`, which is the same
     * answer for the next newer frame, or the stack's depth for the newest. */
    size_t (*lock_floor)(const InterpretedFrame *frame, size_t ceiling);

    /* Runs `method` in a new activation, for STUB_INTERPRET. `arguments` are laid out as locals, and are
     * copied before any safepoint. Answers a poll, checks both stacks, and leaves any exception pending. */
    Slot (*run)(Thread *thread, Method *method, const Slot *arguments);

    /* Builds the frames in a new activation, before any safepoint, and runs them until the outermost
     * returns or throws. An exception that is pending at the start is thrown at the innermost bci. The
     * compiled frame is already gone from the chain of activations. */
    Slot (*resume)(Thread *thread, const ResumedFrames *frames);
} Interpreter;

extern Interpreter interpreter;
