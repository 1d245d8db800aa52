/* Which fields the code takes to be constant, and the aliases of fields. */
#include "jit/ir/trust.h"

#include "base/flags.h"
#include "base/text.h"
#include "jit/ir/builder.h"
#include "jit/ir/construction.h"
#include "jit/ir/privacy.h"
#include "runtime/model/known.h"
#include "runtime/model/loader.h"
#include "runtime/object/reflected.h"

/* The library's classes whose objects are never seen before their constructors have ended. */
static bool is_immutable_library_class(const Class *class)
{
    static const KnownClass values[] = {KNOWN_String, KNOWN_Boolean, KNOWN_Character,
                                        KNOWN_Byte,   KNOWN_Short,   KNOWN_Integer,
                                        KNOWN_Long,   KNOWN_Float,   KNOWN_Double};
    static const char *const prefixes[] = {"java/lang/invoke/",
                                           "sun/invoke/",
                                           "jdk/internal/reflect/Direct",
                                           "jdk/internal/reflect/MethodHandle",
                                           "java/util/concurrent/atomic/",
                                           "java/lang/foreign/",
                                           "jdk/internal/foreign/",
                                           "jdk/incubator/vector/",
                                           "jdk/internal/vm/vector/"};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (class == known_classes[values[i]])
            return true;
    if (!loader_is_boot(class->loader) || class == known_classes[KNOWN_CallSite])
        return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_after(class->name->text, prefixes[i]))
            return true;
    return false;
}

bool compilation_assume_sealed(Compilation *compilation, const Field *field)
{
    if (!seal_try_assume(field))
        return false;
    compilation_assume(compilation,
                       (Assumption){.kind = ASSUME_SEALED_FIELD, .class = field->holder, .field = field});
    return true;
}

static bool is_trusted_by_kind(const Field *field)
{
    return field->access & ACC_FINAL &&
           (reflected_is_trusted_final(field) || is_immutable_library_class(field->holder));
}

/* Whether the field only happens to be constant, so that a program may fairly expect to see any store to it.
 */
static bool is_constant_in_practice(Compilation *compilation, const Field *field)
{
    /* The quick tier compiles early, while most writers have yet to show themselves. */
    if (!flags.TrustFinalNonStaticFields || compilation->tier == TIER_QUICK || field->access & ACC_VOLATILE ||
        dependency_expects_stray_stores())
        return false;
    COMPILATION_SEES_HEAP(compilation);
    return field->access & ACC_STATIC || construction_settles(field);
}

static bool trusts_final(Compilation *compilation, const Field *field)
{
    if (is_trusted_by_kind(field))
        return compilation_assume_sealed(compilation, field);
    if (!field_is_sealed(field) || !is_constant_in_practice(compilation, field) ||
        !compilation_assume_sealed(compilation, field))
        return false;
    compilation_assume(compilation, (Assumption){.kind = ASSUME_NO_STRAY_STORES});
    return true;
}

/* A field's alias is chosen once for the compilation. Otherwise one that became writable meanwhile would get
 * a second, and its accesses would seem not to overlap. */
static Alias alias_of_field(Compilation *compilation, const Field *field)
{
    uintptr_t alias = (uintptr_t)map_get(&compilation->field_aliases, (uintptr_t)field);
    if (!alias) {
        bool is_final = !(field->access & ACC_STATIC) && trusts_final(compilation, field);
        uint32_t number = compilation->field_counts[is_final]++;
        alias = is_final ? ALIAS_FINAL_FIELDS + number % (ALIAS_COUNT - ALIAS_FINAL_FIELDS)
                         : ALIAS_FIELDS + number % (ALIAS_FINAL_FIELDS - ALIAS_FIELDS);
        map_put(&compilation->field_aliases, (uintptr_t)field, (void *)alias);
    }
    return (Alias)alias;
}

bool compilation_trusts_final(Compilation *compilation, const Field *field)
{
    return field->access & ACC_STATIC ? trusts_final(compilation, field)
                                      : alias_of_field(compilation, field) >= ALIAS_FINAL_FIELDS;
}

IrAccess compilation_field_access(Compilation *compilation, const Field *field)
{
    bool is_instance_field = !(field->access & ACC_STATIC) && field->holder != known_classes[KNOWN_Reference];
    return (IrAccess){.offset = (int32_t)field->offset,
                      .is_instance_field = is_instance_field,
                      .type = ir_memory_of_basic(field->type),
                      .order = field->access & ACC_VOLATILE ? ORDER_SEQUENTIAL : ORDER_PLAIN,
                      .alias = alias_of_field(compilation, field)};
}

static Slot read_field(const Object *object, const Field *field)
{
    const void *at = (const char *)object + field->offset;
    switch (ir_memory_of_basic(field->type)) {
    case MEMORY_I8: return (Slot){.j = *(const int8_t *)at};
    case MEMORY_U8: return (Slot){.j = *(const uint8_t *)at};
    case MEMORY_I16: return (Slot){.j = *(const int16_t *)at};
    case MEMORY_U16: return (Slot){.j = *(const uint16_t *)at};
    case MEMORY_I32:
    case MEMORY_F32: return (Slot){.j = __atomic_load_n((const int32_t *)at, __ATOMIC_ACQUIRE)};
    case MEMORY_REF: return (Slot){.object = ref_load(at)};
    default: return (Slot){.j = __atomic_load_n((const int64_t *)at, __ATOMIC_ACQUIRE)};
    }
}

Node *trust_read_field(Compilation *compilation, const Node *object, const Field *field)
{
    Slot value = read_field(compilation_object_of(compilation, object), field);
    if (field->type == TYPE_OBJECT)
        return compilation_object(compilation, value.object);
    return privacy_admits_number(compilation, field, value.j)
               ? builder_new_constant(compilation->graph, ir_type_of_basic(field->type), value.j)
               : NULL;
}

/* Behind a cast that must fail, the object need not have the field that the load means. */
Node *trust_fold_load(Compilation *compilation, const Node *object, IrAccess access)
{
    const Field *field = class_field_at(object->stamp.class, access.offset, false);
    if (!field || (uintptr_t)map_get(&compilation->field_aliases, (uintptr_t)field) != access.alias ||
        ir_memory_of_basic(field->type) != access.type)
        return NULL;
    COMPILATION_SEES_HEAP(compilation);
    return trust_read_field(compilation, object, field);
}

void trust_describe_load(Compilation *compilation, const Field *field, Node *load)
{
    /* A field that is trusted for its kind may be filled in by other means than its constructors. */
    if (load->access.alias < ALIAS_FINAL_FIELDS || is_trusted_by_kind(field))
        return;
    FieldContents contents = construction_contents(field);
    if (!contents.class)
        return;
    tally_add(compilation->graph, GAIN_FIELD_CONTENTS);
    load->stamp = (Stamp){.class = compilation_hold_class(compilation, contents.class), .is_exact = true};
    load->access.length_plus_one = (uint32_t)contents.length + 1;
}
