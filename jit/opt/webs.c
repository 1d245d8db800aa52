/* Objects that meet at phis, as in `sum = sum.plus(x)` or `cheap ? new Point(..) : new Point(..)`.
 *
 * A web is some phis, and the allocations of one class that are all their other inputs. If no member has
 * escaped when it flows into a phi, and none is used after that, nothing can tell it from a copy. Each phi is
 * then replaced by a new object with phis for its fields, which escape analysis removes like any other. The
 * original allocations are left with only loads of their fields, and go in the next round.
 */
#include "jit/ir/builder.h"
#include "jit/ir/tally.h"
#include "jit/opt/escape.h"

/* Each member costs a plan. Chosen, not measured. */
enum { MOST_MEMBERS = 16 };

static bool has_member(const Web *web, const Node *node)
{
    VECTOR_EACH (member, web->members)
        if (*member == node)
            return true;
    return false;
}

bool escape_web_has_member(const Web *web, const Node *phi)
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
    /* Every member is a non-null object of exactly this class. A null check or a cast of one would count as
     * an escape, so if there may be any, this round only narrows the stamps and lets value numbering remove
     * them. */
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
    /* A copy has no frame state in which to be allocated, so it must be made virtual at once. That cannot
     * fail, since it has the uses of its phi, whose plan succeeded. It is planned with the web so that
     * locking it counts as an escape, as it did for the phi; otherwise it might escape while locked, where it
     * cannot be allocated. */
    VECTOR_EACH (copy, copies) {
        plan = (EscapePlan){.graph = graph, .object = *copy, .model = *copy, .web = &web, .blocks = blocks};
        REQUIRE(escape_plan(&plan));
        escape_replace_with_scalars(&plan);
    }
    return true;
}
