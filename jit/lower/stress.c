/* -XX:StressDeoptimizationInterval: beside each guard stands another, with the same state, that fails now and
 * then. They come after optimisation, so the code under test is what would otherwise run. */
#include "base/flags.h"
#include "jit/lower/expand.h"

static int32_t is_due(void)
{
    static thread_local uint64_t passed;
    return hash_word(++passed) % (uint64_t)flags.StressDeoptimizationInterval == 0;
}

void expand_add_stress_guards(Graph *graph)
{
    EACH_BLOCK (block, graph) {
        EACH_NODE (node, block) {
            if (node->op != IR_GUARD)
                continue;
            Builder b = builder_before(graph, node);
            Node *fails = build_native_call(&b, IR_CALL_C, IR_I32, is_due, 0, NULL);
            Node *guard = build_node(&b, IR_GUARD, IR_VOID, NODES(fails));
            guard->state = node->state;
            guard->exit = (Exit){.failure = FAILURE_UNREACHED, .negated = true, .is_expected = true};
        }
    }
}
