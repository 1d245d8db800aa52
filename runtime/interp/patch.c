/* runtime/interp/patch.c: quickening, fusing, and turning profiling on. */
#include "runtime/interp/patch.h"
#include "base/flags.h"
#include "base/hash_table.h"
#include "base/lock_stripes.h"

static LockStripes patch_locks; /* by Decoded */

/* Pairs with the acquire in cell_head. */
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
static void patch_op(Op *op, Op replacement)
{
    __atomic_store_n(op, replacement, __ATOMIC_RELEASE);
}

/* Fusing */

typedef struct Pair {
    Op first, second;
} Pair;

static const Pair pairs[] = {
#define X(first, second) {DO_##first, DO_##second},
    PAIRS(X)
#undef X
};

enum { FIRST_PAIR = OP_COUNT - COUNT_OF(pairs), PAIR_INDEX_SIZE = 2048 };
static_assert(COUNT_OF(pairs) < PAIR_INDEX_SIZE / 3);
static_assert(__builtin_popcount(PAIR_INDEX_SIZE) == 1);

/* A hash table of the fused ops, with zero for none. */
static Op pair_index[PAIR_INDEX_SIZE];

static Op *find_pair(Op first, Op second)
{
    HASH_TABLE_PROBE (i, hash_word((uint32_t)first << 16 | second), PAIR_INDEX_SIZE - 1) {
        Op *entry = &pair_index[i];
        if (!*entry ||
            (pairs[*entry - FIRST_PAIR].first == first && pairs[*entry - FIRST_PAIR].second == second))
            return entry;
    }
}

void patch_start(void)
{
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        *find_pair(pairs[i].first, pairs[i].second) = (Op)(FIRST_PAIR + i);
}

/* The op of a fusion's first instruction. */
static Op plain_op(Op op)
{
    while (op >= (Op)FIRST_PAIR)
        op = pairs[op - FIRST_PAIR].first;
    return op;
}

static bool is_data(const Decoded *decoded, uint32_t index)
{
    return decoded_bcis(decoded)[index] & DATA_CELL;
}

const Cell *patch_back_edge_to(const Decoded *decoded, const Cell *head)
{
    for (uint32_t i = (uint32_t)(head - decoded->cells); i < decoded->cell_count; i++) {
        const Cell *cell = &decoded->cells[i];
        if (!is_data(decoded, i) && plain_op(cell->op) == DO_LOOP && cell_at_distance(cell, cell->c) == head)
            return cell;
    }
    return NULL;
}

/* The instruction that runs after the one at `index` unless that branches, or else the count of cells. */
static uint32_t successor(const Decoded *decoded, uint32_t index, Op op)
{
    const Cell *cell = &decoded->cells[index];
    if (op == DO_GOTO || op == DO_LOOP)
        return (uint32_t)(cell_at_distance(cell, cell->c) - decoded->cells);
    do
        index++;
    while (index < decoded->cell_count && is_data(decoded, index));
    return index;
}

/* Gives the instruction the longest fusion that starts with it. */
static void fuse(Decoded *decoded, uint32_t index)
{
    Op *op = &decoded->cells[index].op;
    Op last = plain_op(*op);
    Op fused = last;
    while ((index = successor(decoded, index, last)) < decoded->cell_count) {
        last = plain_op(decoded->cells[index].op);
        Op longer = *find_pair(fused, last);
        if (!longer)
            break;
        fused = longer;
    }
    if (fused != *op)
        patch_op(op, fused);
}

/* Fuses the last `count` instructions before the cell `end`. */
static void fuse_before(Decoded *decoded, uint32_t end, uint32_t count)
{
    for (uint32_t index = end; count && index-- > 0;)
        if (!is_data(decoded, index)) {
            fuse(decoded, index);
            count--;
        }
}

static void fuse_all(Decoded *decoded, EntryKind entry)
{
    fuse_before(decoded, decoded->cell_count, UINT32_MAX);
    if (decoded->entry != ENTRY_OBSOLETE)
        atomic_store_explicit(&decoded->entry, entry, memory_order_release);
}

void patch_warm(Decoded *decoded)
{
    lock_stripe(&patch_locks, decoded);
    if (decoded->entry == ENTRY_COLD)
        fuse_all(decoded, flags.UseCompiler ? ENTRY_COUNTED : ENTRY_PLAIN);
    unlock_stripe(&patch_locks, decoded);
}

/* Quickening */

static bool is_unresolved(Op op)
{
    return op == DO_UNRESOLVED || op == DO_CALL_UNRESOLVED || op == DO_LOOP_UNRESOLVED || op == DO_NATIVE;
}

/* The compare-and-swap is outside the lock, so it may race with fusing or profiling. At worst they put the
 * unresolved op back, and its next run comes here again. In a cell that is being profiled, the op to replace
 * is the one in its Probe. */
void patch_resolved(Decoded *decoded, const Cell *cell, Op op)
{
    uint32_t index = (uint32_t)(cell - decoded->cells);
    Op seen = head_op(cell_head(cell));
    if (seen == DO_PROFILE_TYPE)
        patch_op(&decoded->probes[index].op, op);
    if (!is_unresolved(seen) || !__sync_bool_compare_and_swap(&decoded->cells[index].op, seen, op) ||
        decoded->entry == ENTRY_COLD)
        return;
    lock_stripe(&patch_locks, decoded);
    fuse_before(decoded, index + 1, LONGEST_FUSION);
    unlock_stripe(&patch_locks, decoded);
}

