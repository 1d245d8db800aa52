/* Upcalls: calls from C to a method handle, through a trampoline. */
#include "base/c_heap.h"
#include "base/text.h"
#include "runtime/foreign/moves.h"
#include "runtime/foreign/trampoline.h"
#include "runtime/frame/adapter.h"
#include "runtime/jni/entry.h"
#include "runtime/jni/invocation.h"
#include "runtime/model/builtin.h"
#include "runtime/thread/border.h"

typedef struct Upcall {
    TrampolineTarget base;
    Handle handle; /* global */
    ResultMoves results;
    uint16_t slot_count; /* of the Java arguments, with the handle */
    uint16_t argument_count;
    CArgument arguments[];
} Upcall;

/* What invokeBasic calls. It takes the handle, and then the handle's arguments. */
static Method *method_of_handle(const Object *handle)
{
    return method_of_member_name(KNOWN_REF(KNOWN_REF(handle, MethodHandle_form), LambdaForm_vmentry));
}

/* A thread that the VM does not know becomes a daemon, and is detached when it ends. NULL once the VM has
 * ended, when an exit handler or a library's own thread may still call. */
[[gnu::cold]] static Thread *attach_caller(void)
{
    void *env;
    if ((*jni_vm).AttachCurrentThreadAsDaemon(&jni_vm, &env, NULL) != JNI_OK && jni_ending() == ENDING_NONE)
        FATAL("a thread of native code could not be attached for an upcall");
    return env;
}

/* The library's own handler ends the process on any exception, so this is one that kept it from running. */
[[gnu::cold, noreturn]] static void report_exception(const Thread *thread)
{
    FATAL("an upcall ended with %s, which cannot be thrown into native code",
          class_external_name(object_class(thread->exception)));
}

static void run_upcall(const TrampolineTarget *target, Slot registers[REGISTER_PLACES], const Slot *stack)
{
    const Upcall *upcall = (const Upcall *)target;
    /* The Java code may close the upcall's own arena, so nothing reads the Upcall after the call. */
    ResultMoves results = upcall->results;
    Slot buffer[FOREIGN_BUFFER_SLOTS] = {0};
    Thread *caller = thread_current();
    if (UNLIKELY(!caller))
        caller = attach_caller();
    if (LIKELY(caller)) {
        if (UNLIKELY(caller->state != THREAD_IN_NATIVE))
            FATAL("an upcall was made from a critical function, or from a signal handler");
        JVM_ENTRY(jni_env(caller));
        Object *handle = handle_get(upcall->handle);
        Method *method = method_of_handle(handle);
        Slot arguments[upcall->slot_count + ADAPTER_OVERREAD];
        arguments[0].object = handle;
        for (unsigned i = 0; i < upcall->argument_count; i++) {
            unsigned place = upcall->arguments[i].place;
            arguments[upcall->arguments[i].slot] = place < REGISTER_PLACES ? registers[place]
                                                   : place == FOREIGN_BUFFER_PLACE
                                                       ? (Slot){.bits = (uintptr_t)buffer}
                                                       : stack[place - FOREIGN_FIRST_STACK_PLACE];
        }
        CallerSettings settings = border_before_java(thread);
        Slot result = adapter_call(thread, method, arguments);
        border_after_java(thread, settings);
        if (UNLIKELY(thread->exception))
            report_exception(thread);
        if (results.count == 1)
            buffer[0] = result;
    }
    registers[results.places[0]] = buffer[0];
    if (results.count > 1)
        registers[results.places[1]] = buffer[moves_second_result_slot(results)];
}

/* Returns 0 if there is no memory. */
static Slot make_upcall(Thread *, Slot *arguments)
{
    enum { HANDLE, ABI, REGISTERS };
    Object *handle = arguments[HANDLE].object;
    const Object *moves = KNOWN_REF(arguments[REGISTERS].object, CallRegs_argRegs);
    Upcall *upcall = c_heap_allocate(1, sizeof *upcall + (size_t)array_length(moves) * sizeof(CArgument));
    upcall->base.run = run_upcall;
    upcall->results = moves_of_result(KNOWN_REF(arguments[REGISTERS].object, CallRegs_retRegs));
    const Method *method = method_of_handle(handle);
    upcall->slot_count = method->argument_slots;
    const char *after_handle = descriptor_skip(method->descriptor->text + 1);
    upcall->argument_count = moves_of_arguments(moves, after_handle, 1, upcall->arguments);
    void *trampoline = trampoline_new(&upcall->base);
    if (trampoline)
        upcall->handle = handle_new_global(handle);
    else
        free(upcall);
    return (Slot){.bits = (uintptr_t)trampoline};
}

static Slot free_upcall(Thread *, Slot *arguments)
{
    Upcall *upcall = (Upcall *)trampoline_free((void *)arguments[0].bits);
    handle_free_global(upcall->handle);
    free(upcall);
    return (Slot){.i = true};
}

// clang-format off
BUILTINS_IN(SINCE(21), upcall_linker_builtins, "jdk/internal/foreign/abi/UpcallLinker",
            {"makeUpcallStub",
             "(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;"
             "Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J", make_upcall});
BUILTINS_IN(SINCE(21), upcall_stub_builtins, "jdk/internal/foreign/abi/UpcallStubs",
            {"freeUpcallStub0", "(J)Z", free_upcall});
// clang-format on
