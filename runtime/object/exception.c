#include "runtime/object/exception.h"

#include "base/text.h"
#include "runtime/object/allocate.h"
#include "runtime/object/call.h"
#include "runtime/object/java_string.h"
#include "runtime/thread/hooks.h"
#include "runtime/thread/stack.h"
#include "runtime/thread/tracepoint.h"

#include <stdarg.h>
#include <stdio.h>

/* Making an exception can itself throw. Nesting this deep during start-up means that making one needs the
 * very thing that failed, and so that the library cannot boot. */
enum { MOST_NESTED_THROWS = 16 };

/* Thrown when a new error cannot be made. Their constructors never run, so they accept no stack trace, cause
 * or suppressed exception, and threads can share them. */
static Handle spare_out_of_memory;
static Handle spare_stack_overflow;

static _Thread_local int nested_throws;

static Object *construct(Thread *thread, KnownClass known, const char *text, Handle cause)
{
    Class *class = call_load_known_class(thread, known);
    if (!class)
        return NULL;
    Handle message = text ? handle_new(thread, java_string_from_utf8(thread, text)) : NULL_HANDLE;
    if (thread->exception)
        return NULL;
    if (known == KNOWN_InvocationTargetException)
        return call_library_constructor(thread, UPCALL_InvocationTargetException_newWithMessage,
                                        ARGUMENTS({.handle = cause}, {.handle = message}));
    Object *exception =
        text ? call_constructor(thread, class, "(Ljava/lang/String;)V", ARGUMENTS({.handle = message}))
             : call_constructor(thread, class, "()V", NULL);
    if (exception && handle_get(cause))
        KNOWN_STORE(thread, exception, Throwable_cause, handle_get(cause));
    return exception;
}

/* A VirtualMachineError may strike while the library is changing a thread's scoped values, or keep it from
 * changing them back. So they are forgotten, and the library asks JVM_FindScopedValueBindings when it next
 * needs them. */
static void forget_scoped_values(Thread *thread)
{
    thread->scoped_value_cache = NULL;
    if (library_release >= 21 && thread->current)
        KNOWN_STORE(thread, thread->current, Thread_scopedValueBindings, NULL);
}

/* A compiler's thread runs no Java, and only wants to know that it has failed: see link/resolve_ahead.h. An
 * OutOfMemoryError is never remembered as an entry's outcome. */
static bool spare_the_compiler(Thread *thread)
{
    if (thread->compiling)
        thread->exception = handle_get(spare_out_of_memory);
    return thread->compiling;
}

/* Says whether it is the wanted exception that is pending. `text` may be NULL. */
static bool throw_text(Thread *thread, KnownClass known, const char *text, bool wraps)
{
    if (spare_the_compiler(thread))
        return false;
    HANDLE_SCOPE(thread);
    Object *earlier = exception_take(thread);
    if (++nested_throws > MOST_NESTED_THROWS && !spare_out_of_memory.root)
        FATAL("the class library failed to boot: %s: %s", known_class_names[known], text ? text : "");
    Object *exception = construct(thread, known, text, handle_new(thread, wraps ? earlier : NULL));
    nested_throws--;
    if (exception)
        thread->exception = exception;
    if (exception_is(thread, KNOWN_VirtualMachineError))
        forget_scoped_values(thread);
    return exception != NULL;
}

void exception_throw(Thread *thread, KnownClass class, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    OWNED char *text = format ? text_vformat(format, arguments) : NULL;
    va_end(arguments);
    throw_text(thread, class, text, false);
}

void exception_throw_plain(Thread *thread, KnownClass class)
{
    throw_text(thread, class, NULL, false);
}

void exception_throw_wrapping(Thread *thread, KnownClass class, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    OWNED char *text = format ? text_vformat(format, arguments) : NULL;
    va_end(arguments);
    throw_text(thread, class, text, true);
}

static void throw_spare(Thread *thread, Handle spare, KnownClass known)
{
    if (!spare.root)
        FATAL("the class library failed to boot: %s", known_class_names[known]);
    thread->exception = handle_get(spare);
    forget_scoped_values(thread);
}

/* Tries in turn: a new error, one that was set aside and is given the current stack trace, and the shared
 * spare. If making the new one runs out of memory too, that inner call goes straight to the spare. */
void exception_throw_out_of_memory(Thread *thread, const char *message)
{
    if (spare_the_compiler(thread))
        return;
    bool is_made = false;
    if (!thread->is_throwing_out_of_memory) {
        hooks.out_of_memory(thread, message);
        thread->is_throwing_out_of_memory = true;
        TRACE(thread, TRACE_OUT_OF_MEMORY, .message = message);
        bool has_borrowed = stack_borrow_reserve(thread);
        is_made = throw_text(thread, KNOWN_OutOfMemoryError, message, false);
        if (has_borrowed)
            stack_repay_reserve(thread);
        thread->is_throwing_out_of_memory = false;
        if (!is_made) {
            thread->exception = hooks.reserved_error(thread);
            is_made = thread->exception;
        }
    }
    if (!is_made)
        throw_spare(thread, spare_out_of_memory, KNOWN_OutOfMemoryError);
}

void exception_throw_stack_overflow(Thread *thread)
{
    bool is_made = false;
    if (stack_borrow_reserve(thread)) {
        is_made = throw_text(thread, KNOWN_StackOverflowError, NULL, false);
        stack_repay_reserve(thread);
    }
    if (!is_made)
        throw_spare(thread, spare_stack_overflow, KNOWN_StackOverflowError);
}

static Handle make_spare(Thread *thread, KnownClass known)
{
    Class *class = call_load_known_class(thread, known);
    Object *spare = class ? allocate_instance(thread, class) : NULL;
    return spare ? handle_new_global(spare) : NULL_HANDLE;
}

Handle exception_new_spare_out_of_memory(Thread *thread)
{
    Handle spare = make_spare(thread, KNOWN_OutOfMemoryError);
    Object *message = spare.root ? java_string_from_utf8(thread, "Java heap space") : NULL;
    if (!message)
        return NULL_HANDLE;
    KNOWN_STORE(thread, handle_get(spare), Throwable_detailMessage, message);
    return spare;
}

bool exception_start(Thread *thread)
{
    spare_stack_overflow = make_spare(thread, KNOWN_StackOverflowError);
    if (spare_stack_overflow.root)
        spare_out_of_memory = exception_new_spare_out_of_memory(thread);
    return spare_out_of_memory.root;
}

bool exception_is(const Thread *thread, KnownClass class)
{
    return thread->exception && known_classes[class] &&
           class_is_subtype(object_class(thread->exception), known_classes[class]);
}
