/* Each instruction is copied once for each context in which it runs. A context is the chain of jsr
 * instructions that may still be returned to.
 *
 * Code may also leave a subroutine by a jump or an exception. So a context is dropped as soon as control
 * reaches an instruction from which its ret cannot be reached: that is, where its return address is dead. The
 * code after a `finally` is therefore never copied, and a ret always ends the innermost context.
 *
 * In the copy a jsr pushes null and jumps, and a ret jumps to the instruction after that jsr.
 *
 * That doubles the code at each level of nesting. Where it grows too large, all the jsrs of one context to
 * one subroutine share a copy instead: each stores its number, a ticket, in a new local, and the ret switches
 * on it. To an analysis such a ret seems to lead back to every caller, even one that expects another type in
 * some local. So each local gets a separate slot, a home, for each type that it is used with, and a prologue
 * initialises them all. Then every slot has one type on all paths.
 */
#include "classfile/subroutine.h"
#include "base/map.h"
#include "base/vector.h"
#include "classfile/return_address.h"

#include <string.h>

typedef struct Context {
    struct Context *caller; /* NULL for the method's own */
    const Subroutine *subroutine;
    VECTOR(uint32_t) return_bcis; /* one, unless it is shared */
    bool has_ret;
    uint32_t number;
} Context;

typedef struct Copy {
    Context *context;
    uint32_t bci;
    uint32_t start, end; /* in the new code, without any jump added after it */
    uint32_t ticket;     /* of a jsr: its place in return_bcis, from 1 */
} Copy;

typedef struct Home {
    BasicType type;
    uint32_t slot;
} Home;

typedef struct Inliner {
    Arena *scratch;
    const Bytecode *code;
    ReturnAddresses *addresses;
    Map contexts;        /* by pair of caller and jsr, or caller and subroutine if they are shared */
    Map copies_by_place; /* by pair of context and bci */
    VECTOR(Copy *) copies;
    bool is_too_large;

    bool shares;
    const BasicType *entry_types; /* by slot */
    Map homes_by_use;             /* by pair of old slot and type */
    VECTOR(Home *) homes;
    uint32_t max_locals;

    bool has_wide_jumps;
    uint8_t *bytes; /* NULL while the copies are only being measured */
    uint32_t length;
} Inliner;

enum { SHARING_STACK = 2 }; /* the slots that the prologue or a ret pushes */

bool subroutines_present(const Bytecode *code)
{
    for (uint32_t bci = 0; bci < code->length; bci += bytecode_length_at(code, bci))
        if (code->bytes[bci] == OP_JSR || code->bytes[bci] == OP_JSR_W)
            return true;
    return false;
}

/* The copy that control reaches when it goes to `bci` in `context`. Makes it if it is new. */
static const Copy *copy_for(Inliner *inliner, Context *context, uint32_t bci)
{
    while (context->caller && !return_addresses_may_return(inliner->addresses, context->subroutine, bci))
        context = context->caller;
    Copy *copy = map_get(&inliner->copies_by_place, map_key_of_pair(context->number, bci));
    if (!copy) {
        copy = arena_copy(inliner->scratch, &(Copy){.context = context, .bci = bci}, sizeof *copy);
        map_put(&inliner->copies_by_place, map_key_of_pair(context->number, bci), copy);
        ARENA_PUSH(inliner->scratch, inliner->copies, copy);
    }
    return copy;
}

static Context *enter(Inliner *inliner, Copy *copy, const Instruction *jsr)
{
    uintptr_t key = map_key_of_pair(copy->context->number, inliner->shares ? jsr->target : jsr->bci);
    Context *context = map_get(&inliner->contexts, key);
    if (!context) {
        context = ARENA_NEW(inliner->scratch, Context);
        *context = (Context){.caller = copy->context,
                             .subroutine = return_addresses_follow(inliner->addresses, jsr->target),
                             .number = inliner->contexts.count + 1};
        map_put(&inliner->contexts, key, context);
        inliner->is_too_large |= return_addresses_are_lost(inliner->addresses);
    }
    if (!copy->ticket) {
        ARENA_PUSH(inliner->scratch, context->return_bcis, jsr->next);
        copy->ticket = context->return_bcis.count;
    }
    if (context->has_ret)
        copy_for(inliner, context->caller, jsr->next);
    return context;
}

