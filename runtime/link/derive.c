#include "runtime/link/derive.h"
#include "base/options.h"
#include "base/text.h"
#include "classfile/attribute.h"
#include "gc/heap.h"
#include "runtime/code/convention.h"
#include "runtime/link/define.h"
#include "runtime/link/layout.h"
#include "runtime/link/subtyping.h"
#include "runtime/link/vtable.h"
#include "runtime/model/intrinsic.h"
#include "runtime/object/exception.h"

#include <inttypes.h>

/* These ANNOTATION_* bits equal the METHOD_* bits of the same names, so one mask copies them into
 * `traits`. */
enum : uint16_t { TRAIT_ANNOTATIONS = ANNOTATION_CHANGES_CURRENT_THREAD * 2 - 1 };
#define SAME_BIT(name) ((unsigned)ANNOTATION_##name == METHOD_##name)
static_assert(SAME_BIT(CALLER_SENSITIVE) && SAME_BIT(HIDDEN) && SAME_BIT(FORCE_INLINE) &&
              SAME_BIT(DONT_INLINE) && SAME_BIT(LAMBDA_FORM) && SAME_BIT(SCOPED) &&
              SAME_BIT(RESERVED_STACK) && SAME_BIT(CHANGES_CURRENT_THREAD));

static void set_up_method(Method *method, const Symbol *name, const Symbol *descriptor, uint16_t access)
{
    atomic_init(&method->entry, stub_address(STUB_INTERPRET));
    method->access = access;
    method->name = name;
    method->descriptor = descriptor;
    method->dispatch_index = NO_VTABLE_INDEX;
    MethodShape shape = descriptor_shape(descriptor->text);
    method->argument_slots = (uint16_t)(shape.parameter_slots + !method_is_static(method));
    method->result_type = descriptor_type(shape.result);
}

Method *define_vm_method(Class *holder, const Symbol *name, const Symbol *descriptor, bool is_static,
                         Intrinsic intrinsic)
{
    Method *method = METASPACE_ARRAY(holder->space, Method, 1);
    symbol_retain(name);
    symbol_retain(descriptor);
    set_up_method(method, name, descriptor, ACC_FINAL | ACC_NATIVE | (is_static ? ACC_STATIC : 0));
    method->holder = holder;
    method->version = &holder->first_version;
    method->traits = METHOD_HIDDEN;
    method->intrinsic = intrinsic;
    return method;
}

static bool is_signature_polymorphic(const Method *method, KnownClass known)
{
    return (known == KNOWN_MethodHandle || known == KNOWN_VarHandle) && method->access & ACC_NATIVE &&
           method->access & ACC_VARARGS && text_after(method->descriptor->text, "([Ljava/lang/Object;)");
}

static void derive_methods(Class *class, KnownClass known)
{
    const ClassFile *file = class->file;
    class->method_count = file->method_count;
    class->methods = METASPACE_ARRAY(class->space, Method, file->method_count);
    for (uint32_t i = 0; i < file->method_count; i++) {
        const MethodInfo *info = &file->methods[i];
        Method *method = &class->methods[i];
        set_up_method(method, constant_symbol(file, info->name_index),
                      constant_symbol(file, info->descriptor_index), info->access);
        method->info = info;
        method->traits = (info->annotations & TRAIT_ANNOTATIONS) | (class->is_hidden ? METHOD_HIDDEN : 0) |
                         (is_signature_polymorphic(method, known) ? METHOD_SIGNATURE_POLYMORPHIC : 0);
        if (class_is_interface(class) && !(info->access & (ACC_ABSTRACT | ACC_STATIC)))
            class->has_default_methods = true;
    }
}

static void derive_fields(Class *class)
{
    const ClassFile *file = class->file;
    class->field_count = file->field_count;
    class->fields = METASPACE_ARRAY(class->space, Field, file->field_count);
    for (uint32_t i = 0; i < file->field_count; i++) {
        const FieldInfo *info = &file->fields[i];
        const Symbol *descriptor = constant_symbol(file, info->descriptor_index);
        class->fields[i] = (Field){.name = constant_symbol(file, info->name_index),
                                   .descriptor = descriptor,
                                   .access = info->access,
                                   .type = descriptor_type(descriptor->text),
                                   .is_stable = info->annotations & ANNOTATION_STABLE};
    }
}

static bool has_finalizer(const Class *class)
{
    const Method *finalize = class_find_method(class, SYMBOL("finalize"), SYMBOL("()V"));
    if (!finalize || method_is_static(finalize) || class_is_interface(class))
        return class->super && class->super->has_finalizer;
    return !method_has_bytecode(finalize) || attribute_bare_code(class->file, finalize->info).length > 1;
}

/* Does what had to wait until the draft was copied to its final address in the class range. */
static void finish_class(Class *class, const Vtable *vtable)
{
    for (uint32_t i = 0; i < class->field_count; i++)
        class->fields[i].holder = class;
    class->first_version = (ClassVersion){.class = class,
                                          .file = class->file,
                                          .methods = class->methods,
                                          .space = class->space,
                                          .root = class->shape.class_root};
    class->newest_version = &class->first_version;
    for (uint32_t i = 0; i < class->method_count; i++) {
        class->methods[i].holder = class;
        class->methods[i].version = &class->first_version;
    }
    for (uint32_t i = 0; i < vtable->count; i++)
        class->vtable[i] = vtable->at[i];
    if (class->is_hidden) {
        OWNED char *name = text_format("%s+0x%016" PRIxPTR, class->name->text, (uintptr_t)class);
        class->name = symbol_intern(name, strlen(name));
        if (!class->nest_host)
            class->nest_host = class;
    }
    subtyping_set_up(class, class->super, class->interfaces, class->interface_count);
}

/* Other threads may take the space that a collection frees, so this gives up only after a collection that has
 * unloaded nothing. */
Class *derive_place_class(Thread *thread, const Class *draft)
{
    Class *class = metaspace_add_class(draft);
    for (bool has_unloaded = true; !class && has_unloaded;) {
        int64_t unloaded = loader_class_counts.unloaded;
        heap_collect(&thread->mutator, GC_CAUSE_METADATA_EXHAUSTION);
        has_unloaded = loader_class_counts.unloaded != unloaded;
        class = metaspace_add_class(draft);
    }
    if (!class)
        exception_throw_out_of_memory(thread, "Compressed class space");
    return class;
}

Class *derive_class(Thread *thread, Class *draft, KnownClass known)
{
    derive_fields(draft);
    derive_methods(draft, known);
    class_index_members(draft);
    layout_instance(draft, known);
    draft->has_finalizer = !options.disable_finalization && has_finalizer(draft);
    draft->is_magic_accessor |= known == KNOWN_MagicAccessorImpl;
    if (loader_is_boot(draft->loader) && !draft->is_hidden)
        intrinsic_assign(draft);

    Vtable vtable = vtable_build(draft);
    draft->vtable_length = vtable.count;
    Class *class = derive_place_class(thread, draft);
    if (class)
        finish_class(class, &vtable);
    else
        vtable_release(draft);
    VECTOR_FREE(vtable);
    return class;
}
