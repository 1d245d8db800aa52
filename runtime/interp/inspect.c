/* runtime/interp/inspect.c: finds a frame's values, from the types that flow.h gives and the places that the
 * decoder chose. */
#include "runtime/interp/inspect.h"
#include "classfile/retention.h"
#include "runtime/interp/decode.h"

/* The slots that hold references while a frame is in one state. */
typedef struct RootMap {
    struct RootMap *next;
    const Cell *at;
    uint32_t count;
    uint32_t slots[];
} RootMap;

/* Numbered as in flow.h. */
typedef struct Contents {
    uint32_t local_count;
    uint32_t depth;
    BasicType *types;
    const Place *stack;
} Contents;

static uint32_t local_count(const InterpretedFrame *frame)
{
    const Bytecode *code = frame->decoded->code;
    return code ? code->max_locals : interpreted_method(frame)->argument_slots;
}

static Contents contents_at_entry(Arena *arena, const InterpretedFrame *frame)
{
    const Method *method = interpreted_method(frame);
    Contents contents = {.local_count = local_count(frame)};
    contents.types = ARENA_ARRAY(arena, BasicType, contents.local_count);
    descriptor_entry_types(method->descriptor->text, method_is_static(method), contents.types,
                           contents.local_count);
    return contents;
}

static Contents contents_of(Arena *arena, const InterpretedFrame *frame)
{
    const Decoded *decoded = frame->decoded;
    if (!frame->at || !decoded->code)
        return contents_at_entry(arena, frame);

    Method *method = interpreted_method(frame);
    const Bytecode *code = decoded->code;
    const Flow *flow =
        flow_analyse(arena, method->holder->file, code, method->descriptor->text, method_is_static(method));
    Contents contents = {.local_count = code->max_locals,
                         .types = ARENA_ARRAY(arena, BasicType, code->max_locals + code->max_stack)};
    uint32_t depth = flow_slot_types(flow, frame_bci(frame), contents.types);
    retention_add_references(flow, contents_at_entry(arena, frame).types, frame_bci(frame), contents.types);
    if (depth && !frame_is_unwinding(frame)) {
        Placement placement = placement_at_cell(arena, method, (uint32_t)(frame->at - decoded->cells));
        ASSERT(placement.depth <= depth);
        contents.depth = placement.depth;
        contents.stack = placement.stack;
    }
    return contents;
}

static Place place_of(const Contents *contents, uint32_t slot)
{
    return slot < contents->local_count ? (Place){.kind = PLACE_SLOT, .slot = slot}
                                        : contents->stack[slot - contents->local_count];
}

static RootMap *root_map_new(const InterpretedFrame *frame)
{
    SCRATCH_ARENA(arena);
    Contents contents = contents_of(&arena, frame);
    Bitset roots = bitset_new(&arena, frame->decoded->frame_size);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < contents.local_count + contents.depth; slot++) {
        Place place = place_of(&contents, slot);
        if (contents.types[slot] == TYPE_OBJECT && place.kind == PLACE_SLOT &&
            !bitset_has(roots, place.slot)) {
            bitset_add(roots, place.slot);
            count++;
        }
    }
    RootMap *map =
        class_alloc_metadata(interpreted_method(frame)->holder, sizeof *map + count * sizeof(uint32_t));
    map->at = frame->at;
    BITSET_EACH (slot, roots)
        map->slots[map->count++] = slot;
    return map;
}

static const RootMap *root_map_of(const InterpretedFrame *frame)
{
    Decoded *decoded = frame->decoded;
    for (const RootMap *map = decoded->root_maps; map; map = map->next)
        if (map->at == frame->at)
            return map;
    RootMap *map = root_map_new(frame);
    map->next = decoded->root_maps;
    decoded->root_maps = map;
    return map;
}

void inspect_roots(InterpretedFrame *frame, RootVisitor *visitor)
{
    const RootMap *map = root_map_of(frame);
    for (uint32_t i = 0; i < map->count; i++)
        root_visit(visitor, &frame->slots[map->slots[i]].object);
}

uint32_t inspect_slots(const InterpretedFrame *frame, BasicType *types, Slot *values)
{
    SCRATCH_ARENA(arena);
    Contents contents = contents_of(&arena, frame);
    const Bytecode *code = frame->decoded->code;
    for (uint32_t slot = 0; slot < contents.local_count + (code ? code->max_stack : 0); slot++) {
        types[slot] = slot < contents.local_count + contents.depth ? contents.types[slot] : TYPE_VOID;
        Place place = types[slot] == TYPE_VOID ? (Place){0} : place_of(&contents, slot);
        values[slot] = place.kind == PLACE_SLOT ? frame->slots[place.slot] : (Slot){.bits = place.bits};
    }
    return contents.depth;
}