static uint32_t home_for(Inliner *inliner, uint32_t old_slot, BasicType type)
{
    if (old_slot < inliner->code->max_locals && inliner->entry_types[old_slot] == type)
        return old_slot;
    Home *home = map_get(&inliner->homes_by_use, map_key_of_pair(old_slot, type));
    if (!home) {
        home = arena_copy(inliner->scratch, &(Home){type, inliner->max_locals}, sizeof *home);
        map_put(&inliner->homes_by_use, map_key_of_pair(old_slot, type), home);
        ARENA_PUSH(inliner->scratch, inliner->homes, home);
        inliner->max_locals += descriptor_basic_types[type].slots;
        inliner->is_too_large |= inliner->max_locals > UINT16_MAX;
    }
    return home->slot;
}

static uint32_t ticket_home(Inliner *inliner, const Context *context)
{
    return home_for(inliner, inliner->code->max_locals + context->number, TYPE_INT);
}

static void emit(Inliner *inliner, uint32_t value, uint32_t size)
{
    for (uint32_t i = 0; inliner->bytes && i < size; i++)
        inliner->bytes[inliner->length + i] = (uint8_t)(value >> 8 * (size - 1 - i));
    inliner->length += size;
}

static void emit_goto(Inliner *inliner, const Copy *target)
{
    uint32_t offset = target->start - inliner->length;
    emit(inliner, inliner->has_wide_jumps ? OP_GOTO_W : OP_GOTO, 1);
    emit(inliner, offset, inliner->has_wide_jumps ? 4 : 2);
}

/* Conditions come in pairs of opposites. */
static Opcode opposite(Opcode condition)
{
    return (Opcode)(condition >= OP_IFNULL ? condition ^ 1 : ((condition - OP_IFEQ) ^ 1) + OP_IFEQ);
}

static void emit_branch(Inliner *inliner, Opcode condition, const Copy *target)
{
    uint32_t offset = target->start - inliner->length;
    emit(inliner, inliner->has_wide_jumps ? opposite(condition) : condition, 1);
    emit(inliner, inliner->has_wide_jumps ? 3 + 5 : offset, 2);
    if (inliner->has_wide_jumps)
        emit_goto(inliner, target);
}

static void emit_switch(Inliner *inliner, Context *context, const Instruction *instruction)
{
    uint32_t start = inliner->length;
    emit(inliner, OP_LOOKUPSWITCH, 1);
    emit(inliner, 0, -inliner->length % 4);
    emit(inliner, copy_for(inliner, context, instruction->target)->start - start, 4);
    emit(inliner, instruction->case_count, 4);
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        SwitchCase row = bytecode_switch_case(inliner->code, instruction, i);
        emit(inliner, (uint32_t)row.key, 4);
        emit(inliner, copy_for(inliner, context, row.target)->start - start, 4);
    }
}

static void emit_wide(Inliner *inliner, Opcode opcode, uint32_t slot)
{
    emit(inliner, OP_WIDE << 8 | opcode, 2);
    emit(inliner, slot, 2);
}

static void emit_jsr(Inliner *inliner, Copy *copy, const Instruction *jsr)
{
    Context *context = enter(inliner, copy, jsr);
    if (inliner->shares) {
        emit(inliner, OP_SIPUSH << 16 | copy->ticket, 3);
        emit_wide(inliner, OP_ISTORE, ticket_home(inliner, context));
    }
    emit(inliner, OP_ACONST_NULL, 1);
    emit_goto(inliner, copy_for(inliner, context, jsr->target));
}

