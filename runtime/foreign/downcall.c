#include "runtime/foreign/downcall.h"

#include "base/c_heap.h"
#include "runtime/frame/walk.h"
#include "runtime/invoke/method_type.h"
#include "runtime/jni/entry.h"
#include "runtime/model/builtin.h"
#include "runtime/thread/border.h"

#include <errno.h>
#include <string.h>

static_assert(sizeof(DowncallShape) == sizeof(Slot));

ALWAYS_INLINE void begin_call(Thread *thread, DowncallShape shape)
{
    if (!shape.is_leaf)
        border_before_native(thread, false);
    if (!shape.is_critical)
        thread_leave_java(thread, THREAD_IN_NATIVE);
}

ALWAYS_INLINE void end_call(Thread *thread, DowncallShape shape)
{
    if (!shape.is_critical)
        thread_enter_java(thread);
    if (!shape.is_leaf)
        border_after_native(thread);
}

ALWAYS_INLINE CResult call_simply(DowncallShape shape, CFunction *target, uint64_t i1,
                                  C_LATER_INTEGER_PARAMETERS, C_VECTOR_PARAMETERS)
{
    Thread *thread = machine_java_thread();
    begin_call(thread, shape);
    CResult result = target(i1, C_LATER_INTEGERS, C_VECTORS);
    end_call(thread, shape);
    return result;
}

static CResult enter_plain(CFunction *target, uint64_t i1, C_LATER_INTEGER_PARAMETERS, C_VECTOR_PARAMETERS)
{
    return call_simply((DowncallShape){}, target, i1, C_LATER_INTEGERS, C_VECTORS);
}

static CResult enter_critical(CFunction *target, uint64_t i1, C_LATER_INTEGER_PARAMETERS, C_VECTOR_PARAMETERS)
{
    return call_simply((DowncallShape){.is_critical = true}, target, i1, C_LATER_INTEGERS, C_VECTORS);
}

const void *downcall_simple_entry(DowncallShape shape)
{
    return shape.is_critical ? enter_critical : enter_plain;
}

/* Of the places that follow the registers. */
enum { TARGET, SHAPE, BUFFER, ERRNO, STACK_ARGUMENTS };
static_assert(REGISTER_PLACES + STACK_ARGUMENTS == FOREIGN_FIRST_STACK_PLACE);

/* `first` and `second` are the registers of the result. errno is read before end_call, which may wait for a
 * safepoint and so change it. */
ALWAYS_INLINE void finish_call(Thread *thread, DowncallShape shape, const Slot *stack, Slot first,
                               Slot second)
{
    if (shape.captures_errno)
        memcpy((void *)stack[ERRNO].bits, &errno, sizeof errno);
    if (shape.results.count > 1) {
        Slot *buffer = (Slot *)stack[BUFFER].bits;
        buffer[0] = first;
        buffer[moves_second_result_slot(shape.results)] = second;
    }
    end_call(thread, shape);
}

/* `stack` has the places that follow the registers. Returns the result, if that has one register. */
static Slot call_by_places(Thread *thread, Slot registers[REGISTER_PLACES], const Slot *stack)
{
    DowncallShape shape = {.bits = stack[SHAPE].bits};
    begin_call(thread, shape);
    c_call((const void *)stack[TARGET].bits, registers, stack + STACK_ARGUMENTS, shape.stack_count);
    Slot result = registers[shape.results.places[0]];
    finish_call(thread, shape, stack, result, registers[shape.results.places[1]]);
    return result;
}

static CResult enter_with_stack(uint64_t i0, uint64_t i1, C_LATER_INTEGER_PARAMETERS, C_VECTOR_PARAMETERS,
                                const Slot *stack)
{
    Slot registers[REGISTER_PLACES] = {{i0}, {i1}, C_LATER_INTEGER_SLOTS, C_VECTOR_SLOTS};
    Slot result = call_by_places(machine_java_thread(), registers, stack);
    return (CResult){result.bits, result.d};
}

/* Defines an entry to a function with no stack arguments, whose result comes back as a structure of these two
 * types would. */
