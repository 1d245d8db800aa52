/* The accessors of Field.get, Field.set and the like, which go through Unsafe. Fields of one type and kind
 * share a class. An instance holds its field's place in final fields, so for a constant Field the compiler is
 * left with one load or store.
 *
 * A call that must fail gets the library's own accessor, made for the occasion. */
#include "runtime/code/dependency.h"
#include "runtime/invoke/accessor.h"
#include "runtime/invoke/shortcut.h"
#include "runtime/link/message.h"
#include "runtime/object/reflected.h"

#include <ctype.h>
#include <string.h>

#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define FIELD "Ljava/lang/reflect/Field;"
#define HANDLE "Ljava/lang/invoke/MethodHandle;"
#define UNSAFE "jdk/internal/misc/Unsafe"

/* The fields of an accessor's class, in order. A static field's holder is also where it lies. */
enum { HOLDER, VALUE_TYPE, OFFSET, REFLECTED, PLACE_FIELD_COUNT };
static const struct {
    const char *name, *descriptor;
} place_fields[PLACE_FIELD_COUNT] = {
    {"holder", CLASS}, {"type", CLASS}, {"offset", "J"}, {"reflected", FIELD}};

typedef struct FieldAccessor {
    const FactoryCall *call;
    BasicType type;
    bool is_static, is_volatile, is_read_only;
    const char *descriptor;  /* of the type; every reference is an Object */
    const char *unsafe_name; /* Int, Reference */
    AccessorBase base;

    HelperClass helper;
    VECTOR(uint32_t) failures; /* the branches by which the method in hand gives up */
} FieldAccessor;

static void name_members(FieldAccessor *accessor)
{
    Arena *arena = accessor->call->arena;
    const BasicTypeInfo *info = &descriptor_basic_types[accessor->type];
    bool is_reference = accessor->type == TYPE_OBJECT;
    const char *suffix =
        is_reference ? "" : message_format(arena, "%c%s", toupper(*info->name), info->name + 1);
    const char *box = is_reference ? "java/lang/Object" : shortcut_box_name(accessor->type);
    accessor->descriptor = is_reference ? OBJECT : message_format(arena, "%c", info->letter);
    accessor->unsafe_name = is_reference ? "Reference" : suffix;
    accessor->base = (AccessorBase){
        .name = message_format(arena, "jdk/internal/reflect/MethodHandle%sFieldAccessorImpl",
                               strrchr(box, '/') + 1),
        .constructor = "(" FIELD HANDLE HANDLE "ZZ)V",
        .handles = {"getter", "setter"},
        .overridden = {message_format(arena, "get%s", suffix), message_format(arena, "set%s", suffix)},
    };
}

static void emit_place(ClassWriter *writer, uint32_t field)
{
    class_writer_emit(writer, OP_ALOAD_0);
    class_writer_emit_member(writer, OP_GETFIELD, NULL, place_fields[field].name,
                             place_fields[field].descriptor);
}

static void emit_instance_test(FieldAccessor *accessor, uint32_t class_field, Opcode load)
{
    ClassWriter *writer = &accessor->helper.writer;
    emit_place(writer, class_field);
    class_writer_emit(writer, load);
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, "java/lang/Class", "isInstance", "(" OBJECT ")Z");
    uint32_t bci = class_writer_emit_branch(writer, OP_IFEQ);
    ARENA_PUSH(writer->arena, accessor->failures, bci);
}

static void emit_checks(FieldAccessor *accessor, bool is_setter)
{
    ClassWriter *writer = &accessor->helper.writer;
    if (!accessor->is_static)
        emit_instance_test(accessor, HOLDER, OP_ALOAD_1);
    if (is_setter && accessor->type == TYPE_OBJECT) {
        class_writer_emit(writer, OP_ALOAD_2);
        uint32_t if_null = class_writer_emit_branch(writer, OP_IFNULL);
        emit_instance_test(accessor, VALUE_TYPE, OP_ALOAD_2);
        class_writer_land_branch(writer, if_null);
    }
}

/* With the value that a setter was given, calls a method whose other parameters are on the stack already, and
 * returns its result. */
static void emit_tail_call(FieldAccessor *accessor, bool is_setter, const char *class, const char *name,
                           const char *descriptor)
{
    ClassWriter *writer = &accessor->helper.writer;
    if (is_setter)
        class_writer_emit_load(writer, accessor->type, 2);
    class_writer_emit_member(writer, OP_INVOKEVIRTUAL, class, name, descriptor);
    class_writer_emit_return(writer, is_setter ? TYPE_VOID : accessor->type);
}

static const char *describe(const FieldAccessor *accessor, bool is_setter, const char *parameters)
{
    return message_format(accessor->call->arena, is_setter ? "(%s%s)V" : "(%s)%s", parameters,
                          accessor->descriptor);
}

static void emit_access(FieldAccessor *accessor, bool is_setter)
{
    ClassWriter *writer = &accessor->helper.writer;
    class_writer_emit_member(writer, OP_INVOKESTATIC, UNSAFE, "getUnsafe", "()L" UNSAFE ";");
    if (accessor->is_static)
        emit_place(writer, HOLDER);
    else
        class_writer_emit(writer, OP_ALOAD_1);
    emit_place(writer, OFFSET);
    emit_tail_call(accessor, is_setter, UNSAFE,
                   message_format(writer->arena, "%s%s%s", is_setter ? "put" : "get", accessor->unsafe_name,
                                  accessor->is_volatile ? "Volatile" : ""),
                   describe(accessor, is_setter, OBJECT "J"));
}

