#include "runtime/jdk/frame_info.h"

#include "runtime/invoke/member_name.h"
#include "runtime/jni/entry.h"
#include "runtime/model/version.h"
#include "runtime/object/allocate.h"
#include "runtime/object/call.h"
#include "runtime/object/java_string.h"

/* As LiveStackFrameInfo has them. */
enum { MODE_INTERPRETED = 1, MODE_COMPILED = 2 };

/* In ClassFrameInfo.flags. The library keeps the other bits for itself. */
enum : uint32_t { VM_FLAG_BITS = 0xffffff };

void frame_info_fill_class(Thread *thread, Object *info, const Method *method)
{
    uint32_t *bits = &KNOWN_FIELD(uint32_t, info, ClassFrameInfo_flags);
    *bits = (*bits & ~VM_FLAG_BITS) | method->access |
            (method->traits & METHOD_CALLER_SENSITIVE ? MEMBER_CALLER_SENSITIVE : 0) |
            (method->traits & METHOD_HIDDEN ? MEMBER_HIDDEN : 0);
    KNOWN_STORE(thread, info, ClassFrameInfo_classOrMemberName,
                barrier_keep_alive(&thread->mutator, method->holder->mirror));
}

/* Java 25 names a frame's method with a ResolvedMethodName, in place of its class. */
static bool set_resolved_method(Thread *thread, Handle info, Method *method)
{
    Class *class = call_load_known_class(thread, KNOWN_ResolvedMethodName);
    Object *name = class ? allocate_instance(thread, class) : NULL;
    if (!name)
        return false;
    frame_info_fill_class(thread, handle_get(info), method);
    KNOWN_FIELD(Method *, name, ResolvedMethodName_vmTarget) = method;
    KNOWN_STORE(thread, name, ResolvedMethodName_vmholder, method->holder->mirror);
    KNOWN_STORE(thread, handle_get(info), ClassFrameInfo_classOrMemberName, name);
    return true;
}

bool frame_info_fill(Thread *thread, Handle info, const StackWalk *walk)
{
    Method *method = walk->method;
    KNOWN_FIELD(uint32_t, handle_get(info), StackFrameInfo_bci) =
        method_has_bytecode(method) ? method_original_bci(method, walk->bci) : 0;
    KNOWN_STORE(thread, handle_get(info), StackFrameInfo_vmVersion,
                barrier_keep_alive(&thread->mutator, version_root(method->version)));
    if (library_release >= 25)
        return set_resolved_method(thread, info, method);
    member_name_set_method(thread, KNOWN_REF(handle_get(info), StackFrameInfo_memberName), method);
    return true;
}

const Method *frame_info_method(const Object *info)
{
    if (library_release < 25)
        return method_of_member_name(KNOWN_REF(info, StackFrameInfo_memberName));
    return KNOWN_FIELD(Method *, KNOWN_REF(info, ClassFrameInfo_classOrMemberName),
                       ResolvedMethodName_vmTarget);
}

/* Java 25 asks for the name and the descriptor only when the program does. It may already have turned
 * the descriptor into a MethodType. */
JVM_EXPORT void JVM_ExpandStackFrameInfo(JNIEnv *env, jobject info)
{
    JVM_ENTRY(env);
    const Method *method = frame_info_method(jni_object(info));
    Handle name = handle_new(thread, java_string_intern_symbol(thread, method->name));
    Object *descriptor = thread->exception ? NULL : java_string_intern_symbol(thread, method->descriptor);
    if (thread->exception)
        return;
    KNOWN_STORE(thread, jni_object(info), StackFrameInfo_name, handle_get(name));
    if (!KNOWN_REF(jni_object(info), StackFrameInfo_type))
        KNOWN_STORE(thread, jni_object(info), StackFrameInfo_type, descriptor);
}

/* Stores an Object[] of `values`, which are roots. */
static bool set_live_array(Thread *thread, Handle info, uint32_t offset, Object *const *values,
                           uint32_t count)
{
    Object *array = allocate_array(thread, known_classes[KNOWN_Object]->array_class, (int32_t)count);
    if (!array)
        return false;
    for (uint32_t i = 0; i < count; i++)
        ref_store(&thread->mutator, &ARRAY_ELEMENTS(HeapRef, array)[i], values[i]);
    ref_store(&thread->mutator, &OBJECT_FIELD(HeapRef, handle_get(info), offset), array);
    return true;
}

static int64_t primitive_bits(BasicType type, Slot value)
{
    if (type == TYPE_VOID)
        return 0;
    return descriptor_basic_types[type].slots == 2 ? value.j : (uint32_t)value.i;
}

static bool fill_live_slots(Thread *thread, Handle info, const StackWalk *walk)
{
    HANDLE_SCOPE(thread);
    SCRATCH_ARENA(arena);
    BasicType *types = ARENA_ARRAY(&arena, BasicType, walk_slot_count(walk));
    Slot *values = ARENA_ARRAY(&arena, Slot, walk_slot_count(walk));
    uint32_t depth = walk_read_slots(walk, types, values);
    uint32_t locals = method_has_bytecode(walk->method) ? method_bytecode(walk->method)->max_locals
                                                        : walk->method->argument_slots;
    Object **slots = thread_begin_handle_array(thread, locals + depth);
    for (uint32_t i = 0; i < locals + depth; i++)
        handle_new(thread, types[i] == TYPE_OBJECT ? values[i].object : NULL);
    for (uint32_t i = 0; i < locals + depth && !thread->exception; i++)
        if (types[i] != TYPE_OBJECT)
            slots[i] = call_library(thread, UPCALL_LiveStackFrameInfo_asPrimitive,
                                    ARGUMENTS({.j = primitive_bits(types[i], values[i])}))
                           .object;
    return !thread->exception &&
           set_live_array(thread, info, known_offsets.LiveStackFrameInfo_locals, slots, locals) &&
           set_live_array(thread, info, known_offsets.LiveStackFrameInfo_operands, slots + locals, depth);
}

bool frame_info_fill_live(Thread *thread, Handle info, const StackWalk *walk)
{
    HANDLE_SCOPE(thread);
    KNOWN_FIELD(int32_t, handle_get(info), LiveStackFrameInfo_mode) =
        walk->code ? MODE_COMPILED : MODE_INTERPRETED;
    Object **monitors = thread_begin_handle_array(thread, walk->lock_count);
    for (uint32_t i = 0; i < walk->lock_count; i++)
        handle_new(thread, walk_lock(walk, i));
    return set_live_array(thread, info, known_offsets.LiveStackFrameInfo_monitors, monitors,
                          walk->lock_count) &&
           fill_live_slots(thread, info, walk);
}
