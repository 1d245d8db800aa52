/* The frames that a StackMapTable declares (JVMS 4.7.4), and how the current frame meets them. */
#include "classfile/type_check.h"

enum {
    ITEM_OBJECT = 7,
    ITEM_UNINITIALIZED = 8,

    FRAME_ONE_ITEM = 64,
    FRAME_RESERVED = 128,
    FRAME_ONE_ITEM_EXTENDED = 247,
    FRAME_SAME_EXTENDED = 251, /* those below it chop, and those above it append */
    FRAME_FULL = 255,
};

static void append_local(TypeChecker *checker, DeclaredFrame *frame, CheckedType type)
{
    if (type != CHECKED_TOP) {
        DeclaredLocal *local = ARENA_NEW(&checker->scratch, DeclaredLocal);
        *local = (DeclaredLocal){frame->locals, frame->local_slots, type};
        frame->locals = local;
    }
    frame->local_slots += checked_is_wide(type) ? 2 : 1;
    frame->this_is_uninitialized |= type == CHECKED_UNINITIALIZED_THIS;
}

DeclaredFrame type_check_entry_frame(TypeChecker *checker)
{
    DeclaredFrame frame = {0};
    if (!(checker->method->access & ACC_STATIC))
        append_local(checker, &frame,
                     checker->is_constructor && checker->self != checker->object ? CHECKED_UNINITIALIZED_THIS
                                                                                 : checker->self);
    const CheckedSignature *signature = type_check_signature(checker, checker->method->descriptor_index);
    for (uint32_t i = 0; i < signature->count; i++)
        append_local(checker, &frame, signature->parameters[i]);
    return frame;
}

typedef struct MapReader {
    TypeChecker *checker;
    const uint8_t *at, *end;
} MapReader;

static void require(const MapReader *reader, bool condition, const char *fault)
{
    if (UNLIKELY(!condition))
        type_check_malformed(reader->checker, "StackMapTable format error: %s", fault);
}

static void require_readable(const MapReader *reader, bool condition, const char *fault)
{
    if (UNLIKELY(!condition))
        type_check_end(reader->checker, VERDICT_UNREADABLE_STACK_MAP,
                       type_check_text(reader->checker, "StackMapTable format error: %s", fault));
}

static uint8_t next_u8(MapReader *reader)
{
    require_readable(reader, reader->at < reader->end, "access beyond the end of attribute");
    return *reader->at++;
}

static uint32_t next_u16(MapReader *reader)
{
    uint32_t high = next_u8(reader);
    return high << 8 | next_u8(reader);
}

static CheckedType read_type(MapReader *reader)
{
    TypeChecker *checker = reader->checker;
    uint8_t tag = next_u8(reader);
    require_readable(reader, tag <= ITEM_UNINITIALIZED, "bad verification type");
    if (tag < ITEM_OBJECT)
        return (CheckedType)tag;
    uint32_t operand = next_u16(reader);
    if (tag == ITEM_OBJECT) {
        require_readable(reader, constant_tag(checker->file, operand) == CONSTANT_CLASS, "bad class index");
        return type_check_class_entry_type(checker, operand);
    }
    require(reader,
            operand < checker->code.length && checker->marks[operand] & AT_INSTRUCTION &&
                checker->code.bytes[operand] == OP_NEW,
            "bad offset for Uninitialized");
    return CHECKED_UNINITIALIZED + operand;
}

static void read_locals(MapReader *reader, DeclaredFrame *frame, uint32_t count)
{
    for (; count > 0; count--)
        append_local(reader->checker, frame, read_type(reader));
    require(reader, frame->local_slots <= reader->checker->code.max_locals, "bad type array size");
}

static void read_stack(MapReader *reader, DeclaredFrame *frame, uint32_t count)
{
    CheckedType *stack = ARENA_ARRAY(&reader->checker->scratch, CheckedType, 2 * count);
    for (; count > 0; count--) {
        CheckedType type = stack[frame->depth++] = read_type(reader);
        if (checked_is_wide(type))
            stack[frame->depth++] = checked_second_half(type);
        frame->this_is_uninitialized |= type == CHECKED_UNINITIALIZED_THIS;
    }
    require(reader, frame->depth <= reader->checker->code.max_stack, "bad type array size");
    frame->stack = stack;
}

