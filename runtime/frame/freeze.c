/* Chunks are made from the newest frames to the oldest. Each takes two passes over its frames: one to measure
 * them, and after the allocation, which may move objects but not frames, one to copy them. */
#include "runtime/frame/freeze.h"

#include "base/flags.h"
#include "runtime/code/keeper.h"
#include "runtime/frame/adapter.h"
#include "runtime/frame/compiled.h"
#include "runtime/object/allocate.h"
#include "runtime/sync/lock.h"

/* A chunk ends at the frame with which it reaches either limit. Larger chunks have less overhead in the heap,
 * but each switch then moves more frames that never run. */
enum { MOST_FRAMES = 8, ENOUGH_BYTES = 512 };
/* Under stress, returns within a chunk and from one to the next are about equally common. */
enum { MOST_STRESSED_FRAMES = 2 };

typedef struct Freezer {
    Thread *thread;
    Handle newest, oldest; /* of the chunks so far */
    size_t word_count;     /* of those, and of the ones that were frozen already */
    uint32_t room_shift;
    uint32_t most_frames;
} Freezer;

/* A chunk that is being filled. No safepoint may pass meanwhile. */
typedef struct ChunkWriter {
    HeapRef *reference; /* the next to be written */
    const Slot *stack;  /* what the words are a copy of */
    Slot *words;
    size_t last_root;
    RefEncoding encoding;
} ChunkWriter;

static inline size_t chunk_size(size_t reference_count, size_t word_count)
{
    size_t fields = known_classes[KNOWN_StackChunk]->shape.instance_size;
    return align_up(fields + reference_count * sizeof(HeapRef), sizeof(Slot)) + word_count * sizeof(Slot) +
           sizeof(ChunkHeader);
}

static inline Object *allocate_chunk(Thread *thread, size_t size)
{
    Object *chunk = tlab_try_alloc(&thread->mutator.tlab, size);
    return LIKELY(chunk) ? chunk : allocate_quietly(thread, known_classes[KNOWN_StackChunk], size);
}

/* Makes new memory a chunk with a copy of `stack`, at the old end of the chain. */
ALWAYS_INLINE ChunkWriter begin_chunk(Freezer *freezer, Object *chunk, size_t reference_count,
                                      const void *stack, size_t word_count)
{
    Thread *thread = freezer->thread;
    const Class *class = known_classes[KNOWN_StackChunk];
    size_t size = chunk_size(reference_count, word_count);
    *(MirrorLayout *)chunk =
        (MirrorLayout){{.shape = (uint32_t)(uintptr_t)class}, (uint32_t)size, (uint32_t)reference_count};
    KNOWN_FIELD(uint32_t, chunk, StackChunk_size) = KNOWN_FIELD(uint32_t, chunk, StackChunk_sp) = 0;
    KNOWN_FIELD(uint32_t, chunk, StackChunk_bottom) = (uint32_t)word_count;
    KNOWN_FIELD(HeapRef, chunk, StackChunk_parent) = ref_encode(thread->continuation->frozen);
    if (*freezer->oldest.root)
        KNOWN_STORE(thread, *freezer->oldest.root, StackChunk_parent, chunk);
    else
        *freezer->newest.root = chunk;
    *freezer->oldest.root = chunk;
    freezer->word_count += word_count;

    Slot *words = (Slot *)((char *)chunk + size - sizeof(ChunkHeader)) - word_count;
    memcpy(words, stack, word_count * sizeof *words);
    return (ChunkWriter){&OBJECT_FIELD(HeapRef, chunk, class->shape.instance_size), stack, words, 0,
                         object_ref_encoding};
}

static inline void put_reference(ChunkWriter *writer, const Object *object)
{
    *writer->reference++ = ref_encode_by(writer->encoding, object);
}

static inline void put_root(ChunkWriter *writer, const Slot *root)
{
    size_t index = (size_t)(root - writer->stack);
    put_reference(writer, root->object);
    writer->words[index].bits = writer->last_root;
    writer->last_root = index;
}

static inline void *copy_of(const ChunkWriter *writer, const void *address)
{
    return writer->words + ((const Slot *)address - writer->stack);
}

static inline bool is_enough(const Freezer *freezer, uint32_t frame_count, ptrdiff_t bytes)
{
    return frame_count == freezer->most_frames || bytes >= ENOUGH_BYTES;
}

/* Compiled frames */

typedef struct MeasuredFrame {
    Code *code;
    const SiteRecord *site;
    SiteRoots roots;
} MeasuredFrame;

/* Recursion needs its code's keeper only once. */
static inline bool needs_keeper(const MeasuredFrame *frames, uint32_t index)
{
    return index == 0 || frames[index].code != frames[index - 1].code;
}

/* A keeper that only its code refers to may die at any safepoint, so the handles hold them until the chunk
 * does. */
