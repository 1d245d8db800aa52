/* A backtrace is a long[] with a word for each frame:
 *
 *   | Method / 8 : 44 | bci : 19 | follows a hidden frame : 1 |
 *
 * If some of its classes could be unloaded, it is an Object[] of that array and their mirrors instead. The
 * array of a reserved OutOfMemoryError is made before its frames are known, and so may end in zeros.
 */
#include "runtime/frame/backtrace.h"

#include "base/c_heap.h"
#include "base/flags.h"
#include "base/text.h"
#include "runtime/frame/walk.h"
#include "runtime/model/version.h"
#include "runtime/object/allocate.h"
#include "runtime/object/exception.h"

enum { FOLLOWS_HIDDEN = 1, BCI_SHIFT = 1, BCI_BITS = 19, METHOD_SHIFT = BCI_SHIFT + BCI_BITS };
/* The default of -XX:MaxJavaStackTraceDepth. Up to this limit, frames are gathered on the C stack in one
 * walk. */
enum { USUAL_DEPTH = 1024 };

static uint64_t pack(const Method *method, uint32_t bci)
{
    ASSERT(bci >> BCI_BITS == 0);
    return (uintptr_t)method / alignof(Method) << METHOD_SHIFT | bci << BCI_SHIFT;
}

static TraceFrame unpack(uint64_t word)
{
    return (TraceFrame){(Method *)((word >> METHOD_SHIFT) * alignof(Method)),
                        word >> BCI_SHIFT & ((1 << BCI_BITS) - 1)};
}

bool backtrace_hides(const Method *method)
{
    return !method->info || ((method->traits & METHOD_HIDDEN) && !flags.ShowHiddenFrames);
}

typedef struct Capture {
    uint64_t *words;
    uint32_t capacity;
    uint32_t count;
    bool has_unloadable;
} Capture;

/* Leaves `walk` on the first frame that is not one of `class`'s methods named `name`. */
static bool skip_own_frames(StackWalk *walk, const Class *class, const Symbol *name)
{
    while (walk->method->name == name && class_is_subtype(class, walk->method->holder))
        if (!walk_next(walk))
            return false;
    return true;
}

static void capture_frames(Thread *thread, const Class *class, Capture *capture)
{
    StackWalk walk = walk_start(thread);
    if (!walk_next(&walk) || !skip_own_frames(&walk, class, SYMBOL("fillInStackTrace")) ||
        !skip_own_frames(&walk, class, SYMBOL("<init>")))
        return;
    bool starts_hidden = backtrace_hides(walk.method);
    do {
        if (backtrace_hides(walk.method))
            continue;
        capture->words[capture->count++] = pack(walk.method, walk.bci);
        capture->has_unloadable |= walk.method->version->root != NULL;
    } while (capture->count < capture->capacity && walk_next(&walk));
    if (starts_hidden && capture->count)
        capture->words[0] |= FOLLOWS_HIDDEN;
}

/* Counts the roots that keep the frames' classes loaded, and stores them unless `class_roots` is NULL. */
static int32_t list_class_roots(Thread *thread, const Capture *capture, HeapRef *class_roots)
{
    int32_t count = 0;
    const ClassVersion *last = NULL;
    for (uint32_t i = 0; i < capture->count; i++) {
        const ClassVersion *version = unpack(capture->words[i]).method->version;
        if (version == last || !version->root)
            continue;
        if (class_roots)
            ref_store(&thread->mutator, &class_roots[count],
                      barrier_keep_alive(&thread->mutator, version_root(version)));
        last = version;
        count++;
    }
    return count;
}

static Object *new_words(Thread *thread, uint32_t count)
{
    return allocate_array(thread, known_primitive_arrays[TYPE_LONG], (int32_t)count);
}

static Object *with_room_for_class_roots(Thread *thread, Object *words, int32_t class_root_count)
{
    HANDLE_SCOPE(thread);
    Handle kept_words = handle_new(thread, words);
    Object *parts = allocate_array(thread, known_classes[KNOWN_Object]->array_class, 1 + class_root_count);
    if (parts)
        ref_store(&thread->mutator, ARRAY_ELEMENTS(HeapRef, parts), handle_get(kept_words));
    return parts;
}

static Object *new_backtrace(Thread *thread, const Capture *capture)
{
    Object *words = new_words(thread, capture->count);
    if (!words)
        return NULL;
    memcpy(ARRAY_ELEMENTS(uint64_t, words), capture->words, capture->count * sizeof *capture->words);
    if (!capture->has_unloadable)
        return words;

    Object *parts = with_room_for_class_roots(thread, words, list_class_roots(thread, capture, NULL));
    if (parts)
        list_class_roots(thread, capture, ARRAY_ELEMENTS(HeapRef, parts) + 1);
    return parts;
}

static uint32_t most_frames(void)
{
    return flags.MaxJavaStackTraceDepth ? (uint32_t)flags.MaxJavaStackTraceDepth : UINT32_MAX;
}

static uint32_t count_frames(Thread *thread, uint32_t limit)
{
    uint32_t count = 0;
    for (StackWalk walk = walk_start(thread); count < limit && walk_next(&walk);)
        count++;
    return count;
}

