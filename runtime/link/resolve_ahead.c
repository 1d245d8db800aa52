/* Each function rules out the steps that could be noticed, and then leaves the work and all its checks to
 * resolve.c. An error there costs nothing, since a compiler's thread makes none: see object/exception.c. */
#include "runtime/link/resolve_ahead.h"

#include "base/release.h"
#include "classfile/attribute.h"
#include "runtime/link/access.h"
#include "runtime/link/dictionary.h"
#include "runtime/link/resolve.h"
#include "runtime/link/select.h"
#include "runtime/link/transform.h"
#include "runtime/link/unsafe_stores.h"
#include "runtime/object/exception.h"
#include "runtime/object/sampling.h"

/* What the first `length` bytes of `name` are sure to mean to `loader`. The built-in loaders leave java.* to
 * the boot loader, but any other may refuse such a name, or count its requests. */
static Class *find_settled(const Loader *loader, const char *name, size_t length)
{
    const Symbol *symbol = symbol_intern(name, length);
    Class *class = loader_find_class(loader, symbol);
    if (!class && loader_is_permanent(loader) && dictionary_name_is_global(name))
        class = loader_find_class(&loader_boot, symbol);
    symbol_release(symbol);
    return class;
}

static bool has_security_manager(void)
{
    return library_release <= 21 && KNOWN_REF(known_classes[KNOWN_System]->mirror, System_security);
}

Class *resolve_class_ahead(ClassVersion *from, uint32_t index)
{
    Class *class = pool_class(from, index);
    if (class || has_security_manager())
        return class;
    Utf8 name = constant_utf8(from->file, constant_text_index(from->file, index));
    class = find_settled(from->class->loader, name.text, name.length);
    if (class && access_class_is_visible(from->class, class))
        shared_map_add(&from->pool, from->space, index, class);
    return pool_class(from, index);
}

/* Whether the two loaders already agree on each class that the descriptor names. */
static bool needs_no_constraint(const Symbol *descriptor, const Loader *one, const Loader *other)
{
    for (const char *start = descriptor->text, *end; one != other && (start = strchr(start, 'L'));
         start = end) {
        end = strchr(++start, ';');
        if (dictionary_name_is_global(start))
            continue;
        const Class *class = find_settled(one, start, (size_t)(end - start));
        if (!class || class != find_settled(other, start, (size_t)(end - start)))
            return false;
    }
    return true;
}

static bool knows_nest_host(Class *class)
{
    uint32_t index =
        class->file ? attribute_index(class->file, class->file->attributes, ATTRIBUTE_NEST_HOST) : 0;
    return !index || resolve_class_ahead(&class->first_version, index);
}

static bool is_checked_unnoticed(Class *from, Class *holder, uint16_t access, const Symbol *descriptor)
{
    return (!(access & ACC_PRIVATE) || from == holder ||
            (knows_nest_host(from) && knows_nest_host(holder))) &&
           needs_no_constraint(descriptor, from->loader, holder->loader);
}

static void resolve_member_ahead(Thread *thread, Method *from, const Instruction *instruction)
{
    const ClassFile *file = from->version->file;
    MemberRef member = constant_member(file, instruction->index);
    Class *named = resolve_class_ahead(from->version, member.class_index);
    if (!named)
        return;
    const Symbol *name = constant_symbol(file, member.name_index),
                 *descriptor = constant_symbol(file, member.descriptor_index);
    if (!opcode_has(instruction->opcode, OPF_INVOKES)) {
        const Field *field = select_lookup_field(named, name, descriptor);
        if (field && is_checked_unnoticed(from->holder, field->holder, field->access, descriptor))
            resolve_field(thread, from, instruction->index, instruction->opcode);
        return;
    }
    /* A class that is linked has only methods of such classes. Beside an agent, asking whether a static
     * method of the library has a stand-in may load its class. */
    bool may_load = transform_has_agent && instruction->opcode == OP_INVOKESTATIC && from->holder->is_stock;
    const Method *method =
        named->state >= CLASS_LINKED ? select_lookup_method(named, name, descriptor) : NULL;
    if (method && !method_is_signature_polymorphic(method) && !unsafe_stores_include(method) && !may_load &&
        is_checked_unnoticed(from->holder, method->holder, method->access, descriptor))
        resolve_call(thread, from, instruction);
}

/* Agents that watch allocation must not be called on a compiler's thread. */
static void resolve_constant_ahead(Thread *thread, ClassVersion *from, uint32_t index)
{
    BasicType type;
    Slot value;
    if (constant_tag(from->file, index) == CONSTANT_CLASS)
        resolve_class_ahead(from, index);
    else if (constant_tag(from->file, index) == CONSTANT_STRING && !sampling_is_on() &&
             !tracepoint_is_on(TRACE_ALLOCATED_BY_VM))
        resolve_constant(thread, from, index, &type, &value);
}

void resolve_ahead(Thread *thread, Method *from, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    ASSERT(thread->compiling && resolve_ahead_applies(opcode));
    if (opcode == OP_LDC)
        resolve_constant_ahead(thread, from->version, instruction->index);
    else if (opcode > OP_INVOKEINTERFACE)
        resolve_class_ahead(from->version, instruction->index);
    else if (opcode <= OP_PUTFIELD ? !pool_field(from, instruction->index, opcode)
                                   : !pool_call(from, instruction))
        resolve_member_ahead(thread, from, instruction);
    exception_take(thread);
}