static void chop_locals(const MapReader *reader, DeclaredFrame *frame, uint32_t count)
{
    for (; count > 0; count--) {
        require(reader, frame->local_slots > 0, "bad chop");
        const DeclaredLocal *last = frame->locals;
        frame->local_slots--;
        if (last && last->slot + checked_is_wide(last->type) == frame->local_slots) {
            frame->local_slots = last->slot;
            frame->locals = last->lower;
        }
    }
    if (!frame->this_is_uninitialized)
        return;
    const DeclaredLocal *local = frame->locals;
    while (local && local->type != CHECKED_UNINITIALIZED_THIS)
        local = local->lower;
    frame->this_is_uninitialized = local != NULL;
}

/* Turns the frame before into the next one, and returns the offset's delta. */
static uint32_t read_frame(MapReader *reader, DeclaredFrame *frame)
{
    uint8_t kind = next_u8(reader);
    require_readable(reader, kind < FRAME_RESERVED || kind >= FRAME_ONE_ITEM_EXTENDED, "reserved frame type");
    uint32_t delta = kind < FRAME_RESERVED ? kind % FRAME_ONE_ITEM : next_u16(reader);
    frame->depth = 0;
    if (kind == FRAME_FULL) {
        *frame = (DeclaredFrame){0};
        read_locals(reader, frame, next_u16(reader));
        read_stack(reader, frame, next_u16(reader));
    } else if (kind > FRAME_SAME_EXTENDED) {
        read_locals(reader, frame, kind - FRAME_SAME_EXTENDED);
    } else if (kind > FRAME_ONE_ITEM_EXTENDED && kind < FRAME_SAME_EXTENDED) {
        chop_locals(reader, frame, FRAME_SAME_EXTENDED - kind);
    } else if (kind >= FRAME_ONE_ITEM && kind != FRAME_SAME_EXTENDED) {
        read_stack(reader, frame, 1);
    }
    return delta;
}

void type_check_read_frames(TypeChecker *checker, const DeclaredFrame *entry)
{
    checker->frames = NULL;
    Attribute table = attribute_find(checker->file, attribute_code_attributes(checker->file, checker->method),
                                     ATTRIBUTE_STACK_MAP_TABLE);
    if (table.length == 0)
        return;
    checker->frames = ARENA_ARRAY(&checker->scratch, const DeclaredFrame *, checker->code.length);
    MapReader reader = {checker, table.bytes, table.bytes + table.length};
    DeclaredFrame frame = *entry;
    for (uint32_t count = next_u16(&reader), bci = 0; count > 0; count--, bci++) {
        bci += read_frame(&reader, &frame);
        if (bci >= checker->code.length || !(checker->marks[bci] & AT_INSTRUCTION))
            type_check_fail(checker, "StackMapTable error: bad offset", "No instruction starts at %u.", bci);
        checker->frames[bci] = arena_copy(&checker->scratch, &frame, sizeof frame);
    }
    require_readable(&reader, reader.at == reader.end, "wrong attribute size");
}

static void put_local(TypeChecker *checker, uint32_t slot, CheckedType type)
{
    if (checker->locals[slot] == CHECKED_TOP)
        ARENA_PUSH(&checker->scratch, checker->used_locals, slot);
    checker->locals[slot] = type;
}

/* A second half is left behind when its first is overwritten: nothing can read it or match it. */
void type_check_set_local(TypeChecker *checker, uint32_t slot, CheckedType type)
{
    if (checker->locals[slot] == type)
        return;
    if (slot > 0 && checked_is_wide(checker->locals[slot - 1]))
        checker->locals[slot - 1] = CHECKED_TOP;
    put_local(checker, slot, type);
    if (checked_is_wide(type))
        put_local(checker, slot + 1, checked_second_half(type));
    checker->generation++;
}

void type_check_adopt(TypeChecker *checker, const DeclaredFrame *frame)
{
    while (checker->used_locals.count > 0)
        checker->locals[VECTOR_POP(checker->used_locals)] = CHECKED_TOP;
    for (const DeclaredLocal *local = frame->locals; local; local = local->lower)
        type_check_set_local(checker, local->slot, local->type);
    for (checker->depth = 0; checker->depth < frame->depth; checker->depth++)
        checker->stack[checker->depth] = frame->stack[checker->depth];
    checker->this_is_uninitialized = frame->this_is_uninitialized;
    checker->generation++;
}