void backtrace_fill(Thread *thread, Handle throwable)
{
    if (!flags.StackTraceInThrowable)
        return;
    uint64_t usual[USUAL_DEPTH];
    OWNED uint64_t *unusual = NULL;
    Capture capture = {.words = usual, .capacity = most_frames()};
    if (capture.capacity > USUAL_DEPTH) {
        capture.capacity = count_frames(thread, capture.capacity);
        unusual = c_heap_allocate(capture.capacity, sizeof *unusual);
        capture.words = unusual;
    }
    capture_frames(thread, object_class(handle_get(throwable)), &capture);

    HANDLE_SCOPE(thread);
    Handle pending = handle_new(thread, exception_take(thread));
    Object *backtrace = new_backtrace(thread, &capture);
    thread->exception = handle_get(pending);
    KNOWN_STORE(thread, handle_get(throwable), Throwable_backtrace, backtrace);
    KNOWN_FIELD(int32_t, handle_get(throwable), Throwable_depth) = backtrace ? (int32_t)capture.count : 0;
}

static const Object *words_of(const Object *backtrace)
{
    bool is_bare = object_shape(backtrace)->kind == SHAPE_PRIMITIVE_ARRAY;
    return is_bare ? backtrace : ref_load(ARRAY_ELEMENTS(HeapRef, backtrace));
}

/* These take heap in every program, so they are few and short. Chosen, not measured. */
enum : uint32_t { RESERVED_ERRORS = 4, RESERVED_DEPTH = 32 };

static Handle reserved_errors[RESERVED_ERRORS];
static bool has_reserved_errors;
static _Atomic uint64_t reserved_errors_taken;

Object *backtrace_take_reserved_error(Thread *thread)
{
    if (!has_reserved_errors)
        return NULL;
    uint64_t index = reserved_errors_taken++;
    if (index >= RESERVED_ERRORS)
        return NULL;
    Object *error = handle_get(reserved_errors[index]);
    handle_free_global(reserved_errors[index]);
    Object *backtrace = KNOWN_REF(error, Throwable_backtrace);
    Capture capture = {.words = ARRAY_ELEMENTS(uint64_t, words_of(backtrace)),
                       .capacity = MIN(most_frames(), RESERVED_DEPTH)};
    capture_frames(thread, object_class(error), &capture);
    list_class_roots(thread, &capture, ARRAY_ELEMENTS(HeapRef, backtrace) + 1);
    KNOWN_FIELD(int32_t, error, Throwable_depth) = (int32_t)capture.count;
    return error;
}

bool backtrace_start(Thread *thread)
{
    if (!flags.StackTraceInThrowable)
        return true;
    for (size_t i = 0; i < RESERVED_ERRORS; i++) {
        reserved_errors[i] = exception_new_spare_out_of_memory(thread);
        Object *words = reserved_errors[i].root ? new_words(thread, RESERVED_DEPTH) : NULL;
        Object *backtrace = words ? with_room_for_class_roots(thread, words, RESERVED_DEPTH) : NULL;
        if (!backtrace)
            return false;
        KNOWN_STORE(thread, handle_get(reserved_errors[i]), Throwable_backtrace, backtrace);
    }
    has_reserved_errors = true;
    return true;
}

uint32_t backtrace_depth(const Object *backtrace)
{
    uint32_t depth = backtrace ? (uint32_t)array_length(words_of(backtrace)) : 0;
    while (depth && !ARRAY_ELEMENTS(uint64_t, words_of(backtrace))[depth - 1])
        depth--;
    return depth;
}

TraceFrame backtrace_frame(const Object *backtrace, uint32_t index)
{
    REQUIRE(index < backtrace_depth(backtrace));
    return unpack(ARRAY_ELEMENTS(uint64_t, words_of(backtrace))[index]);
}

bool backtrace_starts_at_thrower(const Object *backtrace)
{
    return backtrace_depth(backtrace) && !(ARRAY_ELEMENTS(uint64_t, words_of(backtrace))[0] & FOLLOWS_HIDDEN);
}

TraceSnapshot backtrace_snapshot(StackWalk walk, uint32_t limit)
{
    TraceSnapshot snapshot = {0};
    const ClassVersion *last = NULL;
    while ((!limit || snapshot.frames.count < limit) && walk_next(&walk)) {
        if (!walk.method->info)
            continue;
        VECTOR_PUSH(snapshot.frames, (TraceFrame){walk.method, walk.bci});
        const ClassVersion *version = walk.method->version;
        if (version != last && version->root) {
            VECTOR_PUSH(snapshot.class_roots, handle_new_global(version_root(version)));
            last = version;
        }
    }
    return snapshot;
}

void backtrace_drop_hidden(TraceSnapshot *snapshot)
{
    uint32_t count = 0;
    VECTOR_EACH (frame, snapshot->frames)
        if (!backtrace_hides(frame->method))
            snapshot->frames.at[count++] = *frame;
    snapshot->frames.count = count;
}

void backtrace_release(TraceSnapshot *snapshot)
{
    VECTOR_EACH (class_root, snapshot->class_roots)
        handle_free_global(*class_root);
    VECTOR_FREE(snapshot->class_roots);
    VECTOR_FREE(snapshot->frames);
}