#define REGISTER_ENTRY(name, First, first_member, Second, second_member)                                \
    static CResult name(uint64_t i0, uint64_t i1, C_LATER_INTEGER_PARAMETERS, C_VECTOR_PARAMETERS,      \
                        const Slot *stack)                                                              \
    {                                                                                                   \
        typedef struct {                                                                                \
            First first;                                                                                \
            Second second;                                                                              \
        } Pair;                                                                                         \
        Thread *thread = machine_java_thread();                                                         \
        DowncallShape shape = {.bits = stack[SHAPE].bits};                                              \
        begin_call(thread, shape);                                                                      \
        Pair pair = ((Pair (*)(uint64_t, ...))stack[TARGET].bits)(i0, i1, C_LATER_INTEGERS, C_VECTORS); \
        Slot first = {.first_member = pair.first};                                                      \
        finish_call(thread, shape, stack, first, (Slot){.second_member = pair.second});                 \
        return (CResult){first.bits, first.d};                                                          \
    }

REGISTER_ENTRY(enter_for_integers, uint64_t, bits, uint64_t, bits)
REGISTER_ENTRY(enter_for_integer_and_vector, uint64_t, bits, double, d)
REGISTER_ENTRY(enter_for_vector_and_integer, double, d, uint64_t, bits)
REGISTER_ENTRY(enter_for_vectors, double, d, double, d)

const void *downcall_general_entry(DowncallShape shape)
{
    if (shape.stack_count)
        return enter_with_stack;
    bool is_second_integer = shape.results.places[1] < INTEGER_PLACES;
    if (shape.results.places[0] < INTEGER_PLACES)
        return is_second_integer ? enter_for_integers : enter_for_integer_and_vector;
    return is_second_integer ? enter_for_vector_and_integer : enter_for_vectors;
}

/* One builtin serves every descriptor, so it asks its own frame where the arguments end. */
static Slot link_to_native(Thread *thread, Slot *arguments)
{
    StackWalk walk = walk_start(thread);
    REQUIRE(walk_next(&walk));
    const Downcall *downcall = downcall_of(arguments[walk.method->argument_slots - 1].object);
    Slot places[FOREIGN_FIRST_STACK_PLACE + downcall->shape.stack_count] = {};
    places[FOREIGN_SHAPE_PLACE].bits = downcall->shape.bits;
    for (unsigned i = 0; i < downcall->argument_count; i++) {
        CArgument argument = downcall->arguments[i];
        places[argument.place] = arguments[argument.slot];
        if (argument.type == TYPE_OBJECT)
            places[argument.place].bits += arguments[argument.slot + 1].bits;
    }
    return call_by_places(thread, places, places + REGISTER_PLACES);
}

JVM_EXPORT jboolean JVM_IsForeignLinkerSupported(void)
{
    return true;
}

static Slot make_downcall(Thread *, Slot *arguments)
{
    enum { TYPE, ABI, ARGUMENT_MOVES, RESULT_MOVES, NEEDS_BUFFER, CAPTURE_MASK, NEEDS_TRANSITION };
    enum { CAPTURE_ERRNO = 1 << 2 }; /* the other bits of CapturableState are for Windows */
    const Object *moves = arguments[ARGUMENT_MOVES].object;
    Downcall *downcall =
        c_heap_allocate(1, sizeof *downcall + (size_t)array_length(moves) * sizeof(CArgument));
    const Symbol *descriptor = method_type_descriptor(arguments[TYPE].object);
    downcall->argument_count = moves_of_arguments(moves, descriptor->text + 1, 0, downcall->arguments);
    downcall->may_be_variadic = moves_count_vectors(moves);
    symbol_release(descriptor);

    DowncallShape *shape = &downcall->shape;
    shape->results = moves_of_result(arguments[RESULT_MOVES].object);
    shape->captures_errno = arguments[CAPTURE_MASK].i & CAPTURE_ERRNO;
    shape->is_critical = !arguments[NEEDS_TRANSITION].i;
    for (unsigned i = 0; i < downcall->argument_count; i++) {
        int count = downcall->arguments[i].place + 1 - FOREIGN_FIRST_STACK_PLACE;
        shape->stack_count = (uint16_t)MAX((int)shape->stack_count, count);
    }
    return (Slot){.bits = (uintptr_t)downcall};
}

static Slot free_downcall(Thread *, Slot *arguments)
{
    free((Downcall *)arguments[0].bits);
    return (Slot){.i = true};
}

// clang-format off
BUILTINS_IN(SINCE(21), link_to_native_builtins, "java/lang/invoke/MethodHandle",
            {"linkToNative", NULL, link_to_native});
BUILTINS_IN(SINCE(21), entry_point_builtins, "jdk/internal/foreign/abi/NativeEntryPoint",
            {"makeDowncallStub",
             "(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;"
             "[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J", make_downcall},
            {"freeDowncallStub0", "(J)Z", free_downcall});
// clang-format on
