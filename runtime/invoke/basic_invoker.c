#include "runtime/invoke/basic_invoker.h"
#include "base/c_heap.h"
#include "base/text.h"
#include "runtime/link/define.h"

static const char object_descriptor[] = "Ljava/lang/Object;";

/* By Intrinsic, and then by erased descriptor. */
static SharedMap invokers[INTRINSIC_COUNT];

static char *write_erased(char *at, const char *type)
{
    BasicType computed = descriptor_basic_types[descriptor_type(type)].computed;
    if (computed == TYPE_OBJECT)
        return stpcpy(at, object_descriptor);
    *at = descriptor_basic_types[computed].letter;
    return at + 1;
}

static const Symbol *erase(const char *descriptor)
{
    OWNED char *text = c_heap_allocate(descriptor_parameter_slots(descriptor) + 2, sizeof object_descriptor);
    char *at = stpcpy(text, "(");
    const char *type = descriptor + 1;
    for (; *type != ')'; type = descriptor_skip(type))
        at = write_erased(at, type);
    write_erased(stpcpy(at, ")"), type + 1);
    return symbol_permanent(text);
}

Method *basic_invoker_for(const Method *declared, const char *descriptor)
{
    ASSERT(basic_invoker_is(declared));
    SharedMap *map = &invokers[declared->intrinsic];
    const Symbol *erased = erase(descriptor);
    Method *method = shared_map_get(map, (uintptr_t)erased);
    if (method)
        return method;
    method = define_vm_method(declared->holder, declared->name, erased, method_is_static(declared),
                              declared->intrinsic);
    return shared_map_add(map, declared->holder->space, (uintptr_t)erased, method);
}