static void emit_ret(Inliner *inliner, Context *context)
{
    REQUIRE(context->caller);
    context->has_ret = true;
    const Copy *first = copy_for(inliner, context->caller, context->return_bcis.at[0]);
    if (context->return_bcis.count == 1) {
        emit_goto(inliner, first);
        return;
    }
    emit_wide(inliner, OP_ILOAD, ticket_home(inliner, context));
    uint32_t start = inliner->length;
    emit(inliner, OP_TABLESWITCH, 1);
    emit(inliner, 0, -inliner->length % 4);
    emit(inliner, first->start - start, 4);
    emit(inliner, 1, 4);
    emit(inliner, context->return_bcis.count, 4);
    VECTOR_EACH (bci, context->return_bcis)
        emit(inliner, copy_for(inliner, context->caller, *bci)->start - start, 4);
}

static void emit_at_home(Inliner *inliner, const Instruction *access)
{
    emit_wide(inliner, access->opcode, home_for(inliner, access->index, bytecode_local_type(access->opcode)));
    if (access->opcode == OP_IINC)
        emit(inliner, (uint32_t)access->value, 2);
}

static void emit_prologue(Inliner *inliner)
{
    static const struct {
        Opcode zero, store;
    } fillers[TYPE_LIMIT] = {[TYPE_INT] = {OP_ICONST_0, OP_ISTORE},
                             [TYPE_LONG] = {OP_LCONST_0, OP_LSTORE},
                             [TYPE_FLOAT] = {OP_FCONST_0, OP_FSTORE},
                             [TYPE_DOUBLE] = {OP_DCONST_0, OP_DSTORE},
                             [TYPE_OBJECT] = {OP_ACONST_NULL, OP_ASTORE}};
    VECTOR_EACH (home, inliner->homes) {
        emit(inliner, fillers[(*home)->type].zero, 1);
        emit_wide(inliner, fillers[(*home)->type].store, (*home)->slot);
    }
}

static void emit_instruction(Inliner *inliner, Copy *copy, const Instruction *instruction)
{
    Context *context = copy->context;
    switch (instruction->opcode) {
    case OP_JSR: emit_jsr(inliner, copy, instruction); break;
    case OP_RET: emit_ret(inliner, context); break;
    case OP_GOTO: emit_goto(inliner, copy_for(inliner, context, instruction->target)); break;
    case OP_LOOKUPSWITCH: emit_switch(inliner, context, instruction); break;
    default:
        if (opcode_has(instruction->opcode, OPF_BRANCHES))
            emit_branch(inliner, instruction->opcode, copy_for(inliner, context, instruction->target));
        else if (inliner->shares && bytecode_local_type(instruction->opcode) != TYPE_VOID)
            emit_at_home(inliner, instruction);
        else
            for (uint32_t at = instruction->bci; at < instruction->next; at++)
                emit(inliner, inliner->code->bytes[at], 1);
    }
}

static bool covers(const ExceptionHandler *handler, uint32_t bci)
{
    return bci >= handler->start && bci < handler->end;
}

/* One pass over the copies, which adds those that they lead to. A forward jump takes its target's position
 * from the pass before, so the code is right only if that pass had the same order of copies and width of
 * jumps. */
static void emit_all(Inliner *inliner)
{
    const Bytecode *code = inliner->code;
    inliner->length = 0;
    emit_prologue(inliner);
    for (uint32_t i = 0; i < inliner->copies.count && !inliner->is_too_large; i++) {
        Copy *copy = inliner->copies.at[i];
        Instruction instruction = bytecode_read(code, copy->bci);
        copy->start = inliner->length;
        emit_instruction(inliner, copy, &instruction);
        copy->end = inliner->length;
        if (!opcode_has(instruction.opcode, OPF_STOPS)) {
            const Copy *next = copy_for(inliner, copy->context, instruction.next);
            if (i + 1 == inliner->copies.count || next != inliner->copies.at[i + 1])
                emit_goto(inliner, next);
        }
        for (uint32_t row = 0; row < code->handler_count; row++)
            if (covers(&code->handlers[row], copy->bci))
                copy_for(inliner, copy->context, code->handlers[row].handler);
        inliner->is_too_large |= inliner->length > SUBROUTINE_COPY_LIMIT;
    }
}

