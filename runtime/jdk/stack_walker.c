/* java.lang.StackWalker. The first call keeps a walk on the C stack while the library consumes frames; the
 * library hands its address back, as the anchor, for each further batch. */
#include "base/text.h"
#include "runtime/frame/backtrace.h"
#include "runtime/frame/walk.h"
#include "runtime/invoke/member_name.h"
#include "runtime/jni/entry.h"
#include "runtime/object/allocate.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"

/* As StackStreamFactory and LiveStackFrameInfo have them. */
enum { CLASSES_ONLY = 0x2, FINDS_CALLER = 0x4, SHOWS_HIDDEN = 0x20, FILLS_LIVE_FRAMES = 0x100 };
enum { MODE_INTERPRETED = 1, MODE_COMPILED = 2 };

typedef struct Anchor {
    StackWalk walk;
    bool has_frame; /* the walk stands on one that has not been handed out */
} Anchor;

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

static bool fill_live_frame(Thread *thread, Handle info, const StackWalk *walk)
{
    HANDLE_SCOPE(thread);
    KNOWN_FIELD(int32_t, handle_get(info), LiveStackFrameInfo_mode) =
        walk->code ? MODE_COMPILED : MODE_INTERPRETED;
    Object **monitors = thread_begin_handle_array(thread, walk->lock_count);
    for (uint32_t i = 0; i < walk->lock_count; i++)
        handle_new(thread, thread->locks.base[walk->first_lock + i]);
    return set_live_array(thread, info, known_offsets.LiveStackFrameInfo_monitors, monitors,
                          walk->lock_count) &&
           fill_live_slots(thread, info, walk);
}

static bool fill_frame(Thread *thread, jlong mode, const StackWalk *walk, HeapRef *element)
{
    Method *method = walk->method;
    if (mode & CLASSES_ONLY) {
        ref_store(&thread->mutator, element, barrier_keep_alive(&thread->mutator, method->holder->mirror));
        return true;
    }
    HANDLE_SCOPE(thread);
    Handle info = handle_new(thread, ref_load(element));
    KNOWN_FIELD(uint32_t, handle_get(info), StackFrameInfo_bci) =
        method_has_bytecode(method) ? method_original_bci(method, walk->bci) : 0;
    member_name_set_method(thread, KNOWN_REF(handle_get(info), StackFrameInfo_memberName), method);
    return !(mode & FILLS_LIVE_FRAMES) || fill_live_frame(thread, info, walk);
}

static void refuse_caller_sensitive(Thread *thread, const Method *method)
{
    OWNED char *holder = class_external_name(method->holder);
    exception_throw(thread, KNOWN_UnsupportedOperationException,
                    "StackWalker::getCallerClass called from @CallerSensitive '%s.%s%s' method", holder,
                    method->name->text, method->descriptor->text);
}

/* Returns the index after the last frame. */
static jint fill_batch(Thread *thread, Anchor *anchor, jlong mode, jint count, jint start, Handle frames)
{
    jint end = start;
    jint limit = MIN(start + count, array_length(handle_get(frames)));
    for (; anchor->has_frame && end < limit; anchor->has_frame = walk_next(&anchor->walk)) {
        const Method *method = anchor->walk.method;
        if (mode & SHOWS_HIDDEN ? !method->info : backtrace_hides(method))
            continue;
        if ((mode & FINDS_CALLER) && end == start && (method->traits & METHOD_CALLER_SENSITIVE)) {
            refuse_caller_sensitive(thread, method);
            break;
        }
        if (!fill_frame(thread, mode, &anchor->walk, &ARRAY_ELEMENTS(HeapRef, handle_get(frames))[end++]))
            break;
    }
    return end;
}

static bool is_walker_class(const Class *class)
{
    const Class *base = known_classes[KNOWN_AbstractStackWalker];
    return class->name == SYMBOL("java/lang/StackWalker") || class == base || class->super == base;
}

JVM_EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject stream, jlong mode, jint skip, jint count,
                                     jint start, jobjectArray frames)
{
    JVM_ENTRY(env);
    Anchor anchor = {.walk = mode & FILLS_LIVE_FRAMES ? walk_start_with_locks(thread) : walk_start(thread)};
    do
        anchor.has_frame = walk_next(&anchor.walk);
    while (anchor.has_frame && is_walker_class(anchor.walk.method->holder));
    for (jint i = 0; i < skip && anchor.has_frame; i++)
        anchor.has_frame = walk_next(&anchor.walk);
    jint end = fill_batch(thread, &anchor, mode, count, start, jni_handle(frames));
    if (thread->exception)
        return NULL;

    const Argument *arguments = ARGUMENTS({.handle = jni_handle(stream)}, {.j = (intptr_t)&anchor},
                                          {.i = skip}, {.i = count}, {.i = start}, {.i = end});
    return JVM_RESULT(call_library(thread, UPCALL_AbstractStackWalker_doStackWalk, arguments).object);
}

/* The library has checked that the walk is this thread's, and still open. */
JVM_EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject, jlong mode, jlong anchor, jint count, jint start,
                                  jobjectArray frames)
{
    JVM_ENTRY(env);
    return fill_batch(thread, (Anchor *)anchor, mode, count, start, jni_handle(frames));
}
