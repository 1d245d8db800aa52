#include "runtime/invoke/shortcut.h"
#include "base/flags.h"
#include "base/text.h"
#include "runtime/invoke/method_type.h"
#include "runtime/link/access.h"
#include "runtime/link/boot_path.h"
#include "runtime/link/define.h"
#include "runtime/link/link.h"
#include "runtime/link/load.h"
#include "runtime/link/message.h"
#include "runtime/link/transform.h"
#include "runtime/object/exception.h"

#define INVOKE(name) "Ljava/lang/invoke/" name ";"
#define LOOKUP_AND_NAME "(" INVOKE("MethodHandles$Lookup") "Ljava/lang/String;"
#define CALL_SITE(arguments) LOOKUP_AND_NAME INVOKE("MethodType") arguments ")" INVOKE("CallSite")
#define LAMBDA_WRITER "java/lang/invoke/InnerClassLambdaMetafactory"
#define SWITCHES "java/lang/runtime/SwitchBootstraps"

typedef Adapter ShortcutLinker(const DynamicSite *site);

static const struct Bootstrap {
    LibraryMethod method;
    const char *assistant; /* another class that does much of its work, or NULL */
    ShortcutLinker *link;
} shortcuts[] = {
    {{"java/lang/invoke/LambdaMetafactory", "metafactory",
      CALL_SITE(INVOKE("MethodType") INVOKE("MethodHandle") INVOKE("MethodType")), CONSTANT_METHODREF},
     LAMBDA_WRITER,
     shortcut_lambda},
    {{"java/lang/invoke/LambdaMetafactory", "altMetafactory", CALL_SITE("[Ljava/lang/Object;"),
      CONSTANT_METHODREF},
     LAMBDA_WRITER,
     shortcut_general_lambda},
    {{"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
      CALL_SITE("Ljava/lang/String;[Ljava/lang/Object;"), CONSTANT_METHODREF},
     "java/lang/StringConcatHelper",
     shortcut_concatenation},
    {{"java/lang/runtime/ObjectMethods", "bootstrap",
      LOOKUP_AND_NAME INVOKE("TypeDescriptor") "Ljava/lang/Class;Ljava/lang/String;[" INVOKE(
          "MethodHandle") ")Ljava/lang/Object;",
      CONSTANT_METHODREF},
     NULL,
     shortcut_record_method},
    {{SWITCHES, "typeSwitch", CALL_SITE("[Ljava/lang/Object;"), CONSTANT_METHODREF},
     NULL,
     shortcut_type_switch},
    {{SWITCHES, "enumSwitch", CALL_SITE("[Ljava/lang/Object;"), CONSTANT_METHODREF},
     NULL,
     shortcut_enum_switch},
};

bool shortcut_entry_is(const ClassFile *file, uint32_t index, const LibraryMethod *method)
{
    if (constant_tag(file, index) != method->tag)
        return false;
    MemberRef member = constant_member(file, index);
    return utf8_is(constant_utf8(file, member.name_index), method->name) &&
           utf8_is(constant_utf8(file, constant_text_index(file, member.class_index)), method->class) &&
           utf8_is(constant_utf8(file, member.descriptor_index), method->descriptor);
}

bool shortcut_handle_is(const ClassFile *file, uint32_t index, const LibraryMethod *method)
{
    if (constant_tag(file, index) != CONSTANT_METHOD_HANDLE)
        return false;
    HandleRef handle = constant_method_handle(file, index);
    return handle.kind == REF_INVOKE_STATIC && shortcut_entry_is(file, handle.member_index, method);
}

static const struct Bootstrap *bootstrap_at(const ClassFile *file, uint32_t index)
{
    for (const struct Bootstrap *known = shortcuts; known < shortcuts + COUNT_OF(shortcuts); known++)
        if (shortcut_handle_is(file, index, &known->method))
            return known;
    return NULL;
}

/* A class need not be loaded to be known as stock, unless an agent would get the chance to change it. */
bool shortcut_is_stock(Thread *thread, const char *name)
{
    const Symbol *symbol = symbol_permanent(name);
    const Class *class = transform_has_agent ? load_class_or_null(thread, &loader_boot, symbol)
                                             : loader_find_class(&loader_boot, symbol);
    return class ? class->is_stock : !thread->exception && !boot_path_base_is_patched();
}

/* With these the texts and the code that a shortcut writes stay far within the format's limits. */
enum { LONGEST_NAME = 4096, MOST_ARGUMENTS = 256 };

