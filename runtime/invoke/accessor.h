/* runtime/invoke/accessor.h: what the stand-ins for reflection's accessors share.
 *
 * Each accessor is an instance of a helper class that extends the library's own. It has no method handles,
 * and overrides just the methods that would use them. The library's code still checks receivers and counts of
 * arguments, converts what Field.set is given, and wraps exceptions, so errors and stack traces are its own.
 */
#pragma once
#include "runtime/invoke/helper_class.h"
#include "runtime/invoke/stand_in.h"
#include "runtime/object/call.h"

/* Initialises the member's class, from the place where the factory would. False on an exception, or to
 * decline. */
bool accessor_initialize(const FactoryCall *call, const Class *class);

typedef struct AccessorBase {
    const char *name;
    const char *constructor;   /* its descriptor */
    const char *handles[2];    /* the fields that hold method handles */
    const char *overridden[2]; /* the names of the only methods that may read those */
} AccessorBase;

/* The library's class, if it is the stock one and is as described. Else NULL, perhaps with an exception. */
Class *accessor_load_base(Thread *thread, const AccessorBase *base);

/* Defines a subclass of a base. Its methods are inlined wherever the accessor is known. */
Class *accessor_define(Thread *thread, HelperClass *helper, const Class *source, bool is_permanent);

/* A new instance of such a class, on which the base's constructor has run. This fills in `arguments[0]`. */
Object *accessor_new(Thread *thread, Class *class, const AccessorBase *base, Argument *arguments);