[[gnu::noinline]] static Object *allocate_with_keepers(Thread *thread, const MeasuredFrame *frames,
                                                       uint32_t count, size_t size)
{
    HANDLE_SCOPE(thread);
    for (uint32_t i = 0; i < count; i++)
        if (!handle_get(handle_new(thread, keeper_ensure(thread, frames[i].code))))
            return NULL;
    return allocate_chunk(thread, size);
}

/* Makes one chunk, from `*next` up, and leaves `*next` at the first frame that is left. `*lock_ceiling` is
 * where the lock entries of `*next` end, and moves down with it. */
ALWAYS_INLINE bool freeze_compiled_chunk(Freezer *freezer, CompiledFrame *next, size_t *lock_ceiling,
                                         bool is_in_stub)
{
    Thread *thread = freezer->thread;
    FrameLink *first = next->callee;
    MeasuredFrame frames[MOST_FRAMES];
    uint32_t count = 0;
    size_t reference_count = 0;
    bool has_keepers = true;
    do {
        frames[count] =
            (MeasuredFrame){next->code, next->site, site_table_roots(&next->code->sites, next->site)};
        reference_count += frames[count].roots.remaining + needs_keeper(frames, count);
        has_keepers &= keeper_peek(next->code) != NULL;
        if (UNLIKELY(*lock_ceiling))
            *lock_ceiling -= compiled_held_locks(next);
        *next = compiled_caller(thread, next);
    } while (!is_enough(freezer, ++count, (char *)next->callee - (char *)first) && next->code);

    const Code *oldest = frames[count - 1].code;
    const Slot *from = is_in_stub ? stub_saved_start(first) : (const Slot *)first;
    uint32_t argument_count = oldest->osr_bci == NOT_OSR ? adapter_stack_argument_count(oldest->method) : 0;
    const Slot *to =
        argument_count ? (const Slot *)(next->callee + 1) + argument_count : (const Slot *)next->callee;
    size_t word_count = (size_t)(to - from), size = chunk_size(reference_count, word_count);
    Object *chunk = LIKELY(has_keepers) ? tlab_try_alloc(&thread->mutator.tlab, size) : NULL;
    if (UNLIKELY(!chunk) && !(chunk = allocate_with_keepers(thread, frames, count, size)))
        return false;

    ChunkWriter writer = begin_chunk(freezer, chunk, reference_count, from, word_count);
    for (uint32_t i = 0; i < count; i++)
        if (needs_keeper(frames, i))
            put_reference(&writer, barrier_keep_alive(&thread->mutator, keeper_peek(frames[i].code)));
    CompiledFrame frame = {.callee = first};
    for (uint32_t i = 0; i < count; i++, frame.callee = frame.callee->caller) {
        for (SiteRoots roots = frames[i].roots; roots.remaining;)
            put_root(&writer, (const Slot *)compiled_address(&frame, site_table_next_root(&roots)));
        uintptr_t distance = (uintptr_t)frame.callee->caller - (uintptr_t)frame.callee;
        /* The address on the stack may be a diversion. Thawing diverts the frame again if need be. */
        *(FrameLink *)copy_of(&writer, frame.callee) =
            (FrameLink){(FrameLink *)(distance | (i == count - 1 ? CHUNK_LAST_LINK : 0)),
                        frames[i].code->start + frames[i].site->return_offset};
    }
    BasicType result_type = oldest->method->result_type;
    *chunk_header(chunk) =
        (ChunkHeader){.last_root = writer.last_root,
                      .start = *lock_ceiling,
                      .kind = is_in_stub ? CHUNK_COMPILED_IN_STUB : CHUNK_COMPILED,
                      .returns_floating = result_type == TYPE_FLOAT || result_type == TYPE_DOUBLE};
    freezer->room_shift =
        MAX(freezer->room_shift, 64U - (uint32_t)__builtin_clzll(word_count * sizeof(Slot)));
    return true;
}

ALWAYS_INLINE bool freeze_compiled(Freezer *freezer, const CompiledActivation *activation)
{
    const Thread *thread = freezer->thread;
    bool is_in_stub = thread->activation == &activation->base;
    /* A frame that waits for a lock counts it already. */
    bool has_locks = is_in_stub || thread->locks.top != thread->locks.origin;
    size_t lock_ceiling = has_locks ? compiled_lock_ceiling(thread, activation) - lock_origin(thread) : 0;
    for (CompiledFrame next = compiled_frame_above(thread, activation->exit); next.code; is_in_stub = false)
        if (!freeze_compiled_chunk(freezer, &next, &lock_ceiling, is_in_stub))
            return false;
    return true;
}

/* Interpreted frames */

static bool needs_mirror(const InterpretedFrame *frame)
{
    return !class_is_permanent(interpreted_method(frame)->holder);
}