static void write_method(FieldAccessor *accessor, bool is_setter)
{
    ClassWriter *writer = &accessor->helper.writer;
    const LibraryMethod *factory = accessor->call->factory;
    const char *name = accessor->base.overridden[is_setter],
               *descriptor = describe(accessor, is_setter, OBJECT);
    bool is_allowed = !is_setter || !accessor->is_read_only;
    accessor->failures.count = 0;
    if (is_allowed) {
        emit_checks(accessor, is_setter);
        emit_access(accessor, is_setter);
    }
    if (!is_allowed || accessor->failures.count > 0) {
        VECTOR_EACH (failure, accessor->failures)
            class_writer_land_branch(writer, *failure);
        emit_place(writer, REFLECTED);
        class_writer_emit_int(writer, accessor->is_read_only);
        class_writer_emit_member(writer, OP_INVOKESTATIC, factory->class, factory->name, factory->descriptor);
        class_writer_emit(writer, OP_ALOAD_1);
        emit_tail_call(accessor, is_setter, "jdk/internal/reflect/FieldAccessorImpl", name, descriptor);
    }
    class_writer_end_method(writer, ACC_PUBLIC, name, descriptor, 6, 4);
}

static Class *define(FieldAccessor *accessor)
{
    Thread *thread = accessor->call->thread;
    const Class *base = accessor_load_base(thread, &accessor->base);
    if (!base)
        return NULL;
    accessor->helper =
        helper_class_start(accessor->call->arena, "jdk/internal/reflect/FieldAccessor$$Access", base);
    for (uint32_t i = 0; i < PLACE_FIELD_COUNT; i++)
        class_writer_add_field(&accessor->helper.writer, ACC_PRIVATE | ACC_FINAL, place_fields[i].name,
                               place_fields[i].descriptor);
    write_method(accessor, false);
    write_method(accessor, true);
    return accessor_define(thread, &accessor->helper, base, true);
}

/* Threads that race may each define one, and any of those will do. */
static Class *shared_class(FieldAccessor *accessor)
{
    static _Atomic(Class *) classes[TYPE_LIMIT][2][2][2];
    _Atomic(Class *) *class =
        &classes[accessor->type][accessor->is_static][accessor->is_volatile][accessor->is_read_only];
    if (!*class) {
        Class *defined = define(accessor);
        if (!defined)
            return NULL;
        *class = defined;
    }
    return *class;
}

static void store_place(Thread *thread, Object *accessor, const Object *reflected)
{
    const Field *field = field_of_reflected(reflected), *place = object_class(accessor)->fields;
    ref_store(&thread->mutator, &OBJECT_FIELD(HeapRef, accessor, place[HOLDER].offset),
              field->holder->mirror);
    ref_store(&thread->mutator, &OBJECT_FIELD(HeapRef, accessor, place[VALUE_TYPE].offset),
              KNOWN_REF(reflected, Field_type));
    ref_store(&thread->mutator, &OBJECT_FIELD(HeapRef, accessor, place[REFLECTED].offset), reflected);
    OBJECT_FIELD(int64_t, accessor, place[OFFSET].offset) = field->offset;
    /* The library hands the accessor to other threads with no lock. */
    atomic_thread_fence(memory_order_release);
}

/* A program may have changed the Field object's marks, in an attempt to write a final field. */
static bool is_as_declared(const Object *reflected, bool is_read_only)
{
    const Field *field = field_of_reflected(reflected);
    return !((KNOWN_FIELD(int32_t, reflected, Field_modifiers) ^ field->access) &
             (ACC_STATIC | ACC_FINAL | ACC_VOLATILE)) &&
           (is_read_only || !reflected_is_trusted_final(field));
}

/* (Field, boolean isReadOnly) */
Object *stand_in_field_accessor(const FactoryCall *call)
{
    Thread *thread = call->thread;
    Handle reflected = argument_handle(call->arguments, 0);
    Field *field = field_of_reflected(handle_get(reflected));
    FieldAccessor accessor = {.call = call,
                              .type = field->type,
                              .is_static = field->access & ACC_STATIC,
                              .is_volatile = field->access & ACC_VOLATILE,
                              .is_read_only = call->arguments[1].i};
    /* While a class is being initialised, the library's handles to its static fields make other threads wait.
     */
    if (!is_as_declared(handle_get(reflected), accessor.is_read_only) ||
        !accessor_initialize(call, field->holder) ||
        (accessor.is_static && !class_is_initialized(field->holder)))
        return NULL;
    name_members(&accessor);
    Class *class = shared_class(&accessor);
    if (!class)
        return NULL;
    if (!accessor.is_read_only && field_is_sealed(field))
        dependency_make_writable(thread, field);
    Argument arguments[] = {{0},
                            {.handle = reflected},
                            {.handle = NULL_HANDLE},
                            {.handle = NULL_HANDLE},
                            {.i = accessor.is_read_only},
                            {.i = accessor.is_static}};
    Object *result = accessor_new(thread, class, &accessor.base, arguments);
    if (result)
        store_place(thread, result, handle_get(reflected));
    return result;
}