static int compare_copies(const void *left, const void *right)
{
    const Copy *a = *(const Copy *const *)left;
    const Copy *b = *(const Copy *const *)right;
    bool is_earlier =
        map_key_of_pair(a->context->number, a->bci) < map_key_of_pair(b->context->number, b->bci);
    return is_earlier ? -1 : a != b;
}

static void copy_handlers(Arena *arena, Inliner *inliner, Bytecode *result)
{
    const Bytecode *code = inliner->code;
    VECTOR(ExceptionHandler) rows = {0};
    for (const ExceptionHandler *old = code->handlers; old < code->handlers + code->handler_count; old++) {
        uint32_t first_row = rows.count;
        VECTOR_EACH (place, inliner->copies) {
            const Copy *copy = *place;
            if (!covers(old, copy->bci))
                continue;
            uint32_t handler = copy_for(inliner, copy->context, old->handler)->start;
            if (rows.count > first_row && VECTOR_LAST(rows).end == copy->start &&
                VECTOR_LAST(rows).handler == handler)
                VECTOR_LAST(rows).end = copy->end;
            else
                ARENA_PUSH(inliner->scratch, rows, {copy->start, copy->end, handler, old->catch_type});
        }
    }
    result->handler_count = rows.count;
    result->handlers = arena_copy(arena, rows.at, rows.count * sizeof *rows.at);
}

static const uint16_t *map_back(Arena *arena, const Inliner *inliner)
{
    uint16_t *original = ARENA_ARRAY(arena, uint16_t, inliner->length);
    for (uint32_t i = inliner->copies.count, end = inliner->length; i-- > 0;)
        for (const Copy *copy = inliner->copies.at[i]; end > copy->start;)
            original[--end] = (uint16_t)copy->bci;
    return original;
}

static const BasicType *entry_types(Arena *scratch, const ClassFile *file, const MethodInfo *method,
                                    uint32_t max_locals)
{
    BasicType *types = ARENA_ARRAY(scratch, BasicType, max_locals);
    descriptor_entry_types(constant_utf8(file, method->descriptor_index).text, method->access & ACC_STATIC,
                           types, max_locals);
    return types;
}

static bool rewrite(Arena *arena, const ClassFile *file, const MethodInfo *method, Bytecode *code,
                    bool shares)
{
    SCRATCH_ARENA(scratch);
    Map empty = {.arena = &scratch};
    Inliner inliner = {.scratch = &scratch,
                       .code = code,
                       .addresses = return_addresses_find(&scratch, file, code),
                       .contexts = empty,
                       .copies_by_place = empty,
                       .shares = shares,
                       .entry_types = entry_types(&scratch, file, method, code->max_locals),
                       .homes_by_use = empty,
                       .max_locals = code->max_locals};
    Context method_context = {0};
    copy_for(&inliner, &method_context, 0);
    emit_all(&inliner); /* finds the copies */
    REQUIRE(inliner.copies.at);
    if (inliner.is_too_large)
        return false;

    qsort(inliner.copies.at, inliner.copies.count, sizeof(Copy *), compare_copies);
    emit_all(&inliner); /* places them */
    if (inliner.length > INT16_MAX) {
        inliner.has_wide_jumps = true;
        emit_all(&inliner);
    }
    if (inliner.is_too_large)
        return false;
    inliner.bytes = arena_alloc(arena, inliner.length);
    emit_all(&inliner);

    Bytecode result = *code;
    result.bytes = inliner.bytes;
    result.length = inliner.length;
    result.max_locals = (uint16_t)inliner.max_locals;
    result.max_stack += shares ? SHARING_STACK : 0;
    result.has_false_paths = shares;
    result.original_bci = map_back(arena, &inliner);
    copy_handlers(arena, &inliner, &result);
    *code = result;
    return true;
}

bool subroutines_inline(Arena *arena, const ClassFile *file, const MethodInfo *method, Bytecode *code)
{
    return rewrite(arena, file, method, code, false) ||
           (code->max_stack <= UINT16_MAX - SHARING_STACK && rewrite(arena, file, method, code, true));
}
