#include "runtime/invoke/accessor.h"
#include "base/text.h"
#include "runtime/invoke/shortcut.h"
#include "runtime/link/load.h"
#include "runtime/object/allocate.h"

bool accessor_initialize(const FactoryCall *call, const Class *class)
{
    return class_is_initialized(class) ||
           stand_in_repeat_call(call, "ensureClassInitialized", "(Ljava/lang/Class;)V",
                                ARGUMENTS({.handle = handle_new(call->thread, class->mirror)}), &(Slot){0});
}

static Method *find_constructor(const Class *class, const AccessorBase *base)
{
    return class_find_method(class, SYMBOL("<init>"), symbol_permanent(base->constructor));
}

static bool needs_handle(const AccessorBase *base, const Method *method)
{
    bool is_needed = false;
    for (size_t i = 0; i < COUNT_OF(base->handles) && base->handles[i]; i++)
        is_needed |= stand_in_find_mention(method, base->handles[i]) != NO_MENTION;
    for (size_t i = 0; i < COUNT_OF(base->overridden) && base->overridden[i]; i++)
        is_needed &= !text_equals(method->name->text, base->overridden[i]);
    return is_needed && method->name != SYMBOL("<init>");
}

/* The class is private to the library, so an update may change it. */
static bool is_as_described(const Class *class, const AccessorBase *base)
{
    if (!class->is_stock || class->access & ACC_FINAL || !find_constructor(class, base))
        return false;
    for (uint32_t i = 0; i < class->method_count; i++)
        if (needs_handle(base, &class->methods[i]))
            return false;
    return true;
}

Class *accessor_load_base(Thread *thread, const AccessorBase *base)
{
    static SharedMap approved;
    Class *class = load_class_or_null(thread, &loader_boot, symbol_permanent(base->name));
    if (!class || shared_map_get(&approved, (uintptr_t)class))
        return class;
    return is_as_described(class, base) ? shared_map_add(&approved, class->space, (uintptr_t)class, class)
                                        : NULL;
}

Class *accessor_define(Thread *thread, HelperClass *helper, const Class *source, bool is_permanent)
{
    Class *class = helper_class_define(thread, helper, source, is_permanent);
    for (uint32_t i = 0; class && i < class->method_count; i++)
        shortcut_mark_adapter(&class->methods[i]);
    return class;
}

Object *accessor_new(Thread *thread, Class *class, const AccessorBase *base, Argument *arguments)
{
    arguments[0].handle = handle_new(thread, allocate_instance(thread, class));
    if (!thread->exception)
        hooks.call_java(thread, find_constructor(class->super, base), arguments);
    return thread->exception ? NULL : handle_get(arguments[0].handle);
}
