/* java.lang.StackWalker. The first call keeps a walk on the C stack while the library consumes frames; the
 * library hands its address back, as the anchor, for each further batch. */
#include "base/text.h"
#include "runtime/frame/backtrace.h"
#include "runtime/frame/walk.h"
#include "runtime/jdk/frame_info.h"
#include "runtime/jni/entry.h"
#include "runtime/model/builtin.h"
#include "runtime/object/call.h"
#include "runtime/object/exception.h"

/* As StackStreamFactory has them. */
enum { CLASSES_ONLY = 0x2, FINDS_CALLER = 0x4, SHOWS_HIDDEN = 0x20, FILLS_LIVE_FRAMES = 0x100 };

typedef struct Anchor {
    StackWalk walk;
    bool has_frame; /* the walk stands on one that has not been handed out */
    Handle tail;    /* of the unmounted continuation that is being walked */
} Anchor;

static bool fill_frame(Thread *thread, jlong mode, const StackWalk *walk, HeapRef *element)
{
    if ((mode & CLASSES_ONLY) && library_release >= 25) {
        frame_info_fill_class(thread, ref_load(element), walk->method);
        return true;
    }
    if (mode & CLASSES_ONLY) {
        ref_store(&thread->mutator, element,
                  barrier_keep_alive(&thread->mutator, walk->method->holder->mirror));
        return true;
    }
    HANDLE_SCOPE(thread);
    Handle info = handle_new(thread, ref_load(element));
    return frame_info_fill(thread, info, walk) &&
           (!(mode & FILLS_LIVE_FRAMES) || frame_info_fill_live(thread, info, walk));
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

typedef struct WalkRequest {
    Handle walker;
    Handle continuation; /* an unmounted one, or null for the current thread's frames */
    jlong mode;
    jint skip;
    jint count, start; /* of the first batch, in `frames` */
    Handle frames;
} WalkRequest;

static void anchor_in_continuation(Anchor *anchor, const Object *continuation)
{
    *anchor->tail.root = KNOWN_REF(continuation, Continuation_tail);
    anchor->walk = walk_start_frozen(anchor->tail);
    anchor->has_frame = walk_next(&anchor->walk);
}

static void anchor_in_thread(Anchor *anchor, Thread *thread, jlong mode)
{
    anchor->walk = mode & FILLS_LIVE_FRAMES ? walk_start_with_locks(thread) : walk_start(thread);
    do
        anchor->has_frame = walk_next(&anchor->walk);
    while (anchor->has_frame && is_walker_class(anchor->walk.method->holder));
}

static Object *run_walk(Thread *thread, WalkRequest request)
{
    Anchor anchor = {.tail = handle_new(thread, NULL)};
    if (handle_get(request.continuation))
        anchor_in_continuation(&anchor, handle_get(request.continuation));
    else
        anchor_in_thread(&anchor, thread, request.mode);
    for (jint i = 0; i < request.skip && anchor.has_frame; i++)
        anchor.has_frame = walk_next(&anchor.walk);
    jint end = fill_batch(thread, &anchor, request.mode, request.count, request.start, request.frames);
    if (thread->exception)
        return NULL;

    jint count = library_release >= 25 ? end - request.start : request.count;
    const Argument *arguments =
        ARGUMENTS({.handle = request.walker}, {.j = (intptr_t)&anchor}, {.i = request.skip}, {.i = count},
                  {.i = request.start}, {.i = end});
    return call_library(thread, UPCALL_AbstractStackWalker_doStackWalk, arguments).object;
}

/* The two exports have Java 17's parameters. Later releases changed those, and so get builtins. */
JVM_EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject walker, jlong mode, jint skip, jint count,
                                     jint start, jobjectArray frames)
{
    JVM_ENTRY(env);
    return JVM_RESULT(run_walk(thread, (WalkRequest){jni_handle(walker), NULL_HANDLE, mode, skip, count,
                                                     start, jni_handle(frames)}));
}

/* The library has checked that the walk is this thread's, and still open. */
JVM_EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject, jlong mode, jlong anchor, jint count, jint start,
                                  jobjectArray frames)
{
    JVM_ENTRY(env);
    return fill_batch(thread, (Anchor *)anchor, mode, count, start, jni_handle(frames));
}

/* The library moves from a nested continuation to its parent once it has had all of its frames. */
JVM_EXPORT void JVM_SetStackWalkContinuation(JNIEnv *env, jobject, jlong anchor, jobjectArray,
                                             jobject continuation)
{
    JVM_ENTRY(env);
    anchor_in_continuation((Anchor *)anchor, jni_object(continuation));
}

/* callStackWalk(long mode, int skip, ContinuationScope, Continuation, int count, int start, T[] frames) */
static Slot start_walk_21(Thread *thread, Slot *arguments)
{
    return (Slot){.object = run_walk(thread, (WalkRequest){.walker = argument_handle(arguments, 0),
                                                           .continuation = argument_handle(arguments, 5),
                                                           .mode = arguments[1].j,
                                                           .skip = arguments[3].i,
                                                           .count = arguments[6].i,
                                                           .start = arguments[7].i,
                                                           .frames = argument_handle(arguments, 8)})};
}

/* callStackWalk(int mode, int skip, ContinuationScope, Continuation, int end, int start, T[] frames) */
static Slot start_walk_25(Thread *thread, Slot *arguments)
{
    return (Slot){.object = run_walk(thread, (WalkRequest){.walker = argument_handle(arguments, 0),
                                                           .continuation = argument_handle(arguments, 4),
                                                           .mode = arguments[1].i,
                                                           .skip = arguments[2].i,
                                                           .count = arguments[5].i - arguments[6].i,
                                                           .start = arguments[6].i,
                                                           .frames = argument_handle(arguments, 7)})};
}

/* fetchStackFrames(int mode, long anchor, int lastCount, int end, int start, T[] frames) returns a count. */
static Slot continue_walk_25(Thread *thread, Slot *arguments)
{
    jint start = arguments[6].i;
    jint end = fill_batch(thread, (Anchor *)arguments[2].j, arguments[1].i, arguments[5].i - start, start,
                          argument_handle(arguments, 7));
    return (Slot){.i = end - start};
}

// clang-format off
BUILTINS_IN(RANGE(21, 21), walker_21_builtins, "java/lang/StackStreamFactory$AbstractStackWalker",
            {"callStackWalk", NULL, start_walk_21});
BUILTINS_IN(SINCE(25), walker_25_builtins, "java/lang/StackStreamFactory$AbstractStackWalker",
            {"callStackWalk", NULL, start_walk_25},
            {"fetchStackFrames", NULL, continue_walk_25});
// clang-format on
