/* Several of LLVM's passes take time that grows with the square of a block's length, of a merge's width or of
 * the number of loops or tests, and none can be cut short. Each limit is about where LLVM 22 needs a few
 * seconds for a generated method that is large in that way alone. */
#include "jit/ir/frame_state.h"
#include "jit/llvm/llvm.h"

enum {
    SITE_WEIGHT = 4, /* in nodes, of one with a frame state */
    MOST_WEIGHT = 60000,
    MOST_BLOCK_WEIGHT = 10000,
    MOST_PREDECESSORS = 1000,
    MOST_GUARDS = 2000,
    MOST_LOOPS = 128,
    MOST_STATE_VALUES = 200000,
};

static uint32_t count_values(const FrameState *state)
{
    uint32_t count = 0;
    for (; state; state = state->caller)
        count += state_value_count(state);
    return count;
}

bool llvm_is_within_budget(const Graph *graph)
{
    uint64_t weight = 0, state_values = 0, guards = 0;
    EACH_BLOCK (block, graph) {
        uint32_t block_weight = 0;
        EACH_NODE (node, block) {
            block_weight += node->state ? SITE_WEIGHT : 1;
            guards += node->op == IR_GUARD;
            state_values += count_values(node->state);
        }
        if (block_weight > MOST_BLOCK_WEIGHT || block->predecessors.count > MOST_PREDECESSORS)
            return false;
        weight += block_weight;
    }
    return weight <= MOST_WEIGHT && guards <= MOST_GUARDS && state_values <= MOST_STATE_VALUES &&
           graph->loops.count <= MOST_LOOPS;
}