Adapter shortcut_link(Thread *thread, ClassVersion *version, uint32_t index)
{
    Class *from = version->class;
    const ClassFile *file = version->file;
    MemberRef member = constant_member(file, index);
    BootstrapMethod bootstrap = class_file_bootstrap(file, member.bootstrap_index);
    const struct Bootstrap *known =
        flags.UseCallSiteShortcuts ? bootstrap_at(file, bootstrap.handle_index) : NULL;
    if (!known || from->name->length > LONGEST_NAME || bootstrap.arguments.count > MOST_ARGUMENTS ||
        !shortcut_is_stock(thread, known->method.class) ||
        (known->assistant && !shortcut_is_stock(thread, known->assistant)))
        return (Adapter){0};

    SCRATCH_ARENA(arena);
    HANDLE_SCOPE(thread);
    Adapter adapter = known->link(&(DynamicSite){
        .thread = thread,
        .arena = &arena,
        .from = from,
        .version = version,
        .file = file,
        .name = constant_symbol(file, member.name_index)->text,
        .descriptor = constant_symbol(file, member.descriptor_index),
        .arguments = bootstrap.arguments,
    });
    if (!thread->exception)
        return adapter;
    if (exception_is(thread, KNOWN_LinkageError))
        exception_take(thread);
    return (Adapter){0};
}

uint16_t shortcut_argument(const DynamicSite *site, uint32_t position, ConstantTag tag)
{
    uint16_t index = position < site->arguments.count ? index_list_at(site->arguments, position) : 0;
    return constant_tag(site->file, index) == tag ? index : 0;
}

const Symbol *shortcut_text_argument(const DynamicSite *site, uint32_t position, ConstantTag tag)
{
    uint16_t index = shortcut_argument(site, position, tag);
    return index ? constant_symbol(site->file, constant_text_index(site->file, index)) : NULL;
}

bool shortcut_resolve(const DynamicSite *site, const Symbol *descriptor, Prototype *prototype)
{
    if (!descriptor || descriptor->text[0] != '(' || descriptor->length > UINT16_MAX / 2)
        return false;
    *prototype =
        (Prototype){.descriptor = descriptor->text, .slots = descriptor_parameter_slots(descriptor->text)};
    prototype->parameters = ARENA_ARRAY(site->arena, Class *, prototype->slots);
    const char *at = descriptor->text + 1;
    for (; *at != ')'; at = descriptor_skip(at)) {
        prototype->parameters[prototype->count] = method_type_resolve_class(site->thread, site->from, at);
        if (!prototype->parameters[prototype->count++])
            return false;
    }
    prototype->result = method_type_resolve_class(site->thread, site->from, at + 1);
    return prototype->result != NULL;
}

const char *shortcut_descriptor(const DynamicSite *site, const Class *class)
{
    if (class_is_array(class))
        return class->name->text;
    if (class_is_primitive(class))
        return arena_copy(site->arena, (char[]){descriptor_basic_types[class->primitive_type].letter, 0}, 2);
    return message_format(site->arena, "L%s;", class->name->text);
}

const char *shortcut_box_name(BasicType primitive)
{
    static_assert(KNOWN_Long - KNOWN_Boolean == TYPE_LONG - TYPE_BOOLEAN,
                  "the boxes are in the order of BasicType");
    return known_class_names[KNOWN_Boolean + primitive - TYPE_BOOLEAN];
}

Method *shortcut_mark_adapter(Method *method)
{
    method->traits |= METHOD_UNLISTED | METHOD_FORCE_INLINE | METHOD_LAMBDA_FORM;
    return method;
}

Method *shortcut_define(const DynamicSite *site, ClassWriter *writer, bool is_nestmate)
{
    Thread *thread = site->thread;
    Class *from = site->from;
    WrittenBytes bytes = class_writer_finish(writer);
    OWNED char *source = class_external_name(from);
    Definition definition = {
        .loader = &loader_boot,
        .bytes = bytes.at,
        .length = bytes.count,
        .is_trusted = true,
        .source = source,
        .is_hidden = true,
        .is_strong = is_nestmate || class_is_permanent(from),
    };
    if (is_nestmate) {
        definition.loader = from->loader;
        definition.nest_host = access_nest_host(thread, from);
        definition.protection_domain = handle_new(thread, KNOWN_REF(from->mirror, Class_protectionDomain));
    }
    Class *class = thread->exception ? NULL : define_class(thread, &definition);
    if (!class)
        return NULL;
    handle_new(thread, class->mirror);
    Method *adapter = shortcut_mark_adapter(&class->methods[class->method_count - 1]);
    return link_and_initialize(thread, class) ? adapter : NULL;
}