/* Profiling */

/* One bytecode may become several cells with the same bci: a point, moves of its operands, jumps, and the
 * cell that does its work. Only the last kind gets a probe. */
static bool is_main_op(Op op)
{
    return op != DO_MOVE && op != DO_CONSTANT && op != DO_GOTO && op != DO_LOOP && op != DO_LOOP_UNRESOLVED &&
           op != DO_POINT && op != DO_ROUTINE_GUARD;
}

static Op profiling_branch(Test test)
{
    if (test.type == TYPE_INT)
        return test.right == FROM_CONSTANT ? DO_PROFILE_CONSTANT_BRANCH : DO_PROFILE_INT_BRANCH;
    return test.type == TYPE_OBJECT && test.right == FROM_CONSTANT ? DO_PROFILE_NULL_BRANCH
                                                                   : DO_PROFILE_BRANCH;
}

static Op profiling_op(const Cell *cell, Opcode opcode)
{
    if (opcode_has(opcode, OPF_BRANCHES))
        return profiling_branch(cell->test);
    return opcode_has(opcode, OPF_SWITCHES) ? DO_PROFILE_SWITCH : DO_PROFILE_TYPE;
}

static bool lists_arguments(const Decoded *decoded, uint32_t bci)
{
    Instruction instruction = bytecode_read(decoded->code, bci);
    if (!opcode_has(instruction.opcode, OPF_INVOKES))
        return false;
    uint32_t slots = bytecode_stack_effect(decoded->header.method->version->file, &instruction).pops;
    return call_shape(slots, decoded->frame_size) != ARGUMENT_BLOCK;
}

/* Undoes every fusion first, since a fused op would run past the cells that now have to record, and then
 * fuses what is left. */
static void attach_probes(Decoded *decoded, Profile *profile, Probe *probes)
{
    atomic_store_explicit(&decoded->probes, probes, memory_order_release);
    for (uint32_t i = 0; i < decoded->cell_count; i++) {
        uint32_t bci = decoded_bcis(decoded)[i];
        Cell *cell = &decoded->cells[i];
        if (is_data(decoded, i))
            continue;
        Op op = plain_op(cell->op);
        patch_op(&cell->op, op);
        const uint32_t *words = is_main_op(op) ? profile_at(profile, bci) : NULL;
        if (!words)
            continue;
        probes[i] = (Probe){(uint32_t)(words - profile->words), op, lists_arguments(decoded, bci)};
        patch_op(&cell->op, profiling_op(cell, decoded->code->bytes[bci]));
    }
    fuse_all(decoded, ENTRY_PROFILED);
}

static void count_calls(Decoded *decoded)
{
    if (decoded->entry == ENTRY_PROFILED || decoded->entry == ENTRY_OBSOLETE)
        return;
    lock_stripe(&patch_locks, decoded);
    fuse_all(decoded, ENTRY_PROFILED);
    unlock_stripe(&patch_locks, decoded);
}

void patch_for_profile(Decoded *decoded)
{
    Method *method = decoded->header.method;
    Profile *profile = method->profile;
    if (!profile || decoded->probes)
        return;
    if (profile->is_frozen) {
        count_calls(decoded);
        return;
    }
    Probe *probes = method_alloc_metadata(method, decoded->cell_count * sizeof(Probe));
    lock_stripe(&patch_locks, decoded);
    if (!decoded->probes)
        attach_probes(decoded, profile, probes);
    unlock_stripe(&patch_locks, decoded);
}

/* Redefinition */

static bool is_shortcut(Op op)
{
    switch (op) {
#define X(unused, name, ...) case DO_##name:
        SHORTCUTS(X, )
#undef X
    case DO_CALL_OBJECT_INIT: return true;
    default:
        return (op >= DO_CALL_GETTER_BOOLEAN && op <= DO_CALL_GETTER_OBJECT) ||
               (op >= DO_CALL_VIRTUAL_GETTER_BOOLEAN && op <= DO_CALL_VIRTUAL_GETTER_OBJECT);
    }
}

/* The call is resolved again at its next run. A fusion may reach across a jump, so all of them are made anew.
 */
void patch_undo_obsolete_shortcuts(Decoded *decoded)
{
    bool has_changed = false;
    for (uint32_t i = 0; i < decoded->cell_count; i++) {
        if (is_data(decoded, i))
            continue;
        Op *op = plain_op(decoded->cells[i].op) == DO_PROFILE_TYPE ? &decoded->probes[i].op
                                                                   : &decoded->cells[i].op;
        if (is_shortcut(plain_op(*op)) && decoded->cells[i + 1].method->is_obsolete) {
            *op = DO_CALL_UNRESOLVED;
            has_changed = true;
        }
    }
    if (has_changed && decoded->entry != ENTRY_COLD)
        fuse_before(decoded, decoded->cell_count, UINT32_MAX);
}
