/* classfile/flow.h: basic blocks, slot types and liveness of verified code without subroutines.
 *
 * Slots are numbered through the locals and then the operand stack. A long or double has its type in the
 * first of its two slots. The interpreter's reference maps and the compiler's frame states both start from
 * here, so they agree on what is live.
 */
#pragma once
#include "base/arena.h"
#include "base/bitset.h"
#include "classfile/bytecode.h"
#include "classfile/descriptor.h"

/* Straight code is cut into blocks of at most this many instructions, which bounds the work of a query, since
 * that replays one block. A lower limit makes more blocks to store. Chosen, not measured. */
enum { FLOW_BLOCK_LIMIT = 256 };

typedef struct FlowBlock {
    uint32_t start, end;  /* bcis. One set of handlers covers the whole block */
    uint32_t stack_depth; /* at its start, in slots */
    uint32_t successor_count;
    uint32_t *successors; /* indexes of blocks, each once, without the handlers */
    uint32_t handler_count;
    uint32_t *handlers; /* indexes into Bytecode.handlers of those that cover it, in the table's order */
    Bitset live_locals; /* at its start; blocks may share one. A long or double has only its first bit */
    bool is_reachable;
    bool is_handler;

    /* A cover is a list of handlers that adjacent blocks share. This is its number, from 1; 0 if no handler
     * covers the block. */
    uint32_t cover;
    const struct StackCell *stack;
} FlowBlock;

typedef struct Flow {
    const Bytecode *code;
    uint32_t block_count;
    FlowBlock *blocks; /* by rising bci */

    /* The analysis's own. */
    const ClassFile *file;
    uint32_t cover_count;
    const struct LocalLiveness *liveness;
} Flow;

/* `code` must last as long as the result, which any thread
 * may query. Queries are for reachable instructions. */
Flow *flow_analyse(Arena *arena, const ClassFile *file, const Bytecode *code);

uint32_t flow_block_index(const Flow *flow, uint32_t bci);

/* The locals that may be read, before they are written, from the instruction at `bci` on. That includes
 * what the handlers that cover it read. `live` has max_locals bits. */
void flow_live_locals(const Flow *flow, uint32_t bci, Bitset live);

/* Gives each slot's computed type before the instruction at `bci`, and returns the stack's depth. Dead
 * locals and second halves are TYPE_VOID. `types` has room for max_locals + max_stack. */
uint32_t flow_slot_types(const Flow *flow, uint32_t bci, BasicType *types);