void type_check_replace(TypeChecker *checker, CheckedType old, CheckedType new)
{
    for (uint32_t i = 0; i < checker->depth; i++)
        if (checker->stack[i] == old)
            checker->stack[i] = new;
    VECTOR_EACH (slot, checker->used_locals) {
        if (checker->locals[*slot] == old) {
            checker->locals[*slot] = new;
            checker->generation++;
        }
    }
}

static const char *slot_mismatch(TypeChecker *checker, const char *part, uint32_t slot, CheckedType from,
                                 CheckedType to)
{
    return type_check_text(
        checker, "Type %s (current frame, %s[%u]) is not assignable to %s (stack map, %s[%u])",
        type_check_describe(checker, from), part, slot, type_check_describe(checker, to), part, slot);
}

/* Why the current locals, with this stack, do not fit `frame`; or NULL. */
static const char *mismatch(TypeChecker *checker, const CheckedType *stack, uint32_t depth,
                            const DeclaredFrame *frame)
{
    if (depth != frame->depth)
        return "Current frame's stack size doesn't match stackmap.";
    for (const DeclaredLocal *local = frame->locals; local; local = local->lower)
        if (!type_check_is_assignable(checker, checker->locals[local->slot], local->type))
            return slot_mismatch(checker, "locals", local->slot, checker->locals[local->slot], local->type);
    for (uint32_t i = 0; i < depth; i++)
        if (!type_check_is_assignable(checker, stack[i], frame->stack[i]))
            return slot_mismatch(checker, "stack", i, stack[i], frame->stack[i]);
    if (checker->this_is_uninitialized && !frame->this_is_uninitialized)
        return "Current frame's flags are not assignable to stack map frame's.";
    return NULL;
}

void type_check_fall_into(TypeChecker *checker, const DeclaredFrame *frame)
{
    const char *reason = mismatch(checker, checker->stack, checker->depth, frame);
    if (reason)
        type_check_fail(checker, "Instruction type does not match stack map", "%s", reason);
}

static const DeclaredFrame *frame_at(TypeChecker *checker, uint32_t bci)
{
    if (bci >= checker->code.length)
        type_check_fail(checker, "Illegal target of jump or branch", "Offset %d lies outside the code.",
                        (int)bci);
    if (!checker->frames || !checker->frames[bci])
        type_check_fail(checker,
                        type_check_text(checker, "Expecting a stackmap frame at branch target %u", bci),
                        "Expected stackmap frame at this location.");
    return checker->frames[bci];
}

void type_check_jump(TypeChecker *checker, uint32_t target)
{
    const char *reason = mismatch(checker, checker->stack, checker->depth, frame_at(checker, target));
    if (reason)
        type_check_fail(checker,
                        type_check_text(checker, "Inconsistent stackmap frames at branch target %u", target),
                        "%s", reason);
}

void type_check_handlers(TypeChecker *checker)
{
    /* A handler needs checking again only when the locals have changed. The extra last entry is the
     * generation of the last scan, so the whole scan is skipped until they change or another try block
     * starts. */
    uint32_t *all = &checker->handlers_checked[checker->code.handler_count];
    if (*all == checker->generation && !(checker->marks[checker->bci] & AT_TRY_START))
        return;
    *all = checker->generation;
    for (uint32_t i = 0; i < checker->code.handler_count; i++) {
        const ExceptionHandler *row = &checker->code.handlers[i];
        if (checker->bci < row->start || checker->bci >= row->end || checker->handlers_checked[i] == *all)
            continue;
        checker->handlers_checked[i] = *all;
        CheckedType caught =
            row->catch_type ? type_check_class_entry_type(checker, row->catch_type) : checker->throwable;
        const char *reason = mismatch(checker, &caught, 1, frame_at(checker, row->handler));
        if (reason)
            type_check_fail(checker,
                            type_check_text(checker,
                                            "Stack map does not match the one at exception handler %u",
                                            row->handler),
                            "%s", reason);
    }
}
