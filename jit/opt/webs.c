/* Objects that meet at phis, as in `sum = sum.plus(x)` or `cheap ? new Point(..) : new Point(..)`.
 *
 * A web is some phis, and the allocations of one class that are all their other inputs. If each member is
 * still private when it flows into a phi, and is dead from there on, nothing can tell it from a copy. Each
 * phi is then replaced by a new object with phis for its fields, which escape analysis removes like any
 * other.
 */
#include "jit/ir/builder.h"
#include "jit/ir/tally.h"
#include "jit/opt/escape.h"

enum { MOST_MEMBERS = 16 };

static bool has_member(const Web *web, const Node *node)
{
    VECTOR_EACH (member, web->members)
        if (*member == node)
            return true;
    return false;
}

bool escape_web_has_phi(const Web *web, const Node *phi)
{
    return web && has_member(web, phi);
}

static bool are_alike(const Node *a, const Node *b)
{
    return a->op == b->op && a->allocation->class == b->allocation->class &&
           a->allocation->length == b->allocation->length;
}

static bool gather(Graph *graph, Web *web, Node *node)
{
    web->has_checks |= resolved(node) != unrefined(node);
    node = unrefined(node);
    if (has_member(web, node))
        return true;
    ARENA_PUSH(graph->arena, web->members, node);
    if (node->op != IR_PHI) {
        web->model = web->model ? web->model : node;
        return escape_is_candidate(node) && !node->is_exposed && are_alike(node, web->model);
    }
    for (uint32_t i = 0; i < node->input_count; i++)
        if (web->members.count > MOST_MEMBERS || !gather(graph, web, node->inputs[i]))
            return false;
    return true;
}

/* Plans each member in turn, and leaves the fields of them all in the plan. */
static bool is_worthwhile(EscapePlan *plan, const Web *web)
{
    float saved = 0, remaining = 0;
    VECTOR_EACH (member, web->members) {
        plan->object = *member;
        if (!escape_plan(plan))
            return false;
        if ((*member)->op == IR_PHI)
            remaining += plan->remaining;
        else
            saved += plan->handed_on;
    }
    return remaining <= WORTHWHILE_SHARE * saved;
}

static Node *copy_at_merge(const EscapePlan *plan, const Node *model, Node *phi)
{
    Graph *graph = plan->graph;
    Block *merge = phi->block;
    Allocation *allocation = arena_copy(graph->arena, model->allocation, sizeof *allocation);
    allocation->field_count = plan->fields.count;
    allocation->fields = plan->fields.at;
    Node *copy = node_new(graph, model->op, IR_REF, 0, NULL);
    copy->allocation = allocation;
    copy->stamp = model->stamp;
    VECTOR_EACH (access, plan->fields) {
        Node *field = node_new_phi(graph, merge, ir_type_of_memory(access->type));
        for (uint32_t i = 0; i < field->input_count; i++) {
            Builder b = builder_before(graph, merge->predecessors.at[i]->last);
            field->inputs[i] = build_load(&b, resolved(phi->inputs[i]), NULL, *access);
        }
        node_add_input(graph, copy, field);
    }
    if (model->op == IR_BOX)
        node_add_input(graph, copy, model->inputs[1]);
    node_insert(merge, block_first_after_phis(merge), copy);
    node_replace(phi, copy);
    return copy;
}

bool escape_dissolve_web(Graph *graph, Node *phi, BlockPlan *blocks, uint32_t *plans_left)
{
    Web web = {0};
    if (!gather(graph, &web, phi) || !web.model)
        return false;
    /* The checks that these stamps make needless stand in the way until they are folded. */
    VECTOR_EACH (member, web.members) {
        web.has_checks |= !(*member)->stamp.is_exact || !(*member)->stamp.is_non_null;
        (*member)->stamp = web.model->stamp;
    }
    if (web.has_checks)
        return true;
    *plans_left -= MIN(*plans_left, web.members.count);
    EscapePlan plan = {.graph = graph, .model = web.model, .web = &web, .blocks = blocks};
    if (!is_worthwhile(&plan, &web))
        return false;
    tally_add(graph, GAIN_WEB);
    NodeList copies = {0};
    VECTOR_EACH (member, web.members)
        if ((*member)->op == IR_PHI)
            ARENA_PUSH(graph->arena, copies, copy_at_merge(&plan, web.model, *member));
    /* A copy has no frame state in which to be allocated, so it must go at once. As for its phi, locking it
     * counts as an escape, or it might be needed where it is held and cannot be allocated. */
    VECTOR_EACH (copy, copies) {
        plan = (EscapePlan){.graph = graph, .object = *copy, .model = *copy, .web = &web, .blocks = blocks};
        REQUIRE(escape_plan(&plan));
        escape_replace_with_scalars(&plan);
    }
    return true;
}