/* Makes one chunk, from `*next` down, and leaves `*next` at the first frame that is left. */
static bool freeze_interpreted_chunk(Freezer *freezer, const InterpretedFrame **next)
{
    Thread *thread = freezer->thread;
    const InterpretedFrame *newest = *next, *oldest;
    const RootMap *maps[MOST_FRAMES];
    uint32_t count = 0;
    size_t reference_count = 0;
    const Slot *end;
    do {
        oldest = *next;
        maps[count] = hooks.interpreter.root_map(oldest);
        reference_count += maps[count]->count + needs_mirror(oldest);
        end = (const Slot *)newest + maps[0]->frame_size;
        *next = oldest->caller;
    } while (!is_enough(freezer, ++count, (const char *)end - (const char *)oldest) && *next);

    size_t word_count = (size_t)(end - (const Slot *)oldest);
    Object *chunk = allocate_chunk(thread, chunk_size(reference_count, word_count));
    if (!chunk)
        return false;
    ChunkWriter writer = begin_chunk(freezer, chunk, reference_count, oldest, word_count);
    for (const InterpretedFrame *frame = newest; frame != *next; frame = frame->caller)
        if (needs_mirror(frame))
            put_reference(&writer,
                          barrier_keep_alive(&thread->mutator, interpreted_method(frame)->holder->mirror));
    const InterpretedFrame *frame = newest;
    for (uint32_t i = 0; i < count; i++, frame = frame->caller) {
        for (uint32_t k = 0; k < maps[i]->count; k++)
            put_root(&writer, &frame->slots[maps[i]->slots[k]]);
        InterpretedFrame *copy = copy_of(&writer, frame);
        copy->caller =
            frame == oldest ? NULL : (InterpretedFrame *)((uintptr_t)frame - (uintptr_t)frame->caller);
        copy->lock_floor -= lock_origin(thread);
    }
    *chunk_header(chunk) = (ChunkHeader){.last_root = writer.last_root,
                                         .start = (size_t)((const Slot *)newest - (const Slot *)oldest),
                                         .kind = CHUNK_INTERPRETED};
    return true;
}

static bool is_running_native(const InterpretedFrame *frame)
{
    return frame->at && interpreted_method(frame)->access & ACC_NATIVE;
}

[[gnu::noinline]] static bool freeze_interpreted(Freezer *freezer, const InterpretedActivation *activation)
{
    const InterpretedFrame *next = activation->newest;
    if (next && is_running_native(next)) {
        ASSERT(freezer->thread->activation == &activation->base);
        next = next->caller;
    }
    while (next)
        if (!freeze_interpreted_chunk(freezer, &next))
            return false;
    return true;
}

Method *freeze_running_native(const Thread *thread)
{
    const Activation *activation = thread->activation;
    if (activation->kind == ACTIVATION_NATIVE)
        return ((const NativeActivation *)activation)->method;
    if (activation->kind != ACTIVATION_INTERPRETED)
        return NULL;
    const InterpretedFrame *frame = ((const InterpretedActivation *)activation)->newest;
    return is_running_native(frame) ? interpreted_method(frame) : NULL;
}

/* The whole continuation */

[[gnu::noinline]] static bool freeze_suspension(Freezer *freezer, const Suspension *suspension, Handle locks)
{
    enum { WORD_COUNT = sizeof *suspension / sizeof(Slot) };
    Object *chunk = allocate_chunk(freezer->thread, chunk_size(1, WORD_COUNT));
    if (!chunk)
        return false;
    ChunkWriter writer = begin_chunk(freezer, chunk, 1, suspension, WORD_COUNT);
    put_reference(&writer, handle_get(locks));
    *chunk_header(chunk) = (ChunkHeader){.kind = CHUNK_SUSPENSION};
    return true;
}

Object *freeze_frames(Thread *thread, const Suspension *suspension, Handle locks)
{
    HANDLE_SCOPE(thread);
    const ContinuationActivation *entry = thread->continuation;
    Freezer freezer = {.thread = thread,
                       .newest = handle_new(thread, NULL),
                       .oldest = handle_new(thread, NULL),
                       .word_count = entry->frozen_words,
                       .room_shift = entry->room_shift,
                       .most_frames = flags.StressContinuationInterval ? MOST_STRESSED_FRAMES : MOST_FRAMES};
    if (UNLIKELY(suspension) && !freeze_suspension(&freezer, suspension, locks))
        return NULL;
    for (const Activation *at = thread->activation; at != &entry->base; at = at->previous) {
        ASSERT(at->kind != ACTIVATION_CONTINUATION &&
               (at->kind != ACTIVATION_NATIVE || at == thread->activation));
        if (at->kind == ACTIVATION_COMPILED && !freeze_compiled(&freezer, (const CompiledActivation *)at))
            return NULL;
        if (at->kind == ACTIVATION_INTERPRETED &&
            !freeze_interpreted(&freezer, (const InterpretedActivation *)at))
            return NULL;
    }
    Object *newest = handle_get(freezer.newest);
    KNOWN_FIELD(uint32_t, newest, StackChunk_size) = (uint32_t)freezer.word_count;
    chunk_header(newest)->room_shift = freezer.room_shift;
    return newest;
}
