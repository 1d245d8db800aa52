#include "runtime/link/remembered_error.h"
#include "runtime/link/link.h"
#include "runtime/model/metaspace.h"
#include "runtime/object/call.h"
#include "runtime/object/java_string.h"

typedef struct Summary {
    Class *class;        /* NULL for no exception */
    const char *message; /* or NULL */
} Summary;

struct RememberedError {
    Summary error, cause;
};

#define FROM_MESSAGE "(Ljava/lang/String;)V"

/* An exception is remembered as its nearest superclass that passes this. A class that can be unloaded would
 * leave the record dangling. */
static bool can_be_remade(const Class *class)
{
    return class_is_permanent(class) && !(class->access & ACC_ABSTRACT) &&
           class_find_method(class, SYMBOL("<init>"), SYMBOL(FROM_MESSAGE));
}

static Summary summarize(Metaspace *space, const Object *exception)
{
    Summary summary = {.class = object_class(exception)};
    while (!can_be_remade(summary.class))
        summary.class = summary.class->super;
    const Object *message = KNOWN_REF(exception, Throwable_detailMessage);
    if (message) {
        char *text = metaspace_alloc(space, java_string_utf8_length(message) + 1);
        java_string_write_utf8(message, 0, java_string_length(message), text);
        summary.message = text;
    }
    return summary;
}

RememberedError *remembered_error_new(Metaspace *space, const Object *error)
{
    RememberedError *remembered = METASPACE_ARRAY(space, RememberedError, 1);
    remembered->error = summarize(space, error);
    const Object *cause = KNOWN_REF(error, Throwable_cause);
    if (cause && cause != error)
        remembered->cause = summarize(space, cause);
    return remembered;
}

static Object *remake(Thread *thread, Summary summary)
{
    HANDLE_SCOPE(thread);
    Handle message =
        handle_new(thread, summary.message ? java_string_from_utf8(thread, summary.message) : NULL);
    if (thread->exception || !link_and_initialize(thread, summary.class))
        return NULL;
    return call_constructor(thread, summary.class, FROM_MESSAGE, ARGUMENTS({.handle = message}));
}

void remembered_error_throw(Thread *thread, const RememberedError *remembered)
{
    HANDLE_SCOPE(thread);
    Handle cause = handle_new(thread, remembered->cause.class ? remake(thread, remembered->cause) : NULL);
    Object *error = thread->exception ? NULL : remake(thread, remembered->error);
    if (!error)
        return;
    if (handle_get(cause))
        KNOWN_STORE(thread, error, Throwable_cause, handle_get(cause));
    thread->exception = error;
}
