#include "tests/jit/subject.h"
#include "base/c_heap.h"
#include "base/text.h"
#include "jit/ir/builder.h"
#include "runtime/link/subtyping.h"
#include "runtime/model/loader.h"
#include "runtime/thread/thread.h"

static const struct {
    const char *name;
    MemoryType type;
} fields[] = {{"x", MEMORY_I32}, {"y", MEMORY_I32}, {"next", MEMORY_REF}};

static Metaspace *space;
static Method method;

static Class *add_class(const char *name, Class *super, Shape shape)
{
    Class *class = metaspace_add_class(&(Class){.shape = shape,
                                                .name = symbol_permanent(name),
                                                .super = super,
                                                .primitive_type = TYPE_OBJECT,
                                                .loader = &loader_boot,
                                                .space = space});
    subtyping_set_up(class, super, NULL, 0);
    return class;
}

void subject_start(void)
{
    metaspace_start();
    space = metaspace_new(&loader_boot, true);
    Shape instance = {.kind = SHAPE_INSTANCE, .instance_size = sizeof(Object) + 4 * sizeof(int32_t)};
    Class *object = add_class("Object", NULL, instance), *point = add_class("Point", object, instance);
    add_class("Cell", point, instance);
    Class *element = add_class("int", NULL, instance);
    element->primitive_type = TYPE_INT;
    add_class("int[]", object, (Shape){.kind = SHAPE_PRIMITIVE_ARRAY, .element_shift = 2})->component =
        element;
    point->first_version = (ClassVersion){.class = point, .space = space};
    method = (Method){.holder = point, .version = &point->first_version, .name = symbol_permanent("subject")};
}

Class *subject_class(const char *name)
{
    Class *class = space->classes;
    while (class && !text_equals(class->name->text, name))
        class = class->next_in_space;
    return class;
}

bool subject_field(const char *name, IrAccess *access)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (text_equals(fields[i].name, name)) {
            *access = (IrAccess){.offset = (int32_t)(sizeof(Object) + i * sizeof(int32_t)),
                                 .type = fields[i].type,
                                 .alias = (Alias)(ALIAS_FIELDS + i)};
            return true;
        }
    }
    return false;
}

Compilation *subject_new_compilation(void)
{
    static Thread thread;
    Compilation *compilation = c_heap_allocate(1, sizeof *compilation);
    *compilation = (Compilation){.thread = &thread, .method = &method, .tier = TIER_LLVM, .osr_bci = NOT_OSR};
    compilation->graph = graph_new(&compilation->arena, compilation);
    return compilation;
}
