#include "jit/ir/compilation.h"

#include "base/text.h"
#include "classfile/class_file.h"
#include "jit/ir/builder.h"
#include "runtime/model/loader.h"
#include "runtime/object/reflected.h"

Node *compilation_object(Compilation *compilation, Object *object)
{
    if (!object)
        return constant_new(compilation->graph, IR_REF, 0);
    for (uint32_t i = 0; i < compilation->objects.count; i++)
        if (handle_get(compilation->objects.at[i]) == object)
            return compilation->object_nodes.at[i];

    Node *node = node_new(compilation->graph, IR_OBJECT, IR_REF, 0, NULL);
    node->index = compilation->objects.count;
    node->stamp = (Stamp){.class = object_class(object), .is_exact = true, .is_non_null = true};
    barrier_keep_alive(&compilation->thread->mutator, object);
    ARENA_PUSH(&compilation->arena, compilation->objects, handle_new(compilation->thread, object));
    ARENA_PUSH(&compilation->arena, compilation->object_nodes, node);
    return node;
}

Object *compilation_object_of(const Compilation *compilation, const Node *node)
{
    return handle_get(compilation->objects.at[node->index]);
}

Class *compilation_hold_class(Compilation *compilation, Class *class)
{
    if (class && !class_is_permanent(class) && !map_get(&compilation->held_classes, (uintptr_t)class)) {
        map_put(&compilation->held_classes, (uintptr_t)class, class);
        compilation_object(compilation, class->mirror);
    }
    return class;
}

Code *compilation_new_code(Compilation *compilation, uint32_t size)
{
    Code *code =
        code_new(compilation->method, compilation->id, compilation->tier, compilation->osr_bci, size);
    compilation->code_size = size;
    compilation->lacks_room = !code;
    if (code)
        code->has_scoped_access = compilation->has_scoped_access;
    else
        compilation->failure = "the code cache is full";
    return code;
}

void compilation_assume(Compilation *compilation, Assumption assumption)
{
    VECTOR_EACH (made, compilation->assumptions)
        if (made->kind == assumption.kind && made->class == assumption.class &&
            made->method == assumption.method && made->call_site.root == assumption.call_site.root &&
            made->handle.root == assumption.handle.root && made->target == assumption.target &&
            made->implementor == assumption.implementor)
            return;
    compilation_hold_class(compilation, assumption.class);
    ARENA_PUSH(&compilation->arena, compilation->assumptions, assumption);
}

bool compilation_is_leaf_class(Compilation *compilation, Class *class)
{
    Class *element = class_element(class);
    if (element->access & ACC_FINAL)
        return true;
    /* An array of a class that is not linked, and so not in the hierarchy, may exist. */
    if (class_is_array(class) || class->access & (ACC_INTERFACE | ACC_ABSTRACT) ||
        class->state < CLASS_LINKED)
        return false;
    Assumption leaf = {.kind = ASSUME_LEAF_CLASS, .class = class};
    if (!dependency_holds(&leaf))
        return false;
    compilation_assume(compilation, leaf);
    return true;
}

static Class *find_declared_class(const Class *from, const char *descriptor)
{
    if (*descriptor == '[') {
        Class *component = find_declared_class(from, descriptor + 1);
        return component ? component->array_class : NULL;
    }
    if (*descriptor != 'L')
        return primitive_classes[descriptor_type(descriptor)];
    const Symbol *name =
        symbol_intern(descriptor + 1, (size_t)(descriptor_skip(descriptor) - descriptor) - 2);
    Class *class = loader_find_class(from->loader, name);
    /* No other loader may define a class in java.*, so this is the only one that the name can come to mean.
     */
    if (!class && text_after(name->text, "java/"))
        class = loader_find_class(&boot_loader, name);
    symbol_release(name);
    return class && !class_is_interface(class) ? class : NULL;
}

Class *compilation_declared_class(Compilation *compilation, const Class *from, const char *descriptor)
{
    /* Looking names up costs more than the quick tier would gain. */
    bool is_primitive_array = descriptor[0] == '[' && descriptor[1] != '[' && descriptor[1] != 'L';
    return compilation->tier != TIER_QUICK || is_primitive_array ? find_declared_class(from, descriptor)
                                                                 : NULL;
}

/* The library's own classes that neither reflection nor deserialization writes to. */
static bool is_immutable_library_class(const Class *class)
{
    static const KnownClass values[] = {KNOWN_String, KNOWN_Boolean, KNOWN_Character,
                                        KNOWN_Byte,   KNOWN_Short,   KNOWN_Integer,
                                        KNOWN_Long,   KNOWN_Float,   KNOWN_Double};
    static const char *const prefixes[] = {"java/lang/invoke/", "sun/invoke/"};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (class == known_classes[values[i]])
            return true;
    if (!loader_is_boot(class->loader) || class == known_classes[KNOWN_CallSite])
        return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_after(class->name->text, prefixes[i]))
            return true;
    return strstr(class->name->text, "FieldUpdaterImpl") != NULL;
}

/* Errs toward yes, since it takes any byte for the start of an instruction. */
static bool may_store_to(Method *method, const Field *field)
{
    const ClassFile *file = method->holder->file;
    const Bytecode *code = method_bytecode(method);
    const uint8_t *end = code->bytes + code->length;
    Opcode store = field->access & ACC_STATIC ? OP_PUTSTATIC : OP_PUTFIELD;
    for (const uint8_t *at = code->bytes; (at = memchr(at, store, (size_t)(end - at))) && end - at > 2;
         at++) {
        uint32_t index = read_u16(at + 1);
        if (constant_tag(file, index) == CONSTANT_FIELDREF &&
            constant_symbol(file, constant_member(file, index).name_index) == field->name)
            return true;
    }
    return false;
}

/* Before Java 9, any method of a class could write its final fields (JVMS 6.5, putstatic). */
static bool is_written_late(const Field *field)
{
    const Class *class = field->holder;
    const Symbol *initialiser = field->access & ACC_STATIC ? SYMBOL("<clinit>") : SYMBOL("<init>");
    if (class->file->major_version >= JAVA_9)
        return false;
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->name != initialiser && method_has_bytecode(method) && may_store_to(method, field))
            return true;
    return false;
}

bool compilation_trusts_final(const Field *field)
{
    if (!(field->access & ACC_FINAL) || field->holder == known_classes[KNOWN_System])
        return false;
    return (field_is_trusted_final(field) && !is_written_late(field)) ||
           is_immutable_library_class(field->holder);
}

Access compilation_field_access(Compilation *compilation, const Field *field)
{
    uintptr_t alias = (uintptr_t)map_get(&compilation->field_aliases, (uintptr_t)field);
    if (!alias) {
        uint32_t number = compilation->field_aliases.count;
        bool is_final = !(field->access & ACC_STATIC) && compilation_trusts_final(field);
        alias = is_final ? ALIAS_FINAL_FIELDS + number % (ALIAS_COUNT - ALIAS_FINAL_FIELDS)
                         : ALIAS_FIELDS + number % (ALIAS_FINAL_FIELDS - ALIAS_FIELDS);
        map_put(&compilation->field_aliases, (uintptr_t)field, (void *)alias);
    }
    return (Access){.offset = (int32_t)field->offset,
                    .type = memory_of_basic(field->type),
                    .order = field->access & ACC_VOLATILE ? ORDER_SEQUENTIAL : ORDER_PLAIN,
                    .alias = (Alias)alias};
}
